//go:build browser

package browser

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// fourCases has the answers NO, YES, NO and NO. Nothing can reach the last one's door.
const fourCases = "3 4 4\nS...\n.X..\n...D\n3 4 7\nS...\n.X..\n...D\n1 2 3\nSD\n1 3 2\nSXD\n0 0 0\n"

// feedbackFor grades Alpha's files against week1/p1.in and so on, and returns their page. The
// edit, if any, changes their row first.
func feedbackFor(t *testing.T, inputs int, edit func(*gradebook.Student), files ...string) string {
	t.Helper()
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "roster.csv", "id,name\nalpha,Student Alpha\nbravo,Student Bravo\n", "submissions/bravo/week1/p1.out", "YES")
	for i := range inputs {
		storetest.Write(t, s, fmt.Sprintf("inputs/week1/p%d.in", i+1), fourCases)
	}
	for pair := range slices.Chunk(files, 2) {
		storetest.Write(t, s, "submissions/alpha/week1/"+pair[0], pair[1])
	}
	g := grade.Grader{Store: s, Workers: 2}
	r, err := g.Run(t.Context(), grade.Options{Time: time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)})
	storetest.Check(t, err)
	if edit != nil {
		edit(&r.Students[0])
	}
	storetest.Check(t, r.Bundle().Save(t.Context(), s))
	page := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))["Student Alpha_alpha/feedback.html"]
	for _, forbidden := range []string{"submissions/", "inputs/", "remove one", "Bravo", "<script"} {
		if strings.Contains(page, forbidden) {
			t.Errorf("the page holds %q", forbidden)
		}
	}
	return page
}

// mixedFeedback returns a page with three wrong answers and a missing file, of eleven.
func mixedFeedback(t *testing.T) string {
	t.Helper()
	files := []string{"p2.out", "YES YES NO NO", "p3.out", "NO YES NO YES", "p10.out", "NO NO YES NO"}
	for _, number := range []int{1, 4, 5, 6, 7, 8, 9} {
		files = append(files, fmt.Sprintf("p%d.out", number), "NO YES NO NO")
	}
	return feedbackFor(t, 11, nil, files...)
}

func TestFeedbackStartsWithWhatLostPoints(t *testing.T) {
	atBothWidths(t, mixedFeedback(t), func(t *testing.T, b tab) {
		b.want(".score", "7 / 11")
		b.wantExactly("h2", "What lost points", "The first wrong answer in each file", "All files")
		b.wantExactly("article h3", "WA week1/p2.in", "WA week1/p3.in", "WA week1/p10.in", "MISSING week1/p11.in")
		b.want("article.WA", "3 of 4", "2 of 4", "case 2: the right answer is YES, and yours is NO")
		b.want("article.MISSING", "No file with these answers arrived", "The name wanted was p11.out")
		b.wantExactly("tr:nth-child(n+9) th", "week1/p9.in", "week1/p10.in", "week1/p11.in")
		for link, parts := range map[string][]string{
			"case 1": {"week1/p2.in, case 1", "T = 4", "It would be YES for T = 5, 7 or 9."},
			"case 4": {"week1/p3.in, case 4", "No value of T would work."},
			"case 2": {"week1/p10.in, case 2", "this path wins"},
		} {
			b.click("article a", link)
			b.want(":target", parts...)
			if !evaluate[bool](b, `document.querySelector(":target svg").getBoundingClientRect().bottom <= innerHeight`) {
				t.Errorf("the maze of %s is out of sight", link)
			}
		}
	})
}

func TestFeedbackOnFullMarksListsNoLosses(t *testing.T) {
	atBothWidths(t, feedbackFor(t, 2, nil, "p1.out", "NO YES NO NO", "P2 (1).txt", "no yes no no"), func(_ *testing.T, b tab) {
		b.wantExactly("h2", "All files")
		b.want("table", "Graded: P2 (1).txt. The name wanted was p2.out.")
	})
}

func TestFeedbackNamesFormatMistakes(t *testing.T) {
	page := feedbackFor(t, 8, nil, "p1.out", "", "p2.out", "NO", "p3.out", "NO YES NO NO NO", "p4.out", "Case #1: NO",
		"p5.out", "Нет Да Нет Нет", "p6.out", "NO YES\u200b NO NO", "p7.out", "NO <i>\x1b", "p8.out", "NO YES NO NO"+strings.Repeat(" ", 2<<20))
	atBothWidths(t, page, func(_ *testing.T, b tab) {
		for i, parts := range [][]string{
			{"0 of 4", "Your file is empty."},
			{"1 of 4", "1 answer for 4 cases"},
			{"4 of 4", "5 answers for 4 cases"},
			{"Word 1 of your file is “Case”. Nothing after it was counted. Write only YES or NO"},
			{"“Нет”", "English letters"},
			{"3 of 4", `“YES\u200b”. Write only`},
			{`“<i>\x1b”`},
			{"too long"},
		} {
			b.want(fmt.Sprintf("article:nth-of-type(%d)", i+1), parts...)
		}
		b.wantCount("svg, a, i", 0)
		b.wantNoSidewaysScroll()
	})
}

