// Package report holds what a grading run found, and writes it for programs,
// spreadsheets and people. docs/formats.md describes the JSON.
package report

import (
	"crypto/sha256"
	"fmt"
	"time"

	"example.com/tempter/internal/explain"
)

// Version is that of report.json and latest.json. Fields may be added within one.
const Version = 1

// A Header identifies a run.
type Header struct {
	Version  int       `json:"version"`
	Run      string    `json:"run"`
	Time     time.Time `json:"time"`
	Prefix   string    `json:"prefix"`   // of the paths graded; empty for all
	Previous string    `json:"previous"` // the run that Changes compares with
}

// RunID names a run by its time, so that a retry is the same run, and so that
// later runs sort later.
func RunID(at time.Time, prefix string) string {
	id := at.UTC().Format("20060102T150405.000Z")
	if prefix == "" {
		return id
	}
	sum := sha256.Sum256([]byte(prefix))
	return fmt.Sprintf("%s-%x", id, sum[:4])
}

// A Report is the whole outcome of a run.
type Report struct {
	Header
	Complete  bool      `json:"complete"`
	Totals    Totals    `json:"totals"`
	Attention []Note    `json:"attention"` // the gravest first
	Changes   []Change  `json:"changes"`
	Inputs    []Input   `json:"inputs"`   // by path
	Students  []Student `json:"students"` // by name
}

// Totals count the report's parts.
type Totals struct {
	Inputs   int             `json:"inputs"`
	Students int             `json:"students"`
	MaxScore int             `json:"max_score"`
	Verdicts map[Verdict]int `json:"verdicts"`
}

// A Verdict is what one student gets for one input.
type Verdict string

// The verdicts.
const (
	AC       Verdict = "AC"
	WA       Verdict = "WA"
	Missing  Verdict = "MISSING"
	JE       Verdict = "JE"       // the judge's own data is at fault
	Ungraded Verdict = "UNGRADED" // only in an incomplete report
)

// A Kind sorts what needs attention.
type Kind string

// The kinds of note.
const (
	Incomplete Kind = "incomplete"
	JudgeError Kind = "judge-error"
	Unreadable Kind = "unreadable"
	Conflict   Kind = "conflict"
	Unmatched  Kind = "unmatched"
	Warning    Kind = "warning"
)

// Kinds lists them, the gravest first.
var Kinds = []Kind{Incomplete, JudgeError, Unreadable, Conflict, Unmatched, Warning}

// A Note is something that needs a person's attention.
type Note struct {
	Kind    Kind   `json:"kind"`
	Student string `json:"student,omitempty"`
	Path    string `json:"path,omitempty"`
	Message string `json:"message"`
}

// A File is the version of a file that was read.
type File struct {
	File    string `json:"file,omitempty"` // the key, and after it any path within a zip
	Version string `json:"version,omitempty"`
}

// An Input is one column of the gradebook.
type Input struct {
	Path string `json:"path"`
	File
	Cases    int            `json:"cases"`
	Verdict  Verdict        `json:"verdict,omitempty"` // JE or UNGRADED, for every student
	Problem  string         `json:"problem,omitempty"`
	Official []File         `json:"official,omitempty"`
	Wrong    []explain.Case `json:"wrong,omitempty"` // each case that some file first got wrong
}

// A Student is one row of the gradebook.
type Student struct {
	Name   string  `json:"name"`
	Score  int     `json:"score"`
	Grades []Grade `json:"grades"` // one for each input, in their order
}

// A Grade is one cell of the gradebook.
type Grade struct {
	Input   string  `json:"input"`
	Verdict Verdict `json:"verdict"`
	File
	ByName bool `json:"matched_by_name,omitempty"`
	Mismatch
	Note string `json:"note,omitempty"`
}

// A Mismatch is the first place where a file differs from the right answers.
type Mismatch struct {
	Case     int    `json:"case,omitempty"`
	Expected string `json:"expected,omitempty"`
	Found    string `json:"found,omitempty"`
}

// A Change is a grade that differs from the previous run's. A verdict is empty
// where the student or the input was not in that run.
type Change struct {
	Student string  `json:"student"`
	Input   string  `json:"input"`
	Before  Verdict `json:"before"`
	After   Verdict `json:"after"`
}
