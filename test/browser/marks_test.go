//go:build browser

package browser

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/gradetest"
	"example.com/tempter/test/storetest"
)

var courseFlag = flag.String("course", "", "keep the class of 200 in this folder, to look at its pages")

// everyState grades a Moodle class of 200 in which every row of the rule decides some mark.
// The last digit of a student's number says which, in week2. week1 is closed, and week3 has a JE.
func everyState(t *testing.T) (store.Store, *report.Report) {
	t.Helper()
	dir := filepath.Join(cmp.Or(*courseFlag, t.TempDir()), t.Name())
	s := store.NewDir(dir)
	storetest.WriteAll(t, s, "course.yaml", "assignments: {week1: {closed: true}}", "inputs/week1/a.in", threeCases,
		"inputs/week2/a.in", threeCases, "inputs/week2/hard.in", threeCases, "inputs/week3/a.in", threeCases, "inputs/week3/a.ans", "YES YES YES")
	for week := 1; week <= 3; week++ {
		export := "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed\n"
		var download []string
		for n := 1; n <= 200; n++ {
			id := 1000*week + n
			mark := map[int]string{3: "4.00", 4: "7.50"}[n%20]
			export += fmt.Sprintf("Participant %d,Student %d,s%[2]d@example.com,,%s,10.00,%s\n", id, n, mark, map[bool]string{true: "No", false: "Yes"}[n == 9])
			files := []string{"a.out", correctAnswers}
			switch {
			case week != 2:
			case n%20 == 5:
				files = nil
			case n%100 == 6:
				files = []string{"a.docx", "PK"}
			case n%10 == 1 || n%20 == 3:
				files = append(files, "hard.out", correctAnswers)
			default:
				files = append(files, "hard.out", "NO NO YES")
			}
			for file := range slices.Chunk(files, 2) {
				download = append(download, fmt.Sprintf("Student %d_%d_assignsubmission_file/%s", n, id, file[0]), file[1])
			}
		}
		key := fmt.Sprintf("submissions/week%d.csv", week)
		storetest.WriteAll(t, s, key, export, strings.Replace(key, ".csv", ".zip", 1), archivetest.Zip(download...))
		saved := time.Date(2026, 1, 3, 12, 0, 0, 0, time.UTC)
		storetest.Check(t, os.Chtimes(filepath.Join(dir, key), saved, saved))
	}
	storetest.WriteAll(t, s, "submissions/week2/2025/a.out", correctAnswers, "submissions/week2/2025/hard.out", correctAnswers)
	return s, gradeOnDay(t, s, 5)
}

func TestEveryCountOpensToItsStudentsAndEachRowSaysWhereItsMarkIs(t *testing.T) {
	s, r := everyState(t)
	atBothWidths(t, storetest.Read(t, s, report.Key(r.Run, report.HTML)), func(_ *testing.T, b tab) {
		b.want("#assignments", "It is closed.", "out of 10, in submissions/week2.csv, saved Jan 3, 2026")
		b.want("#attention", "correct or remove the file", "put the answers that should count in submissions/week2/2006/a.out", "upload that file too")
		b.want("#steps", "Check that the work placed by hand is theirs: Student 25 (2025) in week2", "Upload week2/import.csv.")
		for count, first := range map[string]string{
			"191 of 200 handed in": "Student 1 2 ✓ ✓ 10.00 – import.csv",
			"31 all right":         "Student 1 2 ✓ ✓ 10.00 – import.csv",
			"21 in import.csv":     "Student 1 2 ✓ ✓ 10.00 – import.csv",
			"10 in regrade.csv":    "Student 3 2 ✓ ✓ 10.00 4.00 regrade.csv",
			"147 in check.csv":     "Student 2 not final 1 ✓ ✗ 5.00 – check.csv fewer than a third of their download got week2/hard.in right",
			"9 in missing.csv":     "Student 5 0 – – 0.00 – missing.csv they handed in no answers",
			"2 withheld":           "Student 6 not final 0 – – – – withheld submissions/week2.zip/",
			"11 left as they are":  "Student 4 1 ✓ ✗ 5.00 7.50 no file",
		} {
			b.click("#assignments .counts a", count)
			b.want("#range", strings.Fields(count)[0]+" students")
			b.want("#grid tbody tr:first-child", first)
			b.back()
		}
		b.click("#assignments .counts a", "2 withheld")
		b.click("#range a", "Show everyone")
		b.wantExactly("#by-hand a", "Student 25")
		b.want("#grid tbody tr:nth-child(9)", "no file locked")
	})
}

