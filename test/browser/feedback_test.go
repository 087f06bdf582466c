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
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// fourCases has the answers NO, YES, NO and NO. Nothing can reach the last one's door.
const fourCases = "3 4 4\nS...\n.X..\n...D\n3 4 7\nS...\n.X..\n...D\n1 2 3\nSD\n1 3 2\nSXD\n0 0 0\n"

// feedbackFor grades Alpha's files against week1/p1.in and so on, and returns their page.
func feedbackFor(t *testing.T, inputs int, settings string, files ...string) string {
	t.Helper()
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "roster.csv", "id,name\nalpha,Student Alpha\nbravo,Student Bravo\n", "course.yaml", settings)
	for i := range inputs {
		storetest.Write(t, s, fmt.Sprintf("submissions/bravo/week1/p%d.out", i+1), "NO YES NO NO")
		storetest.Write(t, s, fmt.Sprintf("inputs/week1/p%d.in", i+1), fourCases)
	}
	for pair := range slices.Chunk(files, 2) {
		storetest.Write(t, s, "submissions/alpha/week1/"+pair[0], pair[1])
	}
	g := grade.Grader{Store: s, Workers: 2}
	r, err := g.Run(t.Context(), grade.Options{Time: time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)})
	storetest.Check(t, err)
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
	return feedbackFor(t, 11, "", files...)
}

func TestFeedbackStartsWithTheMarkAndThenWhatLostPoints(t *testing.T) {
	atBothWidths(t, mixedFeedback(t), func(_ *testing.T, b tab) {
		b.wantExactly("h1, .student, .mark", "week1", "Student Alpha (alpha) Graded on 2026-01-05", "Mark: 7 of 11")
		b.wantExactly("h2", "week1/p2.in: 3 of 4 cases right", "week1/p3.in: 3 of 4 cases right", "week1/p10.in: 2 of 4 cases right", "No answers", "All right")
		b.want(".missing", "week1/p11.in: no file could be taken as its answers. The name wanted is p11.out.")
		b.want("section:nth-of-type(1)", "case 1", "T = 4", "You answered YES, but it is NO", "if T were 5 or 7 or 9.")
		b.want("section:nth-of-type(2)", "case 4", "No value of T would work.")
		b.want("section:nth-of-type(3)", "case 2", "this path wins")
		b.wantCount(".wrong svg", 3)
		b.wantNoSidewaysScroll()
	})
}

func TestFeedbackOnFullMarksListsNoLosses(t *testing.T) {
	atBothWidths(t, feedbackFor(t, 2, "", "p1.out", "NO YES NO NO", "P2 (1).txt", "no yes no no"), func(_ *testing.T, b tab) {
		b.wantExactly("h2", "All right")
		b.want(".right", "Your file P2 (1).txt was graded. The name wanted is p2.out.")
	})
}

func TestFeedbackNamesFormatMistakes(t *testing.T) {
	page := feedbackFor(t, 8, "", "p1.out", "", "p2.out", "NO", "p3.out", "NO YES NO NO NO", "p4.out", "Case #1: NO",
		"p5.out", "Нет Да Нет Нет", "p6.out", "NO YES\u200b NO NO", "p7.out", "NO <i>\x1b", "p8.out", "NO YES NO NO"+strings.Repeat(" ", 2<<20))
	atBothWidths(t, page, func(_ *testing.T, b tab) {
		for i, parts := range [][]string{
			{"0 of 4", "Your file is empty."},
			{"1 of 4", "ends after answer 1 of 4"},
			{"4 of 4", "5 answers, but the last case is number 4"},
			{`Word 1 of your file is "Case". Nothing after it was counted. Write only YES or NO`},
			{`"Нет"`, "English letters"},
			{"3 of 4", `"YES\u200b". Use English`},
			{`"<i>\x1b"`},
			{"too long"},
		} {
			b.want(fmt.Sprintf("section:nth-of-type(%d)", i+1), parts...)
		}
		b.wantCount("svg, a, i", 0)
		b.wantNoSidewaysScroll()
	})
}

func TestFeedbackSaysWhyEachFileWasNotGraded(t *testing.T) {
	archive := "<i>" + strings.Repeat("работа", 12) + ".rar"
	page := feedbackFor(t, 4, "", "p1.txt", `{\rtf1 NO YES NO NO}`, "p2.out", "\x7fELF\x00", "x/p3.out", "NO YES NO NO", "y/p3.out", "NO NO NO NO",
		"p4.out", "NO YES NO NO", "p4 fixed.out", "NO YES NO NO", "photo.jpg", "\xff\xd8\xff\x00", archive, "Rar!")
	atBothWidths(t, page, func(_ *testing.T, b tab) {
		b.wantExactly(".mark, .remark", "No mark yet", "This is not final: the staff need to look at your work, and at the files below that were not graded.")
		b.want(".missing", "The name wanted is p1.out", "p1.txt: the file is RTF", "save it as plain text", "p2.out: it is a compiled program",
			"p3.out: you also handed in p3.out, with other answers; hand in only one", "p4 fixed.out: its name", "photo.jpg: the file is not plain text, and may be a picture",
			archive+": the file is RAR")
		b.wantNoSidewaysScroll()
	})
}

func TestFeedbackSaysWhenNothingArrived(t *testing.T) {
	atBothWidths(t, feedbackFor(t, 2, ""), func(_ *testing.T, b tab) {
		b.wantExactly(".mark, .remark, h2", "Mark: 0 of 2", "This is not final: it counts only if no answers of yours are found.", "No answers")
		b.want(".missing", "No work under your name", "p1.out", "p2.out")
	})
}

func TestFeedbackShowsPartialCredit(t *testing.T) {
	atBothWidths(t, feedbackFor(t, 2, "partial: true", "p1.out", "NO YES NO NO", "p2 (1).txt", "NO NO NO NO"), func(_ *testing.T, b tab) {
		b.wantExactly(".mark", "Mark: 1.75 of 2")
		b.want(".wrong", "3 of 4 cases right", "earns that share of its point", "Your file p2 (1).txt was graded.")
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
		if b.luminance(".missing h2", "color") == b.luminance("body", "color") {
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
			wantContrast("MISSING", b.luminance(".missing h2", "color"), paper, 4.5)
		}
	})
}

func TestFeedbackPrintsItsMazeFromADarkScreen(t *testing.T) {
	atBothWidths(t, feedbackFor(t, 1, "", "p1.out", "NO NO NO NO"), func(t *testing.T, b tab) {
		b.setColours("dark", "none")
		sheet := b.print()
		wantContains(t, "the printout", sheet.text(t), "Mark: 0 of 1", "3 of 4", "S 1 2", "D")
		for what, rgb := range map[string]uint32{"the wall": 0x444455, "the path": 0xbcd0fa, "S and D": 0xffe08a} {
			pixels := sheet.countPixels(t, rgb)
			if pixels < 1000 {
				t.Errorf("%s is printed with %d pixels", what, pixels)
			}
		}
	})
}
