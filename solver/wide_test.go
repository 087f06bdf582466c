package solver

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var everyRectangle = flag.Bool("every-rectangle", false, "check every start and door of every open rectangle, not a sample")

// A wideEngine decides a puzzle whose parity fits, or gives up.
type wideEngine struct {
	name   string
	decide func(widePuzzle) outcome
}

// wideEngines returns each engine alone: the edge search with and without its thorough
// rules, and the sweep in two turns and in each of its directions.
func wideEngines(ctx context.Context) []wideEngine {
	search := new(wideSearch)
	f := new(portfolio)
	direction := 0
	return []wideEngine{
		{name: "the search", decide: func(p widePuzzle) outcome {
			search.budget = 500
			return search.visit(p)
		}},
		{name: "the edge search", decide: func(p widePuzzle) outcome {
			f.edges.start(&p)
			return f.edges.search(ctx, quickNodes)
		}},
		{name: "the thorough edge search", decide: func(p widePuzzle) outcome {
			f.edges.start(&p)
			f.edges.runs = 1
			return f.edges.search(ctx, 200)
		}},
		{name: "the sweep", decide: func(p widePuzzle) outcome {
			direction = (direction + 1) % directions
			f.sweep.start(&p, direction, maxMemoryPerCore)
			if found := f.sweep.advance(ctx, 10); found != undecided {
				return found
			}
			return f.sweep.advance(ctx, 100_000)
		}},
	}
}

// checkWide is check for the wide engines, which it runs whatever the maze's size.
func checkWide(t *testing.T, s *Solver, engines []wideEngine, g Grid, want []int) {
	t.Helper()
	for moves := range g.Rows*g.Cols + 2 {
		works := slices.Contains(want, moves)
		got, err := s.SolveGrid(t.Context(), g, moves)
		if err != nil {
			t.Fatalf("SolveGrid: %v for T=%d in\n%v", err, moves, g)
		}
		if got != works {
			t.Fatalf("SolveGrid = %v for T=%d in\n%v", got, moves, g)
		}
		p, _ := g.puzzle(moves)
		for _, engine := range engines {
			if !p.parityFits() {
				break
			}
			found := engine.decide(p)
			if found != undecided && (found == yes) != works {
				t.Fatalf("%s says %v for T=%d in\n%v", engine.name, !works, moves, g)
			}
		}
		e, err := s.ExplainGrid(t.Context(), g, moves)
		if err != nil {
			t.Fatalf("ExplainGrid: %v for T=%d in\n%v", err, moves, g)
		}
		if isValidWalk(g, moves, e.Path) != works {
			t.Fatalf("the path is %v for T=%d, where %v work, in\n%v", e.Path, moves, want, g)
		}
		if !reasonFits(e.Reason, moves, want) {
			t.Fatalf("the reason is %q for T=%d, where %v work, in\n%v", e.Reason, moves, want, g)
		}
	}
}

func mustTimesGrid(t *testing.T, s *Solver, g Grid) []int {
	t.Helper()
	times, err := s.TimesGrid(t.Context(), g)
	if err != nil {
		t.Fatalf("TimesGrid: %v for\n%v", err, g)
	}
	return times
}

// corridorGrid returns a maze of crossing passages with a few more cells open, which
// has loops and gaps among its lengths, and few enough walks for brute force.
func corridorGrid(rng *rand.Rand, rows, cols int) Grid {
	g := randomGrid(rng, rows, cols, 0)
	for n := range rows * cols {
		c := nthCell(n, cols)
		chance := 0.1
		if c.Row%3 != 0 && c.Col%3 != 0 {
			chance = 0.8
		}
		if c != g.Start && c != g.Door && rng.Float64() < chance {
			g.Walls[c.Row] |= 1 << c.Col
		}
	}
	return g
}

