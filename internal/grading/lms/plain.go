package lms

import (
	"strings"
)

// plain is a class list that someone typed, such as "Student ID,Name,Email". It
// also reads Moodle's Grades > Export, which lacks the ids of Moodle's downloads.
type plain struct{}

// The headings that people type. The first id column that a list has identifies
// its students.
var (
	idHeadings = []string{
		"id", "Student ID", "Student number", "Student no", "SID", "ID number", "Matriculation number", "User ID",
		"Username", "Login", "NetID", "email", "Email address", "Student email",
	}
	nameHeadings      = []string{"name", "Full name", "Student name", "Student"}
	firstNameHeadings = []string{"First Name", "Given name", "Given names", "Forename", "First"}
	lastNameHeadings  = []string{"Last Name", "Surname", "Family name", "Last"}
)

// moodleGradesHeading matches "Assignment: TITLE (Real)".
var moodleGradesHeading = lazyRegexp(`^[^:]+: (.*) \(Real\)()$`)

func (plain) isExport(t table) bool {
	hasNames := t.has(nameHeadings...) || t.has(lastNameHeadings...)
	return t.has(idHeadings...) && hasNames || t.has("Username")
}

func (plain) isMoodleGrades(t table) bool { return t.has("Last downloaded from this course") }

// idHeading skips Moodle's ID number, which is optional.
func (p plain) idHeading(t table) string {
	if p.isMoodleGrades(t) && t.has("Username", "Email address") {
		return t.header[t.column("Username", "Email address")]
	}
	return t.header[t.column(idHeadings...)]
}

func (p plain) person(t table, row []string) (Person, bool) {
	person := Person{ID: t.cell(row, p.idHeading(t)), Name: t.cell(row, nameHeadings...)}
	lastName := t.cell(row, lastNameHeadings...)
	switch {
	case person.Name == "":
		person.Name = t.fullName(row)
	case !strings.Contains(person.Name, lastName): // as under "Name,Surname"
		person.Name += " " + lastName
	}
	for _, heading := range idHeadings {
		if t.cell(row, heading) != person.ID {
			person.OtherIDs = append(person.OtherIDs, t.cell(row, heading))
		}
	}
	return person, true
}

func (p plain) column(r *Roster, title string) *Column {
	c := findColumn(r, title, moodleGradesHeading())
	if p.isMoodleGrades(r.table) {
		c.Problem = "the roster is Moodle's Grades > Export, which is read only as a class list; an import needs the assignment's grading worksheet"
	}
	return c
}

func (p plain) importRows(c *Column, marks []string) [][]string {
	t := c.roster.table
	headings := []string{p.idHeading(t)}
	for _, names := range [][]string{nameHeadings, firstNameHeadings, lastNameHeadings, {"email", "Email address"}} {
		headings = AppendNew(headings, at(t.header, t.column(names...)))
	}
	return c.rows(marks, t.intact(headings...)...)
}
