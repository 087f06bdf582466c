package lms

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"slices"
	"strings"
	"unicode/utf8"
)

// File returns the CSV file that imports marks into the column. It takes a mark for
// each of the roster's people. Those with an empty mark get no row, because Canvas
// erases the existing mark of a blank cell.
func (c *Column) File(marks []string) []byte {
	rows := c.roster.format.importRows(c, marks)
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

// intact returns those of the headings that the table has, except a column of ids that a
// spreadsheet has damaged. [Read] has checked the main id.
func (t table) intact(headings ...string) []string {
	return slices.DeleteFunc(headings, func(heading string) bool {
		column := t.column(heading)
		return column < 0 || heading == "" || slices.ContainsFunc(t.rows, func(row []string) bool { return reformatted().MatchString(row[column]) })
	})
}

// rows returns a header, and for each mark the student's cells under those headings, and then the mark.
func (c *Column) rows(marks []string, headings ...string) [][]string {
	rows := [][]string{append(slices.Clone(headings), c.heading)}
	for i, heading := range rows[0] {
		rows[0][i] = AsText(heading)
	}
	for i, p := range c.roster.People {
		if marks[i] == "" {
			continue
		}
		var row []string
		for _, heading := range headings {
			cell := c.roster.cell(c.roster.rows[i], heading)
			if heading == "Student" {
				cell = cmp.Or(cell, p.Name)
			}
			if cell != p.ID && !strings.HasPrefix(heading, "SIS ") { // an id must go back unchanged
				cell = AsText(cell)
			}
			row = append(row, cell)
		}
		rows = append(rows, append(row, marks[i]))
	}
	return rows
}

// formula matches text that a spreadsheet could take for the start of a formula: at the
// start of a cell, or after what some locales and importers take for a separator.
var formula = lazyRegexp(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)

// AsText returns a cell that no spreadsheet takes for a formula.
func AsText(cell string) string { return formula().ReplaceAllString(cell, "$1'$2") }
