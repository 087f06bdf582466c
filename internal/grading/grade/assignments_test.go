package grade

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// twoWeeks is a course in which everyone answered both weeks rightly.
func twoWeeks(t *testing.T, more ...string) store.Store {
	t.Helper()
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/week2/a.in", yes, "inputs/week3/a.in", yes,
		"roster.csv", "id,name,Week 1,Week 2\ns,S One,,\nt,T Two,,\n",
		"submissions/week1/s/a.out", "YES", "submissions/week1/t/a.out", "YES",
		"submissions/week2/s/a.out", "YES", "submissions/week2/t/a.out", "YES")
	storetest.WriteAll(t, s, more...)
	return s
}

func expectAssignmentFiles(t *testing.T, s store.Store, r *report.Report, want string) {
	t.Helper()
	var files []string
	for _, key := range storetest.Keys(t, s, report.Key(r.Run, "week")) {
		files = append(files, strings.TrimPrefix(key, report.Key(r.Run, "")))
	}
	slices.Sort(files)
	expectEqual(t, "the assignments' files", strings.Join(files, " "), want)
}

func TestEachAssignmentWithWorkGetsItsOwnFiles(t *testing.T) {
	s := twoWeeks(t, "submissions/week2/t/a.out", "NO")
	r := gradeAt(t, s, 1, "")
	expectNotes(t, r)
	expectAssignmentFiles(t, s, r, "week1/feedback.zip week1/import.csv week2/feedback.zip week2/import.csv")
	expectSummary(t, r, "week2 2 of 2 1 2 0 0 0 0 Week 2, out of 1", "Upload week1/import.csv, week2/import.csv.")
	expectEqual(t, "week 3's note", r.Assignments[2].Note, "nothing has been handed in")
	storetest.Expect(t, s, report.Key(r.Run, "import.csv"), storetest.None)
	storetest.Expect(t, s, report.Key(r.Run, report.Feedback), storetest.None)
	storetest.Expect(t, s, report.Key(r.Run, "week2/import.csv"), "id,name,Week 2\r\ns,S One,1\r\nt,T Two,0\r\n")
	for name, page := range archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, "week1/feedback.zip"))) {
		expectEqual(t, "that "+name+" shows week 2", strings.Contains(page, "week2"), false)
	}
}

func TestAnExportThatCannotBeReadWithholdsOnlyItsOwnImportFile(t *testing.T) {
	s := twoWeeks(t, "submissions/week1.csv", "id,name\ns,S One\ns,T Two\n")
	r := gradeAt(t, s, 1, "")
	expectAssignmentFiles(t, s, r, "week1/feedback.zip week2/feedback.zip week2/import.csv")
	expectSummary(t, r, "inputs/week1/: no mark can be imported: submissions/week1.csv: line 3")
}

func TestWorkThatCannotBeReadWithholdsOnlyItsOwnMark(t *testing.T) {
	s := twoWeeks(t)
	r := gradeAt(t, storetest.Hooked{Store: s, Hook: func(_ context.Context, _, key string, call func() error) error {
		if key == "submissions/week1/t/a.out" {
			return store.ErrAccessDenied
		}
		return call()
	}}, 1, "")
	expectEqual(t, "that the run is complete", r.Complete, false)
	expectEqual(t, "the marks", marksOf(r), "1 withheld; 1 1; - -")
}

func TestFeedbackIsLaidOutForThePlatformsUpload(t *testing.T) {
	const brightspace = "7001-5 - S One - Mar 2, 2026 915 AM/"
	for upload, want := range map[string]string{
		moodle("S One", 7) + "a.out": moodle("S One", 7) + "feedback.html",
		"ones_LATE_101_900_a.out":    "ones_101_900_feedback.txt",
		brightspace + "a.out":        brightspace + "feedback.html",
	} {
		s := courseOf(t, "inputs/week1/a.in", yes, "submissions/week1.zip", zipOf(upload, "YES"))
		r := gradeAt(t, s, 1, "")
		pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, "week1/feedback.zip")))
		expectEqual(t, "the pages", strings.Join(slices.Collect(maps.Keys(pages)), "|"), want)
	}
}

func TestPartialCreditIsTheShareOfRightCases(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", strings.Repeat("1 2 1\nSD\n", 4)+"0 0 0\n", "inputs/week1/b.in", yes,
		"roster.csv", "Student,ID,Section,Week 1 (7)\nPoints Possible,,,10\nS One,101,A,\nT Two,102,A,\nU Three,103,A,\n", "submissions/103/week1/a.out", "YES YES YES YES",
		"submissions/101/week1/a.out", "YES NO YES YES", "submissions/101/week1/b.out", "YES",
		"submissions/102/week1/a.out", "YES YES", "submissions/102/week1/b.out", "")
	r := runWith(t, Grader{Store: s}, Options{Partial: new(true)})
	expectEqual(t, "the whole score", r.Students[0].Score, 1)
	expectEqual(t, "the partial scores", fmt.Sprint(*r.Students[0].PartialScore, *r.Students[1].PartialScore), "1.75 0.5")
	storetest.Expect(t, s, report.Key(r.Run, "week1/import.csv"), "Student,ID,Section,Week 1 (7)\r\nPoints Possible,,,10\r\nS One,101,A,8.75\r\nT Two,102,A,2.5\r\nU Three,103,A,5\r\n")
}

