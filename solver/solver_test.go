package solver

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func draw(rows ...string) Maze {
	m := Maze{Rows: len(rows), Cols: len(rows[0])}
	for row, text := range rows {
		for col, symbol := range text {
			switch c := (Cell{row, col}); symbol {
			case 'S':
				m.Start = c
			case 'D':
				m.Door = c
			case 'X':
				m.Walls |= c.Bit()
			}
		}
	}
	return m
}

func randomMaze(rng *rand.Rand, rows, cols int, walls float64) Maze {
	m := Maze{Rows: rows, Cols: cols}
	for i, n := range rng.Perm(rows * cols) {
		switch c := (Cell{n / cols, n % cols}); {
		case i == 0:
			m.Start = c
		case i == 1:
			m.Door = c
		case rng.Float64() < walls:
			m.Walls |= c.Bit()
		}
	}
	return m
}

// bruteForce tries every walk. It shares no code with the engines.
func bruteForce(m Maze) (times []int) {
	var seen [MaxSide][MaxSide]bool
	var works [MaxSide * MaxSide]bool
	var walk func(row, col, moves int)
	walk = func(row, col, moves int) {
		if row < 0 || col < 0 || row >= m.Rows || col >= m.Cols || seen[row][col] || m.Walls>>(8*row+col)&1 != 0 {
			return
		}
		if (Cell{row, col}) == m.Door {
			works[moves] = true
			return
		}
		seen[row][col] = true
		walk(row-1, col, moves+1)
		walk(row+1, col, moves+1)
		walk(row, col-1, moves+1)
		walk(row, col+1, moves+1)
		seen[row][col] = false
	}
	walk(m.Start.Row, m.Start.Col, 0)
	for moves, ok := range works {
		if ok {
			times = append(times, moves)
		}
	}
	return times
}

func isWalk(m Maze, moves int, path []Cell) bool {
	if len(path) != moves+1 || path[0] != m.Start || path[moves] != m.Door {
		return false
	}
	for i, c := range path {
		if c.Row < 0 || c.Col < 0 || c.Row >= m.Rows || c.Col >= m.Cols || m.Walls>>(8*c.Row+c.Col)&1 != 0 || slices.Contains(path[:i], c) {
			return false
		}
		if i > 0 {
			if rows, cols := c.Row-path[i-1].Row, c.Col-path[i-1].Col; rows*rows+cols*cols != 1 {
				return false
			}
		}
	}
	return true
}

// check holds every way of asking, at every T, to the times that are right.
// The search runs alone for up to patience nodes.
func check(t *testing.T, s *Solver, m Maze, want []int, patience int) {
	t.Helper()
	if got, err := s.Times(m); err != nil || !slices.Equal(got, want) {
		t.Fatalf("Times = %v, %v; want %v for\n%v", got, err, want, m)
	}
	for moves := range m.Rows*m.Cols + 2 {
		works := slices.Contains(want, moves)
		if got, err := s.Solve(m, moves); err != nil || got != works {
			t.Fatalf("Solve = %v, %v for T=%d in\n%v", got, err, moves, m)
		}
		if p, _ := m.puzzle(moves); p.parityFits() {
			for _, budget := range []int{0, patience} {
				if got := s.decide(p, budget); got != works {
					t.Fatalf("a budget of %d says %v for T=%d in\n%v", budget, got, moves, m)
				}
			}
		}
		e, err := s.Explain(m, moves)
		if err != nil || works != (e.Reason == "") || works != isWalk(m, moves, e.Path) ||
			(e.Reason == Unreachable) != (len(want) == 0) ||
			(e.Reason == TooSoon) != (len(want) > 0 && moves < want[0]) ||
			(e.Reason == WrongParity) != (len(want) > 0 && moves > want[0] && (moves-want[0])%2 == 1) {
			t.Fatalf("Explain = %v, %v for T=%d, where %v work, in\n%v", e, err, moves, want, m)
		}
	}
}

func TestEverySmallMaze(t *testing.T) {
	var s Solver
	for rows := 1; rows <= MaxSide; rows++ {
		for cols := 1; cols <= MaxSide && rows*cols <= 12; cols++ {
			for m := range openMazes(rows, cols) {
				p, _ := m.puzzle(0)
				for m.Walls = p.free; ; m.Walls = (m.Walls - 1) & p.free {
					if check(t, &s, m, bruteForce(m), math.MaxInt); m.Walls == 0 {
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
		check(t, &s, m, bruteForce(m), math.MaxInt)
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
	ring := draw("SD.", ".X.", "...")
	for _, c := range []struct {
		maze  Maze
		moves int
		want  Reason
	}{
		{draw("SX", "XD"), 2, Unreachable},
		{draw("SXD", "..."), 2, TooSoon},
		{ring, 0, TooSoon},
		{ring, 2, WrongParity},
		{ring, 9, TooFewCells},
		{ring, math.MaxInt, TooFewCells},
		{draw("SD..", "XX.."), 3, TooFewCells},
		{ring, 5, NoSuchPath},
	} {
		var s Solver
		e, err := s.Explain(c.maze, c.moves)
		if works, _ := s.Solve(c.maze, c.moves); err != nil || works || e.Reason != c.want || e.Reason.Describe() == string(c.want) {
			t.Errorf("got %v, %v, want %s for T=%d in\n%v", e, err, c.want, c.moves, c.maze)
		}
	}
}

func TestInvalidCases(t *testing.T) {
	door := Cell{1, 1}
	for name, m := range map[string]Maze{
		"zero":            {},
		"too wide":        {Rows: 2, Cols: 9, Door: door},
		"negative size":   {Rows: math.MinInt, Cols: 2, Door: door},
		"door outside":    {Rows: 2, Cols: 2, Door: Cell{0, 2}},
		"start outside":   {Rows: 2, Cols: 2, Start: Cell{-1, 0}, Door: door},
		"start is door":   {Rows: 2, Cols: 2},
		"wall outside":    {Rows: 2, Cols: 2, Door: door, Walls: Cell{2, 0}.Bit()},
		"door under wall": {Rows: 2, Cols: 2, Door: door, Walls: door.Bit()},
	} {
		var s Solver
		_, solve := s.Solve(m, 2)
		_, explain := s.Explain(m, 2)
		_, times := s.Times(m)
		if !errors.Is(solve, ErrInvalid) || !errors.Is(explain, ErrInvalid) || !errors.Is(times, ErrInvalid) {
			t.Errorf("%s: got %v, %v and %v", name, solve, explain, times)
		}
	}
	if _, err := new(Solver).Solve(draw("SD"), -1); !errors.Is(err, ErrInvalid) {
		t.Errorf("negative T: got %v", err)
	}
}

func TestACaseAllocatesNothing(t *testing.T) {
	var s Solver
	m := randomMaze(rand.New(rand.NewPCG(3, 3)), 8, 8, 0.1)
	allocations := testing.AllocsPerRun(3, func() {
		for moves := range 64 {
			_, _ = s.Solve(m, moves)
			if p, _ := m.puzzle(moves); p.parityFits() {
				s.decide(p, 0)
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestTheStatedBound(t *testing.T) {
	for width, want := range map[int]int{6: 926, 8: 8315} {
		if got := tableFor(width).states - 1; got != want {
			t.Errorf("width %d has %d profiles, not %d", width, got, want)
		}
	}
}
