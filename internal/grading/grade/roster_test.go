package grade

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/storetest"
)

func TestABadRosterGradesNobody(t *testing.T) {
	g := Grader{Store: courseOf(t, "inputs/a.in", yes, "roster.csv", "id,name\n1,One\n1,Two\n")}
	_, err := g.Run(t.Context(), Options{})
	if !errors.As(err, new(*lms.Error)) {
		t.Errorf("got %v", err)
	}
}

func TestAddingARosterChangesNobodysGrade(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "submissions/S One/a.out", "YES")
	gradeAt(t, s, 1, "")
	storetest.Write(t, s, "roster.csv", "id,name\n1,S One\n2,T Two\n")
	want := []gradebook.Change{{Student: "T Two_2", Input: "a.in", After: gradebook.Missing, Cause: gradebook.AddedStudent}}
	got := gradeAt(t, s, 2, "").Changes
	if !slices.Equal(got, want) {
		t.Errorf("the changes are %v", got)
	}
}

// ownInput returns an input with those answers, whose every maze is that wide.
func ownInput(width int, answers string) string {
	var input strings.Builder
	for answer := range strings.FieldsSeq(answers) {
		fmt.Fprintf(&input, "1 %d %d\nS%sD\n", width, width-1+strings.Count(answer, "NO"), strings.Repeat(".", width-2))
	}
	return input.String() + "0 0 0\n"
}

var personalCourse = []string{
	"roster.csv", "id,name\nright,Name-Right\ncopier,Name-Copier\nwrong,<i>Name-Wrong\nlate,Name-Late\nspoilt,Name-Spoilt\n",
	"inputs/w/shared.in", yes,
	"inputs/students/right/w/a.in", ownInput(3, "YES NO NO"),
	"inputs/students/copier/w/a.in", ownInput(4, "NO YES NO"),
	"inputs/students/wrong/w/a.in", ownInput(5, "NO NO YES"),
	"inputs/students/spoilt/w/a.in", storetest.Bad,
	"inputs/students/left/w/a.in", ownInput(6, "YES YES YES"),
	"submissions/right/w/a.out", "YES NO NO", "submissions/right/w/shared.out", "YES",
	"submissions/copier.zip", zipOf("a.out", "yes no no", "shared.out", "NO"),
	"submissions/wrong/w/a.out", "YES NO <b>", "submissions/late/w/shared.out", "YES", "submissions/left/w/a.out", "YES YES YES",
}

func TestPersonalInputsMakeOneColumn(t *testing.T) {
	s := courseOf(t, personalCourse...)
	r := gradeAt(t, s, 1, "w/")
	storetest.Expect(t, s, report.Key(r.Run, report.CSV), "\ufeffstudent,score,max_score,w/a.in,w/shared.in\r\n"+
		"copier,0,2,WA,WA\r\nlate,1,1,JE,AC\r\nleft,1,2,AC,MISSING\r\nright,2,2,AC,AC\r\nspoilt,0,1,JE,MISSING\r\nwrong,0,2,WA,MISSING\r\n")
	storetest.Expect(t, s, report.Key(r.Run, "import.csv"),
		"id,name,w\r\nright,Name-Right,2\r\nwrong,<i>Name-Wrong,0\r\n")
	storetest.Expect(t, s, "outputs/students/right/w/a.out", "YES\nNO\nNO\n")
	expectNotes(t, r, "judge-error late", "judge-error spoilt inputs/students/spoilt/w/a.in", "copied copier submissions/copier.zip/a.out",
		"unmatched left submissions/left")
	expectEqual(t, "whose answers were copied", r.Attention[2].OtherStudent, "right")
}

func TestWithoutARosterAPersonalInputIsItsFoldersOwn(t *testing.T) {
	expectGrades(t, gradeAt(t, courseOf(t, personalCourse[2:]...), 1, ""), "copier WA WA late JE AC left AC MISSING right AC AC wrong WA MISSING")
}

