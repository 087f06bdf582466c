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
	expectSummary(t, r, "Marks for week2: 2 to import", "week3: nothing has been handed in", "the top-level import.csv adds up all the assignments")
	storetest.Expect(t, s, report.Key(r.Run, "week2/import.csv"), "id,name,Week 2\r\ns,S One,1\r\nt,T Two,0\r\n")
	for name, page := range archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, "week1/feedback.zip"))) {
		expectEqual(t, "that "+name+" shows week 2", strings.Contains(page, "week2"), false)
	}
}

func TestAMarkInAnyExportExists(t *testing.T) {
	s := twoWeeks(t, "roster.csv", "id,name,Week 1\ns,S One,0.5\nt,T Two,\n", "submissions/week1.csv", "id,name,Week 1\ns,S One,\nt,T Two,\n")
	r := gradeAt(t, s, 1, "")
	storetest.Expect(t, s, report.Key(r.Run, "week1/import.csv"), "id,name,Week 1\r\nt,T Two,1\r\n")
	storetest.Expect(t, s, report.Key(r.Run, "week1/regrade.csv"), "id,name,Week 1\r\ns,S One,1\r\n")
}

func TestAnExportThatCannotBeReadWithholdsOnlyItsOwnImportFile(t *testing.T) {
	s := twoWeeks(t, "submissions/week1.csv", "id,name\ns,S One\ns,T Two\n")
	r := gradeAt(t, s, 1, "")
	expectAssignmentFiles(t, s, r, "week1/feedback.zip week2/feedback.zip week2/import.csv")
	expectSummary(t, r, "inputs/week1/ gets no import file: submissions/week1.csv: line 3")
}

func TestWorkThatCannotBeReadWithholdsOnlyItsOwnAssignmentsFiles(t *testing.T) {
	s := twoWeeks(t)
	r := gradeAt(t, storetest.Hooked{Store: s, Hook: func(_ context.Context, _, key string, call func() error) error {
		if key == "submissions/week1/t/a.out" {
			return store.ErrAccessDenied
		}
		return call()
	}}, 1, "")
	expectEqual(t, "that the run is complete", r.Complete, false)
	expectAssignmentFiles(t, s, r, "week2/feedback.zip week2/import.csv")
}

func TestFeedbackIsLaidOutForThePlatformsUpload(t *testing.T) {
	const brightspace = "7001-5 - S One - Mar 2, 2026 915 AM/"
	for upload, want := range map[string]string{
		moodle("S One", 7) + "a.out": moodle("S One", 7) + "feedback.html",
		"ones_LATE_101_900_a.out":    "ones_101_900_feedback.html",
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
		"roster.csv", "Student,ID,Section,Week 1 (7)\nPoints Possible,,,10\nS One,101,A,\nT Two,102,A,\n",
		"submissions/101/week1/a.out", "YES NO YES YES", "submissions/101/week1/b.out", "YES",
		"submissions/102/week1/a.out", "YES YES", "submissions/102/week1/b.out", "")
	r := runWith(t, Grader{Store: s}, Options{Partial: true})
	expectEqual(t, "the whole score", r.Students[0].Score, 1)
	expectEqual(t, "the partial scores", fmt.Sprint(*r.Students[0].PartialScore, *r.Students[1].PartialScore), "1.75 0.5")
	storetest.Expect(t, s, report.Key(r.Run, "week1/import.csv"), "Student,ID,Section,Week 1 (7)\r\nPoints Possible,,,10\r\nS One,101,A,8.75\r\nT Two,102,A,2.5\r\n")
}

func TestAnswersUnderAnOlderHandoutsNameCount(t *testing.T) {
	r := gradeAt(t, courseOf(t, "inputs/part_a.in", yes, "inputs/part_b.in", no, "submissions/s/part-a.out", "YES", "submissions/s/part-b.out", "NO"), 1, "")
	expectGrades(t, r, "s AC AC")
}

const addressedWorksheet = "Identifier,Full name,Email address,Grade,Maximum Grade\n"

func TestAMarkExistsEvenIfTheStudentsAddressHasChanged(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/week2/a.in", yes,
		"submissions/week1.csv", addressedWorksheet+"Participant 11,S One,old@x,,10\n",
		"submissions/week2.csv", addressedWorksheet+"Participant 21,S One,old@x,,10\n",
		"roster.csv", addressedWorksheet+"Participant 21,S One,new@x,7,10\n",
		"submissions/week2.zip", zipOf(moodle("S One", 21)+"a.out", "YES"))
	r := gradeAt(t, s, 1, "")
	expectEqual(t, "the rows", len(r.Students), 1)
	expectAssignmentFiles(t, s, r, "week2/feedback.zip week2/import.csv week2/regrade.csv")
}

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

