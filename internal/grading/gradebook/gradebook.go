// Package gradebook holds the types of report.json, the full result of a grading
// run. Start with [Gradebook]. The JSON is a released format, described in
// docs/formats.md: fields may be added, but none may change its meaning.
package gradebook

import (
	"cmp"
	"strings"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/grading/marks"
)

// Version is the format version of report.json and latest.json.
const Version = 1

// A Gradebook is the content of report.json: a row for each student, and a column
// for each input.
type Gradebook struct {
	Header
	Complete    bool         `json:"complete"`
	Totals      Totals       `json:"totals"`
	Attention   []Note       `json:"attention"` // the most severe first
	Roster      *Roster      `json:"roster,omitempty"`
	Downloads   []Download   `json:"downloads,omitempty"`
	Assignments []Assignment `json:"assignments,omitempty"` // sorted by name
	// Whole describes the top-level files of marks and feedback, if the run is one assignment.
	Whole    *Assignment `json:"whole,omitempty"`
	Changes  []Change    `json:"changes"`
	Inputs   []Input     `json:"inputs"`   // sorted by path
	Students []Student   `json:"students"` // sorted by name
}

// MaxScore returns how many of the inputs count.
func MaxScore(inputs []Input) (points int) {
	for i := range inputs {
		if inputs[i].Verdict == "" {
			points++
		}
	}
	return points
}

// A Header identifies a run.
type Header struct {
	Version  int       `json:"version"`
	Run      string    `json:"run"`
	Time     time.Time `json:"time"`
	Prefix   string    `json:"prefix"`   // only inputs under it are graded
	Previous string    `json:"previous"` // the run that Changes compares with
	// Assignment, if set, is the title of the scores in the import file.
	Assignment string `json:"assignment,omitempty"`
	// Partial says that in some assignment a WA earns the share of its point that its right cases have.
	Partial bool `json:"partial,omitempty"`
}

// Title returns what the run's scores are called.
func (h Header) Title() string { return cmp.Or(h.Assignment, strings.Trim(h.Prefix, "/"), "Tempter") }

// Totals counts the parts of a gradebook.
type Totals struct {
	Inputs    int             `json:"inputs"`
	Students  int             `json:"students"`
	MaxScore  int             `json:"max_score"`
	Verdicts  map[Verdict]int `json:"verdicts"`
	Attention int             `json:"attention,omitempty"`
}

// A Roster describes the class list that a run used.
type Roster struct {
	File     string    `json:"file,omitempty"`
	Platform string    `json:"platform"` // "plain" for none
	Students int       `json:"students"`
	Saved    time.Time `json:"saved,omitzero"`   // when its file was last written
	Advice   string    `json:"advice,omitempty"` // what to know before uploading import.csv
}

// An Assignment is a top-level folder of the inputs.
type Assignment struct {
	Name     string `json:"name"` // without a slash
	MaxScore int    `json:"max_score"`
	// Files are the names of its files in the report's folder Name/. It has none until
	// work has been handed in for it.
	Files  []string `json:"files,omitempty"`
	Roster *Roster  `json:"roster,omitempty"` // the one that its import file is for
	Note   string   `json:"note,omitempty"`   // why it has no files, or no import file
	// Column is the title of its marks in that roster, and Points what they are out of.
	Column  string  `json:"column,omitempty"`
	Points  float64 `json:"points,omitempty"`
	Partial bool    `json:"partial,omitempty"`
	Closed  bool    `json:"closed,omitempty"`
}

// A Total adds up one student's grades.
type Total struct {
	Score int `json:"score"` // the number of ACs
	// PartialScore is Score plus the shares that WAs earn. Only a run with Partial has it.
	PartialScore *float64 `json:"partial_score,omitempty"`
}

// Points returns the score, with any partial credit.
func (t Total) Points() float64 {
	if t.PartialScore != nil {
		return *t.PartialScore
	}
	return float64(t.Score)
}

// A Result is how one student did in one assignment. Its fields mean what a [Student]'s do.
type Result struct {
	Total
	MaxScore int   `json:"max_score"`
	HandedIn bool  `json:"handed_in,omitempty"` // anything at all
	InDoubt  bool  `json:"in_doubt,omitempty"`
	Mark     *Mark `json:"mark,omitempty"`
	// NoAnswers says that the student handed in only such files as sources and programs.
	NoAnswers bool `json:"no_answers,omitempty"`
	ByHand    bool `json:"by_hand,omitempty"` // staff placed some of their work
	// Unused are the first few of the student's files that were not graded.
	Unused []UnusedFile `json:"unused,omitempty"`
	// Feedback is the path of the student's page in the assignment's feedback.zip. It is
	// empty if they take no part in the assignment, having joined later or left.
	Feedback string `json:"feedback,omitempty"`
	Group    string `json:"group,omitempty"`
}

// A Download is a folder or archive that was read as a learning platform's download.
type Download struct {
	Path     string `json:"path"` // as if every archive were a folder
	StoredAt string `json:"stored_at,omitempty"`
	Platform string `json:"platform"`
	Students int    `json:"students"`
	Answers  string `json:"answers,omitempty"` // the folder of inputs that it answers
}

// A Verdict is what one student gets for one input.
type Verdict string

// The verdicts.
const (
	AC       Verdict = "AC" // accepted
	WA       Verdict = "WA" // wrong answer
	Missing  Verdict = "MISSING"
	JE       Verdict = "JE"       // judge error: the input or its official answers are at fault
	Ungraded Verdict = "UNGRADED" // a file could not be read, or the work did not finish
)

// A FileVersion identifies the version of a file that was read.
type FileVersion struct {
	File    string `json:"file,omitempty"` // the key, followed by any path within an archive
	Version string `json:"version,omitempty"`
}

