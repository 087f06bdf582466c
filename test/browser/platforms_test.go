//go:build browser

package browser

import (
	"fmt"
	"strings"
	"testing"

	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// The students of a term, by their number.
const (
	alpha = iota
	bravo
	charlie
	delta
	echo
	foxtrot
)

var termNames = []string{"Alpha", "Bravo", "Charlie", "Délta", "Echo", "Foxtrot"}

// A platform writes the files of a term as a learning platform does.
type platform struct {
	name   string
	header string
	id     func(student, week int) int
	row    string                                       // takes a student's name, id and number
	prefix func(name string, id, attachment int) string // what goes before a file's own name
}

var platforms = []platform{{
	name:   "Moodle",
	header: "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)\n",
	id:     func(student, week int) int { return 100*week + student },
	row:    "Participant %[2]d,%[1]s,login%[3]d@example.com,,10.00,-\n",
	prefix: func(name string, id, _ int) string { return fmt.Sprintf("%s_%d_assignsubmission_file/", name, id) },
}, {
	name:   "Canvas",
	header: "Student,ID,SIS User ID,SIS Login ID,Section,Week 1 (11),Week 2 (12)\nPoints Possible,,,,,10,10\n",
	id:     func(student, _ int) int { return 500 + student },
	row:    "%[1]s,%[2]d,SIS-90%[3]d,login%[3]d,A,,\n",
	prefix: func(name string, id, attachment int) string {
		return fmt.Sprintf("%s_%d_%d_", strings.ToLower(name), id, attachment)
	},
}}

func (p platform) export(week int) string {
	var export strings.Builder
	export.WriteString(p.header)
	for student, name := range termNames {
		fmt.Fprintf(&export, p.row, name, p.id(student, week), student)
	}
	return export.String()
}

// An upload is one file that a student hands in.
type upload struct {
	student       int
	name, content string
}

func (p platform) download(week int, uploads ...upload) string {
	var pairs []string
	for i, u := range uploads {
		pairs = append(pairs, p.prefix(termNames[u.student], p.id(u.student, week), 1000*week+i)+u.name, u.content)
	}
	return archivetest.Zip(pairs...)
}

// A term is a course that has been graded, with partial credit, after each of two weeks.
// A third week is still to come.
type term struct {
	t             *testing.T
	store         *storetest.Memory
	first, second *report.Report
}

// gradeTerm plays the term. In week1, Bravo hands in Alpha's answers to his personal input,
// Charlie a RAR, Délta nothing, Echo a source file, and Foxtrot an RTF and a misnamed file. In week2,
// Alpha has one mistake, and the others have none.
func gradeTerm(t *testing.T, p platform) term {
	t.Helper()
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "roster.csv", p.export(1), "submissions/week1.csv", p.export(1),
		"inputs/week1/b.in", threeCases, "inputs/week1/c.in", threeCases, "inputs/week2/d.in", threeCases, "inputs/week3/e.in", threeCases)
	var week2 []upload
	for student := range termNames {
		input := threeCases
		if student == alpha {
			input = "1 2 1\nSD\n1 2 2\nSD\n1 2 1\nSD\n0 0 0\n"
		}
		storetest.Write(t, s, fmt.Sprintf("inputs/students/%d/week1/a.in", p.id(student, 1)), input)
		week2 = append(week2, upload{student, "d.out", correctAnswers})
	}
	week2[alpha].content = "NO YES NO"
	// The download's name does not hold the folder's.
	storetest.Write(t, s, "submissions/CS101-Week 1-42.zip", p.download(1,
		upload{alpha, "a.out", "YES NO YES"}, upload{alpha, "b.out", correctAnswers}, upload{alpha, "c.out", correctAnswers},
		upload{bravo, "a.out", "YES NO YES"}, upload{bravo, "b.out", correctAnswers}, upload{bravo, "c.out", "NO YES NO"},
		upload{charlie, "my work.rar", "Rar!\x1a\x07\x00"},
		upload{echo, "main.cpp", "int main() {}"},
		upload{foxtrot, "a.out", correctAnswers}, upload{foxtrot, "b.txt", `{\rtf1 NO YES YES}`}, upload{foxtrot, "réponses.txt", correctAnswers}))
	first := gradeOnDay(t, s, 5, withPartialCredit)
	storetest.WriteAll(t, s, "roster.csv", p.export(2), "submissions/week2.csv", p.export(2), "submissions/week2.zip", p.download(2, week2...))
	return term{t: t, store: s, first: first, second: gradeOnDay(t, s, 12, withPartialCredit)}
}

func (c term) read(r *report.Report, name string) string {
	c.t.Helper()
	return storetest.Read(c.t, c.store, report.Key(r.Run, name))
}

// onEachPlatform runs test on the staff's page of the second run, at both widths.
func onEachPlatform(t *testing.T, test func(t *testing.T, b tab, c term)) {
	t.Helper()
	for _, p := range platforms {
		t.Run(p.name, func(t *testing.T) {
			c := gradeTerm(t, p)
			atBothWidths(t, c.read(c.second, report.HTML), func(t *testing.T, b tab) { test(t, b, c) })
		})
	}
}

