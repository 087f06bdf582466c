package course

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
	"example.com/tempter/internal/grading/lms"
)

const (
	// MaxCandidates is how many files are compared for one student and input.
	MaxCandidates = 8
	// maxAnswers leaves room for one too many, and for a few that prove to be no answers.
	maxAnswers = MaxCandidates + 4
	// maxStrays is how many strays a submission lists, besides one for each input.
	maxStrays     = 100
	maxNonAnswers = 3
)

// A submission is the files under one claim, in one download or class folder.
// Each file is an answer, a stray, or known to hold no answers.
type submission struct {
	lms.Claim
	folder   string    // of the download or the class, from the top of submissions/
	name     string    // of its first file or folder in there
	download *download // nil for a plain folder
	scope    scope

	answers     []Answer
	pruneAt     int
	strays      []stray
	unlisted    int      // strays past the limit
	nonAnswers  []string // a few names
	assignments []string // those that it has any file for
	hasFiles    bool

	isInaccessible bool
	brokenArchive  string // the archive that is the whole submission, if it cannot be opened
}

// A stray is a file that was matched to no input, but may have been meant for one.
type stray struct {
	Answer
	Doubt
	// isNonAnswer says that it holds no answers. That is assumed of a receipt, and of
	// a file with an input's name, until it has been read.
	isNonAnswer bool
}

// path returns where staff will find the submission.
func (sub *submission) path() string { return layout.Submissions + sub.folder + sub.name }

func (sub *submission) platform() string {
	if sub.download == nil {
		return ""
	}
	return sub.download.platform
}

// add sorts a file, which has that path among its owner's, into the submission.
func (s *scanner) add(sub *submission, e tree.Entry, path string, u lms.Upload) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if tree.IsInaccessible(e.Err) {
		sub.isInaccessible = true
		s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Incomplete, Path: e.Ref.String(), Message: e.Err.Error()})
		return
	}
	if layout.IsFolder(path) {
		return
	}
	sub.hasFiles = true
	format := tree.FormatByExt(path)
	isArchive := layout.IsArchive(path) || format.IsArchive()
	isClosed := e.Err != nil && (e.Link != nil || e.Unsafe) || isArchive // its name does not say what is in it
	if isClosed {
		path += "/"
	}
	m := s.index.match(path, sub.scope)
	if m.prefixes != nil && s.index.within[m.prefixes[0]] == nil {
		m.prefixes = s.noteMissingInputs(sub, m.prefixes[0])
	}
	if !u.IsReceipt {
		s.addAssignment(sub, m)
	}
	isNamed := m.inputs != nil && m.how != OnlyInput
	if !isNamed && !isClosed && (layout.IsProjectFile(path) || layout.Base(path) == "index.html") {
		s.addNonAnswer(sub, path, m.prefixes)
		return
	}
	if e.GuessedEncoding != "" {
		s.guessedEncodings[e.Ref.Key] = e.GuessedEncoding
	}

	answer := Answer{
		Ref:         e.Ref,
		Match:       m.how,
		InOwnFolder: sub.download == nil,
		Attempt:     u.Attempt,
		IsTyped:     path == u.Typed,
		IsReceipt:   u.IsReceipt,
		Problem:     u.Problem,
		folder:      layout.Folder(path),
	}
	if e.Err != nil {
		answer.Problem = e.Err.Error()
	} else if format.Name != "" {
		answer.Problem = tree.UnsupportedError(format).Error()
	}
	isInputCopy := !isNamed && s.index.isNamedAsInput(strings.TrimSuffix(path, "/"))
	if isNamed || answer.Problem == "" && !isInputCopy {
		for _, answer.Input = range m.inputs {
			sub.addAnswer(answer)
		}
	}
	if isNamed {
		return
	}

	st := newStray(answer, m.problem, m.prefixes)
	st.isNonAnswer = u.IsReceipt || isInputCopy
	st.IsAlwaysNoted = e.Err != nil && (e.Link != nil || e.Unsafe) || tree.IsOverLimit(e.Err)
	switch {
	case isClosed: // it may hold a file that would replace a graded one
		st.Affects = LostPoints
		st.AffectsIfLater = AllPoints
	case format.Name != "": // a document is more likely a report
		st.AffectsIfLater = LostPoints
	}
	s.addStray(sub, st)
}

func newStray(file Answer, problem string, prefixes []string) stray {
	note := gradebook.Note{Kind: gradebook.Unmatched, Path: file.Ref.String(), Message: problem}
	switch {
	case file.Problem != "":
		note.Kind = gradebook.Unreadable
		note.Message = file.Problem
	case file.IsTyped && file.Match != OnlyInput:
		note.Message = "typed text counts only where one input is in question; save it as a file for each"
	}
	return stray{Answer: file, Doubt: Doubt{Note: note, Prefixes: prefixes, From: file.Origin(), AffectsIfLater: AllPoints}}
}

func (s *scanner) addStray(sub *submission, st stray) {
	switch {
	case !slices.ContainsFunc(st.Prefixes, s.isInRun):
	case len(sub.strays) < maxStrays+len(s.Inputs):
		sub.strays = append(sub.strays, st)
	case !st.isNonAnswer:
		sub.unlisted++
	}
}

