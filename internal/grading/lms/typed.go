package lms

import (
	"bytes"
	"io"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxTyped is the most HTML that is read as typed text.
const maxTyped = 4 << 20

// TypedText returns what a student typed, given the page or the receipt in which
// the platform saved it.
func TypedText(file io.Reader, isReceipt bool) (io.Reader, error) {
	page, err := io.ReadAll(io.LimitReader(file, maxTyped))
	if err != nil {
		return nil, err
	}
	field := typedInReceipt().FindSubmatch(page)
	if isReceipt && field != nil {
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
