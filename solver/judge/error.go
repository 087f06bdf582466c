package judge

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An Error is a mistake in the input itself, which reading again will not fix.
// An error from the underlying reader is returned as it is, never as an Error.
type Error struct {
	File         string
	Line, Column int    // from 1; columns count characters
	Case         int    // from 1
	Problem      string // what is wrong
	Text         string // the input around the error, if there is any
	Hint         string // what to do about it
}

// Error returns one line: FILE:LINE:COL: case K: problem, in "text"; hint.
func (e *Error) Error() string {
	text := ""
	if e.Text != "" {
		text = fmt.Sprintf(", in %q", e.Text)
	}
	at := position{line: e.Line, column: e.Column}
	return fmt.Sprintf("%s: case %d: %s%s; %s", at.in(e.File), e.Case, e.Problem, text, e.Hint)
}

type position struct{ line, column int }

// in returns FILE:LINE:COL, and quotes a name that could garble a terminal.
func (p position) in(file string) string {
	if !utf8.ValidString(file) || strings.ContainsFunc(file, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		file = strconv.Quote(file)
	}
	return fmt.Sprintf("%s:%d:%d", file, p.line, p.column)
}

// errorAt returns an Error on the line that is being read.
func (r *Reader) errorAt(at position, problem, hint string) *Error {
	return &Error{
		File:    r.name,
		Line:    at.line,
		Column:  at.column,
		Case:    r.cases + 1,
		Problem: problem,
		Text:    r.scan.excerpt(),
		Hint:    hint,
	}
}

// unexpected returns an Error at the next symbol. If that is binary, wrongly
// encoded or not ASCII, the error says so in place of the given problem or hint.
func (r *Reader) unexpected(problem, hint string) *Error {
	at := r.scan.position()
	sym := r.scan.peek()
	raw := r.scan.raw()
	switch {
	case sym == binaryByte:
		problem = fmt.Sprintf("%+q is a control character, so this is not plain text", raw)
		hint = "save the file as UTF-8 text, or as UTF-16 with a byte-order mark; if it is a zip, unpack it or solve it as NAME.zip"
	case !utf8.ValidString(raw):
		hint = "the file is in an older encoding: save it as UTF-8"
	case sym == other && len(raw) > 1:
		hint = "it may be invisible, or only look right: retype it"
	}
	return r.errorAt(at, problem, hint)
}

func (r *Reader) warn(at position, message string) {
	r.warnings = append(r.warnings, at.in(r.name)+": warning: "+message)
}

func pluralize(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
