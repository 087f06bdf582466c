//go:build browser

package browser

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
)

const (
	gridNames = "#grid tbody a"
	wallRGB   = 0x465063
)

func TestCasesAreRankedByMisses(t *testing.T) {
	r := classReport(t)
	input := &r.Inputs[hardestColumn(r)]
	input.Missed = []gradebook.Missed{{Misses: 176, Case: input.Wrong[1]}, {Misses: 60, Case: input.Wrong[0]}}
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		for _, link := range []string{"#grid thead a", "#hardest li:first-child a"} {
			b.click(link, hardestInput)
			b.wantExactly("h1", hardestInput)
			b.wantExactly("#ranking h3", "Case 2: missed by 176", "Case 1: missed by 60")
			b.want("#ranking", "Every mistake counts", "The right answer is YES", "this path wins")
			b.wantCount("#ranking .maze", 2)
			b.want("#missing", "Not handed in (3)", "Student 80", "Student 160", "Student 240")
			b.back()
		}
	})
}

func TestFirstMistakesAreRankedIfMissesWereNotCounted(t *testing.T) {
	r := classReport(t)
	column := hardestColumn(r)
	r.Inputs[column].Missed = nil
	rowOf(r, "Student 1").Grades[column] = wrongAt(4, "the end of the file", "YES")
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.click("#hardest a", hardestInput)
		b.wantExactly("#ranking h3", "Case 2: missed by 116", "Case 1: missed by 60", "Case 4: missed by 1")
		b.want("#ranking", "Only each student's first mistake", "One answer too many")
	})
}

func TestPersonalInputs(t *testing.T) {
	r := classReport(t)
	makePersonal(r)
	page := renderPage(t, r)
	if strings.Contains(page, "inputs/students/Student 5/") {
		t.Error("the page holds an input of which it has nothing to show")
	}
	atBothWidths(t, page, func(_ *testing.T, b tab) {
		b.want("#status", "lower for 1 student whose own file")
		b.click("#grid thead a", hardestInput)
		b.wantCount("#ranking", 0)
		b.want("#mistakes", "Student 6 Case 2: the student has NO, where YES is right")
		b.want("#faulty", "Student 1 line 2: the maze has no door")
		b.click("#mistakes a", accentedName)
		b.want("#cell", "inputs/students/"+accentedName)
		b.wantCount("#cell .wall", 4)
		b.waitForPopState(func() { b.click("#close", "") })
		b.click("#faulty a", "Student 1")
		b.click("#cell a", "Student 1")
		b.wantExactly("#score", "34 out of 34, not final")
	})
}

func TestOneStudentIsShownAndPrintedAlone(t *testing.T) {
	r := classReport(t)
	const copied = "these are the right answers of Student 9"
	rowOf(r, "Student 7").Grades[hardestColumn(r)].Note = copied
	r.Attention = append(r.Attention,
		gradebook.Note{Kind: gradebook.Class, Student: "Student 8", Message: "looks like a class"},
		gradebook.Note{Kind: gradebook.Copied, Student: "Student 7", Input: hardestInput, Message: copied})
	atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
		b.click(gridNames, "Student 7")
		b.wantExactly("h1", "Student 7")
		b.want("#view", "34 out of 35", copied)
		printed := b.print().text(t)
		wantContains(t, "the printout", printed, "34 out of 35", "First mistake: case 1", "week3/p10.in")
		names := regexp.MustCompile(`(Student|Élève|étudiant) \d+`).FindAllString(printed, -1)
		if !slices.Equal(slices.Compact(names), []string{"Student 7"}) {
			t.Errorf("the printout names %q", names)
		}
	})
}

func TestLinksStillWorkInTheNextRunsReport(t *testing.T) {
	next := classReport(t)
	next.Students = next.Students[1:]
	next.Inputs = next.Inputs[1:]
	for i := range next.Students {
		next.Students[i].Grades = next.Students[i].Grades[1:]
	}
	nextAddress := savePage(t, renderPage(t, next))
	atBothWidths(t, renderPage(t, classReport(t)), func(_ *testing.T, b tab) {
		b.click("#grid td.W", "")
		_, fragment, _ := strings.Cut(b.address(), "#")
		b.do(chromedp.Navigate(nextAddress + "#" + fragment))
		b.wantExactly("#cell h2", accentedName+" · "+hardestInput)
		b.click("#close", "")
		b.waitFor(`!location.hash.includes("file=")`)
		b.wantExactly("h1", accentedName)
		b.run(fmt.Sprintf(`location.hash = new URLSearchParams({student: %q})`, quotedName))
		b.waitFor(`document.title.startsWith("No such student")`)
		b.want("#view", "no student named “"+quotedName)
	})
}

