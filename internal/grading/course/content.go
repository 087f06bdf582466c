package course

import (
	"bytes"
	"io"
	"regexp"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxTyped is the most HTML that is read as typed text.
const maxTyped = 4 << 20

var (
	// programStarts are those of ELF, Mach-O and a script.
	programStarts = []string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe", "\xca\xfe\xba\xbe", "#!/"}
	inputStart    = regexp.MustCompile(`^(?:\x{feff})?\s*\d+[ \t]+\d+[ \t]+\d+\s*[.XSD]`)
)

// Disguised says what a file is that has the name of answers and starts with
// head, if it is plainly something else.
func Disguised(head []byte) string {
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
func (h HandIn) Text(file io.Reader) (io.Reader, error) {
	if !h.IsTyped {
		return file, nil
	}
	page, err := io.ReadAll(io.LimitReader(file, maxTyped))
	if err != nil {
		return nil, err
	}
	if field := typedInReceipt.FindSubmatch(page); h.IsReceipt && field != nil {
		page = field[1]
	}
	return bytes.NewReader(withoutMarkup(page)), nil
}

// withoutMarkup returns a page's text. Canvas puts the assignment's title and the
// student's name in a first heading, which is left out.
func withoutMarkup(page []byte) []byte {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	var text []byte
	var skipping atom.Atom
	hasTitle := false
	for {
		kind := tokens.Next()
		token := tokens.Token()
		switch {
		case kind == html.ErrorToken:
			return bytes.ReplaceAll(text, []byte("\u00a0"), []byte(" "))
		case kind == html.EndTagToken && token.DataAtom == skipping:
			skipping = 0
			text = append(text, '\n')
		case skipping != 0:
		case kind == html.TextToken:
			text = append(text, token.Data...)
		case kind == html.StartTagToken && slices.Contains(unseenTags, token.DataAtom):
			skipping = token.DataAtom
			hasTitle = hasTitle || skipping == atom.Title
		case kind == html.StartTagToken && token.DataAtom == atom.H1 && hasTitle:
			skipping = atom.H1
			hasTitle = false
		case !slices.Contains(inlineTags, token.DataAtom):
			text = append(text, '\n')
		}
	}
}

var (
	unseenTags = []atom.Atom{atom.Title, atom.Style, atom.Script}
	inlineTags = []atom.Atom{atom.Span, atom.B, atom.Strong, atom.I, atom.Em, atom.U, atom.Font, atom.A}
)
