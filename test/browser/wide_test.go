//go:build browser

package browser

import (
	"testing"

	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

// wantWholeMaze checks the picture of gradetest.Widest.
func (b tab) wantWholeMaze(selector string) {
	b.t.Helper()
	b.wantNoSidewaysScroll()
	b.wantCount(selector+" text", 256)
	overhang := evaluate[float64](b, `{
		const maze = document.querySelector(%q);
		maze.getBoundingClientRect().right - maze.parentNode.getBoundingClientRect().right;
	}`, selector)
	if overhang > 0.5 {
		b.t.Errorf("%s sticks out by %.0f px", selector, overhang)
	}
	const legible = 300 // px, at which a label is 7 px high
	width := evaluate[float64](b, `document.querySelector(%q).getBoundingClientRect().width`, selector)
	if width < legible {
		b.t.Errorf("%s has shrunk to %.0f px", selector, width)
	}
	widest := evaluate[float64](b, `Math.max(...[...document.querySelectorAll(%q)].map(e => e.getBBox().width))`, selector+" text")
	square := evaluate[float64](b, `document.querySelector(%q).getBBox().width`, selector+" rect")
	if widest > square {
		b.t.Errorf("%s has a label of %.0f px in a square of %.0f", selector, widest, square)
	}
}

func TestTheWidestMazeFits(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "inputs/a.in", gradetest.Widest+"0 0 0\n", "submissions/Alpha/a.out", "NO")
	r := gradeOnDay(t, s, 5)
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.click("#grid td.W", "")
		b.wantWholeMaze("#cell .maze")
		b.click("#cell a", "Alpha")
		b.wantWholeMaze(".cards .maze")
		b.click("article h3 a", "a.in")
		b.wantWholeMaze("#ranking .maze")
	})
	feedback := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))
	atBothWidths(t, feedback["Alpha/feedback.html"], func(_ *testing.T, b tab) { b.wantWholeMaze("svg") })
}
