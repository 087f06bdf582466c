package lms

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Roster is a class list.
type Roster struct {
	Platform  string
	People    []Person
	HasGroups bool

	File     string
	Saved    time.Time // when the file was last written
	Warnings []string

	table                // with a row for each of People
	otherRows [][]string // such as Canvas's points
	format    exportFormat
}

// A Person is one student of a roster.
type Person struct {
	ID       string
	Name     string
	Alias    string   // what a download calls them under blind marking
	OtherIDs []string // logins, student numbers and addresses
	Group    string   // with whom they hand in this assignment
}

// An Error says why a roster cannot be understood.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// Read reads a roster, however a spreadsheet has saved it. It returns the whole
// class, or else an [*Error].
func Read(content []byte) (*Roster, error) {
	text, warnings, err := decode(content)
	if err != nil {
		return nil, err
	}
	t, format, err := findTable(text)
	if err != nil {
		return nil, err
	}
	r := &Roster{Platform: format.platform, Warnings: warnings, table: newTable(t.header), format: format}
	lineOfID := map[string]int{}
	for i, row := range t.rows {
		line := t.lines[i]
		p, isStudent := format.person(t, row)
		if !isStudent {
			r.otherRows = append(r.otherRows, row)
			continue
		}
		p.Name = strings.Join(strings.Fields(p.Name), " ")
		p.OtherIDs = slices.DeleteFunc(p.OtherIDs, func(id string) bool { return id == "" })
		if problem := r.problemWith(p, row, lineOfID); problem != "" {
			return nil, &Error{Line: line, Problem: problem}
		}
		lineOfID[strings.ToLower(p.ID)] = line
		r.People = append(r.People, p)
		r.rows = append(r.rows, row)
		r.HasGroups = r.HasGroups || p.Group != ""
	}
	if len(r.People) == 0 {
		return nil, &Error{Line: t.headerLine, Problem: "no student follows the header"}
	}
	return r, nil
}

// reformatted matches what a spreadsheet makes of an id that it takes for a number.
var reformatted = lazyRegexp(`^\d([.,]\d+)?[Ee]\+\d+$|^\d{1,3}([,\pZ']\d{3})+$|^\d+[.,]0+$`)

// problemWith says what is wrong with the next person of the roster, if anything.
func (r *Roster) problemWith(p Person, row []string, lineOfID map[string]int) string {
	isBare := func(p Person) bool { return p.Name == "" && len(p.OtherIDs) == 0 }
	earlier, isRepeated := lineOfID[strings.ToLower(p.ID)]
	switch {
	case p.ID == "":
		return fmt.Sprintf("the row %q has no id; fill it in, or remove the row", strings.Join(row, ","))
	case len(Words(p.Name)) > maxNameWords:
		return fmt.Sprintf("the name has more than %d words; check the row's commas and quotes", maxNameWords)
	case isRepeated:
		return fmt.Sprintf("the id %q is on line %d too; each student needs one row, and an id of their own", p.ID, earlier)
	case reformatted().MatchString(p.ID):
		return fmt.Sprintf("a spreadsheet has turned the id %q into a number; export the list again, and keep that column as text", p.ID)
	case strings.ContainsAny(p.ID, "\r\n"), r.Platform == Canvas && strings.Trim(p.ID, "0123456789") != "":
		return fmt.Sprintf("%q is not a valid id; check the row's commas and quotes", p.ID)
	case isBare(p) && len(r.People) > 0 && !isBare(r.People[0]): // as a row of totals is
		return fmt.Sprintf("%q has no name; fill it in, or remove the row", p.ID)
	}
	return ""
}