func TestWideSparseMazesAgainstBruteForce(t *testing.T) {
	var s Solver
	engines := wideEngines(t.Context())
	rng := rand.New(rand.NewPCG(4, 4))
	withGaps := 0
	for i := range 200 {
		rows := MaxSide + 1 + rng.IntN(MaxGridSide-MaxSide)
		cols := 1 + rng.IntN(125/rows) // few enough cells for brute force
		if i%2 == 0 {
			rows, cols = cols, rows
		}
		g := corridorGrid(rng, rows, cols)
		if i%3 == 0 {
			g = randomGrid(rng, rows, cols, min(0.4, float64(rows*cols)/200))
		}
		want := bruteForce(g)
		got := mustTimesGrid(t, &s, g)
		if !slices.Equal(got, want) {
			t.Fatalf("TimesGrid = %v, want %v for\n%v", got, want, g)
		}
		checkWide(t, &s, engines, g, want)
		if len(want) > 0 && want[len(want)-1]-want[0] > 2*(len(want)-1) {
			withGaps++
		}
	}
	if withGaps < 20 {
		t.Errorf("only %d mazes have a gap among their lengths", withGaps)
	}
}

func TestWideEnginesAgreeWithNarrowOnes(t *testing.T) {
	var s Solver
	engines := wideEngines(t.Context())
	rng := rand.New(rand.NewPCG(5, 5))
	for range 250 {
		m := randomMaze(rng, 1+rng.IntN(MaxSide), 2+rng.IntN(MaxSide-1), rng.Float64()*0.3)
		want, _ := s.Times(m)
		checkWide(t, &s, engines, m.Grid(), want)
		far := placeAtRandom(rng, m.Grid())
		got := mustTimesGrid(t, &s, far)
		if !slices.Equal(got, want) {
			t.Fatalf("TimesGrid = %v, want %v for\n%v", got, want, far)
		}
	}
}

// placeAtRandom walls g into a maze of the largest size, often against its far sides.
func placeAtRandom(rng *rand.Rand, g Grid) Grid {
	down := min(rng.IntN(2*MaxGridSide), MaxGridSide-g.Rows)
	across := min(rng.IntN(2*MaxGridSide), MaxGridSide-g.Cols)
	return mapCells(g, MaxGridSide, MaxGridSide, func(c Cell) Cell { return Cell{Row: c.Row + down, Col: c.Col + across} })
}

// mapCells returns a maze of walls with each open cell of g in a new place.
func mapCells(g Grid, rows, cols int, place func(Cell) Cell) Grid {
	to := Grid{Rows: rows, Cols: cols, Start: place(g.Start), Door: place(g.Door)}
	for row := range rows {
		to.Walls[row] = 1<<cols - 1
	}
	for n := range g.Rows * g.Cols {
		c := nthCell(n, g.Cols)
		if isOpen(g, c.Row, c.Col) {
			to.Walls[place(c).Row] &^= 1 << place(c).Col
		}
	}
	return to
}

func TestWideAnswersSurviveRotationAndMirroring(t *testing.T) {
	var s Solver
	engines := wideEngines(t.Context())
	rng := rand.New(rand.NewPCG(6, 6))
	for i := range 16 {
		g := randomGrid(rng, 9+rng.IntN(8), 9+rng.IntN(8), 0.05+rng.Float64()*0.25)
		want := mustTimesGrid(t, &s, g)
		if i%4 == 0 && g.Rows*g.Cols < 150 {
			checkWide(t, &s, engines, g, want)
		}
		for turn := range 8 { // a mirror and a transposition in turn reach all eight
			from := g
			if turn%2 == 0 {
				g = mapCells(from, from.Rows, from.Cols, func(c Cell) Cell { return Cell{Row: c.Row, Col: from.Cols - 1 - c.Col} })
			} else {
				g = mapCells(from, from.Cols, from.Rows, func(c Cell) Cell { return Cell{Row: c.Col, Col: c.Row} })
			}
			got := mustTimesGrid(t, &s, g)
			if !slices.Equal(got, want) {
				t.Fatalf("%v work in\n%vbut %v in\n%v", want, from, got, g)
			}
		}
	}
}

