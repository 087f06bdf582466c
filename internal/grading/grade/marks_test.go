package grade

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// The property test in test/marks combines these rules at random. Here each has an example.

const (
	plainRoster      = "id,name,email\n1,S One,s@example.edu\n2,T Two,t@example.edu\n3,U Three,u@example.edu\n"
	canvasRoster     = "Student,ID,SIS User ID\n\"One, S\",101,103\n\"Two, T\",102,202\n\"Three, U\",103,203\n"
	worksheetHeader  = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n"
	worksheet        = worksheetHeader + "Participant 1,S One,,,,10,Yes\nParticipant 2,T Two,,,,10,Yes\nParticipant 3,U Three,,,,10,Yes\n"
	blackboardRoster = "Last Name,First Name,Username,Week 1 [Total Pts: 1 Score] |7,Midterm [Total Pts: 5 Score] |8\nOne,S,s,,\nTwo,T,t,,\nThree,U,u,,\n"
)

// marksOf returns each mark in the roster's order: its value if it is imported, or else its state.
func marksOf(r *report.Report) string {
	var marks []string
	for _, p := range r.Class.Rosters[0].People {
		student := r.Students[slices.IndexFunc(r.Students, func(s gradebook.Student) bool { return s.ID == p.ID })]
		if student.Mark.State == gradebook.MarkImported {
			marks = append(marks, student.Mark.Value)
		} else {
			marks = append(marks, string(student.Mark.State))
		}
	}
	return strings.Join(marks, " ")
}

// A markCase is a roster, the files in submissions/ for inputs/week1/a.in, and the marks.
type markCase struct {
	roster  string
	files   []string
	marks   string
	isQuiet bool // nothing needs attention
}

func runMarkCases(t *testing.T, cases map[string]markCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", c.roster)
			for file := range slices.Chunk(c.files, 2) {
				storetest.Write(t, s, "submissions/"+file[0], file[1])
			}
			r := gradeAt(t, s, 1, "week1/")
			expectEqual(t, "the marks", marksOf(r), c.marks)
			if c.isQuiet != (len(r.Attention) == 0) {
				t.Errorf("the notes are %v", r.Attention)
			}
		})
	}
}

func gradescope(submitters ...string) (files []string) {
	metadata := ""
	for i, submitter := range submitters {
		files = append(files, fmt.Sprintf("submission_%d/a.out", i), "YES")
		metadata += fmt.Sprintf("submission_%d: {':submitters': [{%s}]}\n", i, submitter)
	}
	return append(files, "submission_metadata.yml", metadata)
}

func blackboard(title, user string, day int) string {
	return fmt.Sprintf("%s_%s_attempt_2026-03-0%d-10-15-00_", title, user, day)
}

