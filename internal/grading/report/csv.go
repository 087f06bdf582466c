package report

import (
	"encoding/csv"
	"io"
	"strconv"

	"example.com/tempter/internal/grading/lms"
)

func csvCell(name string) string { return lms.AsText(validUTF8(name)) }

func (r *Report) writeCSV(w io.Writer) error {
	out := csv.NewWriter(w)
	out.UseCRLF = true
	row := []string{"\ufeffstudent", "score", "max_score"} // Excel needs the byte-order mark to read UTF-8
	for _, input := range r.Inputs {
		row = append(row, csvCell(input.Path))
	}
	_ = out.Write(row) // out.Error returns any failure
	for _, student := range r.Students {
		row = append(row[:0], csvCell(student.Name), "", "")
		if r.Complete { // a partial score must not be imported as a grade
			row[1] = strconv.Itoa(student.Score)
			row[2] = strconv.Itoa(r.Totals.MaxScore - student.Uncounted)
		}
		for _, g := range student.Grades {
			row = append(row, string(g.Verdict))
		}
		_ = out.Write(row)
	}
	out.Flush()
	return out.Error()
}
