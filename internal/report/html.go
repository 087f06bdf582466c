package report

import (
	_ "embed"
	"encoding/json"
	"io"
	"strings"
)

// The page draws itself from JSON, a screenful of students at a time. That keeps
// it quick, and keeps html/template, whose reflection stops the linker from
// dropping unused methods of the AWS SDK, out of the binary.
var (
	//go:embed page/page.html
	page string
	//go:embed page/page.css
	style string
	//go:embed page/page.js
	script string
)

type pageRow struct {
	Name     string        `json:"name"`
	Aliases  []string      `json:"aliases,omitempty"`
	Score    int           `json:"score"`
	Verdicts string        `json:"verdicts"` // the first letter of each
	Details  map[int]Grade `json:"details"`  // by column, where there is more to say
}

func (r *Report) writeHTML(w io.Writer) error {
	data := struct {
		*Report
		Students []pageRow `json:"students"`
	}{r, make([]pageRow, len(r.Students))}
	for i, student := range r.Students {
		verdicts := make([]byte, len(student.Grades))
		details := map[int]Grade{}
		for column, g := range student.Grades {
			verdicts[column] = g.Verdict[0]
			if g.Verdict == WA || g.ByName || g.Note != "" || g.Attempt != "" || g.Late {
				g.Input = ""
				g.Version = ""
				details[column] = g
			}
		}
		data.Students[i] = pageRow{Name: student.Name, Aliases: student.Aliases, Score: student.Score, Verdicts: string(verdicts), Details: details}
	}
	head, tail, _ := strings.Cut(strings.NewReplacer("/*STYLE*/", style, "/*SCRIPT*/", script).Replace(page), "/*DATA*/")
	_, err := io.WriteString(w, head)
	if err == nil {
		err = json.NewEncoder(w).Encode(data) // it escapes <, so no name can end the script
	}
	if err == nil {
		_, err = io.WriteString(w, tail)
	}
	return err
}
