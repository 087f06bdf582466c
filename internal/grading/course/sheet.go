package course

import (
	"cmp"
	"slices"
	"strings"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/gradebook"
)

const (
	// MaxRivals is how many files are compared for one student and input.
	MaxRivals = 8
	// maxKept leaves room for one too many, and for a few that prove to be no answers.
	maxKept   = MaxRivals + 4
	maxStrays = 100
	maxOthers = 3
)

type sheetKey struct {
	folder, label string
	isPlain       bool
}

// A sheet is what one person handed in, in one download or class folder.
type sheet struct {
	person
	folder   string
	download *download // nil in a plain folder
	scope    string

	handIns    []HandIn
	pruneAt    int
	strays     strays
	others     []string
	outOfReach bool
	isSuspect  bool   // see [row]
	unopened   string // the archive that stands for their folder, if it is broken
}

func (s *scanner) sheetOf(folder string, who person, d *download) *sheet {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := sheetKey{folder: folder, label: who.label, isPlain: d == nil}
	if s.sheets[key] == nil {
		s.sheets[key] = &sheet{person: who, folder: folder, download: d}
		if d != nil {
			s.sheets[key].scope = d.scope
		} else {
			s.sheets[key].scope = s.scopeOf(folder)
		}
	}
	return s.sheets[key]
}

// isNeverAnswers reports whether a file is known by its name to be something else.
func isNeverAnswers(path string) bool {
	isInputCopy := layout.HasExt(path, ".in", ".in.gz")
	return isInputCopy || layout.IsProjectFile(path) || layout.Base(path) == "index.html"
}

// mayBeWork reports whether a file is named as answers are, or may hold some.
func mayBeWork(path string) bool {
	_, isAnswers := cutAnswerExt(path)
	return isAnswers || layout.IsArchive(path) || tree.FormatByExt(path).Name != ""
}

// add puts a file, which has that path among its owner's, on their sheet.
func (s *scanner) add(sheet *sheet, e tree.Entry, path string, u upload) {
	m := s.index.match(path, sheet.scope)
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.GuessedEncoding != "" && !isNeverAnswers(path) {
		s.guessedIn[e.Ref.Key] = e.GuessedEncoding
	}
	h := HandIn{Ref: e.Ref, Match: m.how, Attempt: u.attempt, IsTyped: path == u.typed, IsReceipt: u.isReceipt, folder: layout.Folder(path)}
	format := tree.Format{}
	if m.how == Renamed || m.inputs == nil {
		format = tree.FormatByExt(path)
	}
	if e.Err != nil {
		h.Problem = e.Err.Error()
	} else if format.Name != "" {
		h.Problem = tree.UnsupportedError(format).Error()
	}
	switch problem := s.index.problem(path, m); {
	case tree.IsInaccessible(e.Err):
		sheet.outOfReach = true
		s.notes = append(s.notes, gradebook.Note{Kind: gradebook.Incomplete, Path: e.Ref.String(), Message: h.Problem})
	case layout.IsFolder(path):
	case e.Err != nil && (e.Link != nil || e.Unsafe || layout.IsArchive(path)):
		stray := s.strayOf(sheet, path, h, "")
		stray.Always = e.Link != nil || e.Unsafe || tree.IsOverLimit(e.Err)
		stray.order = h.Order()
		sheet.strays.add(stray)
	case problem == "":
		for _, h.Input = range m.inputs {
			sheet.addHandIn(h)
		}
	case isNeverAnswers(path) || s.isInputsName(path, sheet.scope):
		sheet.addOther(layout.Base(path))
	default:
		s.addStray(sheet, path, h, problem, format)
	}
}

// isInputsName reports whether a file has the base name of an input, as its copy does.
func (s *scanner) isInputsName(path, scope string) bool {
	name := layout.Base(path)
	return slices.ContainsFunc(s.index.lookUp(s.index.byEnding, name, scope), func(input int) bool {
		return layout.Base(s.index.paths[input]) == name
	})
}

func (s *scanner) addStray(sheet *sheet, path string, h HandIn, problem string, format tree.Format) {
	if h.IsTyped {
		problem = "typed text counts only where one input is in question; save it as a file for each"
	}
	if inQuestion := s.index.within[sheet.scope]; len(inQuestion) == 1 && h.Problem == "" {
		h.Input = inQuestion[0]
		h.Match = Sole
		sheet.addHandIn(h)
		problem = "no input has this name, and it is not the student's one file of answers"
	}
	if h.IsReceipt {
		return
	}
	stray := s.strayOf(sheet, path, h, problem)
	if format.IsArchive() {
		stray.order = h.Order()
	}
	sheet.strays.add(stray)
}

func (s *scanner) strayOf(sheet *sheet, path string, h HandIn, problem string) Stray {
	stray := Stray{Kind: gradebook.Unmatched, File: h.Ref.String(), Message: problem, Within: sheet.scope}
	if h.Problem != "" {
		stray.Kind = gradebook.Unreadable
		stray.Message = h.Problem
	}
	if named := s.index.scopeOf(layout.Folder(path)); strings.HasPrefix(named, sheet.scope) {
		stray.Within = named
	}
	return stray
}

func (s *sheet) addHandIn(h HandIn) {
	s.handIns = append(s.handIns, h)
	if len(s.handIns) > s.pruneAt {
		s.handIns = prune(s.handIns)
		s.pruneAt = 2*len(s.handIns) + 1024
	}
}

// addOther keeps the first few names, in an order that no race decides.
func (s *sheet) addOther(name string) {
	s.others = append(s.others, name)
	slices.Sort(s.others)
	s.others = slices.Compact(s.others)
	s.others = s.others[:min(len(s.others), maxOthers)]
}

// prune sorts hand-ins by input, with the one that counts first, and drops those
// of an input that could not change its grade.
func prune(handIns []HandIn) []HandIn {
	slices.SortFunc(handIns, func(a, b HandIn) int {
		if a.Input != b.Input {
			return a.Input - b.Input
		}
		return cmp.Or(
			cmp.Compare(a.Match/Sole, b.Match/Sole), // any name beats none
			cmp.Compare(b.Order(), a.Order()),
			cmp.Compare(a.Match, b.Match),
			cmp.Compare(a.Ref.Key, b.Ref.Key),
			slices.Compare(a.Ref.At[:], b.Ref.At[:]),
		)
	})
	kept := handIns[:0]
	for _, h := range handIns {
		if len(kept) < maxKept || kept[len(kept)-maxKept].Input != h.Input {
			kept = append(kept, h)
		}
	}
	return kept
}

// Order returns that of the file's attempt, or 0 if that is not known.
func (h HandIn) Order() int64 {
	if h.Attempt == nil {
		return 0
	}
	return h.Attempt.Order
}

// strays lists stray files up to a limit, and counts the rest.
type strays struct {
	listed []Stray
	more   map[Stray]int // by all but their file and message
}

func (s *strays) add(stray Stray) {
	if len(s.listed) < maxStrays {
		s.listed = append(s.listed, stray)
		return
	}
	if s.more == nil {
		s.more = map[Stray]int{}
	}
	s.more[Stray{Kind: stray.Kind, Within: stray.Within, Always: stray.Always}]++
}
