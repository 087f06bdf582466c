package solver

import "math"

// A blame says how often, and how lately, a branch at each cell has failed.
// It guides the order of a search, and no answer depends on it.
type blame struct {
	of     [MaxGridSide][MaxGridSide]float32
	weight float32 // of the last change, or 0 before the first
}

func (b *blame) reset() {
	if b.weight != 0 {
		*b = blame{}
	}
}

func (b *blame) add(cell wideBoard) {
	const growth, tooLarge = 1.05, 1e30
	b.weight = max(b.weight*growth, 1)
	at := cell.cell()
	b.of[at.Row][at.Col] += b.weight
	if b.weight > tooLarge {
		for n := range maxGridCells {
			b.of[n/MaxGridSide][n%MaxGridSide] /= b.weight
		}
		b.weight = 1
	}
}

// excuse lowers the blame of a cell whose branches showed nothing, so that others get a turn.
func (b *blame) excuse(cell wideBoard) {
	b.weight = max(b.weight, 1)
	at := cell.cell()
	b.of[at.Row][at.Col] = b.of[at.Row][at.Col]/2 - b.weight/20
}

// most returns the one of cells that is most to blame.
func (b *blame) most(cells wideBoard) (worst wideBoard) {
	most := float32(math.Inf(-1))
	for !cells.isEmpty() {
		cell := cells.lowest()
		cells = cells.andNot(cell)
		at := cell.cell()
		if b.of[at.Row][at.Col] > most {
			worst = cell
			most = b.of[at.Row][at.Col]
		}
	}
	return worst
}
