package report

import (
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/tempter/internal/grading/gradebook"
)

// The page draws itself from JSON, a screenful of students at a time. That keeps
// it quick, and keeps html/template, whose reflection stops the linker from
// dropping unused methods of the AWS SDK, out of the binary.
var (
	//go:embed page/page.html
	page string
	//go:embed page/page.css
	style string
	//go:embed page/*.js
	scripts embed.FS
)

// scriptOrder lists the parts of the script. Each uses only those before it.
var scriptOrder = []string{
	"data", "address", "elements", "maze", "notes", "story", "summary", "changes", "search", "headings", "grid", "student", "file", "main",
}

// A pageRow is a student, without the grades of which the page has nothing to show.
type pageRow struct {
	*gradebook.Student
	Whole    *gradebook.Result       `json:"whole,omitempty"`
	Verdicts string                  `json:"verdicts"` // the first letter of each
	Grades   map[int]gradebook.Grade `json:"grades"`   // by column
}

// WritePage writes report.html, the staff's page.
func (r *Report) WritePage(w io.Writer) error {
	var script strings.Builder
	for _, name := range scriptOrder {
		part, _ := scripts.ReadFile("page/" + name + ".js") // which is embedded
		script.Write(part)
	}
	data := struct {
		*Report
		Students []pageRow `json:"students"`
		Steps    []string  `json:"steps"`
	}{Report: r, Steps: r.nextSteps()}
	for row := range r.Students {
		data.Students = append(data.Students, r.pageRow(row))
	}
	head, tail, _ := strings.Cut(strings.NewReplacer("/*STYLE*/", style, "/*SCRIPT*/", script.String()).Replace(page), "/*DATA*/")
	text, err := json.Marshal(data) // it escapes <, so no name can end the script
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s%s", head, text, tail)
	return err
}

func (r *Report) pageRow(index int) pageRow {
	row := pageRow{Student: &r.Students[index], Grades: map[int]gradebook.Grade{}}
	if r.WholeSheet != nil && !slices.Contains(r.Sheets, r.WholeSheet) {
		row.Whole = &r.WholeSheet.Results[index]
	}
	var verdicts []byte
	for column, g := range row.Student.Grades {
		verdicts = append(verdicts, g.Verdict[0])
		if g.Own != nil && g.Own.Problem == "" && g.Verdict != gradebook.WA {
			g.Own = nil
		}
		if g.Verdict == gradebook.WA || g.ByName || g.Note != "" || g.Attempt != "" || g.Late || g.Own != nil || g.Unused != nil {
			g.Version = ""
			row.Grades[column] = g
		}
	}
	row.Verdicts = string(verdicts)
	return row
}
