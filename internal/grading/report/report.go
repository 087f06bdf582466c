// Package report holds what a grading run found, and writes it for programs,
// spreadsheets and people. docs/formats.md describes the JSON.
package report

import (
	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/grading/attention"
	"example.com/tempter/internal/grading/course"
)

// Version is that of report.json and latest.json. Fields may be added within one.
const Version = 1

// A Report is the whole outcome of a run.
type Report struct {
	Header
	Complete  bool              `json:"complete"`
	Totals    Totals            `json:"totals"`
	Attention []attention.Note  `json:"attention"` // the gravest first
	Roster    *RosterUsed       `json:"roster,omitempty"`
	Downloads []course.Download `json:"downloads,omitempty"`
	Changes   []Change          `json:"changes"`
	Inputs    []Input           `json:"inputs"`   // by path
	Students  []Student         `json:"students"` // by name

	importFile  []byte
	hasNewNotes bool // since the previous report
}

// RosterUsed describes the class list that a run went by.
type RosterUsed struct {
	Platform string `json:"platform"` // "plain" for none
	Students int    `json:"students"`
	Advice   string `json:"advice,omitempty"` // what to know before uploading import.csv
}

// Totals count the report's parts.
type Totals struct {
	Inputs    int             `json:"inputs"`
	Students  int             `json:"students"`
	MaxScore  int             `json:"max_score"`
	Verdicts  map[Verdict]int `json:"verdicts"`
	Attention int             `json:"attention,omitempty"` // those that are not listed included
}

// A Verdict is what one student gets for one input.
type Verdict string

// The verdicts.
const (
	AC       Verdict = "AC"
	WA       Verdict = "WA"
	Missing  Verdict = "MISSING"
	JE       Verdict = "JE"       // the judge's own data is at fault
	Ungraded Verdict = "UNGRADED" // our own trouble; only in an incomplete report
)

// A Source is the version of a file that was read.
type Source struct {
	File    string `json:"file,omitempty"` // the key, and after it any path within a zip
	Version string `json:"version,omitempty"`
}

// An Input is one column of the gradebook, or one student's own file in it.
type Input struct {
	Path string `json:"path"`
	Source
	// Personal says that each student has a file of their own, in [Grade.Own].
	Personal bool           `json:"personal,omitempty"`
	Cases    int            `json:"cases"`
	Verdict  Verdict        `json:"verdict,omitempty"` // JE or UNGRADED, for everyone graded on it
	Problem  string         `json:"problem,omitempty"`
	Official []Source       `json:"official,omitempty"`
	Wrong    []explain.Case `json:"wrong,omitempty"`  // each case that some file first got wrong
	Missed   []Missed       `json:"missed,omitempty"` // the cases that most got wrong, first or not; the most missed first
}

// Missed is a case, with how many students got it wrong.
type Missed struct {
	Misses int `json:"misses"`
	explain.Case
}

// A Student is one row of the gradebook.
type Student struct {
	Name string `json:"name"`
	course.Identity
	Score int `json:"score"`
	// Uncounted is how many of the student's own inputs are JE, and so are taken
	// off their maximum.
	Uncounted int     `json:"uncounted,omitempty"`
	Grades    []Grade `json:"grades"` // one for each input, in their order
}

// MaxScore returns the most that a student could have scored.
func (r *Report) MaxScore(s *Student) int { return r.Totals.MaxScore - s.Uncounted }

// A Grade is one cell of the gradebook.
type Grade struct {
	Input   string  `json:"input"`
	Verdict Verdict `json:"verdict"`
	Source
	ByName  bool   `json:"matched_by_name,omitempty"`
	Guess   string `json:"guess,omitempty"`   // what was assumed in matching the file
	Attempt string `json:"attempt,omitempty"` // which of several counted
	Late    bool   `json:"late,omitempty"`
	answers.Mismatch
	Note string `json:"note,omitempty"`
	Own  *Input `json:"own,omitempty"` // in a personal column
}

// A Change is a grade that differs from the previous run's. A verdict is empty
// where the student or the input was not in that run.
type Change struct {
	Student string  `json:"student"`
	Input   string  `json:"input"`
	Before  Verdict `json:"before"`
	After   Verdict `json:"after"`
	Cause   Cause   `json:"cause,omitempty"`
}

// A Cause says why a grade changed.
type Cause string

// The causes.
const (
	NewSubmission  Cause = "submission" // by elimination: the input is as it was
	ChangedInput   Cause = "input"      // or its official answers
	AddedInput     Cause = "input-added"
	RemovedInput   Cause = "input-removed"
	AddedStudent   Cause = "student-added"
	RemovedStudent Cause = "student-removed"
)
