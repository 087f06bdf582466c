package grade

import (
	"bytes"
	"regexp"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tempter/internal/files/tree"
)

// maxInspected is how much of a file that is named after no input is searched for answers.
const maxInspected = 64 << 10

var (
	// programStarts are those of ELF, Mach-O and a script.
	programStarts = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "#!/"}
	inputStart    = regexp.MustCompile(`^(?:\x{feff})?\s*\d+[ \t]+\d+[ \t]+\d+\s*[.XSD]`)
	// An answer ends its line, or is in capitals. In quotes, it is part of a program.
	answerWord = regexp.MustCompile(`(^|[^"'\w])(YES|NO)($|[^"'\w\\~%])|(?im:\b(yes|no)\s*$)`)
	// A source or a README may speak of YES and NO, so there it takes a line or a list of them.
	answerList = regexp.MustCompile(`(?im:^[ \t]*(case)?[ \t#]*(\d+[.:)]?)?[ \t]*(yes|no)([ \t]+(yes|no))*\s*$)|\b(YES|NO),?[ \t]+(YES|NO)\b`)
)

const errNotText = tree.InputError("the file is not plain text, and may be a picture; type or save the answers as plain text")

// inspect looks at the start of a file that is not known to be a list of answers. It gives a
// reason to one that clearly is none, and returns an error for one that it cannot read. A file
// that is named after an input is taken at its word, unless it is a program or an input.
func (c *check) inspect(head []byte, isNamed bool) error {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head) // it replaces what is invalid
	isBinary := bytes.IndexByte(text, 0) >= 0
	startsWith := func(start string) bool { return bytes.HasPrefix(head, []byte(start)) }
	what := ""
	switch format := tree.DetectFormat(head); {
	case c.IsSource:
		if isBinary || !answerList.Match(text) {
			what = "a source or a description"
		}
	case isBinary && startsWith("MZ") || slices.ContainsFunc(programStarts, startsWith):
		what = "a compiled program"
	case inputStart.Match(text):
		what = "a copy of an input"
	case format.Name != "":
		return tree.UnsupportedError(format)
	case isNamed:
	case isBinary:
		return errNotText
	case !answerWord.Match(text):
		what = "no list of YES and NO"
	}
	if what != "" {
		c.reason = "it is " + what + "; only what your program prints is graded"
	}
	return nil
}