func TestAnswersUnderAnOlderHandoutsNameCount(t *testing.T) {
	r := gradeAt(t, courseOf(t, "inputs/part_a.in", yes, "inputs/part_b.in", no, "submissions/s/part-a.out", "YES", "submissions/s/part-b.out", "NO"), 1, "")
	expectGrades(t, r, "s AC AC")
}

const addressedWorksheet = "Identifier,Full name,Email address,Grade,Maximum Grade\n"

func TestAWrongAnswerIsWithheldIfTheStudentMayHaveAnotherInput(t *testing.T) {
	for name, files := range map[string][]string{
		"by its record": {"inputs/.owners/week2/a/1.json", `{"version":1,"platform":"Moodle","owners":[
			{"folder":"1","id":"1","name":"S One","may_have_another":true},{"folder":"2","id":"2","name":"T Two","may_have_another":true}]}`},
		"by ids that two worksheets swap": {"submissions/week1.csv", addressedWorksheet + "Participant 2,S One,s@x,,10\nParticipant 1,T Two,t@x,,10\n"},
	} {
		s := courseOf(t, "inputs/week1/b.in", yes, "inputs/students/1/week2/a.in", yes, "inputs/students/2/week2/a.in", no,
			"roster.csv", addressedWorksheet+"Participant 1,S One,s@x,,10\nParticipant 2,T Two,t@x,,10\n",
			"submissions/week2.zip", zipOf(moodle("S One", 1)+"a.out", "YES", moodle("T Two", 2)+"a.out", "YES"))
		storetest.WriteAll(t, s, files...)
		expectEqual(t, name, marksOf(gradeAt(t, s, 1, "week2/")), "10.00 withheld")
	}
}

// moodleWeeks is a course in which S One is number 11 in week 1, and 21 in week 2. Only
// T Two's work is in week 2's download.
func moodleWeeks(t *testing.T, more ...string) store.Store {
	t.Helper()
	s := courseOf(t, "inputs/students/11/week1/a.in", yes, "inputs/students/12/week1/a.in", yes,
		"inputs/students/21/week2/a.in", yes, "inputs/students/22/week2/a.in", yes,
		"roster.csv", addressedWorksheet+"Participant 11,S One,s@x,,10\nParticipant 12,T Two,t@x,,10\n",
		"submissions/week2.csv", addressedWorksheet+"Participant 21,S One,s@x,,10\nParticipant 22,T Two,t@x,,10\n",
		"submissions/week1.zip", zipOf(moodle("S One", 11)+"a.out", "YES", moodle("T Two", 12)+"a.out", "YES"),
		"submissions/week2.zip", zipOf(moodle("T Two", 22)+"a.out", "YES"))
	storetest.WriteAll(t, s, more...)
	return s
}

func TestAFolderUnderAnotherWeeksMoodleIDGivesNoZero(t *testing.T) {
	s := moodleWeeks(t, "submissions/week2/11/a.out", "YES")
	r := gradeAt(t, s, 1, "")
	storetest.Expect(t, s, report.Key(r.Run, "week2/import.csv"), strings.ReplaceAll(addressedWorksheet+"Participant 22,T Two,t@x,10.00,10\n", "\n", "\r\n"))
	expectSummary(t, r, "submissions/week2/11: its name is nobody's in submissions/week2.csv")
}

func TestAStudentWhoHasLeftKeepsOneRow(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", "Student,ID,Section\nS One,101,A\n",
		"submissions/week1.zip", zipOf("ones_101_9001_a.out", "YES", "twot_102_9002_a.out", "NO"), "submissions/week1/102/a.out", "YES")
	expectGrades(t, gradeAt(t, s, 1, ""), "ones_101 AC twot_102 AC")
}

func TestAWrongFileThatStaffPutOverARightOneIsWithheld(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", canvasRoster, "submissions/203/a.out", "YES",
		"submissions/work.zip", zipOf("ones_101_9001_a.out", "YES", "twot_102_9002_a.out", "MAYBE"),
		"submissions/101/a.out", "NO", "submissions/102/a.out", "NO")
	r := gradeAt(t, s, 1, "")
	expectEqual(t, "the marks", marksOf(r), "withheld 0 1")
	expectSummary(t, r, "check that the replacement is this student's")
}

