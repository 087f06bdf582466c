package judge

import (
	"math/bits"

	"example.com/tempter/solver"
)

// eachByte has the lowest bit of each byte.
const eachByte uint64 = 0x0101010101010101

// Bits 1 and 2 of a cell's byte are a code that tells the four cells apart:
//
//	       X  S  D  .
//	bit 1  0  1  0  1
//	bit 2  0  0  1  1
//
// A halfRowTable takes the codes of four cells, packed into a byte, back to their
// text, to a mask of each bit, and to their rowMasks.
type halfRowTable struct {
	text, bit1, bit2 [256]uint64
	rowMasks         [256]rowMasks
}

var leftHalf, rightHalf = newHalfRowTable(0), newHalfRowTable(4)

func newHalfRowTable(firstCol int) (h halfRowTable) {
	maskOf := [4]rowMasks{1 << wallShift, 1 << startShift, 1 << doorShift, 0}
	for codes := range 256 {
		for i := range 4 {
			code := uint64(codes >> (2 * i) & 3)
			col := firstCol + i
			h.text[codes] |= uint64("XSD."[code]) << (8 * col)
			h.bit1[codes] |= code & 1 << col
			h.bit2[codes] |= code >> 1 << col
			h.rowMasks[codes] |= maskOf[code] << col
		}
	}
	return h
}

// packCodes returns the codes of each half of eight bytes of text.
func packCodes(word uint64) (left, right byte) {
	// The product packs the four codes of each half into that half's top byte.
	codes := word >> 1 & (3 * eachByte) * 0x01041040
	return byte(codes >> 24), byte(codes >> 56)
}

// parseCells reads eight cells, in either case. Each byte of badCells is zero if
// that byte of the word is a cell.
func parseCells(word uint64) (cells rowMasks, badCells uint64) {
	left, right := packCodes(word)
	upper := word &^ (word >> 1 & (0x20 * eachByte)) // a letter has bit 6, and the dot has not
	return leftHalf.rowMasks[left] | rightHalf.rowMasks[right], upper ^ (leftHalf.text[left] | rightHalf.text[right])
}

// rowMasks holds three masks of a row's columns: its starts, its doors and its
// walls. Each has room for the sum of 16 rows of 16 columns.
type rowMasks uint64

const (
	maskBits   = 21
	startShift = 0
	doorShift  = maskBits
	wallShift  = 2 * maskBits

	eachMask rowMasks = 1<<startShift | 1<<doorShift | 1<<wallShift
)

func (l rowMasks) mask(shift uint) uint64 { return uint64(l) >> shift & (1<<maskBits - 1) }

// A cellFinder locates the start and the door from sums of the rows' masks. It
// avoids a branch for each row, which would often be mispredicted.
type cellFinder struct {
	union, sum rowMasks
	sumOfSums  rowMasks // counts a cell once for its own row, and once for each below
}

func (t cellFinder) with(row rowMasks) cellFinder {
	return cellFinder{union: t.union | row, sum: t.sum + row, sumOfSums: t.sumOfSums + t.sum + row}
}

// find returns the cell in the mask at shift, and whether there is exactly one.
func (t cellFinder) find(shift uint, rows int) (solver.Cell, bool) {
	union := t.union.mask(shift)
	col := bits.TrailingZeros64(union)
	row := rows - int(t.sumOfSums.mask(shift)>>(col%64))
	return solver.Cell{Row: row, Col: col}, t.sum.mask(shift) == 1<<(col%64)
}
