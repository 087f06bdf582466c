package lms

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/internal/grading/marks"
)

func canvasColumn(t *testing.T, title, points, cell string) *Column {
	t.Helper()
	r, _ := people(t, fmt.Sprintf("Student,ID,Week 1 (7),Final Score Quiz (8)\nPoints Possible,,%q,1\nOne,1,%q,\n", points, cell))
	return r.Column(title, 3)
}

func TestAScoreIsScaledAndAnEqualMarkIsLeftAsItIs(t *testing.T) {
	for _, c := range []struct {
		points, existing string
		score            float64
		want             string
		isLower          bool
	}{
		{points: "100.00", existing: "", score: 2, want: "66.67"},
		{points: "1,000.00", existing: "", score: 3, want: "1000"},
		{points: "1.000,00", existing: "", score: 1, want: "333,33"},
		{points: "9.999", existing: "", score: 3, want: "9.99"}, // never past the maximum
		{points: "100.00", existing: "66.67", score: 2, want: "66.67"},
		{points: "100.00", existing: "66.66667", score: 2, want: "66.66667"},
		{points: "100.0", existing: "66.7", score: 2, want: "66.7"},
		{points: "100", existing: "67", score: 2, want: "67"},
		{points: "100.00", existing: "67", score: 2, want: "66.67"},
		{points: "100.00", existing: "66.66", score: 2, want: "66.67", isLower: true},
		{points: "1", existing: "1", score: 2, want: "0.67"}, // 1 is another score, not this one rounded
		{points: "1,000.00", existing: "1,000.00", score: 3, want: "1,000.00"},
		{points: "100.00", existing: "complete", score: 3, want: "100"},
	} {
		column := canvasColumn(t, "week1", c.points, c.existing)
		got, isLower := column.Mark(column.Cells[0], c.score)
		if got != c.want || isLower != c.isLower {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestWhatACellSays(t *testing.T) {
	for text, want := range map[string]marks.Cell{
		"": {}, "-": {}, "0": {Mark: "0"}, "In Progress": {},
		"Needs Grading": {IsSubmitted: true}, "Needs Grading(8.00)": {Mark: "8.00", IsSubmitted: true},
		"Needs Marking": {IsSubmitted: true}, "Needs Marking (8.00)": {Mark: "8.00", IsSubmitted: true},
		"EX": {Mark: "EX", Excused: "excused"}, "N/A": {Mark: "N/A", Excused: "not assigned"},
	} {
		got := canvasColumn(t, "Week 1", "10", text).Cells[0]
		if got != want {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func TestWhatAWorksheetSays(t *testing.T) {
	want := []marks.Cell{{IsSubmitted: true}, {Excused: "locked"}}
	for _, export := range []string{
		"Identifier,Status,Grade,Grade can be changed\nParticipant 1,Submitted for grading,,Yes\nParticipant 2,Draft (not submitted),,No\n",
		"ID,Status,Bewertung,Bewertung kann geändert werden,Zuletzt geändert (Bewertung)\nT1,Zur Bewertung abgegeben,,Ja,-\nT2,Entwurf (nicht abgegeben),,Nein,-\n",
		"Identifiant,Nom,Note,Maximum,Modifiable,Date (travail),Date (note)\nP1,S,,10,Oui,2 mars 2026,-\nP2,T,,10,Non,-,-\n",
	} {
		r, _ := people(t, export)
		got := r.Column("HW", 1).Cells
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", export, got)
		}
	}
}

func TestAColumnThatWouldNotTakeTheMarksIsRefused(t *testing.T) {
	percentages, _ := people(t, "Username,HW [Total Pts: 10 Percentage] |1\ns,\n")
	for _, column := range []*Column{
		canvasColumn(t, "Final Score Quiz", "1", ""), canvasColumn(t, "Week 1", "1E+03", ""),
		canvasColumn(t, "Week 1", "1", "incomplete"), canvasColumn(t, "Week 2", "1", ""), percentages.Column("HW", 1),
	} {
		if column.Problem == "" {
			t.Errorf("%q is taken", column.heading)
		}
	}
}

func TestAPlatformsColumnWithoutItsPointsTakesNoMark(t *testing.T) {
	for _, export := range []string{
		"Student,ID,Section,Week 1 (7)\nOne,1,A,\n",
		"Student,ID,Section,Week 1 (7)\nPoints Possible,,,\nOne,1,A,\n",
		"Student,ID,Section,Week 1 (7)\nPoints Possible,,,ten\nOne,1,A,\n",
		"Student,ID,Section,Week 1 (7)\nPoints Possible,,,0.00\nOne,1,A,\n",
		"Identifier,Full name,Grade\nParticipant 1,One,\n",
		"Username,Week 1 |12\ns1,\n",
		"OrgDefinedId,Week 1 Points Grade,End-of-Line Indicator\n#1,,#\n",
	} {
		r, _ := people(t, export)
		if problem := r.Column("week1", 3).Problem; !strings.Contains(problem, "must be a number above 0") {
			t.Errorf("%q: the problem is %q", export, problem)
		}
	}
	r, _ := people(t, "id,name,Week 1\n1,One,\n")
	if problem := r.Column("week1", 3).Problem; problem != "" {
		t.Errorf("a plain list has the problem %q", problem)
	}
}
