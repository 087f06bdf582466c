package solver

import "math/bits"

// A wideBoard is the bitboard of a wide maze, with 16 bits for each row. It has
// fields, not an array, so that the compiler keeps it in registers.
//
//	a: rows 0 to 3    b: rows 4 to 7    c: rows 8 to 11
//
// A cell shifted off a side lands in the unused columns, which no maze holds.
// Reaching 16×16 takes a fourth word, and a mask in east and west.
type wideBoard struct{ a, b, c uint64 }

const (
	wideStride        = 16
	wideBlack  uint64 = 0xAAAA5555AAAA5555
)

// wideBoardOf returns the wideBoard of the first 12 rows.
func wideBoardOf(rows *[wideStride]uint16) wideBoard {
	word := func(r []uint16) uint64 {
		return uint64(r[0]) | uint64(r[1])<<16 | uint64(r[2])<<32 | uint64(r[3])<<48
	}
	return wideBoard{word(rows[0:4]), word(rows[4:8]), word(rows[8:12])}
}

// wideBit returns the wideBoard of one cell.
func wideBit(c Cell) wideBoard {
	var words [3]uint64
	words[c.Row/4] = 1 << (uint(c.Row*wideStride+c.Col) % 64)
	return wideBoard{words[0], words[1], words[2]}
}

func (x wideBoard) or(y wideBoard) wideBoard  { return wideBoard{x.a | y.a, x.b | y.b, x.c | y.c} }
func (x wideBoard) and(y wideBoard) wideBoard { return wideBoard{x.a & y.a, x.b & y.b, x.c & y.c} }
func (x wideBoard) xor(y wideBoard) wideBoard { return wideBoard{x.a ^ y.a, x.b ^ y.b, x.c ^ y.c} }
func (x wideBoard) andNot(y wideBoard) wideBoard {
	return wideBoard{x.a &^ y.a, x.b &^ y.b, x.c &^ y.c}
}
func (x wideBoard) isEmpty() bool               { return x.a|x.b|x.c == 0 }
func (x wideBoard) intersects(y wideBoard) bool { return x.a&y.a|x.b&y.b|x.c&y.c != 0 }

func (x wideBoard) count() int { return count(x.a) + count(x.b) + count(x.c) }

func (x wideBoard) east() wideBoard { return wideBoard{x.a << 1, x.b << 1, x.c << 1} }
func (x wideBoard) west() wideBoard { return wideBoard{x.a >> 1, x.b >> 1, x.c >> 1} }
func (x wideBoard) south() wideBoard {
	return wideBoard{x.a << 16, x.b<<16 | x.a>>48, x.c<<16 | x.b>>48}
}
func (x wideBoard) north() wideBoard {
	return wideBoard{x.a>>16 | x.b<<48, x.b>>16 | x.c<<48, x.c >> 16}
}

func (x wideBoard) neighbours() wideBoard { return x.east().or(x.west()).or(x.south()).or(x.north()) }

// withTwoNeighbours returns the cells that have two or more neighbours in x.
func (x wideBoard) withTwoNeighbours() wideBoard {
	e, w, s, n := x.east(), x.west(), x.south(), x.north()
	return e.and(w).or(s.and(n)).or(e.or(w).and(s.or(n)))
}

// floodFill returns x and all of within that is connected to it.
func (x wideBoard) floodFill(within wideBoard) wideBoard {
	for {
		wider := x.or(x.neighbours().and(within))
		if wider == x {
			return x
		}
		x = wider
	}
}

// lowest returns the first cell in reading order.
func (x wideBoard) lowest() wideBoard {
	switch {
	case x.a != 0:
		return wideBoard{a: lowest(x.a)}
	case x.b != 0:
		return wideBoard{b: lowest(x.b)}
	}
	return wideBoard{c: lowest(x.c)}
}

// cell returns the place of the first cell.
func (x wideBoard) cell() Cell {
	i := 0
	for _, word := range [...]uint64{x.a, x.b, x.c} {
		i += bits.TrailingZeros64(word)
		if word != 0 {
			break
		}
	}
	return Cell{Row: i / wideStride, Col: i % wideStride}
}

// colour returns all the cells that share the colour of the one cell in x.
func (x wideBoard) colour() wideBoard {
	word := wideBlack
	if (x.a|x.b|x.c)&wideBlack == 0 {
		word = ^wideBlack
	}
	return wideBoard{word, word, word}
}

func (x wideBoard) rows() (rows [wideStride]uint16) {
	words := [...]uint64{x.a, x.b, x.c}
	for row := range MaxGridSide {
		rows[row] = uint16(words[row/4] >> (row % 4 * wideStride))
	}
	return rows
}