func TestWorkIsSomeonesOnlyIfAllThatItSaysAgrees(t *testing.T) {
	runMarkCases(t, map[string]markCase{
		"folders by id, by address and by name": {
			roster: plainRoster, files: []string{"1/a.out", "YES", "T@example.edu/a.out", "NO", "three_ú/a.out", "YES"}, marks: "1 0 1", isQuiet: true,
		},
		"a number that two people have":   {roster: canvasRoster, files: []string{"103/a.out", "YES"}, marks: "withheld 0 withheld"},
		"another student's folder inside": {roster: plainRoster, files: []string{"1/2/a.out", "YES"}, marks: "withheld withheld 0"},
		"a download in a student's folder": {
			roster: plainRoster, files: []string{"1/a.out", "YES", "1/" + moodle("T Two", 7) + "a.out", "NO"}, marks: "1 withheld 0",
		},
		"an id that is another's":      {roster: plainRoster, files: gradescope("':name': S One, ':sid': 2"), marks: "withheld withheld 0"},
		"an id with a stranger's name": {roster: plainRoster, files: gradescope("':name': Gone Away, ':sid': 2"), marks: "withheld withheld withheld"},
		"an id with a nickname, or in another script": {
			roster: plainRoster, files: gradescope("':name': Nick One, ':sid': 1", "':name': 学生, ':sid': 2"), marks: "1 1 0", isQuiet: true,
		},
		"an address decides over a mistyped id": {
			roster: plainRoster, files: gradescope("':name': S One, ':sid': 11, ':email': s@example.edu"), marks: "1 0 0", isQuiet: true,
		},
		"a name with another address":             {roster: plainRoster, files: gradescope("':name': S One, ':email': x@example.edu"), marks: "withheld 0 0"},
		"a student number is not Canvas's id":     {roster: canvasRoster, files: gradescope("':name': S One, ':sid': 103"), marks: "1 0 0", isQuiet: true},
		"a platform's number is not the roster's": {roster: plainRoster, files: []string{moodle("T Two", 1) + "a.out", "YES"}, marks: "0 1 0", isQuiet: true},
		"a shared surname is not agreement": {
			roster: plainRoster, files: []string{moodle("Other One", 1) + "a.out", "YES", moodle("T Two", 2) + "a.out", "YES"}, marks: "withheld 1 0",
		},
		"namesakes on the roster": {
			roster: "id,name\n1,S One\n2,S One\n3,T\n", files: []string{"7001-5 - S One - Mar 2, 2026 915 AM/a.out", "YES"}, marks: "withheld withheld 0",
		},
		"namesakes in the download": {
			roster: plainRoster, files: []string{moodle("S One", 11) + "a.out", "YES", moodle("S One", 12) + "a.out", "NO"}, marks: "withheld 0 0",
		},
		"a namesake with another Canvas id": {roster: canvasRoster, files: []string{"ones_999_900_a.out", "YES"}, marks: "withheld 0 0"},
		"a namesake beside the student's own work": {
			roster: canvasRoster, files: []string{"ones_101_900_a.out", "NO", "ones_999_901_a.out", "YES"}, marks: "0 0 0",
		},
		"a login that has changed": {
			roster: blackboardRoster, marks: "withheld 1 0",
			files: []string{
				blackboard("HW", "old", 1) + "a.out", "YES", strings.TrimSuffix(blackboard("HW", "old", 1), "_") + ".txt", "Name: S One (old)\n",
				blackboard("HW", "t", 1) + "a.out", "YES",
			},
		},
		"a middle name": {roster: canvasRoster, files: []string{"onesmiddle_101_900_a.out", "YES"}, marks: "1 0 0", isQuiet: true},
		"a middle name on one side only": {
			roster: "id,name\n1,Student Middle One\n2,T Two\n", files: []string{moodle("Student One", 7) + "a.out", "YES"}, marks: "1 0", isQuiet: true,
		},
		"letters that lost their strokes": {
			roster: "id,name\n1,Słøß One\n2,T Two\n", files: []string{moodle("Sloss One", 7) + "a.out", "YES"}, marks: "1 0", isQuiet: true,
		},
		"another spelling, which proves nothing": {
			roster: "id,name\n1,Füller Vören\n2,T Two\n3,U Three\n", marks: "withheld 1 0",
			files: []string{moodle("Fueller Voeren", 7) + "a.out", "YES", moodle("T Two", 8) + "a.out", "YES"},
		},
		"a folder with an id and a name": {roster: plainRoster, files: []string{"1 S One/a.out", "YES"}, marks: "1 0 0", isQuiet: true},
		"a file named after another student": {
			roster: "id,name\n101,S One\n102,T Two\n103,U Three\n", files: []string{"101/answers_102.txt", "YES"}, marks: "withheld withheld 0",
		},
		"a name that holds the word team": {
			roster: "Student,ID,Section\n\"Tate, Am\",101,A\nT Two,102,A\n", files: []string{"tateam_101_900_a.out", "YES"}, marks: "1 0", isQuiet: true,
		},
		"an id like an assignment's name": {
			roster: "id,name\nweek2,S\nweek1234567,T\n", files: []string{"week2.zip", zipOf("hw/a.out", "YES"), "week1234567.zip", zipOf("hw/a.out", "YES")},
			marks: "1 1", isQuiet: true,
		},
		"blind marking, in two languages": {
			roster: "Identifier,Grade\nParticipant 1,\nTeilnehmer/in2,\n",
			files:  []string{moodle("Participant", 1) + "a.out", "YES", moodle("Teilnehmerin", 2) + "a.out", "NO"}, marks: "1 0", isQuiet: true,
		},
	})
}

