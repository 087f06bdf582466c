package solver

import "math/bits"

// An area is a set of cells of a wide maze, with 16 bits for each row. It has
// fields, not an array, so that the compiler keeps it in registers.
//
//	a: rows 0 to 3    b: rows 4 to 7    c: rows 8 to 11
//
// A cell shifted off a side lands in the unused columns, which no maze holds.
// Reaching 16×16 takes a fourth word, and a mask in east and west.
type area struct{ a, b, c uint64 }

const (
	areaSide         = 16
	wideBlack uint64 = 0xAAAA5555AAAA5555
)

// areaOf returns the area of the first 12 rows.
func areaOf(rows *[areaSide]uint16) area {
	word := func(r []uint16) uint64 {
		return uint64(r[0]) | uint64(r[1])<<16 | uint64(r[2])<<32 | uint64(r[3])<<48
	}
	return area{word(rows[0:4]), word(rows[4:8]), word(rows[8:12])}
}

// spot returns the area of one cell.
func spot(c Cell) area {
	var words [3]uint64
	words[c.Row/4] = 1 << (uint(c.Row*areaSide+c.Col) % 64)
	return area{words[0], words[1], words[2]}
}

func (x area) or(y area) area    { return area{x.a | y.a, x.b | y.b, x.c | y.c} }
func (x area) and(y area) area   { return area{x.a & y.a, x.b & y.b, x.c & y.c} }
func (x area) xor(y area) area   { return area{x.a ^ y.a, x.b ^ y.b, x.c ^ y.c} }
func (x area) less(y area) area  { return area{x.a &^ y.a, x.b &^ y.b, x.c &^ y.c} }
func (x area) isEmpty() bool     { return x.a|x.b|x.c == 0 }
func (x area) meets(y area) bool { return x.a&y.a|x.b&y.b|x.c&y.c != 0 }

func (x area) count() int { return count(x.a) + count(x.b) + count(x.c) }

func (x area) east() area  { return area{x.a << 1, x.b << 1, x.c << 1} }
func (x area) west() area  { return area{x.a >> 1, x.b >> 1, x.c >> 1} }
func (x area) south() area { return area{x.a << 16, x.b<<16 | x.a>>48, x.c<<16 | x.b>>48} }
func (x area) north() area { return area{x.a>>16 | x.b<<48, x.b>>16 | x.c<<48, x.c >> 16} }

func (x area) neighbours() area { return x.east().or(x.west()).or(x.south()).or(x.north()) }

// twiceBeside returns the cells that have two or more neighbours in x.
func (x area) twiceBeside() area {
	e, w, s, n := x.east(), x.west(), x.south(), x.north()
	return e.and(w).or(s.and(n)).or(e.or(w).and(s.or(n)))
}

// flood returns x and all of within that is connected to it.
func (x area) flood(within area) area {
	for {
		wider := x.or(x.neighbours().and(within))
		if wider == x {
			return x
		}
		x = wider
	}
}

// lowest returns the first cell in reading order.
func (x area) lowest() area {
	switch {
	case x.a != 0:
		return area{a: lowest(x.a)}
	case x.b != 0:
		return area{b: lowest(x.b)}
	}
	return area{c: lowest(x.c)}
}

// cell returns the place of the first cell.
func (x area) cell() Cell {
	i := 0
	for _, word := range [...]uint64{x.a, x.b, x.c} {
		i += bits.TrailingZeros64(word)
		if word != 0 {
			break
		}
	}
	return Cell{Row: i / areaSide, Col: i % areaSide}
}

// colour returns all the cells that share the colour of the one cell in x.
func (x area) colour() area {
	word := wideBlack
	if (x.a|x.b|x.c)&wideBlack == 0 {
		word = ^wideBlack
	}
	return area{word, word, word}
}

func (x area) rows() (rows [areaSide]uint16) {
	words := [...]uint64{x.a, x.b, x.c}
	for row := range MaxGridSide {
		rows[row] = uint16(words[row/4] >> (row % 4 * areaSide))
	}
	return rows
}
