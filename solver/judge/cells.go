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
// A halfRow takes the codes of four cells, packed into a byte, back to their
// text, to a mask of each bit, and to their lanes.
type halfRow struct {
	text, bit1, bit2 [256]uint64
	lanes            [256]lanes
}

var leftHalf, rightHalf = newHalfRow(0), newHalfRow(4)

func newHalfRow(firstCol int) (h halfRow) {
	laneOf := [4]lanes{1 << wallLane, 1 << startLane, 1 << doorLane, 0}
	for codes := range 256 {
		for i := range 4 {
			code := uint64(codes >> (2 * i) & 3)
			col := firstCol + i
			h.text[codes] |= uint64("XSD."[code]) << (8 * col)
			h.bit1[codes] |= code & 1 << col
			h.bit2[codes] |= code >> 1 << col
			h.lanes[codes] |= laneOf[code] << col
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

// parseCells reads eight cells, in either case. Each byte of wrong is zero if
// that byte of the word is a cell.
func parseCells(word uint64) (cells lanes, wrong uint64) {
	left, right := packCodes(word)
	upper := word &^ (word >> 1 & (0x20 * eachByte)) // a letter has bit 6, and the dot has not
	return leftHalf.lanes[left] | rightHalf.lanes[right], upper ^ (leftHalf.text[left] | rightHalf.text[right])
}

// lanes holds three masks of a row's columns: its starts, its doors and its
// walls. Each has room for the sum of 16 rows of 16 columns.
type lanes uint64

const (
	laneBits  = 21
	startLane = 0
	doorLane  = laneBits
	wallLane  = 2 * laneBits

	eachLane lanes = 1<<startLane | 1<<doorLane | 1<<wallLane
)

func (l lanes) mask(lane uint) uint64 { return uint64(l) >> lane & (1<<laneBits - 1) }

// A tally finds the start and the door without a branch for each row, which
// would often be guessed wrong.
type tally struct {
	union, sum lanes
	sumOfSums  lanes // counts a cell once for its own row, and once for each below
}

func (t tally) with(row lanes) tally {
	return tally{union: t.union | row, sum: t.sum + row, sumOfSums: t.sumOfSums + t.sum + row}
}

// only returns a lane's cell, and whether it has just one.
func (t tally) only(lane uint, rows int) (solver.Cell, bool) {
	union := t.union.mask(lane)
	col := bits.TrailingZeros64(union)
	row := rows - int(t.sumOfSums.mask(lane)>>(col%64))
	return solver.Cell{Row: row, Col: col}, t.sum.mask(lane) == 1<<(col%64)
}