func TestHamiltonianPathsInWideRectangles(t *testing.T) {
	var s Solver
	rng := rand.New(rand.NewPCG(7, 7))
	for shape := range MaxGridSide * MaxGridSide {
		rows := 1 + shape/MaxGridSide
		cols := 1 + shape%MaxGridSide
		cells := rows * cols
		if max(rows, cols) <= MaxSide {
			continue
		}
		for pair := range cells * cells {
			g := Grid{Rows: rows, Cols: cols, Start: nthCell(pair/cells, cols), Door: nthCell(pair%cells, cols)}
			// The theorem's exceptions are all in rectangles up to 3 wide.
			isSampled := *everyRectangle || min(rows, cols) <= 3 || rng.IntN(cells*cells) < 6
			if g.Start == g.Door || !isSampled {
				continue
			}
			e, err := s.ExplainGrid(t.Context(), g, cells-1)
			if err != nil {
				t.Fatal(err)
			}
			if isValidWalk(g, cells-1, e.Path) != hamiltonian(g) {
				t.Fatalf("the path is %v, against the theorem, for\n%v", e.Path, g)
			}
		}
	}
}

func TestInvalidGrids(t *testing.T) {
	door := Cell{Row: 1, Col: 1}
	var s Solver
	for name, g := range map[string]Grid{
		"zero":            {},
		"too wide":        {Rows: 2, Cols: MaxGridSide + 1, Door: door},
		"too tall":        {Rows: MaxGridSide + 1, Cols: 2, Door: door},
		"negative size":   {Rows: math.MinInt, Cols: 2, Door: door},
		"door outside":    {Rows: 9, Cols: 9, Door: Cell{Row: 0, Col: 9}},
		"start outside":   {Rows: 9, Cols: 9, Start: Cell{Row: -1, Col: 0}, Door: door},
		"start is door":   {Rows: 9, Cols: 9},
		"wall below":      {Rows: 2, Cols: 2, Door: door, Walls: [16]uint16{15: 1}},
		"wall beside":     {Rows: 2, Cols: 8, Door: door, Walls: [16]uint16{1 << 8}},
		"door under wall": {Rows: 9, Cols: 9, Door: door, Walls: [16]uint16{1: 2}},
	} {
		_, err := s.SolveGrid(t.Context(), g, 2)
		if !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: SolveGrid gave %v", name, err)
		}
		_, err = s.ExplainGrid(t.Context(), g, 2)
		if !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: ExplainGrid gave %v", name, err)
		}
		_, err = s.TimesGrid(t.Context(), g)
		if !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: TimesGrid gave %v", name, err)
		}
	}
	_, err := s.SolveGrid(t.Context(), Grid{Rows: 9, Cols: 9, Door: door}, -1)
	if !errors.Is(err, ErrInvalid) {
		t.Errorf("negative T: SolveGrid gave %v", err)
	}
}

func TestACancelledEngineGivesNoAnswer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := Grid{Rows: 12, Cols: 12, Start: Cell{Row: 5, Col: 5}, Door: Cell{Row: 5, Col: 6}}
	p, _ := g.puzzle(143)
	var f portfolio
	found := f.decide(ctx, p, maxMemoryPerCore)
	if found != undecided || f.edges.nodes+f.sweep.steps > 0 {
		t.Errorf("the portfolio found %v, in %d nodes and %d steps", found, f.edges.nodes, f.sweep.steps)
	}
	const checks = 200
	f.sweep.start(&p, 0, maxMemoryPerCore)
	found = f.sweep.advance(&stopAfter{Context: t.Context(), checks: checks}, allSteps)
	if found != undecided || f.sweep.steps > (checks+1)*stepsPerChunk {
		t.Errorf("the sweep found %v, in %d steps", found, f.sweep.steps)
	}

	var s Solver
	rng := rand.New(rand.NewPCG(8, 8))
	g = randomGrid(rng, 12, 12, 0.15)
	_, err := s.TimesGrid(ctx, g)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("TimesGrid gave %v", err)
	}
	if len(mustTimesGrid(t, &s, g)) == 0 {
		t.Errorf("no T works after a cancel, in\n%v", g)
	}
}