func TestNoFeedbackPageHoldsAnythingOfAnotherStudent(t *testing.T) {
	s := courseOf(t, personalCourse...)
	r := gradeAt(t, s, 1, "")
	pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))
	// What marks each student: their name, their files' folder, and their own maze.
	marks := map[string][]string{
		"Name-Right_right/":        {"Name-Right", "right/", `"S.D"`},
		"Name-Copier_copier/":      {"Name-Copier", "copier", `"S..D"`},
		"%3Ci%3EName-Wrong_wrong/": {"Name-Wrong", "wrong/", `"S...D"`, "&lt;b&gt;"},
		"Name-Late_late/":          {"Name-Late", "late/"},
		"Name-Spoilt_spoilt/":      {"Name-Spoilt", "spoilt"},
		"left/":                    {"<bdi>left", "left/", `"S....D"`},
	}
	if len(pages) != len(marks) {
		t.Fatalf("the pages are %q", slices.Collect(maps.Keys(pages)))
	}
	for folder, own := range marks {
		page := pages[folder+"feedback.html"]
		if !strings.Contains(page, own[0]) {
			t.Errorf("%s lacks its own student", folder)
		}
		for other, theirs := range marks {
			holds := func(text string) bool { return strings.Contains(page, text) }
			if other != folder && slices.ContainsFunc(theirs, holds) {
				t.Errorf("%s holds something of %s:\n%s", folder, other, page)
			}
		}
		if strings.Contains(page, "<script") || strings.Contains(page, "<i>") {
			t.Errorf("%s holds markup that is not ours", folder)
		}
	}
	for _, want := range []string{"Mark: 0 of 2", `"S...D"`, "&lt;b&gt;", "You answered YES", "YES if T were 4."} {
		if !strings.Contains(pages["%3Ci%3EName-Wrong_wrong/feedback.html"], want) {
			t.Errorf("a WA's page lacks %s", want)
		}
	}
}

func TestMoodleTakesTheFeedbackOfTheAssignmentInHand(t *testing.T) {
	s := courseOf(t, "inputs/week1/a.in", yes, "inputs/week2/a.in", no,
		"submissions/week1/"+moodle("S", 1)+"a.out", "YES", "submissions/week2/"+moodle("S", 2)+"a.out", "NO")
	for prefix, folder := range map[string]string{"week1/": moodle("S", 1), "week2/": moodle("S", 2)} {
		r := gradeAt(t, s, 1, prefix)
		pages := archivetest.Unzip(t, storetest.Read(t, s, report.Key(r.Run, report.Feedback)))
		if pages[folder+"feedback.html"] == "" {
			t.Errorf("%s: the pages are %q", prefix, slices.Collect(maps.Keys(pages)))
		}
	}
}

func TestATermInMoodleWithThisWeeksWorksheet(t *testing.T) {
	s := courseOf(t, "roster.csv", "Identifier,Full name,Grade,Maximum Grade\nParticipant 21,S,,1\n",
		"inputs/students/11/week1/a.in", yes, "inputs/students/21/week2/a.in", no,
		"submissions/week1/"+moodle("S", 11)+"a.out", "YES", "submissions/week2/"+moodle("S", 21)+"a.out", "NO",
		"submissions/week1/"+moodle("Left", 12)+"a.out", "YES")
	expectGrades(t, gradeAt(t, s, 1, ""), "Left_12 JE JE S_21 AC AC")
	week := gradeAt(t, s, 2, "week2/")
	expectGrades(t, week, "S_21 AC")
	expectNotes(t, week)
}

func TestCasesAreRankedByEveryMistake(t *testing.T) {
	r := gradeAt(t, courseOf(t, "inputs/a.in", ownInput(3, "YES YES YES"),
		"submissions/s/a.out", "NO YES NO", "submissions/t/a.out", "YES NO NO", "submissions/u/a.out", "YES"), 1, "")
	var got []string
	for _, m := range r.Inputs[0].Missed {
		got = append(got, fmt.Sprint(m.Number, ":", m.Misses))
	}
	expectEqual(t, "the ranking", strings.Join(got, " "), "3:2 1:1 2:1")
}

func TestEachChangeHasItsCause(t *testing.T) {
	s := courseOf(t, "inputs/a.in", yes, "inputs/b.in", yes, "inputs/c.in", yes, "submissions/s/a.out", "NO", "submissions/s/b.out", "YES")
	gradeAt(t, s, 1, "")
	storetest.WriteAll(t, s, "submissions/s/a.out", "YES", "inputs/b.in", no, "inputs/c.ans", "NO", "inputs/d.in", yes)
	var got []gradebook.Cause
	for _, change := range gradeAt(t, s, 2, "").Changes {
		got = append(got, change.Cause)
	}
	want := []gradebook.Cause{gradebook.NewSubmission, gradebook.ChangedInput, gradebook.ChangedInput, gradebook.AddedInput}
	if !slices.Equal(got, want) {
		t.Errorf("the causes are %q", got)
	}
}
