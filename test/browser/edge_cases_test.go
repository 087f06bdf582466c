//go:build browser

package browser

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/storetest"
)

func TestAnIncompleteRunSaysSoFirstAndGivesNoScores(t *testing.T) {
	files := new(storetest.Memory)
	forbidden := answersKey("Student 2", "a.in")
	storetest.WriteAll(t, files, "inputs/a.in", threeCases, answersKey("Student 1", "a.in"), correctAnswers, forbidden, correctAnswers)
	r := gradeOnDay(t, storetest.Hooked{Store: files, Hook: func(_ context.Context, _, key string, call func() error) error {
		if key == forbidden {
			return store.ErrAccessDenied
		}
		return call()
	}}, 5)
	atBothWidths(t, storetest.Read(t, files, report.Key(r.Run, report.HTML)), func(t *testing.T, b tab) {
		text := b.texts("body")[0]
		if !strings.HasPrefix(text, "INCOMPLETE") {
			t.Errorf("the page starts with %.100q", text)
		}
		b.want(".banner", forbidden)
		b.wantExactly("#status .tag")
		b.wantExactly("#files a", "grades.csv", "feedback.zip")
		b.wantExactly("#grid tbody tr", "Student 1 – ✓", "Student 2 – ?")
		b.click(".banner a", "a.in")
		b.want("#cell", "UNGRADED")
		b.waitForPopState(func() { b.click("#close", "") })
		b.click(gridNames, "Student 1")
		b.wantExactly("#score")
		wantContains(t, "the printout", b.print().text(t), "INCOMPLETE", "No score")
	})
}

func TestARunWithNothingInItOpens(t *testing.T) {
	atBothWidths(t, renderPage(t, &report.Report{}), func(_ *testing.T, b tab) {
		b.want("body", "INCOMPLETE", "There are no scores", "0 students")
	})
}

func TestARunWithNoStudentsDoesNotSayThatAllIsWell(t *testing.T) {
	atBothWidths(t, renderPage(t, allCorrectReport(0, 2)), func(_ *testing.T, b tab) {
		b.wantExactly("#status", "Nobody was graded. This run found no students.")
		b.wantExactly("#attention p", "No student was found. Check the submissions and the roster.")
		b.wantExactly("#hardest p", "No file has been attempted.")
	})
}

func TestNamesAreShownAsText(t *testing.T) {
	const markup = `</script><img src=x onerror="document.title='run'">&file=#`
	r := classReport(t)
	column := hardestColumn(r)
	student := rowOf(r, accentedName)
	r.Prefix = markup + "prefix"
	r.Inputs[column].Path = markup + "input"
	r.Attention = []gradebook.Note{{Kind: gradebook.Warning, Message: markup + "note"}}
	r.Changes = []gradebook.Change{{Student: markup + "change"}}
	student.Name = markup + "student"
	student.Grades[column].Found = markup + "found"
	student.Grades[column].File = markup + "file"
	atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
		wantText := func(places ...string) {
			for _, fragment := range places {
				b.want("body", markup+fragment)
			}
			if evaluate[int](b, `document.images.length`) > 0 {
				t.Errorf("one of %q became markup", places)
			}
		}
		wantText("prefix", "note", "change", "student", "input")
		b.click("#grid td.W", "")
		wantText("found", "file")
		b.click("#cell a", markup+"student")
		b.wantExactly("h1", markup+"student")
		wantText("found", "input")
	})
}

func TestOnlyAPageOfALargeCourseIsDrawn(t *testing.T) {
	atBothWidths(t, renderPage(t, allCorrectReport(500, 200)), func(t *testing.T, b tab) {
		rows := len(b.texts(gridNames))
		cells := evaluate[int](b, `document.querySelectorAll("td").length`)
		if cells == 0 || cells > 500*200/10 {
			t.Errorf("%d cells are drawn, want some, and at most a tenth of the course's", cells)
		}
		b.want("#range", fmt.Sprintf("1–%d of 500", rows))
	})
}
