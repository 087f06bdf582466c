package solver

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// A walk is one that brute force found, as its cells and its edges.
type walk struct {
	cells wideBoard
	edges edgeSet
}

func everyWalk(g Grid) (walks []walk) {
	eachWalk(g, func(path []Cell) {
		w := walk{cells: wideBit(path[0])}
		for i, c := range path[1:] {
			edge := edgesWithin(wideBit(path[i]).or(wideBit(c)))
			w.edges.add(&edge)
			w.cells = w.cells.or(wideBit(c))
		}
		walks = append(walks, w)
	})
	return walks
}

// obeys reports whether the walk agrees with every decision in p.
func (w *walk) obeys(p *edgePuzzle) bool {
	missing := p.forced
	missing.remove(&w.edges)
	banned := w.edges
	banned.remove(&p.forced)
	banned.remove(&p.open)
	return missing.isEmpty() && banned.isEmpty() && w.cells.andNot(p.cells).isEmpty() && p.required.andNot(w.cells).isEmpty()
}

// decideAtRandom makes a few decisions, as the branches above a node would.
func decideAtRandom(rng *rand.Rand, p *edgePuzzle) {
	for range rng.IntN(4) {
		cells := p.cells.andNot(p.ends)
		for range rng.IntN(cells.count() + 1) {
			cells = cells.andNot(cells.lowest())
		}
		c := choice{cell: cells.lowest()}
		if rng.IntN(3) > 0 {
			c.edge = edgesAt(c.cell)
			c.edge.keep(&p.open)
			c.edge = c.edge.lowest()
		}
		if rng.IntN(2) == 0 {
			c.takeFirst(p)
		} else {
			c.takeSecond(p)
		}
	}
}

// An edgeRule changes a puzzle, and reports whether a walk may remain.
type edgeRule struct {
	name  string
	apply func(s *edgeSearch, p *edgePuzzle) bool
}

// leavesEnough reports whether a walk can leave out as many cells of each colour as skips says.
func leavesEnough(s *edgeSearch, p *edgePuzzle, skips func(colour wideBoard) int) bool {
	if !p.propagateDegrees() || !p.rematch(&s.colours, &s.levels) {
		return false
	}
	needed := s.neededCells()
	return p.cells.and(s.colours[0]).count()-skips(s.colours[0]) >= needed[0] &&
		p.cells.and(s.colours[1]).count()-skips(s.colours[1]) >= needed[1]
}

// edgeRules are in an order in which each has work left by those before it.
var edgeRules = []edgeRule{
	{name: "degrees", apply: func(_ *edgeSearch, p *edgePuzzle) bool { return p.propagateDegrees() }},
	{name: "bridges", apply: func(_ *edgeSearch, p *edgePuzzle) bool { return p.decideBridges() }},
	{name: "pockets", apply: func(s *edgeSearch, p *edgePuzzle) bool {
		p.dropPockets(s.puzzle.head)
		return true
	}},
	{name: "the matching", apply: func(s *edgeSearch, p *edgePuzzle) bool {
		return leavesEnough(s, p, func(wideBoard) int { return 0 })
	}},
	{name: "counting", apply: func(s *edgeSearch, p *edgePuzzle) bool {
		return leavesEnough(s, p, func(colour wideBoard) int { return p.skipsByCounting(colour, new(wideBoard)) })
	}},
	{name: "loops", apply: func(s *edgeSearch, p *edgePuzzle) bool {
		return leavesEnough(s, p, func(colour wideBoard) int {
			var crowded wideBoard
			return p.skipsByCounting(colour, &crowded) + p.skipsByLoops(colour, p.appendLoops(nil), &crowded)
		})
	}},
	{name: "nothing to spare", apply: func(s *edgeSearch, p *edgePuzzle) bool { return s.tighten(p).least() >= 0 }},
}

