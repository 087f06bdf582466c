package report

import (
	"embed"
	"encoding/json"
	"io"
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

type pageRow struct {
	Name string `json:"name"`
	gradebook.Identity
	Score      int                     `json:"score"`
	Max        int                     `json:"max"`
	NoAnswers  bool                    `json:"no_answers,omitempty"`
	Mark       *gradebook.Mark         `json:"mark,omitempty"`
	WorkChange string                  `json:"work_change,omitempty"` // for a mark that differs from the roster's
	Verdicts   string                  `json:"verdicts"`              // the first letter of each
	Details    map[int]gradebook.Grade `json:"details"`               // by column, where there is more to say
}

// WritePage writes report.html, the staff's page.
func (r *Report) WritePage(w io.Writer) error {
	script, err := joinScripts()
	if err != nil {
		return err
	}
	data := struct {
		*Report
		Students []pageRow `json:"students"`
	}{Report: r, Students: make([]pageRow, len(r.Students))}
	for i := range r.Students {
		data.Students[i] = r.pageRow(&r.Students[i])
	}
	head, tail, _ := strings.Cut(strings.NewReplacer("/*STYLE*/", style, "/*SCRIPT*/", script).Replace(page), "/*DATA*/")
	_, err = io.WriteString(w, head)
	if err != nil {
		return err
	}
	// The encoder escapes <, so no name can end the script.
	err = json.NewEncoder(w).Encode(data)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, tail)
	return err
}

func joinScripts() (string, error) {
	var script strings.Builder
	for _, name := range scriptOrder {
		part, err := scripts.ReadFile("page/" + name + ".js")
		if err != nil {
			return "", err
		}
		script.Write(part)
	}
	return script.String(), nil
}

func (r *Report) pageRow(student *gradebook.Student) pageRow {
	verdicts := make([]byte, len(student.Grades))
	details := map[int]gradebook.Grade{}
	for column, g := range student.Grades {
		verdicts[column] = g.Verdict[0]
		g.Input = ""
		g.Version = ""
		g.Own = ownInputForPage(g.Own)
		if g.Verdict == gradebook.WA || g.ByName || g.Guess != "" || g.Note != "" || g.Attempt != "" || g.Late || g.Own != nil {
			details[column] = g
		}
	}
	row := pageRow{
		Name:      student.Name,
		Identity:  student.Identity,
		Score:     student.Score,
		Max:       r.MaxScore(student),
		Verdicts:  string(verdicts),
		Details:   details,
		NoAnswers: student.NoAnswers,
		Mark:      student.Mark,
	}
	if student.Mark != nil && student.Mark.State == gradebook.MarkRegraded {
		row.WorkChange = r.describeWorkChange(student)
	}
	return row
}

// ownInputForPage returns what the page shows of a student's own input. For most that
// is nothing, which keeps the page of a large class small.
func ownInputForPage(own *gradebook.Input) *gradebook.Input {
	if own == nil || own.Problem == "" && len(own.Wrong) == 0 {
		return nil
	}
	return &gradebook.Input{FileVersion: gradebook.FileVersion{File: own.File}, Cases: own.Cases, Problem: own.Problem, Wrong: own.Wrong}
}