func TestADownloadThatIsSavedAsTwoAssignmentsSetsNoMarkInTheSecond(t *testing.T) {
	download := zipOf("ones_101_900_a.out", "YES", "twot_102_901_a.out", "YES")
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/week2/a.in", no, "roster.csv", canvasRoster,
		"submissions/week1.zip", download, "submissions/week2.zip", download)
	expectSummary(t, gradeAt(t, s, 1, ""), "Marks for week1: 3 to import", "Marks for week2: 0 to import", "check that this is the right download")
}

// namesakeWeeks is a course whose two weeks both have an input a.in. The first has more
// cases, so that its answers run past the end of the second's.
func namesakeWeeks(t *testing.T) (s store.Store, week1, week2 string) {
	t.Helper()
	const pair = "1 2 1\nSD\n1 2 2\nSD\n"
	s = courseOf(t, "inputs/week1/a.in", strings.Repeat(pair, 8)+"0 0 0\n",
		"roster.csv", "Student,ID,Section\nS One,101,A\nT Two,102,A\nU Three,103,A\n")
	for _, id := range []string{"101", "102", "103"} {
		storetest.Write(t, s, "inputs/students/"+id+"/week2/a.in", strings.Repeat("1 2 1\nSD\n", 8)+"0 0 0\n")
	}
	return s, strings.Repeat("YES NO ", 8), strings.Repeat("YES ", 8)
}

func TestTwoAssignmentsWhoseDownloadsAreMixedUpSetNoMark(t *testing.T) {
	_, week1, week2 := namesakeWeeks(t)
	both := func(one, two string, late ...string) string {
		return zipOf(append([]string{"ones_101_900_a.out", one, "twot_102_901_a.out", two}, late...)...)
	}
	wrong := "NO " + week1
	late := []string{"threeu_LATE_103_902_a.out", "NO"}
	for name, downloads := range map[string][2]string{
		"week 1 twice":                    {both(week1, week1), both(week1, week1, late...)},
		"week 1 twice, with one right":    {both(week1, wrong), both(week1, wrong, late...)},
		"week 1 twice, with nobody right": {both(wrong, wrong), both(wrong, wrong, late...)},
		"swapped":                         {both(week2, week2), both(week1, week1)},
		"swapped, with week 2 all wrong":  {both("NO", "NO"), both(week1, week1)},
	} {
		t.Run(name, func(t *testing.T) {
			s, _, _ := namesakeWeeks(t)
			storetest.WriteAll(t, s, "submissions/week1.zip", downloads[0], "submissions/week2.zip", downloads[1])
			expectSummary(t, gradeAt(t, s, 1, ""), "Marks for week1: 0 to import", "Marks for week2: 0 to import",
				"check that each download is saved under its own assignment")
			expectSummary(t, gradeAt(t, s, 2, "week1/"), "Marks: 3 to import")
		})
	}
}

func TestStudentsWhoGuessTheSameTwiceWithholdNothing(t *testing.T) {
	s, week1, _ := namesakeWeeks(t)
	guess := strings.Repeat("NO ", 8)
	storetest.WriteAll(t, s, "submissions/week1.zip", zipOf("ones_101_900_a.out", guess, "twot_102_901_a.out", guess, "threeu_103_902_a.out", week1),
		"submissions/week2.zip", zipOf("ones_101_910_a.out", guess, "twot_102_911_a.out", guess, "threeu_103_912_a.out", guess))
	expectNotes(t, gradeAt(t, s, 1, ""))
}

