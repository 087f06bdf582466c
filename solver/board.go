package solver

import "math/bits"

// A set of cells is a bitboard, a uint64 with a byte for each row:
//
//	 0  1  2 …  7      east is <<1, south is <<8
//	 8  9 10 … 15
//	 …
//	56 57 58 … 63
const (
	firstCol uint64 = 0x0101010101010101
	lastCol         = firstCol << 7
	black    uint64 = 0xAA55AA55AA55AA55 // as on a chessboard
)

func east(cells uint64) uint64 { return cells << 1 &^ firstCol }
func west(cells uint64) uint64 { return cells >> 1 &^ lastCol }

func neighbours(cells uint64) uint64 {
	return east(cells) | west(cells) | (cells<<8 | cells>>8)
}

// withTwoNeighbours returns the cells that have two or more neighbours in cells.
func withTwoNeighbours(cells uint64) uint64 {
	e, w, s, n := east(cells), west(cells), cells<<8, cells>>8
	return e&w | s&n | (e|w)&(s|n)
}

// floodFill returns seed and all of within that is connected to it.
func floodFill(seed, within uint64) uint64 {
	for {
		wider := seed | neighbours(seed)&within
		if wider == seed {
			return seed
		}
		seed = wider
	}
}

func count(cells uint64) int     { return bits.OnesCount64(cells) }
func lowest(cells uint64) uint64 { return cells & -cells }

// colourOf returns all the cells that share the colour of cell.
func colourOf(cell uint64) uint64 {
	if cell&black != 0 {
		return black
	}
	return ^black
}

func rectangle(rows, cols int) uint64 {
	return firstCol >> (uint(64-8*rows) % 64) * (1<<(uint(cols)%64) - 1)
}

// transpose swaps rows with columns, by exchanging the off-diagonal quarters of
// every 2×2, 4×4 and 8×8 block.
func transpose(cells uint64) uint64 {
	swap := func(mask uint64, distance uint) {
		differ := (cells ^ cells>>distance) & mask
		cells ^= differ | differ<<distance
	}
	swap(0x00AA00AA00AA00AA, 7)
	swap(0x0000CCCC0000CCCC, 14)
	swap(0x00000000F0F0F0F0, 28)
	return cells
}
