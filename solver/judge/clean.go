package judge

import (
	"encoding/binary"
	"math/bits"

	"example.com/tempter/solver"
)

// eachByte has the lowest bit of each byte.
const eachByte uint64 = 0x0101010101010101

// A window is so long that no byte, as an index, needs a bounds check.
type window [padding]byte

// readClean is the fast path. It fills cases for as long as they are wholly in
// the buffer and laid out exactly as in the statement, with LF or CRLF, and
// returns how many it took. Anything else it leaves to readTolerant.
func (r *Reader) readClean(cases []Case) (n int) {
	s := &r.scan
	if s.column != 0 || s.afterCR || r.err != nil || r.tolerant {
		return 0
	}
	for ; n < len(cases) && s.pos < s.end; n++ {
		c := &cases[n]
		size := parseClean((*window)(s.buf[s.pos:]), c)
		if uint(size-1) >= uint(s.end-s.pos) {
			break
		}
		c.Line = s.line + 1
		s.pos, s.line = s.pos+size, c.Line+c.Maze.Rows
	}
	r.cases += n
	return n
}

// parseClean returns the size in bytes of the case that text starts with, or 0.
func parseClean(text *window, c *Case) int {
	// "N M T", where T has one digit or two.
	rows, cols, tens, units := uint(text[0])-'0', uint(text[2])-'0', uint(text[4])-'0', uint(text[5])-'0'
	if (rows-1)|(cols-1) >= solver.MaxSide || tens > 9 || text[1] != ' ' || text[3] != ' ' {
		return 0
	}
	twoDigits := flag(units <= 9)
	c.Maze.Rows, c.Maze.Cols, c.T = int(rows), int(cols), int(tens+twoDigits*(9*tens+units))

	// Every line ends a stride after the one before.
	first, stride, endBytes := 5+twoDigits, cols+1, uint16(0xff00)
	if text[first] != '\n' {
		if first, stride, endBytes = first+1, stride+1, 0xffff; text[first-1] != '\r' || text[first] != '\n' {
			return 0
		}
	}
	last, inRow := first+rows*stride, ^uint64(0)>>((64-8*cols)%64)
	inMaze := eachByte >> ((64 - 8*rows) % 64) * (1<<(cols%64) - 1)
	bit4, bit1, wrong, wrongEnd := readRows(text, byte(first), byte(last), byte(stride))

	start, door := bit4&bit1&inMaze, inMaze&^(bit4|bit1)
	if wrong&inRow|uint64(wrongEnd&endBytes)|start&(start-1)|door&(door-1) != 0 || start == 0 || door == 0 {
		return 0
	}
	c.Maze.Start, c.Maze.Door, c.Maze.Walls = cellAt(start), cellAt(door), bit4&^bit1&inMaze
	return int(last) + 1
}

// readRows reads the lines between the line feeds at first and last, from the
// bottom up. Bits 4 and 1 of a cell's byte tell the four cells apart:
//
//	        D  .  X  S
//	bit 4   0  0  1  1
//	bit 1   0  1  0  1
//
// Each byte is rebuilt from those two bits, and wrong has a byte for each
// column that is zero if all of it matched. Columns past the row hold junk.
// wrongEnd does the same for the CR and the LF that may end each line.
func readRows(text *window, first, last, stride byte) (bit4, bit1, wrong uint64, wrongEnd uint16) {
	for last != first {
		wrongEnd |= binary.LittleEndian.Uint16(text[last-1:]) ^ ('\n'<<8 | '\r')
		last -= stride
		word := binary.LittleEndian.Uint64(text[last+1:])
		high, low := word>>4&eachByte, word>>1&eachByte
		wrong |= word ^ 'D'*eachByte ^ high*('D'^'X') ^ low*('D'^'.') ^ (high&low)*('D'^'X'^'.'^'S')
		bit4, bit1 = bit4<<8|gather(high), bit1<<8|gather(low)
	}
	return bit4, bit1, wrong, wrongEnd
}

// flag lets arithmetic stand in for a branch that would often be guessed wrong.
func flag(b bool) uint {
	if b {
		return 1
	}
	return 0
}

// gather packs the lowest bit of each byte into one byte.
func gather(word uint64) uint64 { return word * 0x0102040810204080 >> 56 }

func cellAt(bit uint64) solver.Cell {
	i := bits.TrailingZeros64(bit)
	return solver.Cell{Row: i >> 3, Col: i & 7}
}
