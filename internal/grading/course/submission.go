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
	folder string // of the download or the class, from the top of submissions/
	name   string // of its first file or folder in there
	// storedAt and folderStoredAt are where staff will find those.
	storedAt, folderStoredAt string
	download                 *download // nil for a plain folder
	scope                    scope

	answers     []Answer
	pruneAt     int
	strays      []stray
	unlisted    int                 // strays past the limit
	nonAnswers  map[string][]string // a few names, by assignment
	assignments []string            // those that it has any file for
	hasFiles    bool

	lastUpload    lms.Upload // of those to which feedback can be returned
	group         string     // its name on the roster, if it is a group's
	inaccessible  []string   // as for [Class]
	brokenArchive string     // the archive that is the whole submission, if it cannot be opened
}

// A stray is a file that was matched to no input, but may have been meant for one.
type stray struct {
	Answer
	Doubt
	// isNonAnswer says that it holds no answers. That is assumed of a receipt, and of
	// a file with an input's name, until it has been read.
	isNonAnswer bool
}

// storedAt returns where staff will find a file or folder that e is, or is in. For the
// path week1/ that may be submissions/week1.zip.
func storedAt(path string, e tree.Entry) string {
	below, isIn := strings.CutPrefix("/"+e.Path, strings.TrimSuffix("/"+path, "/"))
	stored, isDirect := strings.CutSuffix(strings.TrimSuffix(e.Ref.String(), "/"), strings.TrimSuffix(below, "/"))
	switch {
	case !isIn || !isDirect: // a link or another archive may be in between
		return layout.Submissions + path
	case layout.IsFolder(path) && !layout.IsArchive(stored):
		return stored + "/"
	}
	return stored
}

// assignment returns the one that all of a download is for, or a plain folder's scope.
func (sub *submission) assignment() string {
	if sub.scope.folder == "" && sub.download != nil && len(sub.download.assignments) == 1 {
		return sub.download.assignments[0]
	}
	return layout.TopFolder(sub.scope.folder)
}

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
	name := path
	format := tree.FormatByExt(path)
	isArchive := layout.IsArchive(path) || format.IsArchive()
	isClosed := e.Err != nil && (e.Link != nil || e.Unsafe) || isArchive // its name does not say what is in it
	if isClosed {
		path = archiveFolder(path)
	}
	if tree.IsInaccessible(e.Err) {
		prefix := s.index.narrowByPath(sub.scope, path).prefix()
		sub.inaccessible = append(sub.inaccessible, prefix)
		s.noteInaccessible(e, e.Err, prefix)
		return
	}
	if layout.IsFolder(name) {
		return
	}
	sub.hasFiles = true
	m := s.index.match(path, sub.scope)
	if m.prefixes != nil && s.index.within[m.prefixes[0]] == nil {
		m.prefixes = s.noteMissingInputs(sub, m.prefixes[0])
	}
	isNamed := m.inputs != nil && m.how != OnlyInput
	isProjectFile := !isNamed && !isClosed && (layout.IsProjectFile(path) || layout.Base(path) == "index.html")
	if !u.IsReceipt && !m.isUnclear {
		s.addAssignment(sub, m, isProjectFile)
	}
	if isProjectFile {
		s.addNonAnswer(sub, name, m.prefixes)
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
	if layout.Base(name) != layout.Base(e.Ref.String()) {
		answer.Name = layout.Base(name)
	}
	if e.Err != nil {
		answer.Problem = e.Err.Error()
	} else if format.Name != "" {
		answer.Problem = tree.UnsupportedError(format).Error()
	}
	isInputCopy := !isNamed && s.index.isNamedAsInput(name)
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

// archiveFolder returns the folder that a file would be if it were unpacked.
func archiveFolder(path string) string {
	switch {
	case layout.IsArchive(path):
		return layout.ArchiveFolder(path)
	case tree.FormatByExt(path).IsArchive():
		stem, _ := layout.CutExt(path[:strings.LastIndexByte(path, '.')], ".tar")
		return stem + "/"
	}
	return layout.AsFolder(path)
}

// noteInaccessible makes the run incomplete for the inputs under prefix. The caller holds s.mu.
func (s *scanner) noteInaccessible(e tree.Entry, err error, prefix string) {
	s.inaccessible = append(s.inaccessible, prefix)
	s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Incomplete, Path: e.Ref.String(), Message: err.Error()})
}

func newStray(file Answer, problem string, prefixes []string) stray {
	note := gradebook.Note{Kind: gradebook.Unmatched, Path: file.Ref.String(), Message: problem}
	unused := gradebook.UnusedFile{Name: file.OwnName(), Reason: "its name or its folder does not show which input it answers; rename it"}
	switch {
	case file.Problem != "":
		note.Kind = gradebook.Unreadable
		note.Message = file.Problem
		unused.Reason = file.Problem
	case file.IsTyped && file.Match != OnlyInput:
		note.Message = "typed text counts only for an assignment with one input; save it as a file for each"
		unused.Reason = note.Message
	}
	return stray{Answer: file, Doubt: Doubt{Note: note, Unused: unused, Prefixes: prefixes, From: file.Origin(), AffectsIfLater: AllPoints}}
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
	work := sub.storedAt
	if folder == sub.scope.folder {
		work = sub.folderStoredAt
	}
	if s.isInRun(folder) && (s.missingInputs[folder] == "" || work < s.missingInputs[folder]) {
		s.missingInputs[folder] = work
	}
	return nil
}

// addAssignment records which assignment a file was handed in for, if that is known.
func (s *scanner) addAssignment(sub *submission, m matching, isProjectFile bool) {
	var assignment string
	switch {
	case m.inputs != nil:
		assignment = layout.TopFolder(s.Inputs[m.inputs[0]])
	case m.prefixes == nil:
		return
	default:
		assignment = s.assignmentUnder(m.prefixes[0])
	}
	if !slices.Contains(sub.assignments, assignment) {
		sub.assignments = append(sub.assignments, assignment)
	}
	// A repository may have a folder for each week from the start.
	if !isProjectFile || sub.download != nil || len(s.assignments) == 1 {
		s.hasWork[assignment] = true
	}
}

// assignmentUnder returns the assignment of all the inputs under a prefix, or "".
func (s *scanner) assignmentUnder(prefix string) string {
	if prefix == "" && len(s.assignments) == 1 {
		return s.assignments[0]
	}
	return layout.TopFolder(prefix)
}

// addNonAnswer keeps the first few names in sorted order, so that no race decides which.
func (s *scanner) addNonAnswer(sub *submission, path string, prefixes []string) {
	if !slices.ContainsFunc(prefixes, s.isInRun) {
		return
	}
	if sub.nonAnswers == nil {
		sub.nonAnswers = map[string][]string{}
	}
	assignment := s.assignmentUnder(prefixes[0])
	names := sortedSet(append(sub.nonAnswers[assignment], layout.Base(path)))
	sub.nonAnswers[assignment] = names[:min(len(names), maxNonAnswers)]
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
		note.Path = sub.storedAt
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
