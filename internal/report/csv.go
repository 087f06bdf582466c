package report

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
)

// formula finds where a spreadsheet could begin one: at the start of a cell, or
// after what some locales and importers take for a separator.
var formula = regexp.MustCompile(`(^|[;\t\r\n])([\s"]*[-=+@＝＋－＠])`)

func asText(name string) string { return formula.ReplaceAllString(asInJSON(name), "$1'$2") }

func (r *Report) writeCSV(w io.Writer) error {
	if _, err := io.WriteString(w, "\ufeff"); err != nil { // or Excel will not read UTF-8
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	row := []string{"student", "score", "max_score"}
	for _, input := range r.Inputs {
		row = append(row, asText(input.Path))
	}
	_ = out.Write(row) // out.Error returns any failure
	for _, student := range r.Students {
		row = append(row[:0], asText(student.Name), "", "")
		if r.Complete { // a partial score must not be imported as a grade
			row[1] = strconv.Itoa(student.Score)
			row[2] = strconv.Itoa(r.Totals.MaxScore)
		}
		for _, g := range student.Grades {
			row = append(row, string(g.Verdict))
		}
		_ = out.Write(row)
	}
	out.Flush()
	return out.Error()
}
