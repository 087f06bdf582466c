package grade

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFormatMistakeIsNamedAndIsNoMiss(t *testing.T) {
	for file, want := range map[string]string{
		" \n":                "empty: 0 answers, 0 right, mazes []",
		"YES YES":            "too-few: 2 answers, 2 right, mazes []",
		"YES YES YES NO NO":  "too-many: 5 answers, 3 right, mazes []",
		"Case 1: YES":        "not-an-answer: 1 answers, 1 right, mazes []",
		"Case 1: YES Case 2": "not-an-answer: 0 answers, 0 right, mazes []",
		"YSE YES NO":         "not-an-answer: 2 answers, 1 right, mazes [3]",
		"YES NO":             "too-few: 2 answers, 1 right, mazes [2]",
		"YES NO YES":         ": 0 answers, 2 right, mazes [2]",

		"YES YES YES" + strings.Repeat(" ", 2<<20): "too-long: 3 answers, 3 right, mazes []",
	} {
		r := gradeAt(t, courseOf(t, "inputs/a.in", ownInput(3, "YES YES YES"), "submissions/s/a.out", file), 1, "")
		g := r.Students[0].Grades[0]
		var mazes []int
		for _, c := range r.Inputs[0].Wrong {
			mazes = append(mazes, c.Number)
		}
		expectEqual(t, fmt.Sprintf("%.20q", file), fmt.Sprintf("%s: %d answers, %d right, mazes %v", g.Format, g.Answers, *g.Right, mazes), want)
		expectEqual(t, "the cases missed", len(r.Inputs[0].Missed), len(mazes))
	}
}
