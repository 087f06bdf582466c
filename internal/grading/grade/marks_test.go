package grade

import (
	"cmp"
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
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/marks"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

// The property test in test/marks combines these rules at random. Here each has an example.

const (
	plainRoster      = "id,name,email\n1,S One,s@example.edu\n2,T Two,t@example.edu\n3,U Three,u@example.edu\n"
	canvasRoster     = "Student,ID,SIS User ID,Week 1 (7),Tempter (8)\nPoints Possible,,,1,1\n\"One, S\",101,103\n\"Two, T\",102,202\n\"Three, U\",103,203\n"
	worksheetHeader  = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n"
	worksheet        = worksheetHeader + "Participant 1,S One,,,,10,Yes\nParticipant 2,T Two,,,,10,Yes\nParticipant 3,U Three,,,,10,Yes\n"
	blackboardRoster = "Last Name,First Name,Username,Week 1 [Total Pts: 1 Score] |7,Midterm [Total Pts: 5 Score] |8\nOne,S,s,,\nTwo,T,t,,\nThree,U,u,,\n"
)

// marksOf returns each mark in its export's order: its value if it is imported, or else its state.
// "; " separates the assignments.
func marksOf(r *report.Report) string {
	sheets := r.Sheets
	if r.WholeSheet != nil {
		sheets = []*report.Sheet{r.WholeSheet}
	}
	var lines []string
	for _, s := range sheets {
		var line []string
		for person := range cmp.Or(s.Export, &lms.Roster{}).People {
			mark := cmp.Or(s.Results[slices.Index(s.People, person)].Mark, &gradebook.Mark{State: "-"})
			line = append(line, strings.Replace(string(mark.State), string(marks.Import), mark.Value, 1))
		}
		lines = append(lines, strings.Join(line, " "))
	}
	return strings.Join(lines, "; ")
}

// A markCase is a roster, the files in submissions/ for inputs/week1/a.in, and the marks.
type markCase struct {
	roster   string
	settings string
	files    []string
	marks    string
	isQuiet  bool // nothing needs attention
}

func runMarkCases(t *testing.T, cases map[string]markCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			s := courseOf(t, "inputs/week1/a.in", yes, "roster.csv", c.roster, "course.yaml", c.settings)
			for file := range slices.Chunk(c.files, 2) {
				storetest.Write(t, s, "submissions/"+file[0], file[1])
			}
			r := gradeAt(t, s, 1, "")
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

func receipt(title, user, name string) []string {
	return []string{strings.TrimSuffix(blackboard(title, user, 1), "_") + ".txt", fmt.Sprintf("Name: %s (%s)\n", name, user)}
}

func TestWorkIsSomeonesOnlyIfAllThatItSaysAgrees(t *testing.T) {
	runMarkCases(t, map[string]markCase{
		"folders by id, by address and by name": {
			roster: plainRoster, files: []string{"1/a.out", "YES", "T@example.edu/a.out", "NO", "three_ú/a.out", "YES"}, marks: "1 0 1", isQuiet: true,
		},
		"a number that two people have": {roster: canvasRoster, files: []string{"103/a.out", "YES"}, marks: "withheld withheld withheld"},
		"a download in a student's folder": {
			roster: plainRoster, files: []string{"1/a.out", "YES", "1/" + moodle("T Two", 7) + "a.out", "NO"}, marks: "withheld missing missing",
		},
		"an id that is another's": {
			roster: plainRoster, files: gradescope("':name': S One, ':sid': 2", "':name': T Two, ':sid': 2", "':name': U Three, ':sid': 3"), marks: "withheld withheld 1",
		},
		"an id with a stranger's name": {roster: plainRoster, files: gradescope("':name': Gone Away, ':sid': 2"), marks: "withheld withheld withheld"},
		"an address decides over a mistyped id": {
			roster: plainRoster, files: gradescope("':name': S One, ':sid': 11, ':email': s@example.edu"), marks: "1 missing missing", isQuiet: true,
		},
		"a student number is not Canvas's id":     {roster: canvasRoster, files: gradescope("':name': S One, ':sid': 103"), marks: "1 missing missing", isQuiet: true},
		"a platform's number is not the roster's": {roster: plainRoster, files: []string{moodle("T Two", 1) + "a.out", "YES"}, marks: "missing 1 missing", isQuiet: true},
		"a longer name": {
			roster: plainRoster, files: []string{moodle("S Other One", 1) + "a.out", "YES", moodle("T Two", 2) + "a.out", "YES"}, marks: "withheld 1 withheld",
		},
		"namesakes on the roster": {
			roster: "id,name\n1,S One\n2,S One\n", files: []string{"7001-5 - S One - Mar 2, 2026 915 AM/a.out", "YES"}, marks: "withheld withheld",
		},
		"namesakes in the download": {
			roster: plainRoster, files: []string{moodle("S One", 11) + "a.out", "YES", moodle("S One", 12) + "a.out", "NO"}, marks: "withheld withheld withheld",
		},
		"a namesake with another Canvas id": {
			roster: canvasRoster, files: []string{"ones_101_900_a.out", "YES", "twot_999_901_a.out", "YES"}, marks: "1 withheld withheld",
		},
		"a login that has changed": {
			roster: blackboardRoster, marks: "withheld 1 withheld",
			files: append(receipt("Week 1", "old", "S One"), blackboard("Week 1", "old", 1)+"a.out", "YES", blackboard("Week 1", "t", 1)+"a.out", "YES"),
		},
		"letters that lost their strokes": {
			roster: "id,name\n1,Słøß One\n", files: []string{moodle("One-Sloss", 7) + "a.out", "YES"}, marks: "1", isQuiet: true,
		},
		"a folder with an id and a name": {roster: plainRoster, files: []string{"1 S One/a.out", "YES"}, marks: "1 missing missing", isQuiet: true},
		"an id that has lost its zeros":  {roster: plainRoster, files: []string{"001/a.out", "YES"}, marks: "1 missing missing", isQuiet: true},
		"an id like an assignment's name": {
			roster: "id,name\nweek2,S\nweek1234567,T\n", files: []string{"week2.zip", zipOf("hw/a.out", "YES"), "week1234567.zip", zipOf("hw/a.out", "YES")},
			marks: "1 1", isQuiet: true,
		},
		"blind marking, in two languages": {
			roster: "Identifier,Grade,Maximum Grade\nParticipant 1,,1\nTeilnehmer/in2,,1\n",
			files:  []string{moodle("Participant", 1) + "a.out", "YES", moodle("Teilnehmerin", 2) + "a.out", "NO"}, marks: "1.00 0.00", isQuiet: true,
		},
		"a quiz on Canvas": {
			roster: canvasRoster, files: []string{"one_s101_question_5_900_a.out", "YES", "two_t102_question_5_901_a.out", "NO"}, marks: "1 0 missing", isQuiet: true,
		},
		"a quiz, and a name that ends in a digit": {
			roster: canvasRoster, files: []string{"guest102_question_5_900_a.out", "YES"}, marks: "withheld withheld withheld",
		},
	})
}

func TestALostPointCountsOnlyIfNothingCouldRaiseIt(t *testing.T) {
	withS := func(more ...string) []string { return append([]string{"1/a.out", "YES"}, more...) }
	runMarkCases(t, map[string]markCase{
		"an unknown folder":               {roster: plainRoster, files: withS("2/a.out", "NO", "guest/a.out", "YES"), marks: "1 0 withheld"},
		"a loose file":                    {roster: plainRoster, files: withS("2_a.out", "YES"), marks: "1 withheld withheld"},
		"a loose source":                  {roster: plainRoster, files: withS("README.md", "The class"), marks: "1 missing missing", isQuiet: true},
		"unreadable files":                {roster: plainRoster, files: withS("2.rar", "Rar!", "3/a.txt", `{\rtf1 YES}`), marks: "1 withheld withheld"},
		"answers under an input's name":   {roster: plainRoster, files: withS("2/a.in", "YES", "3/a.in", yes), marks: "1 withheld missing"},
		"answers in a README":             {roster: plainRoster, files: withS("2/README.md", "# Mine\nYES\n", "3/README.md", "It prints YES or NO."), marks: "1 withheld missing"},
		"a document beside the answers":   {roster: plainRoster, files: withS("1/report.pdf", "%PDF-", "2/a.out", "NO", "2/report.pdf", "%PDF-"), marks: "1 withheld missing"},
		"a corrected file":                {roster: plainRoster, files: withS("2/a.out", "NO", "2/a_fixed.out", "YES"), marks: "1 withheld missing"},
		"two files that differ":           {roster: plainRoster, files: withS("1/a.txt", "NO"), marks: "withheld missing missing"},
		"only sources, or only a program": {roster: plainRoster, files: withS("2/main.c", `puts("YES");`, "3/a.out", elf), marks: "1 missing missing", isQuiet: true},
		"an attempt that cannot be read": {
			roster: blackboardRoster, marks: "withheld 0 1",
			files: []string{
				blackboard("Week 1", "s", 1) + "a.out", "NO", blackboard("Week 1", "s", 2) + "hw.7z", "",
				blackboard("Week 1", "t", 1) + "hw.7z", "", blackboard("Week 1", "t", 2) + "a.out", "NO", blackboard("Week 1", "u", 1) + "a.out", "YES",
			},
		},
		"a later file of prose": {
			roster: blackboardRoster, marks: "withheld 1 missing",
			files: []string{blackboard("Week 1", "s", 1) + "a.out", "YES", blackboard("Week 1", "s", 2) + "a.txt", "Dear staff", blackboard("Week 1", "t", 1) + "a.out", "YES"},
		},
		"a link on Canvas": {roster: canvasRoster, files: []string{"ones_101_900_a.out", "YES", "twot_102_link.html", ""}, marks: "1 withheld missing"},
		"groups on Canvas": {roster: canvasRoster, files: []string{"onestwot_101_900_a.out", "YES"}, marks: "1 withheld withheld"},
		"anonymous work":   {roster: canvasRoster, files: []string{"anon_a1_900_a.out", "YES"}, marks: "withheld withheld withheld"},
		"a group on Blackboard, with its uploader's name in the receipt": {
			roster: plainRoster, marks: "withheld withheld withheld",
			files: append(receipt("Week 1", "The Dogs", "S One"), blackboard("Week 1", "The Dogs", 1)+"a.out", "YES"),
		},
		"the export says submitted, or gives an extension": {
			roster: strings.NewReplacer("T Two,", "T Two,Submitted for grading", "U Three,", "U Three,No submission - Extension granted until: Monday").Replace(worksheet),
			files:  []string{moodle("S One", 1) + "a.out", "YES"}, marks: "10.00 withheld kept",
		},
		"nothing was handed in":              {roster: plainRoster, marks: "- - -", isQuiet: true},
		"a folder that is spelled otherwise": {roster: plainRoster, files: []string{"week1/1/a.out", "YES", "Week 01/2/a.out", "YES"}, marks: "1 1 missing", isQuiet: true},
		"another assignment's worksheet":     {roster: worksheet, files: []string{moodle("S One", 11) + "a.out", "YES"}},
		"a file from staff": {
			roster: worksheet, marks: "10.00 10.00 10.00", isQuiet: true,
			files: []string{
				"week1.zip", zipOf(moodle("S One", 1)+"a.out", "NO", moodle("T Two", 2)+"a.rar", "Rar!"),
				"week1/1/a.out", "YES", "week1/2/hw/a.out", "YES", "week1/3/answers.txt", "YES",
			},
		},
	})
}

func TestALostPointCountsOnlyIfAThirdOfItsDownloadAreRight(t *testing.T) {
	four := plainRoster + "4,V Four,\n"
	runMarkCases(t, map[string]markCase{
		"one of three": {roster: four, files: []string{"1/a.out", "YES", "2/a.out", "NO", "3/a.out", "NO", "4/main.c", ""}, marks: "1 0 0 missing", isQuiet: true},
		"one of four":  {roster: four, files: []string{"1/a.out", "YES", "2/a.out", "NO", "3/a.out", "NO", "4/a.out", "NO"}, marks: "1 check check check"},
		"a second download": {
			roster: four, marks: "1 1 check 1",
			files: []string{"week1/A.zip", zipOf(moodle("S One", 7)+"a.out", "YES", moodle("T Two", 8)+"a.out", "YES"), "week1/B.zip", zipOf(moodle("U Three", 9)+"a.out", "NO"), "4/a.out", "YES"},
		},
		"plain folders beside a download": {
			roster: plainRoster, files: []string{"week1.zip", zipOf(moodle("S One", 7)+"a.out", "YES"), "2/a.out", "NO"}, marks: "1 check missing",
		},
	})
}

func TestADownloadIsAnAssignmentsOnlyIfTheirNamesAreEqual(t *testing.T) {
	cases := map[string]markCase{"two names": {
		roster: plainRoster, files: []string{"week1/1/a.out", "YES", "week1/Week 2.zip", zipOf(moodle("T Two", 7)+"a.out", "YES")}, marks: "1 withheld withheld",
	}}
	for name, isGraded := range map[string]bool{
		"week1.zip": true, "WEEK_01.zip": true, "CS101-Week 1-42.zip": true, "submissions.zip": true, "week1/download.zip": true,
		"CS101-Week 2-43.zip": false, "Midterm.zip": false, "Quiz 1.zip": false, "Homework 1.zip": false, "week1 practice.zip": false,
		"CS101-Practice - Week 1-41.zip": false,
	} {
		c := markCase{roster: plainRoster, files: []string{"week1/1/a.out", "YES", name, zipOf(moodle("T Two", 7)+"a.out", "YES")}, marks: "1 missing missing"}
		if isGraded {
			c.marks, c.isQuiet = "1 1 missing", true
		}
		cases[name] = c
	}
	runMarkCases(t, cases)
}

func TestStaffsDecisionsLast(t *testing.T) {
	files := []string{moodle("S One", 7) + "a.out", "YES", moodle("T Married", 8) + "a.out", "YES"}
	runMarkCases(t, map[string]markCase{
		"none":           {roster: plainRoster, files: files, marks: "1 withheld withheld"},
		"an alias":       {roster: plainRoster, files: files, settings: `aliases: {"married, t": 2}`, marks: "1 1 missing", isQuiet: true},
		"an alias by id": {roster: plainRoster, files: files, settings: `aliases: {8: t@example.edu}`, marks: "1 1 missing", isQuiet: true},
		"an alias, and work that is known to be another's": {
			roster: "id,name\n1,S One\n2,S One\n", files: gradescope("':name': S One, ':sid': 2"), settings: `aliases: {S One: 1}`, marks: "missing 1", isQuiet: true,
		},
		"an alias, and two with its name": {
			roster: "id,name\n1,S One\n2,S One\n", files: []string{moodle("S One", 7) + "a.out", "YES", moodle("S One", 8) + "a.out", "YES"},
			settings: `aliases: {S One: 1}`, marks: "withheld withheld",
		},
		"an alias for each of two": {
			roster: "id,name\n1,S One\n2,S One\n", files: []string{moodle("S One", 7) + "a.out", "YES", moodle("S One", 8) + "a.out", "NO"},
			settings: `aliases: {S One_7: 2, S One_8: 1}`, marks: "0 1", isQuiet: true,
		},
		"ignore, and work that has a student's id": {
			roster: canvasRoster, files: []string{"week1/leeann_101_9000_a.out", "YES"}, settings: `ignore: [leeann_101]`, marks: "1 withheld withheld",
		},
		"an alias to nobody": {roster: plainRoster, files: files, settings: `aliases: {T Married: 9}`, marks: "1 withheld withheld"},
		"one who has left":   {roster: plainRoster, files: files, settings: `ignore: [T Married]`, marks: "1 missing missing", isQuiet: true},
		"a closed week":      {roster: plainRoster, files: files, settings: "assignments:\n  Week 1: {closed: true}", marks: "kept kept kept", isQuiet: true},
	})
}

func TestAFlagWinsOverTheSettings(t *testing.T) {
	s := twoWeeks(t, "course.yaml", "partial: true\nassignments: {week1: {partial: false, column: HW}}")
	describe := func(o Options) string {
		r := runWith(t, Grader{Store: s}, o)
		return fmt.Sprint(r.Assignments[0].Column, " ", r.Assignments[0].Partial, r.Assignments[len(r.Assignments)-1].Partial)
	}
	expectEqual(t, "by the file", describe(Options{}), "HW false true")
	expectEqual(t, "with --partial", describe(Options{Partial: new(true), Time: time.Unix(1, 0)}), "HW true true")
	expectEqual(t, "with --partial=false", describe(Options{Partial: new(false), Time: time.Unix(2, 0)}), "HW false false")
	expectEqual(t, "with --assignment", describe(Options{Prefix: "week1/", Assignment: "Week 1"}), "Week 1 false false")
}

func TestMoodleGroupsShareAMarkAndAPage(t *testing.T) {
	roster := worksheetHeader + "Participant 1,S One,,Red,,10,Yes\nParticipant 2,T Two,,Red,,10,Yes\nParticipant 3,U Three,,Blue,,10,Yes\n"
	for _, folder := range []string{moodle("Red", 3), moodle("Red-S One", 1)} {
		s := courseOf(t, "inputs/a.in", yes, "roster.csv", roster, "submissions/"+folder+"a.out", "YES")
		r := gradeAt(t, s, 1, "")
		expectEqual(t, "the marks", marksOf(r), "10.00 10.00 missing")
		expectNotes(t, r)
		pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))
		expectEqual(t, "the pages", fmt.Sprint(slices.Sorted(maps.Keys(pages))), "["+folder+"feedback.html U Three_3/feedback.html]")
		expectEqual(t, "that it is the group's", strings.Contains(pages[folder+"feedback.html"], "<bdi>Red</bdi>"), true)
		expectEqual(t, "that the mark is the group's", strings.Contains(pages[folder+"feedback.html"], "s mark: 10 of 10"), true)
	}
}