func TestSearchIgnoresCaseAccentsAndWordOrder(t *testing.T) {
	r := classReport(t)
	rowOf(r, "Student 5").Identity = gradebook.Identity{ID: "s0042", FullName: "Prøve Fem", OtherIDs: []string{"pfem9", "SIS-7731"}, Aliases: []string{"fifth_folder"}}
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		for typed, name := range map[string]string{
			"eleve": accentedName, "3 ÉLÈVE ": accentedName, "L’étudiant ": quotedName,
			"prove fem": "Prøve Fem", "S0042": "Prøve Fem", "fifth": "Prøve Fem", "pfem9": "Prøve Fem", "sis-7731": "Prøve Fem",
		} {
			b.search(typed)
			b.wantExactly(gridNames, name)
		}
		b.want("#range", "1 student matches")
		b.search("zz")
		b.wantExactly(gridNames)
		b.want("#range", "Nobody matches “zz”")
	})
}

func TestBackAndReloadKeepTheSearchAndTheOrder(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(t *testing.T, b tab) {
		b.search("student 1")
		byName := b.texts(gridNames)
		b.press(kb.Tab, kb.Tab, kb.Tab, kb.ArrowDown)
		lowest := b.texts(gridNames)
		if slices.Equal(lowest, byName) {
			t.Error("the order has not changed")
		}
		b.click("#forward", "")
		second := b.texts(gridNames)
		wantKept := func(after string) {
			b.wantExactly(gridNames, second...)
			b.want("#range", "51–100 of")
			got := evaluate[string](b, `[...document.querySelectorAll("#search, #order")].map(e => e.value).join()`)
			if got != "student 1,low" {
				t.Errorf("after %s, the controls hold %q", after, got)
			}
		}
		b.click(gridNames, second[0])
		b.do(chromedp.Reload())
		b.wantExactly("h1", second[0])
		b.back()
		wantKept("Back")
		b.do(chromedp.Reload())
		wantKept("a reload")
	})
}

func TestChangesAreGroupedByCause(t *testing.T) {
	r := classReport(t)
	lost := 0
	for i, change := range r.Changes {
		r.Changes[i].Cause = gradebook.NewSubmission
		if change.Input == disputedInput {
			r.Changes[i].Cause = gradebook.ChangedInput
		}
		if change.Before == gradebook.AC {
			lost++
		}
	}
	r.Changes = append(r.Changes, gradebook.Change{Student: "Student 999", Input: hardestInput, Before: gradebook.WA})
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.want("#changes", "Compared with run 20260105T120000.000Z, of Jan")
		b.wantExactly("#cause-submission li", "Student 2 week1/p7.in WA → AC +1 point")
		b.wantExactly("#cause-unknown li", "week1/p7.in Student 999 WA → gone 0 points")
		b.wantCount("#cause-input li", 1)
		b.want("#cause-input", disputedInput, "240 grades", fmt.Sprintf("−%d points", lost))
		b.click("#cause-input summary", "")
		b.click("#cause-input .more", "230 more")
		b.wantCount("#cause-input details li", 210)
	})
}

func TestThePageExplainsItsStatusAndVerdicts(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(_ *testing.T, b tab) {
		b.wantExactly(".banner")
		b.want("#status", "This run is complete", "The maximum is 35, not 36", disputedInput)
		b.want("#legend", "AC accepted", "WA wrong answer: only the first mistake", "JE judge error")
		b.wantExactly("#files a", "grades.csv")
		b.click("#grid td.W", "")
		b.want("#cell", "First mistake: case 1", "The student's answer YES The right answer NO")
	})
}

func TestNamesAndPathsAreInNaturalOrderAndDistinct(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(t *testing.T, b tab) {
		b.wantExactly("#grid tbody tr:nth-child(-n+5) a", accentedName, quotedName, "Student 1", "Student 2", "Student 5")
		headings := b.texts("#grid thead a")
		if slices.Index(headings, "week1/p7.in")+3 != slices.Index(headings, "week1/p10.in") {
			t.Errorf("p10 is not three after p7 in %q", headings)
		}
		wantContains(t, "the first heading", headings[0], "…evening")
		wantContains(t, "the second heading", headings[1], "…morning")
	})
}

func TestNotesShowTheirSeverityAndLinkToTheirCells(t *testing.T) {
	r := classReport(t)
	r.Attention = []gradebook.Note{
		{Kind: gradebook.Class, Path: "submissions/", Message: "no student was found"},
		{Kind: gradebook.JudgeError, Path: disputedInput, Message: "disputed"},
		{Kind: gradebook.Copied, Student: "Student 7", Input: hardestInput, Message: "copied"},
		{Kind: gradebook.Unmatched, Student: "Student 8", Message: "more files"},
		{Kind: gradebook.Warning, Message: "odd"},
	}
	atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
		text := b.texts("body")[0]
		if !strings.HasPrefix(text, "Deal with this before you upload any marks. submissions/: no student was found") {
			t.Errorf("the page starts with %.100q", text)
		}
		b.want("#attention", "Needs attention (5)")
		lightness := evaluate[[]int](b, `[...document.querySelectorAll("#attention .tag")].map(
			tag => getComputedStyle(tag).backgroundColor.match(/\d+/g).reduce((sum, part) => sum + Number(part), 0))`)
		if slices.Min(lightness[1:]) <= lightness[0] || slices.Min(lightness[2:]) <= lightness[1] {
			t.Errorf("the most severe notes are not the darkest: %v", lightness)
		}
		b.click("#attention a", hardestInput)
		b.wantExactly("#cell h2", "Student 7 · "+hardestInput)
		b.waitForPopState(func() { b.press(kb.Escape) })
		b.click("#attention a", disputedInput)
		b.want("#problem", "disagrees with the solver", "The solver's answer to case 1 is NO")
	})
}

