package gen

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/internal/setter/validate"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
	"example.com/tempter/test/storetest"
)

// classFiles returns the solved cases of a file for each student. It checks that each
// file is valid, and has the answers that were asked for.
func classFiles(t *testing.T, o Options, students int) [][]solvedCase {
	t.Helper()
	recipe, err := NewRecipe(t.Context(), o, 0)
	storetest.Check(t, err)
	var s solver.Solver
	files := make([][]solvedCase, students)
	for student := range files {
		answers := recipe.Answers(sha256.Sum256([]byte{byte(student), 0}))
		input, err := recipe.File(t.Context(), sha256.Sum256([]byte{byte(student), 1}), answers)
		storetest.Check(t, err)
		faults, _, err := validate.Check(bytes.NewReader(input), o.Bounds, 1)
		storetest.Check(t, err)
		if len(faults) > 0 {
			t.Fatalf("the file is not valid: %v", faults)
		}
		r := judge.NewReader(bytes.NewReader(input), "a.in")
		for i := range o.Cases {
			c, err := r.ReadGrid()
			storetest.Check(t, err)
			why, err := s.ExplainGrid(t.Context(), c.Grid, c.T)
			storetest.Check(t, err)
			yes := why.Reason == ""
			if yes != answers[i] {
				t.Fatalf("case %d does not have the answer that was asked for", i+1)
			}
			if o.Difficulty == Balanced && !yes && why.Reason != solver.NoSuchPath {
				t.Fatalf("case %d is an easy NO: %s", i+1, why.Reason)
			}
			files[student] = append(files[student], solvedCase{Case: statement.FromGridCase(c), yes: yes})
		}
	}
	return files
}

func TestARecipesFilesHaveTheSameSizesAndAreHalfYes(t *testing.T) {
	for _, name := range Difficulties {
		for _, o := range []Options{
			{},
			{Rows: 3, Cols: 6},
			{Bounds: statement.Bounds{MaxSide: 4}},
			{Bounds: statement.Bounds{MaxSide: 3, MaxT: 5}},
			{Bounds: statement.Bounds{MaxSide: solver.MaxGridSide, MaxT: 20}},
		} {
			o.Difficulty = Difficulty(name)
			o.Cases = 21
			t.Run(fmt.Sprintf("%+v", o), func(t *testing.T) { checkSameSizesAndHalfYes(t, classFiles(t, o, 4)) })
		}
	}
}

func checkSameSizesAndHalfYes(t *testing.T, files [][]solvedCase) {
	var first []string
	for student, file := range files {
		var sizes []string
		yes := 0
		for _, c := range file {
			sizes = append(sizes, fmt.Sprint(c.Rows, c.Cols, c.T))
			if c.yes {
				yes++
			}
		}
		slices.Sort(sizes)
		if student == 0 {
			first = sizes
		}
		if !slices.Equal(sizes, first) {
			t.Errorf("one file has the sizes %q, and another %q", first, sizes)
		}
		if yes != len(file)/2 && yes != (len(file)+1)/2 {
			t.Errorf("%d of %d cases are YES", yes, len(file))
		}
	}
}

func TestARecipeIsRefusedIfNoShapeHasBothAnswers(t *testing.T) {
	o := Options{Difficulty: Contest, Cases: 10, Bounds: statement.Bounds{MaxSide: 2, MaxT: 1}}
	_, err := NewRecipe(t.Context(), o, 0)
	if !strings.Contains(fmt.Sprint(err), "allow larger mazes") {
		t.Errorf("got %v", err)
	}
}

func TestAFriendsAnswersAreNoBetterThanGuessing(t *testing.T) {
	features := map[string]func(position int, c statement.Case) string{
		"position":         func(position int, _ statement.Case) string { return fmt.Sprint(position) },
		"size":             func(_ int, c statement.Case) string { return fmt.Sprint(c.Rows, c.Cols) },
		"T":                func(_ int, c statement.Case) string { return fmt.Sprint(c.T) },
		"size and T":       func(_ int, c statement.Case) string { return fmt.Sprint(c.Rows, c.Cols, c.T) },
		"maze by symmetry": func(_ int, c statement.Case) string { return fmt.Sprint(c.Rows, c.T, canonical(c)) },
	}
	for _, name := range Difficulties {
		files := classFiles(t, Options{Difficulty: Difficulty(name), Cases: 100, Seed: 1}, 100)
		for _, feature := range slices.Sorted(maps.Keys(features)) {
			right := 0
			for i, file := range files {
				right += copyAnswers(files[(i+1)%len(files)], file, features[feature])
			}
			t.Logf("%s, by %s: %d of 10000", name, feature, right)
			if right < 4800 || right > 5200 { // four standard deviations
				t.Errorf("%s: copying by %s gets %d of 10000 right", name, feature, right)
			}
		}
	}
}

// copyAnswers gives each case the commoner answer of the friend's cases with the same
// feature, and returns how many that gets right.
func copyAnswers(friend, own []solvedCase, feature func(position int, c statement.Case) string) (right int) {
	lead := map[string]int{} // of YES over NO
	for i, c := range friend {
		if c.yes {
			lead[feature(i, c.Case)]++
		} else {
			lead[feature(i, c.Case)]--
		}
	}
	for i, c := range own {
		guess := lead[feature(i, c.Case)] > 0
		if guess == c.yes {
			right++
		}
	}
	return right
}

func TestCanonicalIgnoresOnlySymmetry(t *testing.T) {
	want := canonical(statement.FromRows(1, "SX.", "..D", "..."))
	for _, rows := range [][]string{{".XS", "D..", "..."}, {"S..", "X..", ".D."}, {"...", "S..", ".XD"}, {".D.", "..X", "..S"}} {
		if canonical(statement.FromRows(1, rows...)) != want {
			t.Errorf("%q is taken for another maze", rows)
		}
	}
	if canonical(statement.FromRows(1, "S.X", "..D", "...")) == want {
		t.Error("a maze with its wall elsewhere is taken for the same")
	}
}
