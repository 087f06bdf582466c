package solver

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func parseMaze(rows ...string) Maze {
	g, _ := ParseGrid(rows...)
	m, _ := g.asMaze()
	return m
}

func randomMaze(rng *rand.Rand, rows, cols int, walls float64) Maze {
	g := randomGrid(rng, rows, cols, walls)
	m, _ := g.asMaze()
	return m
}

func mustSolve(t *testing.T, s *Solver, m Maze, moves int) bool {
	yes, err := s.Solve(m, moves)
	if err != nil {
		t.Fatalf("Solve: %v for T=%d in\n%v", err, moves, m)
	}
	return yes
}

func decideWithoutSearch(s *Solver, p puzzle) bool {
	if s.narrow == nil {
		s.narrow = new(portfolio)
	}
	return s.narrow.decide(context.Background(), p.widen(), maxMemoryPerCore) == yes
}

// check compares Times, Solve, each engine and Explain, at every T, with want,
// the times that work. The search runs alone for up to searchBudget nodes.
func check(t *testing.T, s *Solver, m Maze, want []int, searchBudget int) {
	t.Helper()
	times, err := s.Times(m)
	if err != nil {
		t.Fatalf("Times: %v for\n%v", err, m)
	}
	if !slices.Equal(times, want) {
		t.Fatalf("Times = %v, want %v for\n%v", times, want, m)
	}
	for moves := range m.Rows*m.Cols + 2 {
		works := slices.Contains(want, moves)
		got := mustSolve(t, s, m, moves)
		if got != works {
			t.Fatalf("Solve = %v for T=%d in\n%v", got, moves, m)
		}
		p, _ := m.puzzle(moves)
		if p.countsFit() {
			s.search.budget = searchBudget
			found := s.search.visit(p)
			if found != undecided && (found == yes) != works {
				t.Fatalf("the search says %v for T=%d in\n%v", !works, moves, m)
			}
			if decideWithoutSearch(s, p) != works {
				t.Fatalf("the portfolio says %v for T=%d in\n%v", !works, moves, m)
			}
		}
		e, err := s.Explain(m, moves)
		if err != nil {
			t.Fatalf("Explain: %v for T=%d in\n%v", err, moves, m)
		}
		if isValidWalk(m.Grid(), moves, e.Path) != works {
			t.Fatalf("the path is %v for T=%d, where %v work, in\n%v", e.Path, moves, want, m)
		}
		if !reasonFits(e.Reason, moves, want) {
			t.Fatalf("the reason is %q for T=%d, where %v work, in\n%v", e.Reason, moves, want, m)
		}
	}
}

// reasonFits checks a reason as far as the times that work can tell.
func reasonFits(reason Reason, moves int, times []int) bool {
	switch {
	case slices.Contains(times, moves):
		return reason == ""
	case len(times) == 0:
		return reason == Unreachable
	case moves < times[0]:
		return reason == TooSoon
	case (moves-times[0])%2 == 1:
		return reason == WrongParity
	}
	return reason == TooFewCells || reason == NoSuchPath
}

func TestEveryMazeOfUpTo10Cells(t *testing.T) { checkEveryMaze(t, 10) }

func checkEveryMaze(t *testing.T, maxCells int) {
	var s Solver
	for rows := 1; rows <= MaxSide; rows++ {
		for cols := 1; cols <= MaxSide && rows*cols <= maxCells; cols++ {
			for m := range openMazes(rows, cols) {
				p, _ := m.puzzle(0)
				// Every subset of the free cells becomes the walls in turn.
				for m.Walls = p.free; ; m.Walls = (m.Walls - 1) & p.free {
					check(t, &s, m, bruteForce(m.Grid()), math.MaxInt)
					if m.Walls == 0 {
						break
					}
				}
			}
		}
	}
}

func TestRandomMazesAgainstBruteForce(t *testing.T) {
	var s Solver
	rng := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		rows, cols := 1+rng.IntN(MaxSide), 2+rng.IntN(MaxSide-1)
		// Enough walls to leave about 28 cells at most, which brute force can finish.
		m := randomMaze(rng, rows, cols, max(rng.Float64()*0.3, 1-28/float64(rows*cols)))
		check(t, &s, m, bruteForce(m.Grid()), math.MaxInt)
	}
}