// noteMissingInputs handles a file in a folder that is named after an assignment
// without inputs. It returns the prefixes of the inputs that the file may be for anyway.
func (s *scanner) noteMissingInputs(sub *submission, folder string) []string {
	if sub.download != nil && folder != sub.scope.folder { // the student's name for it contradicts the download
		return []string{sub.scope.folder}
	}
	work := sub.path()
	if folder == sub.scope.folder {
		work = layout.Submissions + sub.folder
	}
	if s.isInRun(folder) && (s.missingInputs[folder] == "" || work < s.missingInputs[folder]) {
		s.missingInputs[folder] = work
	}
	return nil
}

// addAssignment records which assignment a file was handed in for, if that is known.
func (s *scanner) addAssignment(sub *submission, m matching) {
	var assignment string
	switch {
	case m.inputs != nil:
		assignment = assignmentOf(s.Inputs[m.inputs[0]])
	case m.prefixes == nil:
		return
	case m.prefixes[0] == "" && len(s.assignments) == 1:
		assignment = s.assignments[0]
	default:
		assignment = assignmentOf(m.prefixes[0])
	}
	if !slices.Contains(sub.assignments, assignment) {
		sub.assignments = append(sub.assignments, assignment)
	}
}

// addNonAnswer keeps the first few names in sorted order, so that no race decides which.
func (s *scanner) addNonAnswer(sub *submission, path string, prefixes []string) {
	if slices.ContainsFunc(prefixes, s.isInRun) {
		sub.nonAnswers = sortedSet(append(sub.nonAnswers, layout.Base(path)))
		sub.nonAnswers = sub.nonAnswers[:min(len(sub.nonAnswers), maxNonAnswers)]
	}
}

func sortedSet[T cmp.Ordered](values []T) []T {
	slices.Sort(values)
	return slices.Compact(values)
}

func (sub *submission) addAnswer(answer Answer) {
	sub.answers = append(sub.answers, answer)
	if len(sub.answers) > sub.pruneAt {
		sub.answers = prune(sub.answers)
		sub.pruneAt = 2*len(sub.answers) + 1024
	}
}

// prune sorts answers by input, with the one that counts first, and drops those that
// could not change the input's grade.
func prune(answers []Answer) []Answer {
	slices.SortFunc(answers, func(a, b Answer) int {
		if a.Input != b.Input {
			return a.Input - b.Input
		}
		return cmp.Or(
			cmp.Compare(a.Match/OnlyInput, b.Match/OnlyInput), // any name beats none
			a.Origin().Compare(b.Origin()),
			cmp.Compare(a.Match, b.Match),
			cmp.Compare(a.Ref.Key, b.Ref.Key),
			slices.Compare(a.Ref.At[:], b.Ref.At[:]),
		)
	})
	kept := answers[:0]
	for _, answer := range answers {
		if len(kept) < maxAnswers || kept[len(kept)-maxAnswers].Input != answer.Input {
			kept = append(kept, answer)
		}
	}
	return kept
}

// doubts returns a doubt for each of the submission's strays.
func (sub *submission) doubts() (doubts []Doubt) {
	for _, st := range sub.strays {
		doubts = append(doubts, st.Doubt)
	}
	note := gradebook.Note{Kind: gradebook.Unmatched, Count: sub.unlisted}
	switch {
	case sub.unlisted > 0:
		note.Message = fmt.Sprintf("%d more such files are not listed", sub.unlisted)
	case sub.download != nil && !sub.hasFiles:
		note.Path = sub.path()
		note.Message = "the download has this submission, but none of its files; download it again"
	default:
		return doubts
	}
	return append(doubts, Doubt{Note: note, Prefixes: []string{sub.scope.folder}})
}

// hasAnswerTo reports whether a file's name matched an input. The answers must be sorted.
func (sub *submission) hasAnswerTo(input int) bool {
	i, found := slices.BinarySearchFunc(sub.answers, input, func(a Answer, input int) int { return a.Input - input })
	return found && sub.answers[i].Match != OnlyInput
}

// sharesAssignment reports whether two submissions may be for the same assignment.
func (sub *submission) sharesAssignment(other *submission) bool {
	if sub.folder == other.folder || sub.scope.folder != "" && other.scope.folder != "" {
		return sub.scope.folder == other.scope.folder
	}
	number := lms.AssignmentNumberOf(sub.folder)
	otherNumber := lms.AssignmentNumberOf(other.folder)
	if number != "" && otherNumber != "" {
		return number == otherNumber
	}
	isFor := func(sub *submission, input int) bool {
		answers := slices.ContainsFunc(sub.answers, func(a Answer) bool { return a.Input == input })
		return answers || sub.download != nil && sub.download.mostAnswer(input)
	}
	isShared := func(a Answer) bool { return isFor(sub, a.Input) && isFor(other, a.Input) }
	return slices.ContainsFunc(sub.answers, isShared) || slices.ContainsFunc(other.answers, isShared)
}