func TestAPointIsLostOnlyIfTheWorkIsKnownToBeMissing(t *testing.T) {
	withS := func(more ...string) []string { return append([]string{"1/a.out", "YES"}, more...) }
	runMarkCases(t, map[string]markCase{
		"an unknown folder":                 {roster: plainRoster, files: withS("2/a.out", "NO", "guest/a.out", "YES"), marks: "1 0 withheld"},
		"an unknown folder without answers": {roster: plainRoster, files: withS("guest/main.c", ""), marks: "1 0 0"},
		"a loose file":                      {roster: plainRoster, files: withS("2_a.out", "YES"), marks: "1 withheld withheld"},
		"a loose file without answers":      {roster: plainRoster, files: withS("todo.txt", "grade"), marks: "1 0 0", isQuiet: true},
		"unreadable files":                  {roster: plainRoster, files: withS("2.rar", "Rar!", "3/a.txt", `{\rtf1 YES}`), marks: "1 withheld withheld"},
		"answers under an input's name":     {roster: plainRoster, files: withS("2/a.in", "YES", "3/a.in", yes), marks: "1 withheld 0"},
		"a report beside wrong answers":     {roster: plainRoster, files: withS("2/a.out", "NO", "2/report.pdf", "%PDF-"), marks: "1 0 0", isQuiet: true},
		"two files that differ":             {roster: plainRoster, files: withS("1/a.txt", "NO"), marks: "withheld 0 0"},
		"a later attempt that cannot be read": {
			roster: blackboardRoster, marks: "withheld 1 0",
			files: []string{blackboard("HW", "s", 1) + "a.out", "YES", blackboard("HW", "s", 2) + "hw.7z", "", blackboard("HW", "t", 1) + "hw.7z", "", blackboard("HW", "t", 2) + "a.out", "YES"},
		},
		"a link on Canvas":  {roster: canvasRoster, files: []string{"ones_101_900_a.out", "YES", "twot_102_link.html", ""}, marks: "1 withheld 0"},
		"groups on Canvas":  {roster: canvasRoster, files: []string{"onestwot_101_900_a.out", "YES"}, marks: "1 withheld withheld"},
		"anonymous work":    {roster: canvasRoster, files: []string{"anon_a1_900_a.out", "YES"}, marks: "withheld withheld withheld"},
		"a dropped student": {roster: canvasRoster, files: []string{"ones_101_900_a.out", "YES", "twoother_999_901_a.out", "YES"}, marks: "1 0 0"},
		"a dropped student, by name": {
			roster: plainRoster, files: []string{moodle("S One", 7) + "a.out", "YES", moodle("Gone Away", 8) + "a.out", "YES"}, marks: "1 0 0",
		},
		"a group on Blackboard": {
			roster: blackboardRoster, files: []string{blackboard("HW", "s", 1) + "a.out", "YES", blackboard("HW", "Team 2", 1) + "a.out", "YES"}, marks: "1 withheld withheld",
		},
		"a group on Blackboard, with its uploader's name in the receipt": {
			roster: plainRoster, marks: "withheld withheld withheld",
			files: []string{blackboard("HW", "The Dogs", 1) + "a.out", "YES", strings.TrimSuffix(blackboard("HW", "The Dogs", 1), "_") + ".txt", "Name: S One (The Dogs)\n"},
		},
		"the roster says submitted": {
			roster: strings.Replace(worksheet, "T Two,", "T Two,Submitted for grading", 1), files: []string{moodle("S One", 1) + "a.out", "YES"}, marks: "10.00 withheld 0.00",
		},
		"nothing was handed in":              {roster: plainRoster, marks: "withheld withheld withheld"},
		"a folder that is spelled otherwise": {roster: plainRoster, files: []string{"week1/1/a.out", "YES", "Week 01/2/a.out", "YES"}, marks: "1 1 0", isQuiet: true},
		"another assignment's worksheet":     {roster: worksheet, files: []string{moodle("S One", 11) + "a.out", "YES"}, marks: "withheld withheld withheld"},
		"a file from staff": {
			roster: worksheet, marks: "10.00 10.00 10.00", isQuiet: true,
			files: []string{
				"week1.zip", zipOf(moodle("S One", 1)+"a.out", "NO", moodle("T Two", 2)+"a.rar", "Rar!"),
				"week1/1/a.out", "YES", "week1/2/hw/a.out", "YES", "week1/3/answers.txt", "YES",
			},
		},
	})
}

