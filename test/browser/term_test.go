//go:build browser

package browser

import (
	"math"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/storetest"
)

// termReport has two assignments with work, one without, and an input outside them all.
// In week1, Alpha is right, Bravo is wrong, Charlie is withheld, Délta hands in nothing, and Echo
// takes no part. Bravo has a higher mark than his score in week1, and a lower one in week2.
func termReport(t *testing.T) *report.Report {
	t.Helper()
	s := new(storetest.Memory)
	for _, path := range []string{"extra.in", "week1/a.in", "week1/b.in", "week2/c.in", "week10/d.in"} {
		storetest.Write(t, s, "inputs/"+path, threeCases)
	}
	const roster = "id,name,email,Week 1,Week 2\ns1,Alpha,s1@example.com,,\ns2,Bravo,s2@example.com,1.5,0\ns3,Charlie,s3@example.com,,\ns4,Délta,s4@example.com,,\n"
	storetest.WriteAll(t, s, "submissions/week1.csv", roster, "roster.csv", roster+"s5,Echo,s5@example.com,,\n",
		"submissions/s1/week1/a.out", correctAnswers,
		"submissions/s1/week1/b.out", correctAnswers,
		"submissions/s2/week1/a.out", correctAnswers,
		"submissions/s2/week1/b.out", "NO\nYES\nNO\n",
		"submissions/s3/week1/a.out", correctAnswers,
		"submissions/s3/week1/work.rar", "Rar!",
		"submissions/s5/week2/c.out", correctAnswers)
	gradeOnDay(t, s, 5)
	storetest.Write(t, s, "submissions/s2/week2/c.out", correctAnswers)
	return gradeOnDay(t, s, 6)
}

const withheldReason = "submissions/s3/week1/work.rar: the file is RAR, which Tempter cannot read; correct, rename or remove it"

func gradeOf(r *report.Report, student, input string) *gradebook.Grade {
	grades := rowOf(r, student).Grades
	return &grades[slices.IndexFunc(grades, func(g gradebook.Grade) bool { return g.Input == input })]
}

func TestEachAssignmentHasItsOwnFiles(t *testing.T) {
	atBothWidths(t, renderPage(t, termReport(t)), func(_ *testing.T, b tab) {
		b.wantLinks("#files a", "grades.csv")
		b.wantExactly("#assignments .counts",
			"3 of 4 handed in 1 all right 1 in import.csv 1 in missing.csv 1 withheld 1 left as they are",
			"2 of 5 handed in 2 all right 1 in import.csv 1 in regrade.csv 3 in missing.csv")
		b.wantLinks(`#assignments a[href$=".csv"]`, "week1/import.csv", "week1/missing.csv", "week2/import.csv", "week2/regrade.csv", "week2/missing.csv")
		b.want("#grid tbody", "Charlie not final 1")
	})
}

func TestOneAssignmentIsShownAndKeptInTheAddress(t *testing.T) {
	r := termReport(t)
	r.Attention = []gradebook.Note{
		{Kind: gradebook.Warning, Assignment: "week1", Path: "submissions/week1.zip", Message: "about the first"},
		{Kind: gradebook.Warning, Assignment: "week2", Student: "s2", Input: "week2/c.in", Message: "about the second"},
		{Kind: gradebook.Warning, Message: "about any"},
	}
	r.Assignments[0].Roster.Advice = "tick the box"
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.click("#assignments a", "week1")
		b.wantExactly(":focus", "Grading report · week1")
		b.do(chromedp.Reload())
		b.wantLinks("#files a", "week1/import.csv", "week1/missing.csv", "week1/feedback.zip")
		b.want("#status", "the maximum is 2", "tick the box", "1 in import.csv")
		b.wantExactly("#grid thead a", "week1/a.in", "week1/b.in")
		b.wantExactly(gridNames, "Alpha", "Bravo", "Charlie", "Délta")
		b.wantExactly("#totals dd", "4", "2", "1 / 2", "1", "3", "2")
		b.wantExactly("#attention li > :last-child", "about the first", "about any")
		b.wantExactly("#withheld li", "Charlie "+withheldReason)
		b.wantExactly("#nothing li", "Délta Our mark: 0. Gradebook: empty. missing.csv they handed in no answers")
		b.wantExactly("#outsiders li", "Echo")
		b.want("#changes", "No grade has changed")
		b.click("#withheld a", "Charlie")
		b.wantExactly("#score", "1 out of 2, not final")
		b.click("#view nav a", "All their assignments")
		b.want("#their-assignments", "week1 1 out of 2, not final Gradebook: empty. withheld "+withheldReason, "week2 0 out of 1 Nothing handed in.")
		b.click("#view nav a", "The whole class")
		b.run(`document.querySelector("#assignment").focus()`)
		b.press(kb.ArrowDown, kb.ArrowDown)
		b.wantExactly("h1", "Grading report · week2")
		b.wantExactly("#regrades li", "Bravo 0 → 1")
		b.press(kb.ArrowDown)
		b.wantLinks("#files a")
		b.want("#lists", "No work has been graded")
		b.back()
		b.wantExactly("h1", "Grading report · week2")
		b.open(strings.Replace(b.address(), "week2", "week3", 1))
		b.wantExactly("h1", "No such assignment")
		b.click("#view nav a", "The whole class")
		b.wantExactly("h1", "Grading report")
	})
}

