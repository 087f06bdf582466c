// Package roster reads a class list as a learning platform exports it, and writes
// scores back in that platform's own dialect.
package roster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The platforms whose lists are known.
const (
	Canvas      = "Canvas"
	Moodle      = "Moodle"
	Blackboard  = "Blackboard"
	Brightspace = "Brightspace"
	Plain       = "plain"
)

// A Roster is a class list. Its JSON is among a run's working files.
type Roster struct {
	Platform string   `json:"platform"`
	Header   []string `json:"header"`
	People   []Person `json:"people"`
	// Points is Canvas's row of each column's maximum, if there is one.
	Points []string `json:"points,omitempty"`
	// Guess says what had to be assumed in reading it, if anything.
	Guess string `json:"guess,omitempty"`
}

// A Person is one student of a roster.
type Person struct {
	ID       string   `json:"id"`
	Name     string   `json:"name,omitempty"`
	OtherIDs []string `json:"other_ids,omitempty"` // logins, student numbers and addresses
	Cells    []string `json:"cells"`               // their row, as it was exported
}

// An Error says why a roster cannot be understood.
type Error struct {
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Problem) }

// A dialect is one platform's gradebook.
type dialect interface {
	platform() string
	// recognises reports whether a table is its own, by the header as a rule.
	recognises(t table) bool
	// person reads a row. It returns false for one that is not a student's.
	person(t table, row []string) (Person, bool)
	// sheet returns the import file's rows, and anything to know before uploading it.
	sheet(r *Roster, m Marks) (rows [][]string, advice string)
}

// dialects has the most particular first.
var dialects = []dialect{canvas{}, moodle{}, brightspace{}, plain{}, blackboard{}}

// Read reads a roster, however a spreadsheet has saved it. It takes all of the
// class, or else returns an [*Error].
func Read(content []byte) (*Roster, error) {
	text, guess, err := decode(content)
	if err != nil {
		return nil, err
	}
	t, d, err := findTable(text)
	if err != nil {
		return nil, err
	}
	r := &Roster{Platform: d.platform(), Header: t.header, Guess: guess}
	lineOfID := map[string]int{}
	for i, row := range t.rows {
		line := t.lines[i]
		p, isStudent := d.person(t, row)
		if !isStudent {
			if r.Platform == Canvas && isPointsRow(t, row) {
				r.Points = row
			}
			continue
		}
		p.Cells = row
		p.Name = strings.Join(strings.Fields(p.Name), " ")
		p.OtherIDs = slices.DeleteFunc(p.OtherIDs, func(id string) bool { return id == "" })
		if problem := r.problemWith(p, lineOfID); problem != "" {
			return nil, &Error{Line: line, Problem: problem}
		}
		lineOfID[strings.ToLower(p.ID)] = line
		r.People = append(r.People, p)
	}
	if len(r.People) == 0 {
		return nil, &Error{Line: t.headerLine, Problem: "no student follows the header"}
	}
	return r, nil
}

// reformatted matches what a spreadsheet makes of an id that it takes for a number.
var reformatted = regexp.MustCompile(`^\d([.,]\d+)?[Ee]\+\d+$|^\d{1,3}([,\pZ']\d{3})+$|^\d+[.,]0+$`)

// problemWith says what is wrong with the next person of the roster, if anything.
func (r *Roster) problemWith(p Person, lineOfID map[string]int) string {
	isBare := func(p Person) bool { return p.Name == "" && len(p.OtherIDs) == 0 }
	earlier, isRepeated := lineOfID[strings.ToLower(p.ID)]
	switch {
	case p.ID == "":
		return fmt.Sprintf("the row %q has no id; fill it in, or remove the row", strings.Join(p.Cells, ","))
	case isRepeated:
		return fmt.Sprintf("the id %q is on line %d too; each student needs one row, and an id of their own", p.ID, earlier)
	case reformatted.MatchString(p.ID):
		return fmt.Sprintf("a spreadsheet has turned the id %q into a number; export the list again, and keep that column as text", p.ID)
	case strings.ContainsAny(p.ID, "\r\n"), r.Platform == Canvas && strings.Trim(p.ID, "0123456789") != "":
		return fmt.Sprintf("%q is no id; check the row's commas and quotes", p.ID)
	case isBare(p) && len(r.People) > 0 && !isBare(r.People[0]): // as a row of totals is
		return fmt.Sprintf("%q has no name; fill it in, or remove the row", p.ID)
	}
	return ""
}
