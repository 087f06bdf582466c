package roster

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// canvas is "Student,ID,SIS User ID,SIS Login ID,Section,TITLE (N),…".
type canvas struct{}

var canvasColumn = regexp.MustCompile(`^(.*) \(\d+\)$`)

const pointsPossible = "Points Possible"

// isPointsRow finds the row of each column's maximum. In another language it is
// known by its place, and by having numbers but nothing that a student has.
func isPointsRow(t table, row []string) bool {
	if strings.Contains(plainTitle(strings.Join(row, "")), plainTitle(pointsPossible)) {
		return true
	}
	isNumber := func(cell string) bool {
		_, ok := parseNumber(cell)
		return ok
	}
	hasID := func(row []string) bool { return t.cell(row, "ID") != "" }
	above := t.rows[:max(slices.IndexFunc(t.rows, hasID), 0)]
	isAbove := slices.ContainsFunc(above, func(other []string) bool { return slices.Equal(other, row) })
	return isAbove && t.cell(row, "SIS User ID")+t.cell(row, "SIS Login ID")+t.cell(row, "Section") == "" && slices.ContainsFunc(row, isNumber)
}

func (canvas) platform() string { return Canvas }

func (canvas) recognises(t table) bool {
	return t.has("ID") && (t.has("Student") || t.has("Last Name") && t.has("SIS Login ID"))
}

// person passes over the rows that Canvas puts under the header, which have no id.
func (canvas) person(t table, row []string) (Person, bool) {
	p := Person{
		ID:       t.cell(row, "ID"),
		Name:     t.cell(row, "Student") + t.fullName(row),
		OtherIDs: []string{t.cell(row, "SIS User ID"), t.cell(row, "SIS Login ID")},
	}
	return p, p.ID != "" || strings.TrimSpace(p.Name) != "" && !isPointsRow(t, row)
}

func (canvas) sheet(r *Roster, m Marks) (rows [][]string, advice string) {
	title := m.Title
	points := strconv.Itoa(m.Max)
	column, advice := m.findColumn(r.Header, canvasColumn)
	if column >= 0 {
		title = r.Header[column]
		advice = m.checkMax(at(r.Points, column))
	}
	t := table{header: r.Header}
	rows = [][]string{{"Student", "ID"}, {pointsPossible, ""}}
	for _, p := range r.People {
		rows = append(rows, []string{AsText(p.Name), p.ID})
	}
	rest := r.keep([]kept{{title: "SIS User ID", isID: true}, {title: "SIS Login ID", isID: true}, {title: "Section"}}, m, title)
	for i := range rest {
		if !t.has("Section") { // Canvas wants the column, though it may be empty
			rest[i] = slices.Insert(rest[i], len(rest[i])-1, "")
		}
	}
	width := len(rest[0])
	rest[0][width-2] = "Section"
	rest = slices.Insert(rest, 1, append(make([]string, width-1), points))
	for i := range rows {
		rows[i] = append(rows[i], rest[i]...)
	}
	return rows, advice
}
