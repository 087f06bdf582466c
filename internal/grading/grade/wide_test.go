package grade

import (
	"strings"
	"testing"

	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

func TestAWideMazeIsGradedAndDrawn(t *testing.T) {
	s := courseOf(t,
		"inputs/a.in", "1 2 1\nSD\n"+gradetest.Widest+"0 0 0\n",
		"inputs/b.in", "17 17 1\n",
		"submissions/s/a.out", "YES YES",
		"submissions/t/a.out", "YES NO")
	r := gradeAt(t, s, 1, "")
	expectGrades(t, r, "s AC JE t WA JE")
	if !strings.Contains(r.Inputs[1].Problem, "must be 1 to 16") {
		t.Errorf("%q does not name the limit", r.Inputs[1].Problem)
	}
	explained := r.Inputs[0].Wrong[0]
	expectEqual(t, "the maze explained", strings.Join(explained.Maze, " "), strings.Join(strings.Fields(gradetest.Widest)[3:], " "))
	expectEqual(t, "its path's length", len(explained.Path), 256)
	page := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))["t/feedback.html"]
	expectEqual(t, "the labels in the feedback", strings.Count(page, "<text"), 256)
}
