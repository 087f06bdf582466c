package statement

import (
	"testing"

	"example.com/tempter/solver"
)

func TestCaseMethods(t *testing.T) {
	p := FromRows(3, "S.X", "..D")
	if p.Distance() != 3 {
		t.Errorf("the distance is %d", p.Distance())
	}
	if p.MaxMoves() != 4 {
		t.Errorf("the longest walk is %d", p.MaxMoves())
	}
	changed := p.With(solver.Cell{Row: 1}, Wall).Transposed().WithT(5)
	got := string(Render([]Case{p, changed}))
	if got != "2 3 3\nS.X\n..D\n3 2 5\nSX\n..\nXD\n0 0 0\n" {
		t.Errorf("the file is %q", got)
	}
}

func TestBounds(t *testing.T) {
	for bounds, isValid := range map[Bounds]bool{{}: true, {MaxSide: 16, MaxT: 1, MaxCases: 1}: true, {MaxSide: 1}: false, {MaxSide: 17}: false, {MaxT: -1}: false} {
		err := bounds.Check()
		if (err == nil) != isValid {
			t.Errorf("%+v gave %v", bounds, err)
		}
	}
}