func expectSummary(t *testing.T, r *report.Report, want ...string) {
	t.Helper()
	summary := strings.Join(strings.Fields(r.Summary(strings.Clone)), " ")
	for _, text := range want {
		if !strings.Contains(summary, text) {
			t.Errorf("the summary lacks %q:\n%s", text, summary)
		}
	}
}

func TestNoFileLowersOrRepeatsAMark(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name,Tempter\nappeal,A,1\nlate,L,0\nsame,S,1.00\nexcused,E,EX\nnew,N,\nabsent,B,0\n",
		"submissions/appeal/a.out", "NO", "submissions/same/a.out", "YES", "submissions/late/a.out", "YES", "submissions/new/a.out", "YES")
	r := gradeAt(t, s, 1, "")
	expectNotes(t, r)
	for name, want := range map[string]string{
		"import.csv": "id,name,Tempter\r\nnew,N,1\r\n", "regrade.csv": "id,name,Tempter\r\nlate,L,1\r\n", "check.csv": storetest.None, "missing.csv": storetest.None,
	} {
		storetest.Expect(t, s, report.Key(r.Run, name), want)
	}
}

func TestAWithheldMarkNeedsAttentionUntilTheRosterHasOne(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name,Tempter\ns,S,\nt,T,\n", "submissions/s/a.out", "YES", "submissions/t.rar", "Rar!")
	for hour := range 2 {
		r := gradeAt(t, s, hour, "")
		expectNotes(t, r, "unreadable t submissions/t.rar")
		storetest.Expect(t, s, report.Key(r.Run, "import.csv"), "id,name,Tempter\r\ns,S,1\r\n")
	}

	storetest.Write(t, s, "roster.csv", "id,name,Tempter\ns,S,1\nt,T,1\n")
	r := gradeAt(t, s, 2, "")
	expectNotes(t, r)
	expectEqual(t, "the marks", marksOf(r), "kept kept")
}

