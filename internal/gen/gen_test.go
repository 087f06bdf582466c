package gen

import (
	"bytes"
	"strings"
	"testing"

	"example.com/tempter/internal/validate"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

func generate(t *testing.T, o Options) (input, answers string) {
	t.Helper()
	var in, ans strings.Builder
	if err := Write(t.Context(), &in, &ans, o); err != nil {
		t.Fatal(err)
	}
	return in.String(), ans.String()
}

func TestFilesAreValidSeededAndRightlyAnswered(t *testing.T) {
	for _, name := range Difficulties {
		for _, size := range [][2]int{{0, 0}, {2, 3}, {3, 2}, {6, 0}} {
			o := Options{Difficulty(name), 200, size[0], size[1], 1}
			input, answers := generate(t, o)
			again, _ := generate(t, o)
			o.Seed++
			other, _ := generate(t, o)
			faults, _, _ := validate.Check(strings.NewReader(input), 1)
			var solved bytes.Buffer
			err := judge.Solve(t.Context(), judge.NewReader(strings.NewReader(input), name), judge.NewWriter(&solved).Write)
			if err != nil || len(faults) > 0 || solved.String() != answers || strings.Count(answers, "\n") != 200 || again != input || other == input {
				t.Errorf("%+v: %v, %v", o, faults, err)
			}
		}
	}
}

func TestBalancedIsHalfYesWithNoEasyNo(t *testing.T) {
	input, _ := generate(t, Options{Difficulty: Balanced, Cases: 1000})
	reasons := map[solver.Reason]int{}
	var s solver.Solver
	r := judge.NewReader(strings.NewReader(input), "a.in")
	for c, err := r.Read(); err == nil; c, err = r.Read() {
		e, _ := s.Explain(c.Maze, c.T)
		reasons[e.Reason]++
	}
	if len(reasons) != 2 || reasons[""] < 450 || reasons[solver.NoSuchPath] < 450 {
		t.Errorf("got %v", reasons)
	}
}
