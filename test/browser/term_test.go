//go:build browser

package browser

import (
	"fmt"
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

const withheldReason = "their file work.rar is unresolved"

// termReport has two assignments with work, one without, and an input outside them all.
// In week1, Alpha is right, Bravo is wrong, Charlie is withheld, Délta hands in nothing, and Echo
// takes no part. Bravo has a regrade in both weeks, and only his work of week2 has changed.
func termReport(t *testing.T) *report.Report {
	t.Helper()
	s := new(storetest.Memory)
	for _, path := range []string{"extra.in", "week1/a.in", "week1/b.in", "week2/c.in", "week10/d.in"} {
		storetest.Write(t, s, "inputs/"+path, threeCases)
	}
	storetest.WriteAll(t, s,
		"roster.csv", "id,name\ns1,Alpha\ns2,Bravo\ns3,Charlie\ns4,Délta\ns5,Echo\n",
		"submissions/s1/week1/a.out", correctAnswers,
		"submissions/s1/week1/b.out", correctAnswers,
		"submissions/s2/week1/a.out", correctAnswers,
		"submissions/s2/week1/b.out", "NO\nYES\nNO\n",
		"submissions/s3/week1/a.out", correctAnswers,
		"submissions/s5/week2/c.out", correctAnswers)
	gradeOnDay(t, s, 5)
	storetest.Write(t, s, "submissions/s2/week2/c.out", correctAnswers)
	r := &report.Report{Gradebook: gradeOnDay(t, s, 6).Gradebook}
	r.Attention = nil
	r.Totals.Attention = 0
	files := []string{report.Import, report.Regrade, report.Feedback}
	r.Assignments = []gradebook.Assignment{
		{Name: "week1", Files: files, Roster: &gradebook.Roster{Platform: "Moodle", Students: 4, Advice: "the first worksheet is old"}},
		{Name: "week10", Note: "nothing has been handed in"},
		{Name: "week2", Files: files, Roster: &gradebook.Roster{Platform: "Moodle", Students: 5, Advice: "the second worksheet is new"}},
	}
	imported := func(value string) *gradebook.Mark {
		return &gradebook.Mark{State: gradebook.MarkImported, Value: value}
	}
	regraded := func(existing, value string) *gradebook.Mark {
		return &gradebook.Mark{State: gradebook.MarkRegraded, Existing: existing, Value: value}
	}
	week1 := []gradebook.Result{
		{Total: gradebook.Total{Score: 2}, HandedIn: true, Mark: imported("10")},
		{Total: gradebook.Total{Score: 1}, HandedIn: true, Mark: regraded("8", "5")},
		{Total: gradebook.Total{Score: 1}, HandedIn: true, InDoubt: true, Mark: &gradebook.Mark{State: gradebook.MarkWithheld, Reason: withheldReason}},
		{Mark: imported("0")},
		{},
	}
	week2 := []gradebook.Result{
		{Mark: imported("0")},
		{Total: gradebook.Total{Score: 1}, HandedIn: true, Mark: regraded("0", "10")},
		{Mark: imported("0")},
		{Mark: imported("0")},
		{Total: gradebook.Total{Score: 1}, HandedIn: true, Mark: imported("10")},
	}
	for i := range r.Students {
		student := &r.Students[i]
		student.InDoubt = week1[i].InDoubt
		student.OtherIDs = []string{fmt.Sprint(7000 + i), student.ID + "@example.com"}
		week1[i].MaxScore = 2
		week2[i].MaxScore = 1
		if week1[i].Mark != nil {
			week1[i].Feedback = fmt.Sprintf("%s_1%d_assignsubmission_file_/feedback.html", student.FullName, i)
		}
		week2[i].Feedback = fmt.Sprintf("%s_2%d_assignsubmission_file_/feedback.html", student.FullName, i)
		student.Results = []gradebook.Result{week1[i], {MaxScore: 1}, week2[i]}
	}
	return r
}

func gradeOf(r *report.Report, student, input string) *gradebook.Grade {
	grades := rowOf(r, student).Grades
	return &grades[slices.IndexFunc(grades, func(g gradebook.Grade) bool { return g.Input == input })]
}

func TestEachAssignmentsFilesComeBeforeThoseOfTheWholeRun(t *testing.T) {
	atBothWidths(t, renderPage(t, termReport(t)), func(_ *testing.T, b tab) {
		b.wantLinks("#files a", "grades.csv", "feedback.zip")
		b.wantExactly("#assignments > .list > li",
			"week1 3 of 4 handed in 2 to import 1 to regrade 1 withheld import.csv regrade.csv feedback.zip",
			"week2 2 of 5 handed in 4 to import 1 to regrade import.csv regrade.csv feedback.zip",
			"week10 nothing has been handed in")
		b.wantLinks(`#assignments a[href$="import.csv"]`, "week1/import.csv", "week2/import.csv")
		b.click("#total-marks summary", "")
		b.wantLinks(`#total-marks a[href$=".csv"]`, "import.csv")
		b.want("#grid tbody", "Charlie not final 1")
	})
}

func TestOneAssignmentIsShownAndKeptInTheAddress(t *testing.T) {
	r := termReport(t)
	r.Attention = []gradebook.Note{
		{Kind: gradebook.Warning, Path: "submissions/week1.zip", Message: "about the first"},
		{Kind: gradebook.Warning, Student: "s2", Input: "week2/c.in", Message: "about the second"},
		{Kind: gradebook.Warning, Message: "about any"},
	}
	r.Totals.Attention = 3
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.click("#assignments a", "week1")
		b.wantExactly(":focus", "Grading report · week1")
		b.do(chromedp.Reload())
		b.wantLinks("#files a", "week1/import.csv", "week1/regrade.csv", "week1/feedback.zip")
		b.want("#status", "the maximum is 2", "the first worksheet is old", "Marks to import: 2. To regrade: 1. Withheld: 1.")
		b.wantExactly("#grid thead a", "week1/a.in", "week1/b.in")
		b.wantExactly("#grid tbody tr", "Alpha 2 ✓ ✓", "Bravo 1 ✓ ✗", "Charlie not final 1 ✓ –", "Délta 0 – –")
		b.wantExactly("#totals dd", "4", "2", "1 / 2", "1", "3", "2")
		b.wantExactly("#attention li > :last-child", "about the first", "about any")
		b.wantExactly("#withheld li", "Charlie "+withheldReason)
		b.wantExactly("#regrades li", "Bravo 8 → 5; the work is unchanged since Tempter first marked it")
		b.wantExactly("#nothing li", "Délta Mark to import: 0")
		b.wantExactly("#outsiders li", "Echo")
		b.want("#changes", "No grade has changed")
		b.click("#withheld a", "Charlie")
		b.wantExactly("#score", "1 out of 2, not final")
		b.click("#view nav a", "All their assignments")
		b.want("#their-assignments", "week1 1 out of 2, not final Withheld: "+withheldReason, "week2 0 out of 1 Nothing handed in.")
		b.click("#view nav a", "The whole class")
		b.run(`document.querySelector("#assignment").focus()`)
		b.press(kb.ArrowDown, kb.ArrowDown)
		b.wantExactly("h1", "Grading report · week2")
		b.wantExactly("#regrades li", "Bravo 0 → 10; the work has changed since the previous run")
		b.press(kb.ArrowDown)
		b.wantLinks("#files a")
		b.want("#lists", "Nobody has handed in anything")
		b.back()
		b.wantExactly("h1", "Grading report · week2")
		b.open(strings.Replace(b.address(), "week2", "week3", 1))
		b.wantExactly("h1", "No such assignment")
		b.click("#view nav a", "The whole class")
		b.wantExactly("h1", "Grading report")
	})
}