func TestADownloadUnderTheWrongAssignmentIsNoticedInAWeakClass(t *testing.T) {
	const pair = "1 2 1\nSD\n1 2 2\nSD\n"
	const doubled = "1 2 1\nSD\n" + pair + "1 2 2\nSD\n"
	week1 := strings.Repeat("YES NO ", 8)
	week2 := strings.Repeat("YES YES NO NO ", 4)
	oneMistakeEach := func(right string) string {
		return zipOf("ones_101_900_a.out", strings.Replace(right, "YES", "NO", 1), "twot_102_901_a.out", strings.Replace(right, "NO", "YES", 1))
	}
	for name, c := range map[string]struct {
		files []string
		want  []string
	}{
		"in place": {
			files: []string{"submissions/week1.zip", oneMistakeEach(week1), "submissions/week2.zip", oneMistakeEach(week2)},
			want:  []string{"Marks for week1: 3 to import", "Marks for week2: 3 to import"},
		},
		"swapped": {
			files: []string{"submissions/week1.zip", oneMistakeEach(week2), "submissions/week2.zip", oneMistakeEach(week1)},
			want:  []string{"Marks for week1: 0 to import", "Marks for week2: 0 to import"},
		},
		"with only one student's work": {
			files: []string{"submissions/week1.zip", zipOf("ones_101_900_a.out", week2, "twot_102_901_a.out", strings.Repeat("NO ", 16))},
			want:  []string{"Marks for week1: 0 to import"},
		},
		"week 2 saved over week 1": {
			files: []string{"submissions/week1.zip", oneMistakeEach(week2)},
			want:  []string{"Marks for week1: 0 to import", "for 2 of the students, the files for inputs/week1/ look like answers to inputs/week2/"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := courseOf(t, "inputs/week1/a.in", strings.Repeat(pair, 8)+"0 0 0\n", "inputs/week2/a.in", strings.Repeat(doubled, 4)+"0 0 0\n",
				"roster.csv", "Student,ID,Section\nS One,101,A\nT Two,102,A\nU Three,103,A\n")
			storetest.WriteAll(t, s, c.files...)
			expectSummary(t, gradeAt(t, s, 1, ""), c.want...)
		})
	}
}

func TestALaterAttemptDoesNotReplaceAFileUnderAnotherAssignment(t *testing.T) {
	s, week1, week2 := namesakeWeeks(t)
	storetest.WriteAll(t, s, "submissions/week1.zip", zipOf("ones_101_910_a.out", "NO", "twot_102_901_a.out", week1),
		"submissions/week2.zip", zipOf("ones_101_900_a.out", week1, "twot_102_911_a.out", week2))
	expectSummary(t, gradeAt(t, s, 1, ""), "Marks for week1: 2 to import, 0 to regrade, 1 withheld")
}

func TestAFileUnderTheWrongAssignmentWithholdsTheMarksThatItCouldChange(t *testing.T) {
	s, week1, week2 := namesakeWeeks(t)
	storetest.WriteAll(t, s, "submissions/week1.zip", zipOf("ones_101_900_a.out", week1),
		"submissions/week2.zip", zipOf("ones_101_910_a.out", week2, "threeu_103_912_a.out", week1),
		"submissions/week1/102/a.out", week2, "submissions/week1/103/a.out", week1)
	expectSummary(t, gradeAt(t, s, 1, ""), "Marks for week1: 2 to import, 0 to regrade, 1 withheld", "Marks for week2: 1 to import, 0 to regrade, 2 withheld",
		"submissions/week1/102/a.out: this file has exactly the right answers to inputs/week2/a.in")
}

func TestAnInputThatNobodyAnsweredNeedsAttention(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/week1/old.in", yes)
	for student := range 5 {
		storetest.Write(t, s, fmt.Sprint("submissions/s", student, "/week1/a.out"), "YES")
	}
	expectNotes(t, gradeAt(t, s, 1, ""), "warning week1/old.in")
}

func TestALeaversIDDoesNotMakeAnothersWorkGone(t *testing.T) {
	const header = "Identifier,Full name,Grade,Maximum Grade\n"
	s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", header+"Participant 11,S One,,10\nParticipant 12,T Two,,10\nParticipant 13,U Three,,10\n",
		"submissions/week1.zip", zipOf(moodle("T Two", 12)+"a.out", "YES", moodle("U Three", 13)+"a.out", "YES"))
	gradeAt(t, s, 1, "")
	storetest.WriteAll(t, s, "roster.csv", header+"Participant 12,S One,,10\nParticipant 11,U Three,,10\n",
		"submissions/week1.csv", header+"Participant 11,S One,,10\nParticipant 13,U Three,,10\n",
		"submissions/week1.zip", zipOf(moodle("U Three", 13)+"a.out", "YES"))
	r := gradeAt(t, s, 2, "")
	expectNotes(t, r)
	expectSummary(t, r, "2 to import, 0 to regrade, 0 withheld")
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
	expectSummary(t, r, "nobody in submissions/week2.csv has this folder's name", "put their answers in submissions/week2/21/a.out")
}