func TestEachEdgeRuleKeepsEveryWalkOfTMoves(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	var s edgeSearch
	deductions := map[string]int{}
	for range 700 {
		rows, cols := 3+rng.IntN(5), 3+rng.IntN(5)
		g := placeAtRandom(rng, randomGrid(rng, rows, cols, max(rng.Float64()*0.2, 1-27/float64(rows*cols))))
		walks := everyWalk(g)
		for range 12 {
			wide, _ := g.puzzle(max(longestByColour(g)-2*rng.IntN(3), 0))
			if !wide.parityFits() {
				continue
			}
			s.start(&wide)
			p := s.root
			decideAtRandom(rng, &p)
			var left []walk
			for _, w := range walks {
				if w.cells.count() == wide.moves+1 && w.obeys(&p) {
					left = append(left, w)
				}
			}
			for _, rule := range edgeRules {
				before := p
				isPossible := rule.apply(&s, &p)
				for _, w := range left {
					if !isPossible || !w.obeys(&p) {
						t.Fatalf("the rule of %s loses a walk for T=%d in\n%v", rule.name, wide.moves, g)
					}
				}
				if !isPossible || p.open != before.open || p.cells != before.cells {
					deductions[rule.name]++
				}
				if !isPossible {
					break
				}
			}
		}
	}
	for _, rule := range edgeRules {
		if deductions[rule.name] < 5 {
			t.Errorf("the rule of %s found something only %d times", rule.name, deductions[rule.name])
		}
	}
}

// The bound is tried at the very length of each walk, where one move too many would lose it.
func TestTheEdgeRuleOfDistancesKeepsEveryWalk(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	exact, drops := 0, 0
	for range 1500 {
		rows, cols := 3+rng.IntN(6), 3+rng.IntN(6)
		g := placeAtRandom(rng, randomGrid(rng, rows, cols, max(rng.Float64()*0.3, 1-27/float64(rows*cols))))
		walks := everyWalk(g)
		for range min(len(walks), 20) {
			w := walks[rng.IntN(len(walks))]
			moves := w.cells.count() - 1
			wide, _ := g.puzzle(moves)
			p := newEdgePuzzle(&wide)
			decideAsWalk(rng, &p, w)
			if !p.propagateDegrees() {
				t.Fatalf("the degrees lose a walk in\n%v", g)
			}
			isDecided := !p.forced.isEmpty() && !p.pathEnds().isEmpty()
			spare, dropped := p.spareMoves(moves)
			if spare < 0 || !w.obeys(&p) {
				t.Fatalf("the rule loses a walk for T=%d, with %d to spare, in\n%v", moves, spare, g)
			}
			if spare == 0 && isDecided {
				exact++
			}
			if dropped {
				drops++
			}
		}
	}
	if exact < 1000 || drops < 1000 {
		t.Errorf("the bound was exact only %d times, and dropped cells %d times", exact, drops)
	}
}

// decideAsWalk forces some of a walk's edges, requires some of its cells, and bans some other edges.
func decideAsWalk(rng *rand.Rand, p *edgePuzzle, w walk) {
	some := func() wideBoard {
		cells := p.cells
		for range 1 + rng.IntN(4) {
			cells = cells.and(wideBoard{rng.Uint64(), rng.Uint64(), rng.Uint64(), rng.Uint64()})
		}
		return cells
	}
	banned := edgeSet{across: some(), down: some()}
	banned.remove(&w.edges)
	p.open.remove(&banned)
	p.required = p.required.or(w.cells.and(some()))
	w.edges.keep(&edgeSet{across: some(), down: some()})
	p.force(&w.edges)
}

func TestCorridorsAgainstBruteForce(t *testing.T) {
	cl := climber{Rand: rand.New(rand.NewPCG(12, 12))}
	engines := wideEngines(t.Context())
	for range 40 {
		cl.side = 6 + cl.IntN(4)
		g := cl.withCorridors().grid
		checkWide(t, &cl.solver, engines, g, bruteForce(g))
	}
}