func TestFeedbackSaysWhyAFileWasNotGraded(t *testing.T) {
	page := feedbackFor(t, 3, nil, "p1.txt", `{\rtf1 NO YES NO NO}`, "p2.out", "\x7fELF\x00",
		"x/p3.out", "NO YES NO NO", "y/p3.out", "NO NO NO NO")
	atBothWidths(t, page, func(_ *testing.T, b tab) {
		b.want("article:nth-of-type(1)", "p1.txt was not graded", "RTF", "save it as plain text", "The name wanted was p1.out")
		b.want("article:nth-of-type(2)", "p2.out was not graded: it is a compiled program", "hand in what it prints")
		b.want("article:nth-of-type(3)", "another file of that name", "Hand in only one")
		b.wantExactly(".score + p", "This score is not final.")
		b.wantNoSidewaysScroll()
	})
}

func TestFeedbackExplainsAnArchiveOnce(t *testing.T) {
	name := "<i>" + strings.Repeat("работа", 12) + ".rar"
	addArchive := func(s *gradebook.Student) {
		for i := range s.Grades {
			s.Grades[i].Unused = []gradebook.UnusedFile{{Name: name, Reason: "the file is RAR; make it a zip"}}
		}
	}
	atBothWidths(t, feedbackFor(t, 3, addArchive), func(_ *testing.T, b tab) {
		b.wantExactly("article h3", "MISSING week1/p1.in, week1/p2.in and week1/p3.in")
		b.want("article", name+" was not graded", "RAR", "make it a zip", "The names wanted were p1.out, p2.out and p3.out.")
		b.wantNoSidewaysScroll()
	})
}

func TestFeedbackSaysWhenNothingArrived(t *testing.T) {
	atBothWidths(t, feedbackFor(t, 2, nil), func(_ *testing.T, b tab) {
		b.wantCount("article", 1)
		b.want("article", "Nothing arrived from you", "p1.out and p2.out")
	})
}

func TestFeedbackDoesNotTakeAJudgeErrorForWorkThatArrived(t *testing.T) {
	edit := func(s *gradebook.Student) { s.Grades[0].Verdict = gradebook.JE }
	atBothWidths(t, feedbackFor(t, 2, edit), func(_ *testing.T, b tab) {
		b.want("article", "Nothing arrived from you")
	})
}

func TestFeedbackShowsPartialCreditAndTheStudentsOwnFileName(t *testing.T) {
	edit := func(s *gradebook.Student) {
		s.PartialScore = new(1.75)
		s.Grades[1].Name = "p2 final.txt"
	}
	atBothWidths(t, feedbackFor(t, 2, edit, "p1.out", "NO YES NO NO", "p2 (1).txt", "NO NO NO NO"), func(_ *testing.T, b tab) {
		b.want(".score", "1.75 / 2")
		b.want("article", "3 of 4, which earns 0.75 of 1 point", "Graded: p2 final.txt.")
	})
}

// setColours emulates a user's choice of "light" or "dark", and of forced colours ("active" or "none").
func (b tab) setColours(scheme, forced string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme},
		{Name: "forced-colors", Value: forced},
	}})
	storetest.Check(b.t, err)
}

// luminance returns the relative luminance, as WCAG defines it, of a colour property of
// the first element that matches selector.
func (b tab) luminance(selector, property string) (sum float64) {
	b.t.Helper()
	rgb := evaluate[[]float64](b, `getComputedStyle(document.querySelector(%q))[%q].match(/[\d.]+/g).map(Number)`, selector, property)
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		sum += weight * math.Pow((rgb[i]/255+0.055)/1.055, 2.4)
	}
	return sum
}

func TestFeedbackIsVisibleInAnyColours(t *testing.T) {
	atBothWidths(t, mixedFeedback(t), func(t *testing.T, b tab) {
		if b.luminance("td.MISSING", "color") == b.luminance("body", "color") {
			t.Error("MISSING has no colour")
		}
		for _, colours := range [][2]string{{"light", "none"}, {"dark", "none"}, {"light", "active"}, {"dark", "active"}} {
			b.setColours(colours[0], colours[1])
			paper := b.luminance("body", "backgroundColor")
			if paper < 0.5 != (colours[0] == "dark") {
				t.Errorf("%s: the background's luminance is %.2f", colours, paper)
			}
			wantContrast := func(what string, front, back, least float64) {
				ratio := (max(front, back) + 0.05) / (min(front, back) + 0.05)
				if ratio < least {
					t.Errorf("%s: %s has a contrast of %.1f, want %.1f", colours, what, ratio, least)
				}
			}
			wantContrast("S and D", b.luminance("rect + text", "fill"), b.luminance("rect", "fill"), 4.5)
			wantContrast("a move's number", b.luminance("polyline + text", "fill"), paper, 4.5)
			wantContrast("a wall", b.luminance(".walls", "fill"), paper, 3)
			wantContrast("the path", b.luminance("polyline", "stroke"), paper, 1.5)
			wantContrast("MISSING", b.luminance("td.MISSING", "color"), paper, 4.5)
		}
	})
}

func TestFeedbackPrintsItsMazeFromADarkScreen(t *testing.T) {
	atBothWidths(t, feedbackFor(t, 1, nil, "p1.out", "NO NO NO NO"), func(t *testing.T, b tab) {
		b.setColours("dark", "none")
		sheet := b.print()
		wantContains(t, "the printout", sheet.text(t), "What lost points", "3 of 4", "S 1 2", "D")
		for what, rgb := range map[string]uint32{"the wall": 0x444455, "the path": 0xbcd0fa, "S and D": 0xffe08a} {
			pixels := sheet.countPixels(t, rgb)
			if pixels < 1000 {
				t.Errorf("%s is printed with %d pixels", what, pixels)
			}
		}
	})
}