func TestARunWithoutAssignmentsListsWithheldMarksAndRegrades(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "inputs/a.in", threeCases, "roster.csv", "id,name,Tempter\ns1,Alpha,0\ns2,Bravo,\ns3,Charlie,\n",
		"submissions/s1/a.out", correctAnswers, "submissions/s2.rar", "Rar!")
	atBothWidths(t, renderPage(t, gradeOnDay(t, s, 5)), func(_ *testing.T, b tab) {
		b.wantCount("#assignment", 0)
		b.wantLinks("#files a", "grades.csv", "import.csv", "regrade.csv", "missing.csv", "feedback.zip")
		b.wantExactly("#withheld a", "Bravo")
		b.wantExactly("#regrades li", "Alpha 0 → 1")
		b.wantExactly("#nothing a", "Charlie")
	})
}

func TestAnIncompleteRunScoresTheAssignmentsThatWereGraded(t *testing.T) {
	r := termReport(t)
	r.Complete = false
	r.Attention = []gradebook.Note{{Kind: gradebook.Incomplete, Assignment: "week2", Message: "access is denied"}}
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.want(".banner", "INCOMPLETE", "only for the assignments that were graded in full")
		b.click("#assignments a", "week1")
		b.wantLinks("#files a:first-child", "week1/import.csv")
		b.want("#grid tbody", "Alpha 2")
		b.back()
		b.click("#assignments a", "week2")
		b.want("#grid tbody", "Bravo – ✓")
	})
}

func TestHardestFilesRanksOnlyWhatWasAttempted(t *testing.T) {
	atBothWidths(t, renderPage(t, termReport(t)), func(_ *testing.T, b tab) {
		b.wantExactly("#hardest li", "week1/b.in 1 of 2 right")
	})
}

func TestAStudentsLinkSurvivesANewNameAndANewID(t *testing.T) {
	next := termReport(t)
	next.Roster.Platform = "Moodle"
	bravo := rowOf(next, "s2")
	bravo.Name = "bravo_202"
	bravo.ID = "202"
	rowOf(next, "s3").Name = "cy_s3"
	nextAddress := savePage(t, renderPage(t, next))
	r := termReport(t)
	rowOf(r, "s3").OtherIDs = nil
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		links := map[string]string{"student=Bravo_102": "Bravo", "student=bravo_202": "Bravo", "student=s3": "Charlie", "student=Charlie_s3": "Charlie"}
		for _, name := range []string{"Bravo", "Charlie"} {
			b.click(gridNames, name)
			_, fragment, _ := strings.Cut(b.address(), "#")
			links[fragment] = name
			b.back()
		}
		b.wantLinks(`#grid tbody tr:nth-child(2) a`, "#id="+url.QueryEscape("s2@example.com")+"&student=s2")
		for fragment, name := range links {
			b.open(nextAddress + "#" + fragment)
			b.wantExactly("h1", name)
		}
	})
}

func TestALinkToACellShowsItsStudentAloneAndTheirFeedbackFile(t *testing.T) {
	r := termReport(t)
	r.Attention = []gradebook.Note{{Kind: gradebook.Class, Student: "s1", Message: "looks like a class"}}
	atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
		page := b.address()
		b.open(page + "#id=s4&file=week2/c.in")
		b.want("#cell", "do not share it", "Délta_s4/feedback.html in week2/feedback.zip")
		b.wantLinks("#cell .sharing a", "week2/feedback.zip")
		b.wantExactly("h1", "Délta")
		text := b.texts("body")[0]
		for _, other := range []string{"Alpha", "Bravo", "Charlie", "Echo"} {
			if strings.Contains(text, other) {
				t.Errorf("the page shows %s", other)
			}
		}
		b.open(page + "#id=s4&file=extra.in")
		b.want("#cell", "a feedback file for each of these: week1, week2")
	})
}

