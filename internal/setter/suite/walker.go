package suite

import (
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// stride leaves room around the largest maze for a ring of cells that a faulty
// search may step on, and a ring of wall around that.
const stride = 16

// A walker is the plain depth-first search that courses teach, with no pruning,
// and with the mistakes that people make in it. It shows what a puzzle costs such
// a program, and that a mistake gives the wrong answer on it.
type walker struct {
	open  [stride * stride]bool
	start int
	door  int
	moves [4]int

	staleDoor                           int // another cell that passes for the door; 0 for none
	crossesDoor, reusesStart, keepsMark bool
	searchesOn                          bool // after a YES

	steps, limit int
	found        bool
}

func place(c solver.Cell) int { return (c.Row+2)*stride + c.Col + 2 }

func newWalker(p statement.Puzzle, limit int) *walker {
	w := &walker{start: place(p.Find(statement.Start)), door: place(p.Find(statement.Door)), moves: orders[0], limit: limit}
	for i := range len(p.Cells) {
		w.open[place(solver.Cell{Row: i / p.Cols, Col: i % p.Cols})] = p.Cells[i] != statement.Wall
	}
	return w
}

// orders are the 24 in which a program may try the four moves.
var orders = func() (all [][4]int) {
	moves := [4]int{-stride, stride, -1, 1}
	for code := range 256 {
		a, b, c, d := code&3, code>>2&3, code>>4&3, code>>6
		if 1<<a|1<<b|1<<c|1<<d == 15 {
			all = append(all, [4]int{moves[a], moves[b], moves[c], moves[d]})
		}
	}
	return all
}()

// run returns the search's answer for t, and whether it came within the limit of steps.
func (w walker) run(t int) (yes, finished bool) {
	w.open[w.start] = w.reusesStart
	w.visit(w.start, t)
	return w.found, w.steps <= w.limit
}

func (w *walker) visit(at, left int) {
	w.steps++
	if at == w.door || at == w.staleDoor {
		w.found = w.found || left == 0
		if !w.crossesDoor {
			return
		}
	}
	for _, move := range w.moves {
		next := at + move
		if left == 0 || w.steps > w.limit || w.found && !w.searchesOn {
			return
		}
		if !w.open[next] {
			continue
		}
		w.open[next] = next == w.door // a program that crosses it must be able to come back
		w.visit(next, left-1)
		w.open[next] = !w.keepsMark || next == w.door
	}
}

// Steps of the search that a puzzle may cost.
const (
	cheapSteps = 2_000  // for the whole search, with no pruning and no end at a YES
	quickSteps = 10_000 // up to the first YES, in any order
)

// cheaply returns a puzzle's answer, if even the slowest program finds it at once.
func cheaply(p statement.Puzzle) (yes, isCheap bool) {
	w := newWalker(p, cheapSteps)
	w.searchesOn = true
	return w.run(p.T)
}

// isQuickYes reports whether a program that stops at a YES soon finds one,
// whatever its order of moves.
func isQuickYes(p statement.Puzzle) bool {
	w := newWalker(p, quickSteps)
	for _, w.moves = range orders {
		yes, _ := w.run(p.T)
		if !yes {
			return false
		}
	}
	return true
}

// misleads reports whether a mistake gives the wrong answer, in every order of moves.
func misleads(p statement.Puzzle, right bool, mistake func(*walker)) bool {
	w := newWalker(p, quickSteps)
	mistake(w)
	for _, w.moves = range orders {
		yes, finished := w.run(p.T)
		if yes == right || !finished {
			return false
		}
		if !w.keepsMark { // the only mistake whose answer depends on the order
			break
		}
	}
	return true
}
