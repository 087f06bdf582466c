package course

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/lms"
)

// maxInspected is how much of a stray is searched for answers.
const maxInspected = 64 << 10

var (
	// programStarts are those of ELF, Mach-O and a script.
	programStarts = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "#!/"}
	inputStart    = regexp.MustCompile(`^(?:\x{feff})?\s*\d+[ \t]+\d+[ \t]+\d+\s*[.XSD]`)
	// An answer ends its line, or is in capitals. In quotes, it is part of a program.
	answerWord = regexp.MustCompile(`(^|[^"'\w])(YES|NO)($|[^"'\w\\~%])|(?im:\b(yes|no)\s*$)`)
)

// Describe says what a file that starts with head is, if that is clearly something
// other than answers.
func Describe(head []byte) string {
	startsWith := func(start string) bool { return bytes.HasPrefix(head, []byte(start)) }
	isWindowsProgram := startsWith("MZ") && bytes.IndexByte(head, 0) >= 0
	switch {
	case isWindowsProgram || slices.ContainsFunc(programStarts, startsWith):
		return "a compiled program"
	case inputStart.Match(head):
		return "a copy of an input"
	}
	return ""
}

// Text returns the answers in a file: its content, or what the student typed.
func (a Answer) Text(file io.Reader) (io.Reader, error) {
	if a.IsTyped {
		return lms.TypedText(file, a.IsReceipt)
	}
	return file, nil
}

// mayHoldAnswers is false for a program, a copy of an input, and a text without YES
// or NO. It is true for any other binary file, which may be a picture of the answers.
func (a Answer) mayHoldAnswers(file io.Reader) (bool, error) {
	text, err := a.Text(file)
	if err != nil {
		return true, err
	}
	head, err := io.ReadAll(io.LimitReader(text, maxInspected))
	if err != nil {
		return true, err
	}
	head, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), head) // it replaces what is invalid
	isBinary := bytes.IndexByte(head, 0) >= 0 || tree.DetectFormat(head).Name != ""
	return Describe(head) == "" && (isBinary || answerWord.Match(head)), nil
}

// inspectStrays reads the strays that could change a grade, and drops those that hold
// no answers. So a student's notes.txt does not withhold their mark.
func (s *scanner) inspectStrays(ctx context.Context, submissions []*submission) error {
	var strays []*stray
	var refs []tree.Ref
	for _, sub := range submissions {
		for i := range sub.strays {
			st := &sub.strays[i]
			if st.Problem == "" && s.couldChangeGrade(st, sub) {
				strays = append(strays, st)
				refs = append(refs, st.Ref)
			}
		}
	}
	err := s.tree.Visit(ctx, refs, func(_ context.Context, i int, file tree.File) error {
		mayHoldAnswers := true
		err := file.Err
		if err == nil {
			mayHoldAnswers, err = strays[i].mayHoldAnswers(file)
		}
		strays[i].isNonAnswer = !mayHoldAnswers
		if tree.IsPermanent(err) {
			return nil
		}
		return err
	})
	for _, sub := range submissions {
		for _, st := range sub.strays {
			if st.isNonAnswer && !st.IsReceipt {
				s.addNonAnswer(sub, st.OwnName(), st.Prefixes)
			}
		}
		sub.strays = slices.DeleteFunc(sub.strays, func(st stray) bool { return st.isNonAnswer })
	}
	return err
}

// couldChangeGrade reports whether the submission lacks an answer that the stray may
// be, or has one that the stray may replace.
func (s *scanner) couldChangeGrade(st *stray, sub *submission) bool {
	if !s.rosters.isEmpty() && sub.download == nil && !s.rosters.hasFolder(sub.Label) { // it may hold several students' work
		return true
	}
	for input, path := range s.Inputs {
		if st.covers(path) && strings.HasPrefix(path, s.Prefix) && !sub.hasAnswerTo(input) {
			return true
		}
	}
	return slices.ContainsFunc(sub.answers, func(answer Answer) bool {
		mayBeProgram := layout.Base(answer.Ref.String()) == "a.out" // the name that compilers give
		return st.From.Replaces(answer.Origin()) || mayBeProgram && !st.isNonAnswer
	})
}