func TestTheSummaryWarnsOfPuttingTheSumIntoOneWeeksWorksheet(t *testing.T) {
	r := gradeAt(t, moodleWeeks(t), 1, "")
	expectNotes(t, r)
	expectSummary(t, r, "would put that sum into the one whose worksheet is roster.csv", "download each assignment's grading worksheet again")
}

func TestLateWorkThatWasNotDownloadedNeedsAttention(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "submissions/week1.zip", zipOf(moodle("S One", 1)+"a.out", "YES"),
		"roster.csv", "Identifier,Full name,Status,Grade,Maximum Grade\n"+
			"Participant 1,S One,Submitted for grading,10.00,10\n"+
			"Participant 2,T Two,Submitted for grading - 2 days late,0.00,10\n"+
			"Participant 3,U Three,Submitted for grading,7.00,10\n")
	r := gradeAt(t, s, 1, "")
	expectNotes(t, r, "warning T Two_2")
	expectSummary(t, r, "U Three_3: 7.00; the roster says that they submitted")
}

func TestAStudentWhoHasLeftKeepsOneRow(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", "Student,ID,Section\nS One,101,A\n",
		"submissions/week1.zip", zipOf("ones_101_9001_a.out", "YES", "twot_102_9002_a.out", "NO"), "submissions/week1/102/a.out", "YES")
	expectGrades(t, gradeAt(t, s, 1, ""), "ones_101 AC twot_102 AC")
}

func TestAWrongFileThatStaffPutOverARightOneIsWithheld(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "Student,ID,Section\nS One,101,A\nT Two,102,A\n",
		"submissions/work.zip", zipOf("ones_101_9001_a.out", "YES", "twot_102_9002_a.out", "MAYBE"),
		"submissions/101/a.out", "NO", "submissions/102/a.out", "NO")
	r := gradeAt(t, s, 1, "")
	expectEqual(t, "the marks", marksOf(r), "withheld 0")
	expectSummary(t, r, "check that it is in the right student's folder")
}

func TestAForgottenDownloadNeedsAttentionIfItsExportHasSubmissions(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes,
		"submissions/week1.csv", "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 1,S One,Submitted for grading,,10\n")
	r := gradeAt(t, s, 1, "")
	expectNotes(t, r, "warning submissions/week1.csv")
	expectSummary(t, r, "week1: nothing has been handed in")
}

// Staff tell late work from an appeal by whether the work has changed.
func TestWorkCountsAsChangedOnlyAfterItHasHadAMark(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", "id,name,Week 1\ns,S One,\nt,T Two,\nu,U Three,\n")
	gradeAt(t, s, 1, "")
	storetest.WriteAll(t, s, "submissions/s/week1/a.out", "NO", "submissions/t/week1/a.rar", "Rar!")
	gradeAt(t, s, 2, "")
	storetest.WriteAll(t, s, "submissions/t/week1/a.out", "YES", "submissions/u/week1/a.out", "YES")
	gradeAt(t, s, 3, "")
	storetest.WriteAll(t, s, "roster.csv", "id,name,Week 1\ns,S One,0.5\nt,T Two,0.5\nu,U Three,0\n")
	expectSummary(t, gradeAt(t, s, 4, ""),
		"s: 0.5 -> 0; the work is unchanged", "t: 0.5 -> 1; the work is unchanged", "u: 0 -> 1; the work changed before the run of 2026-01-05")
}

func TestLateWorkCountsAsChangedWhateverRunsCameBetween(t *testing.T) {
	for name, between := range map[string]func(s store.Store){
		"one that withheld the mark": func(s store.Store) {
			gradeAt(t, s, 2, "")
			storetest.WriteAll(t, s, "submissions/t/week1/a.rar", "Rar!")
			gradeAt(t, s, 3, "")
		},
		"only one with a prefix": func(s store.Store) { gradeAt(t, s, 2, "week1/") },
	} {
		t.Log(name)
		s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", "id,name,Week 1\ns,S One,\nt,T Two,\n")
		gradeAt(t, s, 1, "")
		storetest.WriteAll(t, s, "submissions/s/week1/a.out", "YES")
		between(s)
		storetest.WriteAll(t, s, "submissions/t/week1/a.out", "YES", "roster.csv", "id,name,Week 1\ns,S One,1\nt,T Two,0\n")
		expectSummary(t, gradeAt(t, s, 4, ""), "t: 0 -> 1; the work has changed")
	}
}
