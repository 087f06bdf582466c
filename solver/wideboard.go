package solver

import "math/bits"

// A wideBoard is the bitboard of a Grid: four one-word boards, interleaved. It has
// fields, not an array, so that the compiler keeps it in registers.
//
//	a b a b …      A move takes each word to another, so only half
//	c d c d …      of the words need a shift. The black cells are b
//	a b a b …      and c, and the white ones a and d.
type wideBoard struct{ a, b, c, d uint64 }

const maxGridCells = MaxGridSide * MaxGridSide

// rowMasks is a set of cells as in [Grid.Walls].
type rowMasks = [MaxGridSide]uint16

// wideBoardOf deals out the rows' cells to the four words.
func wideBoardOf(rows *rowMasks) wideBoard {
	everyOther := func(r []uint16) uint64 {
		return uint64(r[0]) | uint64(r[2])<<16 | uint64(r[4])<<32 | uint64(r[6])<<48
	}
	var x wideBoard
	x.a, x.b = unzip(everyOther(rows[0:]), everyOther(rows[8:]))
	x.c, x.d = unzip(everyOther(rows[1:]), everyOther(rows[9:]))
	return x
}

func (x wideBoard) rows() (rows rowMasks) {
	for half := range 2 {
		shift := 32 * half
		even := spreadBits(x.a>>shift) | spreadBits(x.b>>shift)<<1
		odd := spreadBits(x.c>>shift) | spreadBits(x.d>>shift)<<1
		for i := range 4 {
			rows[8*half+2*i] = uint16(even >> (16 * i))
			rows[8*half+2*i+1] = uint16(odd >> (16 * i))
		}
	}
	return rows
}

// unzip separates the even bits of a number of two words from the odd ones.
func unzip(low, high uint64) (even, odd uint64) {
	return evenBits(low) | evenBits(high)<<32, evenBits(low>>1) | evenBits(high>>1)<<32
}

// evenBits packs the even bits into the low half.
func evenBits(x uint64) uint64 {
	x &= 0x5555555555555555
	x = (x | x>>1) & 0x3333333333333333
	x = (x | x>>2) & 0x0F0F0F0F0F0F0F0F
	x = (x | x>>4) & 0x00FF00FF00FF00FF
	x = (x | x>>8) & 0x0000FFFF0000FFFF
	return (x | x>>16) & 0xFFFFFFFF
}

// spreadBits is the inverse of evenBits.
func spreadBits(x uint64) uint64 {
	x &= 0xFFFFFFFF
	x = (x | x<<16) & 0x0000FFFF0000FFFF
	x = (x | x<<8) & 0x00FF00FF00FF00FF
	x = (x | x<<4) & 0x0F0F0F0F0F0F0F0F
	x = (x | x<<2) & 0x3333333333333333
	return (x | x<<1) & 0x5555555555555555
}

// wideBit returns the wideBoard of one cell.
func wideBit(c Cell) wideBoard {
	var words [4]uint64
	words[c.Row&1*2+c.Col&1] = Cell{Row: c.Row >> 1, Col: c.Col >> 1}.Bit()
	return wideBoard{words[0], words[1], words[2], words[3]}
}

func (x wideBoard) or(y wideBoard) wideBoard {
	return wideBoard{x.a | y.a, x.b | y.b, x.c | y.c, x.d | y.d}
}

func (x wideBoard) and(y wideBoard) wideBoard {
	return wideBoard{x.a & y.a, x.b & y.b, x.c & y.c, x.d & y.d}
}

func (x wideBoard) xor(y wideBoard) wideBoard {
	return wideBoard{x.a ^ y.a, x.b ^ y.b, x.c ^ y.c, x.d ^ y.d}
}

func (x wideBoard) andNot(y wideBoard) wideBoard {
	return wideBoard{x.a &^ y.a, x.b &^ y.b, x.c &^ y.c, x.d &^ y.d}
}

func (x wideBoard) isEmpty() bool               { return x.a|x.b|x.c|x.d == 0 }
func (x wideBoard) intersects(y wideBoard) bool { return x.a&y.a|x.b&y.b|x.c&y.c|x.d&y.d != 0 }
func (x wideBoard) count() int                  { return count(x.a) + count(x.b) + count(x.c) + count(x.d) }

func (x wideBoard) east() wideBoard  { return wideBoard{east(x.b), x.a, east(x.d), x.c} }
func (x wideBoard) west() wideBoard  { return wideBoard{x.b, west(x.a), x.d, west(x.c)} }
func (x wideBoard) south() wideBoard { return wideBoard{x.c << 8, x.d << 8, x.a, x.b} }
func (x wideBoard) north() wideBoard { return wideBoard{x.c, x.d, x.a >> 8, x.b >> 8} }

func (x wideBoard) neighbours() wideBoard { return x.east().or(x.west()).or(x.south()).or(x.north()) }

// withTwoNeighbours returns the cells that have two or more neighbours in x.
func (x wideBoard) withTwoNeighbours() wideBoard {
	e, w, s, n := x.east(), x.west(), x.south(), x.north()
	return e.and(w).or(s.and(n)).or(e.or(w).and(s.or(n)))
}

// floodFill returns x and all of within that is connected to it.
func (x wideBoard) floodFill(within wideBoard) wideBoard {
	for {
		before := x
		x = x.or(x.east().or(x.west()).and(within))
		x = x.or(x.south().or(x.north()).and(within))
		if x == before {
			return x
		}
	}
}

// transposed swaps rows with columns.
func (x wideBoard) transposed() wideBoard {
	return wideBoard{transpose(x.a), transpose(x.c), transpose(x.b), transpose(x.d)}
}

// lowest returns one of the cells: that of the lowest bit.
func (x wideBoard) lowest() wideBoard {
	bit := lowest(x.a | x.b | x.c | x.d)
	a := x.a & bit
	b := x.b & bit &^ a
	c := x.c & bit &^ (a | b)
	return wideBoard{a, b, c, bit &^ (a | b | c)}
}

// cell returns the place of the one cell in x.
func (x wideBoard) cell() Cell {
	i := bits.TrailingZeros64(x.a | x.b | x.c | x.d)
	return Cell{Row: i/MaxSide*2 + count(x.c|x.d), Col: i%MaxSide*2 + count(x.b|x.d)}
}

// colour returns all the cells that share the colour of the one cell in x.
func (x wideBoard) colour() wideBoard {
	white := -uint64(count(x.a | x.d))
	return wideBoard{white, ^white, ^white, white}
}

// widen returns a one-word board as a wideBoard.
func widen(cells uint64) wideBoard {
	rows := byteRows(cells)
	return wideBoardOf(&rows)
}

// byteRows returns the rows of a one-word board.
func byteRows(cells uint64) (rows rowMasks) {
	for row := range MaxSide {
		rows[row] = uint16(uint8(cells >> (MaxSide * row)))
	}
	return rows
}