// An Input is one column of the gradebook, or one student's personal input in it.
type Input struct {
	Path string `json:"path"`
	FileVersion
	// Personal says that each student has an input of their own, in [Grade.Own].
	Personal bool           `json:"personal,omitempty"`
	Cases    int            `json:"cases"`
	Verdict  Verdict        `json:"verdict,omitempty"` // JE or UNGRADED, for everyone graded on it
	Problem  string         `json:"problem,omitempty"` // the reason for that verdict
	Official []FileVersion  `json:"official,omitempty"`
	Wrong    []explain.Case `json:"wrong,omitempty"`  // each case that is some student's first mistake
	Missed   []Missed       `json:"missed,omitempty"` // the cases that most students got wrong, in that order
}

// Missed is a case, with how many students got it wrong.
type Missed struct {
	Misses int `json:"misses"`
	explain.Case
}

// A Student is one row of the gradebook.
type Student struct {
	Name string `json:"name"`
	Identity
	Total
	// Uncounted is how many of the student's personal inputs are JE. They lower the
	// student's maximum score.
	Uncounted int `json:"uncounted,omitempty"`
	// NoAnswers says that the student handed in only such files as sources and programs.
	NoAnswers bool     `json:"no_answers,omitempty"`
	Mark      *Mark    `json:"mark,omitempty"`        // in the top-level files
	Results   []Result `json:"assignments,omitempty"` // one for each assignment, in the same order
	Grades    []Grade  `json:"grades"`                // one for each input, in the same order
}

// A Mark says what an import does to one student's mark on the platform.
type Mark struct {
	State    marks.State `json:"state"`
	Value    string      `json:"value,omitempty"`    // the score, scaled to the column's points, unless it is in doubt
	Existing string      `json:"existing,omitempty"` // the mark that the roster has
	Reason   string      `json:"reason,omitempty"`   // why it is not in import.csv or regrade.csv
}

// An Identity says who a row is.
type Identity struct {
	ID       string `json:"id,omitempty"`        // from the roster
	FullName string `json:"full_name,omitempty"` // from the roster
	// OtherIDs are the addresses, logins and other ids that the rosters have for them.
	OtherIDs []string `json:"other_ids,omitempty"`
	// Aliases are the other names under which the student's work was handed in.
	Aliases []string `json:"aliases,omitempty"`
	// FoundByName says that work was tied to the roster by a name, not by an id.
	FoundByName bool `json:"found_by_name,omitempty"`
	OffRoster   bool `json:"off_roster,omitempty"`
	// InDoubt says that the score is not final, for the reason in [Mark.Reason].
	InDoubt bool `json:"in_doubt,omitempty"`
	// Folder is the student's folder in feedback.zip.
	Folder string `json:"folder,omitempty"`
	// Group is set if Folder is that of the student's group.
	Group string `json:"group,omitempty"`
}

// A Grade is one cell of the gradebook.
type Grade struct {
	Input   string  `json:"input"`
	Verdict Verdict `json:"verdict"`
	FileVersion
	// ByName says that the file's path is not the exact one. Match says how it was
	// matched instead, and Guess says the same for people.
	ByName  bool   `json:"matched_by_name,omitempty"`
	Match   string `json:"match,omitempty"`
	Guess   string `json:"guess,omitempty"`
	Attempt string `json:"attempt,omitempty"` // which of several attempts was graded
	Late    bool   `json:"late,omitempty"`
	// Name is what the student called the file, if that is not the last part of File.
	Name string `json:"name,omitempty"`
	answers.Mismatch
	Right *int `json:"right,omitempty"` // for a WA, how many cases are right
	// FirstMiss is the first case that has YES in place of NO, or the reverse.
	FirstMiss int `json:"first_miss,omitempty"`
	// Format is set for a WA whose file is not one YES or NO for each case.
	Format  FormatMistake `json:"format,omitempty"`
	Answers int           `json:"answers,omitempty"` // with Format, how many answers were counted
	// Token is the first token that is neither YES nor NO, as text for people, and
	// TokenAt is its position, from 1.
	Token   string `json:"token,omitempty"`
	TokenAt int    `json:"token_at,omitempty"`
	// Unused are the student's files that may have been meant for this input, and could
	// not be graded.
	Unused []UnusedFile `json:"unused,omitempty"`
	Note   string       `json:"note,omitempty"`
	Own    *Input       `json:"own,omitempty"` // in a personal column
}

// AddedByStaff is the [Grade.Attempt] of a file that staff put in place of the student's.
const AddedByStaff = "the file that staff added, in place of the download's"

// A FormatMistake says how a file fails to be one YES or NO for each case.
type FormatMistake string

// The format mistakes.
const (
	EmptyFile      FormatMistake = "empty"
	TooFewAnswers  FormatMistake = "too-few"
	TooManyAnswers FormatMistake = "too-many"
	NotAnAnswer    FormatMistake = "not-an-answer" // see [Grade.Token]
	FileTooLong    FormatMistake = "too-long"      // by a megabyte, so it was not read to its end
)

// An UnusedFile is a file that could not be graded.
type UnusedFile struct {
	Name   string `json:"name"`   // what the student called it
	Reason string `json:"reason"` // with what they can do about it, in words meant for them
}

// A Change is a grade that differs from the previous run's. A verdict is empty
// if the student or the input was not in that run.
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
	NewSubmission     Cause = "submission"
	RemovedSubmission Cause = "submission-removed"
	ChangedInput      Cause = "input" // or its official answers
	AddedInput        Cause = "input-added"
	RemovedInput      Cause = "input-removed"
	AddedStudent      Cause = "student-added"
	RemovedStudent    Cause = "student-removed"
)
