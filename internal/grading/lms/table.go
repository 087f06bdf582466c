package lms

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// The limits on a roster are well above any real gradebook's.
const (
	maxBytes     = 32 << 20
	maxRows      = 100_000
	maxColumns   = 2_000
	maxCells     = 5_000_000
	maxCellBytes = 100_000
	maxNameWords = 30

	// The header is within maxTitleLines, and the first sampleBytes show whose it is.
	maxTitleLines = 30
	sampleBytes   = 256 << 10
)

func overLimit(line int, what string, limit int, unit string) error {
	return &Error{Line: line, Problem: fmt.Sprintf("%s has more than %d %s, which is the limit; remove what a class list does not need, and save it as CSV", what, limit, unit)}
}

func checkRow(row []string, line int) error {
	switch {
	case len(row) > maxColumns:
		return overLimit(line, "the row", maxColumns, "columns")
	case slices.ContainsFunc(row, func(cell string) bool { return len(cell) > maxCellBytes }):
		return overLimit(line, "a cell", maxCellBytes, "bytes")
	}
	return nil
}

var separators = []rune{',', ';', '\t', '|'}

// A table is a header and the rows below it that are not empty, each as wide as it.
type table struct {
	header     []string
	keys       []string // the headingKey of each heading
	headerLine int
	rows       [][]string
	lines      []int
}

func newTable(header []string) table {
	t := table{header: header}
	for _, heading := range header {
		t.keys = append(t.keys, headingKey(heading))
	}
	return t
}

// column returns the column of the first of the headings that the table has, or -1.
func (t table) column(headings ...string) int {
	for _, heading := range headings {
		if i := slices.Index(t.keys, headingKey(heading)); i >= 0 {
			return i
		}
	}
	return -1
}

func (t table) has(headings ...string) bool { return t.column(headings...) >= 0 }

// cell returns what a row has under one of the headings.
func (t table) cell(row []string, headings ...string) string { return at(row, t.column(headings...)) }

// at returns a row's cell, or "" if it has no such column.
func at(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	return row[column]
}

// headingKey drops letter case, spaces and punctuation.
func headingKey(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

// fullName joins the two columns in which some lists keep a name.
func (t table) fullName(row []string) string {
	return t.cell(row, firstNameHeadings...) + " " + t.cell(row, lastNameHeadings...)
}

// findTable finds the first line that is a header, with any of the separators.
func findTable(text string) (table, platformFormat, error) {
	problem := `found no header of a class list; give it a column of ids and one of names, and head them "id" and "name"`
	rest := text
	for line := 1; line <= maxTitleLines && rest != ""; line++ {
		sample := rest
		if len(rest) > sampleBytes {
			sample = rest[:cmp.Or(strings.LastIndexByte(rest[:sampleBytes], '\n')+1, sampleBytes)]
		}
		for _, separator := range separators {
			t, _ := readTable(sample, separator, line)
			if i := slices.IndexFunc(exportFormats, func(format platformFormat) bool { return format.isExport(t) }); i >= 0 {
				t, err := readTable(rest, separator, line)
				return t, exportFormats[i], err
			}
			if (blackboard{}).hasGradeColumn(t) {
				problem = "this is Blackboard's export in another language; set your language there to English, and export it again"
			}
		}
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return table{}, platformFormat{}, &Error{Line: 1, Problem: problem}
}

// readTable reads from a header, on that line of the file. With an error it still
// returns as much as it read.
func readTable(text string, separator rune, firstLine int) (table, error) {
	if strings.Count(text, string(separator)) > maxCells {
		return table{}, overLimit(firstLine, "the file", maxCells, "cells")
	}
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = separator != '\t'
	var t table
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if bad, isBad := errors.AsType[*csv.ParseError](err); isBad {
			return t, &Error{Line: firstLine - 1 + bad.StartLine, Problem: `a quote is not closed, or is in the middle of a cell; write a cell that has one as "a ""b"""`}
		}
		line, _ := r.FieldPos(0)
		line += firstLine - 1
		width := len(row)
		row = trimmed(row)
		switch {
		case t.header == nil && (len(row) == 0 || line > firstLine):
			return t, nil
		case t.header == nil:
			t = newTable(row[:min(len(row), maxColumns)])
			t.headerLine = firstLine
		case len(t.rows) == maxRows:
			return t, overLimit(line, "the file", maxRows, "rows")
		case len(t.rows)*len(t.header) > maxCells:
			return t, overLimit(line, "the file", maxCells, "cells")
		case len(row) == 0 || slices.Equal(row, t.header):
		case len(row) > len(t.header):
			return t, &Error{Line: line, Problem: fmt.Sprintf("the row has %d cells and the header %d; put a name that holds %q in quotes", len(row), len(t.header), separator)}
		case width == 1 && len(t.header) > 1:
			return t, &Error{Line: line, Problem: fmt.Sprintf("%q is one cell where the header has %d; separate its cells by %q, or remove it", row[0], len(t.header), separator)}
		default:
			t.rows = append(t.rows, append(row, make([]string, len(t.header)-len(row))...))
			t.lines = append(t.lines, line)
		}
		if err := checkRow(row, line); err != nil {
			return t, err
		}
	}
}

// trimmed returns a row without the spaces around its cells, and without empty cells at its end.
func trimmed(row []string) []string {
	for i, cell := range row {
		row[i] = strings.TrimSpace(cell)
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}