func TestARunWithoutAssignmentsListsWithheldMarksAndRegrades(t *testing.T) {
	r := termReport(t)
	r.Assignments = nil
	for i := range r.Students {
		r.Students[i].Mark = r.Students[i].Results[0].Mark
		r.Students[i].Results = nil
	}
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.wantCount("#assignment", 0)
		b.wantLinks("#files a", "grades.csv", "import.csv", "regrade.csv", "feedback.zip")
		b.wantExactly("#withheld li", "Charlie "+withheldReason)
		b.wantExactly("#regrades li", "Bravo 8 → 5; the work has changed since the previous run")
		b.wantExactly("#nothing a", "Délta")
		b.want("#grid tbody", "Charlie not final 1")
	})
}

func TestAnIncompleteRunOffersTheAssignmentsThatHaveFiles(t *testing.T) {
	r := termReport(t)
	r.Complete = false
	r.Assignments[2].Files = nil
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.want(".banner", "INCOMPLETE", "only for the assignments that have files")
		b.click("#assignments a", "week1")
		b.wantLinks("#files a:first-child", "week1/import.csv")
		b.want("#grid tbody", "Alpha 2")
		b.back()
		b.click("#assignments a", "week2")
		b.wantLinks("#files a")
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
		b.wantLinks(`#grid tbody tr:nth-child(2) a`, "#id="+url.QueryEscape("s2@example.com"))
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
		b.want("#cell", "do not share it", "Délta_23_assignsubmission_file_/feedback.html in week2/feedback.zip")
		b.wantLinks("#cell .sharing a", "week2/feedback.zip")
		b.wantExactly("h1", "Délta")
		text := b.texts("body")[0]
		for _, other := range []string{"Alpha", "Bravo", "Charlie", "Echo"} {
			if strings.Contains(text, other) {
				t.Errorf("the page shows %s", other)
			}
		}
		b.open(page + "#id=s4&file=extra.in")
		b.want("#cell", rowOf(r, "s4").Folder+"feedback.html in feedback.zip")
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
	gradeOf(r, "s2", "extra.in").Unused = []gradebook.UnusedFile{{Name: "work.rar", Reason: "make it a zip"}}
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.click(gridNames, "Bravo")
		b.wantExactly("#view :is(h2, h3)", "WA week1/b.in", "MISSING extra.in", "Assignments", "Verdicts", "AC week1/a.in")
		b.want(".cards", "work.rar: make it a zip")
		b.back()
		b.click(gridNames, "Charlie")
		b.wantExactly("#view h2", "Not handed in", "Assignments", "Verdicts")
		b.wantExactly("#absent a", "extra.in", "week1/b.in", "week2/c.in")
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
