package term_test

import (
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/tempter/test/blackbox"
)

const (
	weeks  = 4
	points = 10 // of each week's column
)

// A student has a login of their own, but may share a name.
type student struct {
	login    string
	surname  string
	number   int
	enrolled bool
	marks    map[int]string         // by week
	work     map[int]blackbox.Files // what they have handed in, by week
}

// A platform names a class's files as a real one does.
type platform interface {
	// export returns the files that staff save for a week, by key.
	export(class []*student, week int) blackbox.Files
	// id returns the id that a week's import file and handout have for a student.
	id(s *student, week int) string
	// uploadName returns the name that a file has in a week's download.
	uploadName(s *student, week int, file string) string
	// feedbackName returns the name by which a page reaches a student, or "" if none can.
	feedbackName(s *student, week int) string
	// importColumns finds the ids and a week's marks in the header of an import file.
	importColumns(header []string, week int) (id, mark int)
}

func enrolled(class []*student) []*student {
	return slices.DeleteFunc(slices.Clone(class), func(s *student) bool { return !s.enrolled })
}

type moodle struct{}

// id gives the same few numbers to other students each week, so that a mix-up shows.
func (moodle) id(s *student, week int) string { return fmt.Sprint(100 + (s.number+week)%10) }

func (m moodle) export(class []*student, week int) blackbox.Files {
	text := "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (grade),Feedback comments\n"
	for _, s := range enrolled(class) {
		status := "No submission"
		if s.work[week] != nil {
			status = "Submitted for grading"
		}
		text += fmt.Sprintf("Participant %s,Student %s,%s@example.edu,%s,%s,%d.00,Yes,-,\n", m.id(s, week), s.surname, s.login, status, s.marks[week], points)
	}
	return blackbox.Files{fmt.Sprintf("submissions/week%d.csv", week): text, "roster.csv": text}
}

func (m moodle) uploadName(s *student, week int, file string) string {
	return fmt.Sprintf("Student %s_%s_assignsubmission_file/%s", s.surname, m.id(s, week), file)
}

func (m moodle) feedbackName(s *student, week int) string {
	return m.uploadName(s, week, "feedback.html")
}

func (moodle) importColumns(header []string, _ int) (id, mark int) {
	return slices.Index(header, "Identifier"), slices.Index(header, "Grade")
}

type canvas struct{}

func (canvas) id(s *student, _ int) string { return fmt.Sprint(500 + s.number) }

func (canvas) heading(week int) string { return fmt.Sprintf("Week %d (%d)", week, 70+week) }

func (c canvas) export(class []*student, _ int) blackbox.Files {
	header := "Student,ID,SIS User ID,SIS Login ID,Section"
	possible := "    Points Possible,,,,"
	for week := 1; week <= weeks; week++ {
		header += "," + c.heading(week)
		possible += fmt.Sprintf(",%d.00", points)
	}
	text := header + "\n" + possible
	for _, s := range enrolled(class) {
		text += fmt.Sprintf("\n\"%s, Student\",%s,%d,%s,A", s.surname, c.id(s, 0), 9000+s.number, s.login)
		for week := 1; week <= weeks; week++ {
			text += "," + s.marks[week]
		}
	}
	return blackbox.Files{"roster.csv": text + "\n"}
}

func (c canvas) uploadName(s *student, week int, file string) string {
	return fmt.Sprintf("%sstudent_%s_%d_%s", strings.ToLower(s.surname), c.id(s, week), 1000*week+s.number, file)
}

func (c canvas) feedbackName(s *student, week int) string {
	if s.work[week] == nil {
		return ""
	}
	return c.uploadName(s, week, "feedback.txt")
}

func (c canvas) importColumns(header []string, week int) (id, mark int) {
	return slices.Index(header, "ID"), slices.Index(header, c.heading(week))
}

var trailingNumber = regexp.MustCompile(`\d+$`)

// readMarks returns the marks of an import file, by the login of whom the platform would
// give them to.
func readMarks(t *testing.T, p platform, class []*student, week int, file string) map[string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(file)).ReadAll()
	blackbox.Must(t, err)
	marks := map[string]string{}
	if len(rows) == 0 {
		return marks
	}
	id, mark := p.importColumns(rows[0], week)
	if id < 0 || mark < 0 {
		t.Fatalf("week %d's file has the header %q", week, rows[0])
	}
	for _, row := range rows[1:] {
		if row[0] == "Points Possible" {
			continue
		}
		owner := slices.IndexFunc(class, func(s *student) bool { return p.id(s, week) == trailingNumber.FindString(row[id]) })
		if owner < 0 || marks[class[owner].login] != "" || row[mark] == "" {
			t.Fatalf("week %d's file has the row %q", week, row)
		}
		marks[class[owner].login] = strings.TrimSuffix(row[mark], ".00")
	}
	return marks
}
