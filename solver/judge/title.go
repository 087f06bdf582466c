package judge

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
)

// titlePrefixLen is how many symbols of a line decide whether it is a title.
const titlePrefixLen = 1024

// gridAfterNumber finds a whole case on a line whose start was mistyped.
var gridAfterNumber = regexp.MustCompile(`[0-9][.X]*(S[.X]*D|D[.X]*S)[.X]*([0-9]|$)`)

// skipTitles moves to the first header.
func (r *Reader) skipTitles() error {
	var first position
	var firstText string
	last := 0 // the line of the latest title, or 0 before the first
	for {
		sym := r.scan.skipBlankLines()
		at := r.scan.position()
		switch {
		case sym == inputEnd && last == 0:
			return r.errorAt(at, "the file is empty", `a file holds cases, and then "0 0 0"`)
		case sym == inputEnd:
			return r.noCaseError(first, firstText)
		case sym.isDigit():
			if last == first.line && last > 0 {
				r.warn(first, fmt.Sprintf("line %d was skipped as a title: %q", last, firstText))
			} else if last > 0 {
				r.warn(first, fmt.Sprintf("lines %d to %d were skipped as titles: %q", first.line, last, firstText))
			}
			return nil
		}
		text := r.scan.excerpt()
		err := r.skipTitle(last)
		if err != nil {
			if r.scan.peek() != binaryByte {
				err.Text = text
			}
			return err
		}
		if last == 0 {
			first = at
			firstText = text
		}
		last = at.line
	}
}

// skipTitle skips a line, and returns an error if it may be part of a case.
func (r *Reader) skipTitle(previous int) *Error {
	at := r.scan.position()
	var prefix []byte
	for sym := r.scan.peek(); !sym.endsLine(); sym = r.scan.peek() {
		if sym == binaryByte {
			return r.unexpected("", "")
		}
		if sym != blank && len(prefix) < titlePrefixLen {
			prefix = append(prefix, byte(sym))
		}
		r.scan.consume(sym)
	}
	switch {
	case len(prefix) > 1 && symbol(prefix[0]).isSign() && symbol(prefix[1]).isDigit():
		return r.errorAt(at, "N has a sign, or is negative", headerHint)
	case len(bytes.Trim(prefix, ".XSD")) == 0 && previous > 0:
		return r.errorAt(at, "cells come before any header", fmt.Sprintf("line %d should be three numbers, N M T", previous))
	case len(bytes.Trim(prefix, ".XSD")) == 0:
		return r.errorAt(at, "cells come before any header", headerHint)
	case gridAfterNumber.Match(prefix):
		return r.errorAt(at, "a case follows other text on its line", "remove that text, or fix the header")
	}
	return nil
}

func (r *Reader) noCaseError(first position, text string) *Error {
	err := r.errorAt(first, "the file holds no case", headerHint)
	withoutAnswers := strings.NewReplacer("YES", "", "NO", "").Replace(strings.ToUpper(text))
	if strings.Trim(withoutAnswers, " \t,") == "" {
		err.Problem = "this looks like an output file"
		err.Hint = "give the input, with the mazes, instead"
	}
	err.Text = text
	return err
}