func TestCorridorsNeedFewNodes(t *testing.T) {
	cl := climber{Rand: rand.New(rand.NewPCG(13, 13)), side: MaxGridSide}
	refuted := 0
	for range 60 {
		c := cl.withCorridors()
		p, _ := c.grid.puzzle(c.moves)
		cl.portfolio.edges.start(&p)
		switch cl.portfolio.edges.search(t.Context(), 3000) {
		case undecided:
			t.Errorf("the edge search does not decide\n%v", c)
		case no:
			refuted++
		case yes:
		}
	}
	if refuted < 5 {
		t.Errorf("only %d answers are NO", refuted)
	}
}

// The walls at each corner shut in a ring of eight cells, which a walk can enter only by
// leaving one out. Colours alone allow a walk through every cell.
func TestLocalObstaclesAddUpAtTheFirstNode(t *testing.T) {
	for _, side := range []int{12, MaxGridSide} {
		g := Grid{Rows: side, Cols: side, Start: Cell{Row: 5, Col: 5}, Door: Cell{Row: 5, Col: 6}}
		for _, row := range []int{0, side - 1} {
			g.Walls[row] = 1<<3 | 1<<(side-4)
		}
		for _, row := range []int{3, side - 4} {
			g.Walls[row] = 1 | 1<<(side-1)
		}
		longest := longestByColour(g) - 4
		p, _ := g.puzzle(longest + 2)
		var s edgeSearch
		s.start(&p)
		if s.search(t.Context(), 1) != no {
			t.Errorf("one node does not refute T=%d in\n%v", p.moves, g)
		}
		e, err := new(Solver).ExplainGrid(t.Context(), g, longest)
		if err != nil || !isValidWalk(g, longest, e.Path) {
			t.Errorf("the path is %v, with the error %v, for T=%d in\n%v", e.Path, err, longest, g)
		}
	}
}

// Brute force cannot finish these, and the two engines share no rule but that of pockets.
func TestTheEdgeSearchAgreesWithTheSweepOnNearlyOpenMazes(t *testing.T) {
	cl := climber{Rand: rand.New(rand.NewPCG(10, 10))}
	f := &cl.portfolio
	answers := map[outcome]int{}
	for range 3000 {
		cl.side = 6 + cl.IntN(5)
		c := cl.fresh(cl.IntN(4))
		p, problem := c.grid.puzzle(c.moves)
		if problem != "" || !p.parityFits() {
			continue
		}
		f.edges.start(&p)
		f.edges.runs = cl.IntN(3)
		got := f.edges.search(t.Context(), 1000)
		f.sweep.start(&p, p.bestDirection(), maxMemoryPerCore)
		want := f.sweep.advance(t.Context(), allSteps)
		if got != undecided && got != want {
			t.Fatalf("the edge search says %v, and the sweep %v, for\n%v", got, want, c)
		}
		answers[got]++
	}
	if answers[yes] < 200 || answers[no] < 100 || answers[undecided] > 200 {
		t.Errorf("%d YES, %d NO and %d undecided", answers[yes], answers[no], answers[undecided])
	}
}

// The top right room has too few cells for these walks, and one that leaves it needs 41 moves.
func TestAGapBetweenLengthsNeedsNoSweep(t *testing.T) {
	rows := []string{"................", "..........X..D..", "..........XS....", "..........X.....", "..........XXXXX."}
	rows = append(rows, slices.Repeat([]string{"..........X....."}, 10)...)
	g, err := ParseGrid(append(rows, "................")...)
	if err != nil {
		t.Fatal(err)
	}
	for moves, want := range map[int]outcome{33: no, 39: no, 41: yes} {
		p, _ := g.puzzle(moves)
		var f portfolio
		got := f.decide(t.Context(), p, maxMemoryPerCore)
		if got != want || f.sweep.steps > 1_000_000 {
			t.Errorf("T=%d gives %v after %d steps of the sweep, want %v", moves, got, f.sweep.steps, want)
		}
	}
}