func TestAnotherAssignmentsWorkIsNeverGradedAgainstThisOne(t *testing.T) {
	withS := func(more ...string) []string { return append([]string{"week1/s/a.out", "YES"}, more...) }
	ofT := zipOf(blackboard("HW", "t", 1)+"a.out", "YES")
	runMarkCases(t, map[string]markCase{
		"in a download's name":           {roster: blackboardRoster, files: withS("CS101-Week 2-43.zip", ofT), marks: "1 0 0", isQuiet: true},
		"in its files' names":            {roster: blackboardRoster, files: withS(blackboard("Week 2", "t", 1)+"a.out", "YES"), marks: "1 0 0", isQuiet: true},
		"in a student's folder":          {roster: blackboardRoster, files: withS("t/week2/a.out", "YES"), marks: "1 0 0", isQuiet: true},
		"among the roster's columns":     {roster: blackboardRoster, files: withS("Midterm.zip", ofT), marks: "1 0 0", isQuiet: true},
		"two names that disagree":        {roster: blackboardRoster, files: withS("week1/Week 2.zip", ofT), marks: "1 withheld 0"},
		"a name that fits no assignment": {roster: blackboardRoster, files: withS("quiz3.zip", ofT), marks: "1 withheld 0"},
		"a quiz of the same number":      {roster: blackboardRoster, files: withS("Quiz 1.zip", ofT), marks: "1 withheld 0"},
		"homework of the same number":    {roster: blackboardRoster, files: withS("Homework 1.zip", ofT), marks: "1 1 0", isQuiet: true},
		"a number in words":              {roster: blackboardRoster, files: withS("Week Two.zip", ofT), marks: "1 0 0", isQuiet: true},
		"a student's own name for it":    {roster: blackboardRoster, files: withS(blackboard("HW", "t", 1)+"week2.zip", zipOf("a.out", "YES")), marks: "1 withheld 0"},
		"no name at all":                 {roster: blackboardRoster, files: withS("submissions.zip", ofT), marks: "1 1 0", isQuiet: true},
	})
}

func TestMoodleGroupsShareAMarkAndAPage(t *testing.T) {
	roster := worksheetHeader + "Participant 1,S One,,Red,,10,Yes\nParticipant 2,T Two,,Red,,10,Yes\nParticipant 3,U Three,,Blue,,10,Yes\n"
	for _, folder := range []string{moodle("Red", 3), moodle("Red-S One", 1)} {
		s := courseOf(t, "inputs/a.in", yes, "roster.csv", roster, "submissions/"+folder+"a.out", "YES")
		r := gradeAt(t, s, 1, "")
		expectEqual(t, "the marks", marksOf(r), "10.00 10.00 0.00")
		expectNotes(t, r)
		pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))
		expectEqual(t, "the pages", fmt.Sprint(slices.Sorted(maps.Keys(pages))), "["+folder+"feedback.html U Three_3/feedback.html]")
		expectEqual(t, "that it is the group's", strings.Contains(pages[folder+"feedback.html"], "<h1>Red</h1>"), true)
	}
}

func expectSummary(t *testing.T, r *report.Report, want ...string) {
	t.Helper()
	summary := r.Summary(strings.Clone)
	for _, text := range want {
		if !strings.Contains(summary, text) {
			t.Errorf("the summary lacks %q:\n%s", text, summary)
		}
	}
}

func TestLateWorkCanBeToldFromAnAppeal(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name,Tempter\nappeal,A,\nlate,L,\nsame,S,\nexcused,E,\n",
		"submissions/appeal/a.out", "NO", "submissions/same/a.out", "YES")
	first := gradeAt(t, s, 1, "")
	storetest.Expect(t, s, report.Key(first.Run, report.Regrade), storetest.None)

	storetest.WriteAll(t, s, "roster.csv", "id,name,Tempter\nappeal,A,1\nlate,L,0\nsame,S,1.00\nexcused,E,EX\n", "submissions/late/a.out", "YES")
	second := gradeAt(t, s, 2, "")
	storetest.Expect(t, s, report.Key(second.Run, report.Import), "id,name,Tempter\r\nsame,S,1.00\r\n")
	storetest.Expect(t, s, report.Key(second.Run, report.Regrade), "id,name,Tempter\r\nappeal,A,0\r\nlate,L,1\r\n")
	expectSummary(t, second, "appeal: 1 -> 0; the work is unchanged", "late: 0 -> 1; the work has changed since the previous run")
	expectSummary(t, gradeAt(t, s, 3, ""), "late: 0 -> 1; the work changed before the run of 2026-01-05")
}

func TestAWithheldMarkNeedsAttentionUntilTheRosterHasOne(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name,Tempter\ns,S,\nt,T,\n", "submissions/s/a.out", "YES", "submissions/t.rar", "Rar!")
	r := gradeAt(t, s, 1, "")
	expectNotes(t, r, "unreadable t submissions/t.rar", "withheld t")
	expectSummary(t, r, "\"submissions/t.rar\" is unresolved; correct or remove it")
	storetest.Expect(t, s, report.Key(r.Run, report.Import), "id,name,Tempter\r\ns,S,1\r\n")

	storetest.Write(t, s, "roster.csv", "id,name,Tempter\ns,S,1\nt,T,1\n")
	r = gradeAt(t, s, 2, "")
	expectNotes(t, r)
	expectEqual(t, "the marks", marksOf(r), "1 kept")
}