func TestAWrongAnswerBesideAnUnreadableOneIsWithheld(t *testing.T) {
	const rtf = `{\rtf1 YES}`
	s := courseOf(t, "inputs/a.in", yes, "roster.csv", "Student,ID,Section,Tempter (7)\nPoints Possible,,,1\n\"One, S\",1,A\n\"Two, T\",2,A\n", "submissions/all.zip", zipOf(
		"ones_1_900_a.out", "NO", "ones_1_950_a.rtf", rtf,
		"twot_2_901_a.out", "YES", "twot_2_951_a.rtf", rtf))
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 1, "")), "withheld 1")

	storetest.Write(t, s, "submissions/1/a.out", "NO")
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 2, "")), "check 1")
}

func TestTheSummarySaysWhatToDoInOrder(t *testing.T) {
	dir := t.TempDir()
	s := store.NewDir(dir)
	storetest.WriteAll(t, s, "inputs/week1/a.in", yes, "roster.csv", "id,name,Week 1\n1,S One,\n2,T Two,0\n3,U Three,\n4,V Four,\n",
		"submissions/week1.zip", zipOf(moodle("S One", 7)+"a.out", "YES", moodle("U Three", 9)+"main.c", ""), "submissions/week1/2/a.out", "YES")
	saved := time.Date(2026, 1, 2, 12, 0, 0, 0, time.UTC)
	storetest.Check(t, os.Chtimes(filepath.Join(dir, "roster.csv"), saved, saved))
	expectEqual(t, "the summary", gradeAt(t, s, 13, "").Summary(strings.Clone), `Students: 4. Inputs: 1. AC 2, WA 0, MISSING 2, JE 0.

       Handed in  All right  import  regrade  check  missing  withheld  Column
week1  3 of 4     2          1       1        0      2        0         Week 1, out of 1

Next:
  1. Check that the work placed by hand is theirs: T Two (2) in week1 (it scores 1, and the gradebook has 0).
  2. Look at those who handed in no answers, only such files as sources: U Three (3) in week1.
  3. If marks were entered since roster.csv (saved 2026-01-02 12:00 UTC), export again and grade again.
  4. Upload week1/import.csv.
  5. If you accept the higher marks, such as for late work, upload week1/regrade.csv.
  6. When no more work can come, upload the zeros in week1/missing.csv.
  7. Return week1/feedback.zip to the students.

Report: reports/20260105T130000.000Z/report.html
`)
}