func TestEveryGuessIsShown(t *testing.T) {
	r := classReport(t)
	r.Roster = &gradebook.Roster{Platform: "Moodle", Students: 239}
	r.Downloads = []gradebook.Download{{Path: "submissions/week1/", StoredAt: "submissions/week1.zip", Platform: "Moodle", Students: 230, Answers: "inputs/week1/"}}
	rowOf(r, "Student 1").Identity = gradebook.Identity{ID: "s1", FullName: "Namesake", FoundByName: true, Aliases: []string{"first_1"}}
	rowOf(r, "Student 2").Identity = gradebook.Identity{ID: "s2", FullName: "Namesake", InDoubt: true}
	rowOf(r, "Student 5").OffRoster = true
	grades := rowOf(r, "Student 1").Grades
	grades[2].ByName = true
	grades[2].Guess = "taken for its only answers"
	grades[3].Attempt = "May 18, the latest of several"
	grades[4].Late = true
	grades[5].Note = "another file was passed over"
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.want("#reading", "(Moodle) has 239 students", "submissions/week1.zip as Moodle's download", "for inputs/week1/", "4 guesses",
			"by name, not by id", "Also taken to be first_1", "Student 5 Not on the roster", "taken for its only answers")
		b.wantExactly("#grid th.noted", "Namesake (s1)", "Student 5")
		b.want("#grid tbody", "Namesake (s2) not final")
		b.wantCount("#grid tr:nth-child(3) td.noted", 4)
		b.click(gridNames, "Namesake (s1)")
		b.want("#view", "Student 1 in grades.csv", "by name, not by id", "taken for its only answers", "May 18", "Handed in late", "passed over")
	})
}

func TestPrintedMazesHaveWalls(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(t *testing.T, b tab) {
		b.click("#grid td.W", "")
		const fourWalls = 4 * 28 * 28
		n := b.print().countPixels(t, wallRGB)
		if n < fourWalls {
			t.Errorf("the walls cover %d pixels, want %d or more", n, fourWalls)
		}
	})
}

func TestThePrintedGridHasEveryCell(t *testing.T) {
	wide := allCorrectReport(10, 80)
	for i := range wide.Students {
		wide.Students[i].FullName = strings.Repeat("Long Name ", 8) + fmt.Sprint(i)
	}
	for name, r := range map[string]*report.Report{"class": classReport(t), "wide": wide} {
		t.Run(name, func(t *testing.T) {
			accepted := 0
			for _, student := range r.Students {
				accepted += student.Score
			}
			atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
				const inStatusAndLegend = 2
				ticks := strings.Count(b.print().text(t), "✓") - inStatusAndLegend
				if ticks != accepted {
					t.Errorf("%d cells are printed as AC, want %d", ticks, accepted)
				}
			})
		})
	}
}

func TestTheSearchAndItsResultsFitTheFirstScreen(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(t *testing.T, b tab) {
		wantOnFirstScreen := func(selector string) {
			bottom := evaluate[float64](b, `document.querySelector(%q).getBoundingClientRect().bottom + scrollY`, selector)
			if bottom > screenHeight {
				t.Errorf("%s ends %.0f px down", selector, bottom)
			}
		}
		b.wantNoSidewaysScroll()
		wantOnFirstScreen("#search")
		b.search("eleve")
		wantOnFirstScreen(gridNames)
		b.click("#grid thead a", "evening")
		b.want("h1", "backtracking-with-pruning.in")
	})
}

func TestKeysReachEveryCellThroughOneTabStop(t *testing.T) {
	atBothWidths(t, renderPage(t, classReport(t)), func(t *testing.T, b tab) {
		b.search("student 0")
		b.press(kb.Tab, kb.Tab)
		b.wantExactly(":focus", "Student 10")
		column := slices.Index(b.texts("#grid thead a"), hardestInput) + 1
		b.press(strings.Repeat(kb.ArrowDown, 8), kb.ArrowUp, strings.Repeat(kb.ArrowRight, column), kb.Enter)
		b.want("#cell", "Student 80 · "+hardestInput, "MISSING")
		b.waitForPopState(func() { b.press(kb.Escape) })
		b.press(kb.End, strings.Repeat(kb.ArrowLeft, 19), kb.Enter)
		b.want("#cell", "Student 80 · "+disputedInput, "JE judge error", "disagrees with the solver")
		b.waitForPopState(func() { b.press(kb.Escape) })
		b.press(kb.Home, kb.Enter)
		b.wantExactly("h1", "Student 80")
		b.back()
		b.wantExactly(":focus", "Student 80")
		b.press(kb.Tab)
		if evaluate[bool](b, `document.activeElement.matches("#grid *")`) {
			t.Error("Tab does not leave the grid")
		}
		b.wantCount(`#grid [tabindex="0"]`, 1)
	})
}
