package roster

import (
	"cmp"
	"regexp"
	"strings"
)

// brightspace is "OrgDefinedId,Username,Last Name,First Name,TITLE Points Grade <…>,End-of-Line Indicator",
// with "#" before each id and at the end of each row.
type brightspace struct{}

const endOfLine = "End-of-Line Indicator"

var brightspaceColumn = regexp.MustCompile(`^(.*) Points Grade <.*MaxPoints:([\d.,]+)`)

func (brightspace) platform() string { return Brightspace }

func (brightspace) recognises(t table) bool {
	return t.has("OrgDefinedId") || t.has("Username") && t.has(endOfLine)
}

func (brightspace) person(t table, row []string) (Person, bool) {
	number := strings.TrimPrefix(t.cell(row, "OrgDefinedId"), "#")
	user := strings.TrimPrefix(t.cell(row, "Username"), "#")
	return Person{ID: cmp.Or(number, user), Name: t.fullName(row), OtherIDs: []string{user, t.cell(row, "Email")}}, true
}

func (brightspace) sheet(r *Roster, m Marks) (rows [][]string, advice string) {
	if column, _ := m.findColumn(r.Header, brightspaceColumn); column >= 0 { // its names are unique
		advice = m.checkMax(brightspaceColumn.FindStringSubmatch(r.Header[column])[2])
	}
	rows = r.keep([]kept{{title: "OrgDefinedId", isID: true}, {title: "Username", isID: true}}, m, m.Title+" Points Grade")
	rows[0] = append(rows[0], endOfLine)
	for i := 1; i < len(rows); i++ {
		rows[i] = append(rows[i], "#")
	}
	return rows, advice
}