func TestATermsOverviewDoubtsOnlyWhatIsInDoubt(t *testing.T) {
	onEachPlatform(t, func(_ *testing.T, b tab, _ term) {
		b.wantExactly("#assignments .counts",
			"5 of 6 handed in 1 all right 1 in import.csv 2 in missing.csv 3 withheld", "6 of 6 handed in 5 all right 6 in import.csv")
		b.want("#assignments", "out of 10, in submissions/week1.csv", "week3 Nothing has been handed in.")
		b.wantExactly("#grid tbody th:nth-child(2)", "3.67", "not final 3", "not final 1", "1", "1", "not final 2")
		b.wantCount("#grid th.noted, #no-answers", 0)
		b.want("#status", "A WA earns the share")
		b.wantExactly("#hardest li", "week1/c.in 1 of 2 right", "week1/a.in 2 of 3 right", "week2/d.in 5 of 6 right")
		b.want("#changes", "Alpha week2/d.in MISSING → WA 0 AC", "Bravo week2/d.in MISSING → AC +1 AC")
		b.click(gridNames, "Charlie")
		b.want("#view header", "The score is not final: in week1,", "my work.rar")
		b.wantCount("#absent", 0)
		b.want("#their-assignments", "week3 – Nobody has handed it in.")
		b.click(".sharing a", "week2")
		b.wantExactly("#score", "1 out of 1")
	})
}

func TestEachWeekOfATermListsOnlyItsOwnTrouble(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, b tab, _ term) {
		b.click("#assignments a", "week1")
		b.wantLinks("#files a", "week1/import.csv", "week1/missing.csv", "week1/feedback.zip")
		b.wantExactly("#attention .tag", "unreadable", "unreadable", "copied")
		b.wantExactly("#withheld a", "Bravo", "Charlie", "Foxtrot")
		b.wantExactly("#nothing a", "Délta")
		b.want("#no-answers li", "Echo Our mark: 0", "missing.csv")
		b.click("#grid td.W", "")
		b.want("#cell", "1 of 3 cases right", "Bravo handed in exactly the right answers to the file of Alpha. If it is in the wrong folder, move it.")
		page, _, _ := strings.Cut(b.address(), "#")
		b.open(page + "#student=Foxtrot&file=week1/b.in")
		reasons := strings.Count(b.texts("#cell")[0], "save it as plain text")
		if reasons != 1 {
			t.Errorf("the cell gives its reason %d times", reasons)
		}
		b.open(page + "#assignment=week2")
		b.wantExactly("#attention p", "Nothing.")
		b.wantCount("#students", 0)
		b.search("login4")
		b.wantExactly(gridNames, "Echo")
	})
}

func TestALinkFromBeforeAStudentHandedInLeadsToTheirFeedback(t *testing.T) {
	onEachPlatform(t, func(t *testing.T, b tab, c term) {
		second := b.address()
		b.open(savePage(t, c.read(c.first, report.HTML)))
		b.click(gridNames, "Délta")
		_, fragment, _ := strings.Cut(b.address(), "#")
		b.open(second + "#" + fragment + "&file=week2/d.in")
		b.wantExactly("h1", "Délta")
		pages := archivetest.Unzip(t, c.read(c.second, "week2/"+report.Feedback))
		wantContains(t, "the file to share", pages[b.texts("#cell .sharing b")[0]], "Délta (", "Mark: 10 of 10")
	})
}

func TestATermsFeedbackUsesTheStudentsOwnFileNames(t *testing.T) {
	for _, p := range platforms {
		c := gradeTerm(t, p)
		pages := archivetest.Unzip(t, c.read(c.second, "week1/"+report.Feedback))
		pageOf := func(student int) string { return pages[c.second.Students[student].Results[0].Feedback] }
		wantContains(t, p.name, pageOf(charlie), "This is not final", "my work.rar: the file is RAR", "make it a zip")
		wantContains(t, p.name, pageOf(foxtrot), "b.txt: the file is RTF", "save it as plain text", "réponses.txt: its name", "rename it")
		wantContains(t, p.name, pageOf(delta), "No work under your name")
		wantContains(t, p.name, pageOf(bravo), "No mark yet", "1 of 3 cases right", "earns that share")
		if strings.Contains(pageOf(bravo), "Alpha") {
			t.Error("Bravo's page names Alpha")
		}
	}
}

func TestTheSumComesFirstIfStaffHaveNamedIt(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "roster.csv", "Student,ID,Section,Mazes (11)\nPoints Possible,,,1\nAnn,501,A,\n",
		"inputs/week1/a.in", threeCases, "submissions/501/week1/a.out", correctAnswers,
		"inputs/week2/b.in", threeCases, "submissions/501/week2/b.out", correctAnswers)
	r := gradeOnDay(t, s, 5, func(h *grade.Options) { h.Assignment = "Mazes" })
	atBothWidths(t, renderPage(t, r), func(_ *testing.T, b tab) {
		b.wantLinks("#files a", "grades.csv", "import.csv", "feedback.zip")
		b.want("#status", "1 in import.csv", "The column “Mazes”")
	})
}

func TestTheFeedbackFileToShareIsNotThatOfANearNamesake(t *testing.T) {
	s := new(storetest.Memory)
	storetest.WriteAll(t, s, "inputs/a.in", threeCases, "submissions/ALPHA/a.out", "", "submissions/alpha/a.out", correctAnswers)
	r := gradeOnDay(t, s, 5)
	pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))
	atBothWidths(t, renderPage(t, r), func(t *testing.T, b tab) {
		b.click("#grid td.A", "")
		wantContains(t, "the file to share", pages[b.texts("#cell .sharing b")[0]], "<bdi>alpha</bdi>")
	})
}