func TestAQuizsQuestionsAreNoAttempts(t *testing.T) {
	files := []string{"week1/ones101_question_5_9003_a.out", "YES", "week1/ones101_question_6_9004_a.out", "NO", "week1/twot102_question_5_9005_a.out", "YES"}
	runMarkCases(t, map[string]markCase{"two files": {roster: canvasRoster, files: files, marks: "withheld 1 missing"}})
}

func TestAnswersInAnotherAssignmentsFolderAreNotIgnored(t *testing.T) {
	s := courseOf(t, "roster.csv", plainRoster, "inputs/week1/a.in", yes, "inputs/week2/b.in", yes,
		"submissions/1/week1/a.out", "YES", "submissions/1/week1/b.out", "YES", "submissions/2/week2/b.out", "YES")
	expectEqual(t, "the marks", marksOf(gradeAt(t, s, 1, "")), "1 missing missing; withheld 1 missing")
}

func TestAClassInAnUnknownLayoutIsNoStudent(t *testing.T) {
	r := gradeAt(t, courseOf(t, "roster.csv", plainRoster, "inputs/week1/a.in", yes,
		"submissions/week1.zip", zipOf("export/files/1/a.out", "YES", "export/files/2/a.out", "NO")), 1, "")
	expectEqual(t, "the students", len(r.Students), 3)
	expectEqual(t, "the notes", len(r.Attention), 1)
}

func TestNoPageIsReturnedUnderAnotherStudentsID(t *testing.T) {
	s := courseOf(t, "roster.csv", canvasRoster, "course.yaml", "aliases: {twot_103: 102}", "inputs/week1/a.in", yes,
		"submissions/week1.zip", zipOf("twot_103_9002_a.out", "YES", "ones_101_9003_a.c", "", "ones_101_9004_a.zip", zipOf("a.out", "YES")))
	pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(gradeAt(t, s, 1, "").Run, "week1/feedback.zip")))
	expectEqual(t, "the pages", strings.Join(slices.Sorted(maps.Keys(pages)), "|"), "Three, U_103_feedback.txt|Two, T_102_feedback.txt|ones_101_9003_feedback.txt")
}
