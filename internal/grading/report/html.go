package report

import (
	"embed"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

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
	Total    int                     `json:"total"`             // the result of the whole run, as an index into the page's results
	Results  []int                   `json:"results,omitempty"` // likewise, for each assignment
	Feedback compactedPaths          `json:"feedback,omitzero"` // for each assignment
	Verdicts string                  `json:"verdicts"`          // the first letter of each
	Details  map[int]gradebook.Grade `json:"details"`           // by column, where there is more to say
}

// A pageResult is what the page shows of a [gradebook.Result].
type pageResult struct {
	Score       float64        `json:"score"` // with any partial credit
	Max         int            `json:"max"`
	HandedIn    bool           `json:"handed_in,omitempty"`
	NoAnswers   bool           `json:"no_answers,omitempty"` // only such files as sources
	InDoubt     bool           `json:"in_doubt,omitempty"`
	HasFeedback bool           `json:"has_feedback,omitempty"`
	Mark        gradebook.Mark `json:"mark,omitzero"`
	WorkChange  string         `json:"work_change,omitempty"` // for a mark that differs from the roster's
}

// A resultTable holds each distinct result once. A large class has few of them.
type resultTable struct {
	results []pageResult
	indexes map[pageResult]int
}

// add returns the index of result, which it adds if it is new.
func (t *resultTable) add(result pageResult) int {
	index, isKnown := t.indexes[result]
	if !isKnown {
		index = len(t.results)
		t.indexes[result] = index
		t.results = append(t.results, result)
	}
	return index
}

// compactedPaths holds paths with their common start and end taken out. One student's
// feedback paths differ only in a number, if at all.
type compactedPaths struct {
	Start   string   `json:"start"`
	Middles []string `json:"middles"`
	End     string   `json:"end"`
}

// compactPaths ignores empty paths, and gives them an empty middle.
func compactPaths(paths []string) compactedPaths {
	present := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" })
	if len(present) == 0 {
		return compactedPaths{}
	}
	start := present[0]
	for _, path := range present {
		for !strings.HasPrefix(path, start) {
			_, size := utf8.DecodeLastRuneInString(start)
			start = start[:len(start)-size]
		}
	}
	end := present[0][len(start):]
	for _, path := range present {
		for !strings.HasSuffix(path[len(start):], end) {
			_, size := utf8.DecodeRuneInString(end)
			end = end[size:]
		}
	}
	compact := compactedPaths{Start: start, End: end}
	for _, path := range paths {
		middle := strings.TrimSuffix(strings.TrimPrefix(path, start), end)
		compact.Middles = append(compact.Middles, middle)
	}
	return compact
}

// WritePage writes report.html, the staff's page.
func (r *Report) WritePage(w io.Writer) error {
	script, err := joinScripts()
	if err != nil {
		return err
	}
	table := resultTable{indexes: map[pageResult]int{}}
	rows := make([]pageRow, len(r.Students))
	paths := newPagePaths()
	for i := range r.Students {
		rows[i] = r.pageRow(&r.Students[i], &table)
		// The zip renames a folder that differs from another only in letter case.
		rows[i].Folder = strings.TrimSuffix(paths.take(rows[i].Folder, rows[i].Group), feedbackPage)
	}
	whole := r.sheet("")
	data := struct {
		*Report
		Students []pageRow    `json:"students"`
		Results  []pageResult `json:"results"`
		// ImportsWhole says that the top-level import file is the one to upload.
		ImportsWhole bool `json:"imports_whole"`
	}{Report: r, Students: rows, Results: table.results, ImportsWhole: whole != nil && !whole.IsSecondary}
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

func (r *Report) pageRow(student *gradebook.Student, table *resultTable) pageRow {
	verdicts := make([]byte, len(student.Grades))
	details := map[int]gradebook.Grade{}
	for column, g := range student.Grades {
		verdicts[column] = g.Verdict[0]
		g.Input = ""
		g.Version = ""
		g.Own = ownInputForPage(g)
		if g.Verdict == gradebook.WA || g.ByName || g.Guess != "" || g.Note != "" || g.Attempt != "" || g.Late || g.Own != nil || g.Unused != nil {
			details[column] = g
		}
	}
	total := gradebook.Result{
		Total:    student.Total,
		MaxScore: r.MaxScore(student),
		HandedIn: handedInAnything(student),
		InDoubt:  student.InDoubt,
		Mark:     student.Mark,
	}
	row := pageRow{
		Name:     student.Name,
		Identity: student.Identity,
		Total:    table.add(r.pageResult(student, total, "")),
		Verdicts: string(verdicts),
		Details:  details,
	}
	var feedback []string
	for i, result := range student.Results {
		folder := r.Assignments[i].Name + "/"
		row.Results = append(row.Results, table.add(r.pageResult(student, result, folder)))
		feedback = append(feedback, result.Feedback)
	}
	row.Feedback = compactPaths(feedback)
	return row
}

// pageResult converts a student's result for the inputs in folder.
func (r *Report) pageResult(student *gradebook.Student, result gradebook.Result, folder string) pageResult {
	shown := pageResult{
		Score:       result.Points(),
		Max:         result.MaxScore,
		HandedIn:    result.HandedIn,
		InDoubt:     result.InDoubt,
		HasFeedback: result.Feedback != "",
	}
	if result.Mark != nil {
		shown.Mark = *result.Mark
	}
	from, to := r.Columns(folder)
	grades := student.Grades[from:to]
	// [gradebook.Student.NoAnswers] does not say in which assignment.
	if student.NoAnswers && result.HandedIn && !result.InDoubt {
		shown.NoAnswers = !slices.ContainsFunc(grades, func(g gradebook.Grade) bool { return g.File != "" })
	}
	if shown.Mark.State == gradebook.MarkRegraded {
		shown.WorkChange = r.describeWorkChange(grades)
	}
	return shown
}

// handedInAnything counts files that could not be graded too.
func handedInAnything(student *gradebook.Student) bool {
	hasFile := func(g gradebook.Grade) bool { return g.File != "" || g.Unused != nil }
	hasWork := func(result gradebook.Result) bool { return result.HandedIn }
	return student.NoAnswers || slices.ContainsFunc(student.Grades, hasFile) || slices.ContainsFunc(student.Results, hasWork)
}

// ownInputForPage returns what the page shows of a student's own input. For most that
// is nothing, which keeps the page of a large class small.
func ownInputForPage(g gradebook.Grade) *gradebook.Input {
	own := g.Own
	if own == nil || own.Problem == "" && len(own.Wrong) == 0 && g.Verdict != gradebook.WA {
		return nil
	}
	return &gradebook.Input{FileVersion: gradebook.FileVersion{File: own.File}, Cases: own.Cases, Problem: own.Problem, Wrong: own.Wrong}
}