func TestUnresolvedWorkThatComesAfterAMarkIsNotedOnce(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name,Tempter\ns,S,1\nt,T,0\n", "submissions/s/a.out", "YES")
	expectNotes(t, gradeAt(t, s, 1, ""))
	storetest.Write(t, s, "submissions/t.rar", "Rar!")
	expectNotes(t, gradeAt(t, s, 2, ""), "unreadable t submissions/t.rar")
	expectNotes(t, gradeAt(t, s, 3, ""))
}

func TestAnEMailedFileIsNotTheWholeClassesWork(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/week2/a.in", yes, "roster.csv", plainRoster+"4,V Four,\n",
		"submissions/week1.zip", zipOf(moodle("S One", 7)+"a.out", "YES"), "submissions/week2/1/a.out", "YES")
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 1, "week2/")), "withheld withheld withheld withheld")
}

func TestGoneWorkIsRememberedFromARunWithAnotherPrefix(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", "id,name\ns,S\nt,T\n", "submissions/s/a.out", "YES", "submissions/t/a.out", "YES")
	gradeAt(t, s, 1, "week1/")
	storetest.Check(t, s.Delete(t.Context(), "submissions/t/a.out", ""))
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 2, "")), "1 withheld")
}

func TestWorkThatHasGoneIsNotMissing(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name\ns,S\nt,T\n", "submissions/s/a.out", "YES", "submissions/t/a.out", "YES")
	gradeAt(t, s, 1, "")
	storetest.Check(t, s.Delete(t.Context(), "submissions/t/a.out", ""))
	r := gradeAt(t, s, 2, "")
	expectEqual(t, "the cause", r.Changes[0].Cause, gradebook.RemovedSubmission)
	expectNotes(t, r, "withheld t", "warning t")
	expectNotes(t, gradeAt(t, s, 3, ""), "withheld t")

	storetest.Write(t, s, "submissions/t/a.out", "NO")
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 4, "")), "1 0")

	storetest.Write(t, s, "inputs/a.in", no)
	expectNotes(t, gradeAt(t, s, 5, ""), "warning a.in")
}

func TestOnlySourcesOrAProgramScoreZeroAndAreListed(t *testing.T) {
	r := gradeAt(t, courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name\ns,S\nt,T\nu,U\nv,V\n",
		"submissions/s/main.cpp", "", "submissions/t/a.out", elf, "submissions/t/notes.txt", "Dear staff", "submissions/u/solve", elf), 1, "")
	expectEqual(t, "the marks", marksOf(r), "0 0 0 0")
	expectNotes(t, r)
	expectSummary(t, r, "such as source code (3):\n  s\n  t\n  u\n")
}

func TestTheRunGivesTheRostersAge(t *testing.T) {
	dir := t.TempDir()
	s := store.NewDir(dir)
	storetest.WriteAll(t, s, "inputs/a.in", yes, "roster.csv", plainRoster)
	saved := time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC).AddDate(0, 0, -3)
	storetest.Check(t, os.Chtimes(filepath.Join(dir, "roster.csv"), saved, saved))
	expectSummary(t, gradeAt(t, s, 13, ""), "export the roster again before each upload", "roster.csv is 3 days old")
}

func TestAWrongAnswerBesideAnUnreadableOneIsWithheld(t *testing.T) {
	const rtf = `{\rtf1 YES}`
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "Student,ID,Section\n\"One, S\",1,A\n\"Two, T\",2,A\n", "submissions/all.zip", zipOf(
		"ones_1_900_a.out", "NO", "ones_1_950_a.rtf", rtf,
		"twot_2_901_a.out", "YES", "twot_2_951_a.rtf", rtf))
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 1, "")), "withheld 1")

	storetest.Write(t, s, "submissions/1/a.out", "NO")
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 2, "")), "0 1")
}

func TestAFoldersNameMayLackAMiddleName(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name\n1,Student Middle One\n2,Student Two\n3,Student Three\n",
		"submissions/Student One/a.out", "YES", "submissions/Student Middle Two/a.out", "YES")
	r := gradeAt(t, s, 1, "")
	expectEqual(t, "the marks", marksOf(r), "1 1 0")
	expectNotes(t, r)
}