func TestEachStudentsPageHasTheMarkThatTheGradebookWillShow(t *testing.T) {
	s, r := everyState(t)
	pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, "week2/"+report.Feedback)))
	atBothWidths(t, "", func(t *testing.T, b tab) {
		for n, want := range map[int]string{
			1: "Mark: 10 of 10", 2: "Mark: 5 of 10 This is not final: the staff are checking", 3: "Mark: 4 of 10 This is not final",
			4: "Mark: 7.50 of 10 The staff gave you this mark.", 6: "No mark yet This is not final", 9: "No mark yet This is not final: the staff will enter it.",
		} {
			b.open(savePage(t, pages[fmt.Sprintf("Student %d_%d_assignsubmission_file/feedback.html", n, 2000+n)]))
			b.want("body", fmt.Sprintf("week2 Student %d (%d) Graded on 2026-01-05 %s", n, 2000+n, want))
		}
	})
}

func TestASharedLinkCarriesNoSearch(t *testing.T) {
	atBothWidths(t, renderPage(t, termReport(t)), func(t *testing.T, b tab) {
		b.search("bravo")
		for _, link := range []string{gridNames, "#grid td.W", "#grid thead a"} {
			b.click(link, "")
			if strings.Contains(b.address(), "q=") {
				t.Errorf("%s leads to %s", link, b.address())
			}
			b.back()
			b.wantExactly(gridNames, "Bravo")
		}
	})
}

func TestALinkStillWorksWhenItsStudentIsOffTheRoster(t *testing.T) {
	s := new(storetest.Memory)
	const roster = "Student,ID,SIS Login ID,Section,Week 1 (7)\nPoints Possible,,,,1\nAlpha,101,s1,A,\n"
	storetest.WriteAll(t, s, "inputs/week1/a.in", threeCases, "roster.csv", roster+"Bravo,102,s2,A,\n",
		"submissions/week1.zip", archivetest.Zip("alpha_101_900_a.out", correctAnswers, "bravo_102_901_a.out", correctAnswers))
	before := renderPage(t, gradeOnDay(t, s, 5))
	storetest.Write(t, s, "roster.csv", roster)
	after := savePage(t, renderPage(t, gradeOnDay(t, s, 6)))
	atBothWidths(t, before, func(_ *testing.T, b tab) {
		b.click(gridNames, "Bravo")
		_, fragment, _ := strings.Cut(b.address(), "#")
		for _, link := range []string{fragment, "id=102", "assignment=week1&student=Bravo"} {
			b.open(after + "#" + link)
			b.want("#view header", "bravo_102", "Not on the roster")
		}
		b.open(after)
		b.click("#attention a", "bravo_102")
		b.wantExactly("h1", "bravo_102")
	})
}

func TestADialogOpensAtItsTop(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "inputs/a.in", gradetest.Widest+"0 0 0\n", "submissions/Alpha/a.out", "NO")
	atBothWidths(t, renderPage(t, gradeOnDay(t, s, 5)), func(t *testing.T, b tab) {
		b.do(chromedp.EmulateViewport(int64(b.width), 400))
		for range 2 {
			b.click("#grid td.W", "")
			if top := evaluate[int](b, `document.querySelector("#cell").scrollTop`); top != 0 {
				t.Errorf("the dialog opens %d px down", top)
			}
			b.run(`document.querySelector("#cell").scrollTop = 1000`)
			b.waitForPopState(func() { b.press(kb.Escape) })
		}
	})
}