func TestEnginesAgreeOnLargeMazes(t *testing.T) {
	var s Solver
	rng := rand.New(rand.NewPCG(2, 2))
	for range 120 {
		m := randomMaze(rng, 6+rng.IntN(3), 6+rng.IntN(3), rng.Float64()*0.25)
		want, _ := s.Times(m)
		check(t, &s, m, want, 20_000)
	}
}

func TestReasons(t *testing.T) {
	ring := parseMaze("SD.", ".X.", "...")
	for _, c := range []struct {
		maze  Maze
		moves int
		want  Reason
	}{
		{maze: parseMaze("SX", "XD"), moves: 2, want: Unreachable},
		{maze: parseMaze("SXD", "..."), moves: 2, want: TooSoon},
		{maze: ring, moves: 0, want: TooSoon},
		{maze: ring, moves: 2, want: WrongParity},
		{maze: ring, moves: 9, want: TooFewCells},
		{maze: ring, moves: math.MaxInt, want: TooFewCells},
		{maze: parseMaze("SD..", "XX.."), moves: 3, want: TooFewCells},
		{maze: ring, moves: 5, want: NoSuchPath},
	} {
		var s Solver
		if mustSolve(t, &s, c.maze, c.moves) {
			t.Errorf("Solve says YES for T=%d in\n%v", c.moves, c.maze)
		}
		e, err := s.Explain(c.maze, c.moves)
		if err != nil {
			t.Fatal(err)
		}
		if e.Reason != c.want {
			t.Errorf("the reason is %q, want %q for T=%d in\n%v", e.Reason, c.want, c.moves, c.maze)
		}
		if c.want.Describe() == string(c.want) {
			t.Errorf("%q has no description", c.want)
		}
	}
}

func TestInvalidCases(t *testing.T) {
	door := Cell{Row: 1, Col: 1}
	var s Solver
	for name, m := range map[string]Maze{
		"zero":            {},
		"too wide":        {Rows: 2, Cols: 9, Door: door},
		"negative size":   {Rows: math.MinInt, Cols: 2, Door: door},
		"door outside":    {Rows: 2, Cols: 2, Door: Cell{Row: 0, Col: 2}},
		"start outside":   {Rows: 2, Cols: 2, Start: Cell{Row: -1, Col: 0}, Door: door},
		"start is door":   {Rows: 2, Cols: 2},
		"wall outside":    {Rows: 2, Cols: 2, Door: door, Walls: Cell{Row: 2, Col: 0}.Bit()},
		"door under wall": {Rows: 2, Cols: 2, Door: door, Walls: door.Bit()},
	} {
		_, err := s.Solve(m, 2)
		if !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: Solve gave %v", name, err)
		}
		_, err = s.Explain(m, 2)
		if !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: Explain gave %v", name, err)
		}
		_, err = s.Times(m)
		if !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: Times gave %v", name, err)
		}
	}
	_, err := s.Solve(parseMaze("SD"), -1)
	if !errors.Is(err, ErrInvalid) {
		t.Errorf("negative T: Solve gave %v", err)
	}
}

func TestACaseAllocatesNothing(t *testing.T) {
	var s Solver
	m := randomMaze(rand.New(rand.NewPCG(3, 3)), 8, 8, 0.1)
	allocations := testing.AllocsPerRun(3, func() {
		for moves := range 64 {
			_, _ = s.Solve(m, moves)
			p, _ := m.puzzle(moves)
			if p.countsFit() {
				decideWithoutSearch(&s, p)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

// countStates counts the ways to fill that many slots, when unclosed pieces await their
// right ends, and loneEnds more slots may hold a loneEnd.
func countStates(slots, unclosed, loneEnds int) int {
	if unclosed < 0 || unclosed > slots || loneEnds < 0 {
		return 0
	}
	if slots == 0 {
		return 1
	}
	n := countStates(slots-1, unclosed, loneEnds-1)
	for change := -1; change <= 1; change++ {
		n += countStates(slots-1, unclosed+change, loneEnds)
	}
	return n
}

func TestNumberOfFrontierStatesMatchesTheDocs(t *testing.T) {
	for width, want := range map[int]int{6: 925, 8: 8314, 10: 75_791, 12: 695_722, 14: 6_407_757, 16: 59_103_510} {
		got := countStates(width+1, 0, 2)
		if got != want {
			t.Errorf("width %d has %d states, not %d", width, got, want)
		}
	}
}
