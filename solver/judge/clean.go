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

// readClean is the fast path. It takes a case that is wholly in the buffer and
// laid out exactly as in the statement, with LF or CRLF, a row at a load. For
// anything else it changes nothing, and leaves the case to readTolerant.
func (r *Reader) readClean(c *Case) bool {
	s := &r.scan
	if s.pos == s.end || s.column != 0 || s.afterCR || r.err != nil || r.tolerant {
		return false
	}
	text := (*window)(s.buf[s.pos:])

	// "N M T", where T has one digit or two.
	rows, cols, tens, units := text[0]-'0', text[2]-'0', text[4]-'0', text[5]-'0'
	if (rows-1)|(cols-1) >= solver.MaxSide || tens > 9 || text[1] != ' ' || text[3] != ' ' {
		return false
	}
	twoDigits := flag(units <= 9)
	moves := tens + twoDigits*(9*tens+units)
	crlf := flag(text[5+twoDigits] == '\r')

	// Every line ends a stride after the one before.
	first, stride := 5+twoDigits+crlf, cols+crlf+1
	last := first + rows*stride
	bit4, bit1, wrong, wrongEnd := readRows(text, first, last, stride)

	inMaze := eachByte >> ((64 - 8*rows) % 64) * (1<<(cols%64) - 1)
	start, door := bit4&bit1&inMaze, ^(bit4|bit1)&inMaze
	wrong = wrong<<((64-8*cols)%64) | uint64(wrongEnd>>8|wrongEnd&0xff*uint16(crlf)) | uint64(text[first]^'\n')
	if wrong|start&(start-1)|door&(door-1) != 0 || start == 0 || door == 0 || int(last) >= s.end-s.pos {
		return false
	}
	c.Maze.Rows, c.Maze.Cols, c.Maze.Walls = int(rows), int(cols), bit4&^bit1&inMaze
	c.Maze.Start, c.Maze.Door = cellAt(start), cellAt(door)
	c.T, c.Line = int(moves), s.line+1
	s.pos += int(last) + 1
	s.line += int(rows) + 1
	r.cases++
	return true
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
func flag(b bool) byte {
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