func TestAForgottenDownloadNeedsAttentionIfItsExportHasSubmissions(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes,
		"submissions/week1.csv", "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 1,S One,Submitted for grading,,10\n")
	r := gradeAt(t, s, 1, "")
	expectNotes(t, r, "withheld inputs/week1/")
	expectAssignmentFiles(t, s, r, "")
}

func TestTheTopLevelFilesAreThoseOfOneAssignment(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		want    string
	}{
		"two assignments":        {want: storetest.None},
		"one, by its prefix":     {options: Options{Prefix: "week2/"}, want: "id,name,Week 2\r\ns,S One,1\r\nt,T Two,1\r\n"},
		"two, under one title":   {options: Options{Prefix: "week", Assignment: "Both"}, want: "id,name,Both\r\ns,S One,2\r\nt,T Two,2\r\n"},
		"two, under one's title": {options: Options{Assignment: "Week 1"}, want: storetest.None},
	} {
		t.Run(name, func(t *testing.T) {
			s := twoWeeks(t)
			storetest.Check(t, s.Delete(t.Context(), "inputs/week3/a.in", ""))
			storetest.Expect(t, s, report.Key(runWith(t, Grader{Store: s}, c.options).Run, "import.csv"), c.want)
		})
	}
}

func TestAMoodleWorksheetTakesNoSum(t *testing.T) {
	s := moodleWeeks(t)
	r := runWith(t, Grader{Store: s}, Options{Assignment: "Both"})
	storetest.Expect(t, s, report.Key(r.Run, "import.csv"), storetest.None)
	expectSummary(t, r, "takes no sum of several")
}

func TestAnExportWithoutTheColumnShowsTheLinesToPaste(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "submissions/week1/ones_101_900_a.out", "YES",
		"roster.csv", "Student,ID,Section,HW 1: Mazes (7),Quiz (8)\nPoints Possible,,,10,5\nS One,101,A,,\n")
	r := gradeAt(t, s, 1, "")
	expectAssignmentFiles(t, s, r, "week1/feedback.zip")
	expectSummary(t, r, `Its columns are "HW 1: Mazes", "Quiz".`)
	_, lines, _ := strings.Cut(r.Attention[0].Message, "\n")
	storetest.Write(t, s, "course.yaml", lines)
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 2, "")), "10")
}

func TestPartOfAnAssignmentIsNotItsMarkOnMoodle(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/week1/b.in", no, "submissions/week1.csv", worksheet,
		"submissions/week1.zip", zipOf(moodle("S One", 1)+"a.out", "YES", moodle("S One", 1)+"b.out", "YES"))
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 1, "week1/a")), "withheld withheld withheld")
}

func TestWithPartialCreditABetterFileIsNotReplacedQuietly(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", ownInput(3, "YES YES YES"), "roster.csv", plainRoster, "course.yaml", "partial: true",
		"submissions/week1.zip", zipOf(moodle("S One", 7)+"a.out", "YES YES NO"), "submissions/1/a.out", "YES NO NO", "submissions/2/a.out", "YES YES YES")
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 1, "")), "withheld 1 missing")
}

func TestASumIsWithheldFromWhoeverLacksAPersonalInput(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/students/t/week2/a.in", yes, "roster.csv", "id,name\ns,S One\nt,T Two\n", "submissions/week2.csv", "id,name\nt,T Two\n",
		"submissions/s/week1/a.out", "YES", "submissions/t/week1/a.out", "YES", "submissions/t/week2/a.out", "YES")
	expectEqual(t, "the marks", marksOf(runWith(t, Grader{Store: s}, Options{Assignment: "Both"})), "withheld 2")
}

func TestCanvasGetsPlainTextUnderTheIDOfATextFile(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", "2 2 2\nS.\nXD\n0 0 0\n", "roster.csv", strings.Replace(canvasRoster, "\n", "\nPoints Possible,,,10.00\n", 1),
		"submissions/week1.zip", zipOf("ones_101_900_a.out", "NO", "ones_101_901_main.c", ""), "submissions/week1/202/a.out", "YES")
	r := gradeAt(t, s, 1, "")
	pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, "week1/feedback.zip")))
	expectEqual(t, "the pages", strings.Join(slices.Sorted(maps.Keys(pages)), "|"), "Three, U_103_feedback.txt|Two, T_102_feedback.txt|ones_101_900_feedback.txt")
	expectEqual(t, "the page", pages["ones_101_900_feedback.txt"], `Week 1
One, S (101)
Graded on 2026-01-05

Mark: 0 of 10
This is not final: the staff are checking an input that few students got right.

== week1/a.in: 0 of 1 cases right ==
A file earns its point only if every answer is right.
The first wrong answer is to case 1, on line 1 of the input, with T = 2.
You answered NO, but it is YES: this path wins.

  S  1
  X  D

== Files that were not graded ==
main.c: it is a source or a description; only what your program prints is graded.
`)
}