func TestACopiedNoteLinksBothStudentsAndIsInTheirCells(t *testing.T) {
	r := termReport(t)
	r.Attention = []gradebook.Note{{Kind: gradebook.Copied, Student: "s2", OtherStudent: "s1", Input: "week1/b.in", Message: "s2 and s1"}}
	const copied = "Bravo handed in exactly the right answers to the file of Alpha."
	atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
		b.want("#attention", copied)
		for _, cell := range []string{"#grid td.W.noted", "#grid td.A.noted"} {
			b.click(cell, "")
			b.want("#cell", copied)
			b.wantExactly("#cell .others a", "Bravo", "Alpha")
			b.waitForPopState(func() { b.press(kb.Escape) })
		}
		b.click("#attention a", "Alpha")
		b.want("#their-notes", copied)
		if strings.Contains(b.print().text(t), "Bravo") {
			t.Error("Alpha's printout names Bravo")
		}
	})
}

func TestAStudentsViewPutsMistakesFirst(t *testing.T) {
	r := termReport(t)
	gradeOf(r, "s2", "week1/a.in").Late = true
	r.Attention = nil
	gradeOf(r, "s2", "extra.in").Unused = []gradebook.UnusedFile{{Name: "work.rar", Reason: "make it a zip"}}
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.click(gridNames, "Bravo")
		b.wantExactly("#view :is(h2, h3)", "WA week1/b.in", "MISSING extra.in", "Assignments", "Verdicts", "AC week1/a.in")
		b.want(".cards", "work.rar: make it a zip")
		b.back()
		b.click(gridNames, "Charlie")
		b.wantExactly("#view h2", "Files that were not graded", "Not handed in", "Assignments", "Verdicts")
		b.wantExactly("#absent a", "extra.in", "week2/c.in")
	})
}

func TestFormatMistakesAreShownAsSuch(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "inputs/a.in", threeCases,
		"submissions/Alpha/a.out", "", "submissions/Bravo/a.out", "YES\nYES\n", "submissions/Charlie/a.out", "NO\nsí\nYES\n")
	atBothWidths(t, renderPage(t, gradeOnDay(t, s, 5)), func(_ *testing.T, b tab) {
		b.click("#grid thead a", "a.in")
		b.wantExactly("#mistakes li",
			"Alpha The file is empty. 0 of 3 cases right.",
			"Bravo The file has 2 answers for 3 cases. 1 of 3 cases right.",
			"Charlie The file has “sí”, which is not YES or NO. 2 of 3 cases right.")
		b.click("#mistakes a", "Alpha")
		b.want("#cell", "format The file is empty.")
		b.wantCount("#cell .answers", 0)
		b.waitForPopState(func() { b.press(kb.Escape) })
		b.click("#mistakes a", "Bravo")
		b.want("#cell", "2 answers for 3 cases", "First mistake: case 1", "The student's answer YES The right answer NO")
	})
}

func TestTheGridsHeadingsStayInSight(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(t *testing.T, b tab) {
		isInSight := func(selector string) bool {
			return evaluate[bool](b, `{
				const element = document.querySelector(%q);
				const box = element.getBoundingClientRect();
				element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
			}`, selector)
		}
		b.run(`document.querySelector("#grid tbody a").focus()`)
		b.press(strings.Repeat(kb.ArrowDown, 49), kb.End)
		for _, selector := range []string{"#grid thead th:last-child a", "#grid tbody tr:last-child th", ":focus"} {
			if !isInSight(selector) {
				t.Errorf("%s is out of sight at the last cell", selector)
			}
		}
		b.press(strings.Repeat(kb.ArrowUp, 40))
		if !isInSight(":focus") {
			t.Error("the headings cover the focused cell")
		}
	})
}

func TestFocusIsKeptAfterMoreAndNext(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(_ *testing.T, b tab) {
		b.click("#forward", "")
		b.press(strings.Repeat(kb.Enter, 5))
		b.want("#range", "201–240")
		b.wantExactly(":focus", "Next")
		b.click("#hardest .more", "")
		b.wantCount("#hardest .more", 0)
		b.wantCount("#hardest li:nth-child(7):focus", 1)
	})
}

func TestAScoreIsNeverRoundedUpToAWholePoint(t *testing.T) {
	r := allCorrectReport(2, 1)
	r.Students[0].PartialScore = new(0.999)
	r.Students[1].PartialScore = new(0.7 + 0.2 + 0.1)
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.wantExactly("#grid tbody th:nth-child(2)", "0.99", "1")
	})
}

func TestBarsAndCornersAreVisibleInForcedColours(t *testing.T) {
	r := termReport(t)
	gradeOf(r, "s2", "week1/a.in").Late = true
	atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
		for _, scheme := range []string{"light", "dark"} {
			b.setColours(scheme, "active")
			if math.Abs(b.luminance(".bar", "backgroundColor")-b.luminance("section", "backgroundColor")) < 0.5 {
				t.Errorf("%s: a bar cannot be told from the page", scheme)
			}
			if evaluate[string](b, `getComputedStyle(document.querySelector("td.noted")).backgroundImage`) == "none" {
				t.Errorf("%s: a noted cell has no corner", scheme)
			}
		}
	})
}
