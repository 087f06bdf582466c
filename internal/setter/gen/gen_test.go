package gen

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

func generate(t *testing.T, o Options) (input, answers string) {
	t.Helper()
	var in, ans strings.Builder
	err := Write(t.Context(), &in, &ans, o)
	if err != nil {
		t.Fatal(err)
	}
	return in.String(), ans.String()
}

func TestFilesAreValidSeededAndCorrectlyAnswered(t *testing.T) {
	for _, name := range Difficulties {
		for _, size := range [][2]int{{0, 0}, {2, 3}, {3, 2}, {6, 0}} {
			rows, cols := size[0], size[1]
			t.Run(fmt.Sprintf("%s %dx%d", name, rows, cols), func(t *testing.T) {
				checkFile(t, Options{Difficulty: Difficulty(name), Cases: 200, Rows: rows, Cols: cols, Seed: 1})
			})
		}
	}
}

func checkFile(t *testing.T, o Options) {
	input, answers := generate(t, o)
	faults, _, err := validate.Check(strings.NewReader(input), o.Bounds, 1)
	if err != nil {
		t.Fatal(err)
	}
	if len(faults) > 0 {
		t.Errorf("the file is not valid: %v", faults)
	}

	var solved strings.Builder
	r := judge.NewReader(strings.NewReader(input), "a.in")
	err = judge.Solve(t.Context(), r, judge.NewWriter(&solved).Write)
	if err != nil {
		t.Fatal(err)
	}
	if solved.String() != answers {
		t.Error("the answers are not the solver's")
	}
	n := strings.Count(answers, "\n")
	if n != o.Cases {
		t.Errorf("got %d answers, want %d", n, o.Cases)
	}

	again, _ := generate(t, o)
	if again != input {
		t.Error("the same seed gave another file")
	}
	o.Seed++
	other, _ := generate(t, o)
	if other == input {
		t.Error("another seed gave the same file")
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
	if len(reasons) != 2 {
		t.Errorf("got the reasons %v, want only YES and %s", reasons, solver.NoSuchPath)
	}
	n := reasons[""]
	if n < 450 {
		t.Errorf("only %d of 1000 cases are YES", n)
	}
	n = reasons[solver.NoSuchPath]
	if n < 450 {
		t.Errorf("only %d of 1000 cases are a hard NO", n)
	}
}

func TestFilesStayWithinOtherBounds(t *testing.T) {
	for _, name := range Difficulties {
		for _, bounds := range []statement.Bounds{{MaxT: 1}, {MaxT: 4}, {MaxSide: 3, MaxT: 5}, {MaxSide: solver.MaxGridSide, MaxT: 20}} {
			if Difficulty(name) == Balanced && bounds.MaxT == 1 {
				continue
			}
			t.Run(fmt.Sprintf("%s %+v", name, bounds), func(t *testing.T) {
				checkFile(t, Options{Difficulty: Difficulty(name), Cases: 30, Seed: 1, Bounds: bounds})
			})
		}
	}
}
