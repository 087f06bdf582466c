package lms

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// File returns the CSV file that imports marks into the column. It takes a mark for
// each of the roster's people. Those with an empty mark get no row, because Canvas
// erases the existing mark of a blank cell.
func (c *Column) File(marks []string) []byte {
	rows := c.roster.format().importRows(c, marks)
	var out bytes.Buffer
	if c.roster.Platform == Blackboard { // which quotes every cell
		for _, row := range rows {
			for i := range row {
				row[i] = `"` + strings.ReplaceAll(row[i], `"`, `""`) + `"`
			}
			out.WriteString(strings.Join(row, ",") + "\r\n")
		}
	} else {
		w := csv.NewWriter(&out)
		w.UseCRLF = true
		_ = w.WriteAll(rows) // to memory
	}
	if utf8.RuneCount(out.Bytes()) < out.Len() { // Excel needs a byte-order mark to read UTF-8
		return append([]byte("\ufeff"), out.Bytes()...)
	}
	return out.Bytes()
}

// A field is a column of an import file that identifies the student.
type field struct {
	heading string
	value   func(Person) string
}

// textFields returns a field for each of the headings that the table has.
func (t table) textFields(headings ...string) (fields []field) {
	for _, heading := range headings {
		column := t.column(heading)
		if column >= 0 {
			fields = append(fields, field{heading: AsText(heading), value: func(p Person) string { return AsText(p.Cells[column]) }})
		}
	}
	return fields
}

// idFields is textFields for ids, which must go back unchanged. It leaves out a
// column that a spreadsheet has damaged. [Read] has checked the main id.
func (t table) idFields(headings ...string) (fields []field) {
	for _, heading := range headings {
		column := t.column(heading)
		isDamaged := func(row []string) bool { return reformatted.MatchString(row[column]) }
		if column >= 0 && !slices.ContainsFunc(t.rows, isDamaged) {
			fields = append(fields, field{heading: AsText(heading), value: func(p Person) string { return p.Cells[column] }})
		}
	}
	return fields
}

// rows returns a header and a row for each mark: the fields, and then the mark.
func (c *Column) rows(fields []field, marks []string) [][]string {
	var header []string
	for _, f := range fields {
		header = append(header, f.heading)
	}
	rows := [][]string{append(header, AsText(c.heading))}
	for i, mark := range marks {
		if mark == "" {
			continue
		}
		var row []string
		for _, f := range fields {
			row = append(row, f.value(c.roster.People[i]))
		}
		rows = append(rows, append(row, mark))
	}
	return rows
}

// formula matches text that a spreadsheet could take for the start of a formula: at the
// start of a cell, or after what some locales and importers take for a separator.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)

// AsText returns a cell that no spreadsheet takes for a formula.
func AsText(cell string) string { return formula.ReplaceAllString(cell, "$1'$2") }
