package judge

import (
	"encoding/binary"
	"math/bits"

	"example.com/tempter/solver"
)

// maxCleanBytes is more bytes than a clean case has. An index taken modulo it is
// unchanged, and needs no bounds check.
const maxCleanBytes = 128

type window [padding]byte

// readClean is the fastest path. It fills cases for as long as they fit a
// [solver.Maze], are wholly in the buffer and are laid out exactly as in the
// statement, with LF or CRLF. It returns how many it read, and leaves anything
// else to readLoose.
func (r *Reader) readClean(cases []Case) (n int) {
	s := &r.scan
	if s.column != 0 || s.afterCR || r.err != nil {
		return 0
	}
	for ; n < len(cases) && s.pos < s.end; n++ {
		c := &cases[n]
		size := parseClean((*window)(s.buf[s.pos:]), c)
		if uint(size-1) >= uint(s.end-s.pos) { // size is 0, or runs past what was read
			break
		}
		c.Line = s.line + 1
		s.pos += size
		s.line = c.Line + c.Maze.Rows
	}
	r.cases += n
	return n
}

// parseClean returns the size in bytes of the case that text starts with, or 0.
func parseClean(text *window, c *Case) int {
	// "N M T", where T has one digit or two.
	rows, cols := uint(text[0])-'0', uint(text[2])-'0'
	tens, units := uint(text[4])-'0', uint(text[5])-'0'
	if (rows-1)|(cols-1) >= solver.MaxSide || tens > 9 || text[1] != ' ' || text[3] != ' ' {
		return 0
	}
	twoDigits := boolToUint(units <= 9)
	c.Maze.Rows, c.Maze.Cols = int(rows), int(cols)
	c.T = int(tens + twoDigits*(9*tens+units))

	// The header's line feed is at first, and each row's a stride after the last.
	first := 5 + twoDigits
	stride := cols + 1
	endBytes := uint16(0xff00) // which of a line's last two bytes are its line end
	if text[first] != '\n' {
		first++
		stride++
		endBytes = 0xffff
		if text[first-1] != '\r' || text[first] != '\n' {
			return 0
		}
	}
	last := first + rows*stride
	inRow := ^uint64(0) >> ((64 - 8*cols) % 64)
	inMaze := eachByte >> ((64 - 8*rows) % 64) * (1<<(cols%64) - 1)
	bit1, bit2, badCells, badLineEnd := readRows(text, first, last, stride)

	start, door := bit1&^bit2&inMaze, bit2&^bit1&inMaze
	// One branch covers a wrong cell, a wrong line end, a second S and a second D.
	problems := badCells&inRow | uint64(badLineEnd&endBytes) | start&(start-1) | door&(door-1)
	if problems != 0 || start == 0 || door == 0 {
		return 0
	}
	c.Maze.Start, c.Maze.Door = cellAt(start), cellAt(door)
	c.Maze.Walls = inMaze &^ (bit1 | bit2)
	return int(last) + 1
}

// readRows reads the lines between the line feeds at first and last, from the
// bottom up, with one load for each row. badCells has a byte for each column, which
// is zero if the column holds only cells; columns past the row hold junk.
// badLineEnd does the same for the CR and the LF that may end each line.
func readRows(text *window, first, last, stride uint) (bit1, bit2, badCells uint64, badLineEnd uint16) {
	for last != first {
		end := (last - 1) % maxCleanBytes
		badLineEnd |= binary.LittleEndian.Uint16(text[end:end+2]) ^ ('\n'<<8 | '\r')
		last -= stride
		start := (last + 1) % maxCleanBytes
		word := binary.LittleEndian.Uint64(text[start : start+8])
		left, right := packCodes(word)
		badCells |= word ^ (leftHalf.text[left] | rightHalf.text[right])
		bit1 = bit1<<8 | leftHalf.bit1[left] | rightHalf.bit1[right]
		bit2 = bit2<<8 | leftHalf.bit2[left] | rightHalf.bit2[right]
	}
	return bit1, bit2, badCells, badLineEnd
}

// boolToUint lets arithmetic replace a branch that would often be mispredicted.
func boolToUint(b bool) uint {
	if b {
		return 1
	}
	return 0
}

func cellAt(bit uint64) solver.Cell {
	i := bits.TrailingZeros64(bit)
	return solver.Cell{Row: i >> 3, Col: i & 7}
}
