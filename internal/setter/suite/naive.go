package suite

import (
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
)

// stride leaves room around the largest maze for a ring of cells that a faulty
// search may step on, and a ring of wall around that.
const stride = solver.MaxGridSide + 4

// A naiveSearch is the plain depth-first search that courses teach, with no
// pruning, and with switches for the bugs that people put in it. It shows what a
// case costs such a program, and whether a bug gives the wrong answer on it.
type naiveSearch struct {
	open  [stride * stride]bool
	start int
	door  int
	moves [4]int

	staleDoor                              int // another cell that is mistaken for the door; 0 for none
	crossesDoor, reusesStart, neverUnmarks bool
	continuesAfterYes                      bool

	steps, limit int
	found        bool
}

func cellIndex(at solver.Cell) int { return (at.Row+2)*stride + at.Col + 2 }

func newNaiveSearch(c statement.Case, limit int) *naiveSearch {
	s := &naiveSearch{start: cellIndex(c.Find(statement.Start)), door: cellIndex(c.Find(statement.Door)), moves: moveOrders[0], limit: limit}
	for i := range len(c.Cells) {
		s.open[cellIndex(solver.Cell{Row: i / c.Cols, Col: i % c.Cols})] = c.Cells[i] != statement.Wall
	}
	return s
}

// moveOrders are the 24 orders in which a program may try the four moves.
var moveOrders = func() (all [][4]int) {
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
func (s naiveSearch) run(t int) (yes, finished bool) {
	s.open[s.start] = s.reusesStart
	s.visit(s.start, t)
	return s.found, s.steps <= s.limit
}

func (s *naiveSearch) visit(at, left int) {
	s.steps++
	if at == s.door || at == s.staleDoor {
		s.found = s.found || left == 0
		if !s.crossesDoor {
			return
		}
	}
	for _, move := range s.moves {
		next := at + move
		if left == 0 || s.steps > s.limit || s.found && !s.continuesAfterYes {
			return
		}
		if !s.open[next] {
			continue
		}
		s.open[next] = next == s.door // a program that crosses it must be able to come back
		s.visit(next, left-1)
		s.open[next] = !s.neverUnmarks || next == s.door
	}
}

// Steps of the search that a case may cost.
const (
	cheapSteps = 2_000  // for the whole search, with no pruning and no end at a YES
	quickSteps = 10_000 // up to the first YES, in any order
)

// solveCheaply returns a case's answer, and whether even the slowest program finds
// it at once. If not, the answer is unreliable.
func solveCheaply(c statement.Case) (yes, isCheap bool) {
	s := newNaiveSearch(c, cheapSteps)
	s.continuesAfterYes = true
	return s.run(c.T)
}

// isQuickYes reports whether a program that stops at a YES soon finds one,
// whatever its order of moves.
func isQuickYes(c statement.Case) bool {
	s := newNaiveSearch(c, quickSteps)
	for _, s.moves = range moveOrders {
		yes, _ := s.run(c.T)
		if !yes {
			return false
		}
	}
	return true
}

// givesWrongAnswer reports whether a bug gives the wrong answer, in every order of moves.
func givesWrongAnswer(c statement.Case, right bool, bug func(*naiveSearch)) bool {
	s := newNaiveSearch(c, quickSteps)
	bug(s)
	for _, s.moves = range moveOrders {
		yes, finished := s.run(c.T)
		if yes == right || !finished {
			return false
		}
		if !s.neverUnmarks { // the only bug whose answer depends on the order
			break
		}
	}
	return true
}
