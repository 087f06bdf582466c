package judge

import (
	"fmt"
	"math"

	"example.com/tempter/solver"
)

// maxDigits is the longest number that is read.
const maxDigits = 18

const headerHint = "a case starts with three numbers on one line, N M T"

// A header is a case's N, M and T. All zero is the end of the file.
type header struct{ rows, cols, moves int }

func (r *Reader) readHeader(maxSide int) (h header, err error) {
	start := r.scan.position()
	if r.scan.peek().isCell() {
		return h, r.errorAt(start, "cells where a header should be", "the case before has more rows than its N, or this one has no header")
	}
	h.rows, err = r.readNumber("N")
	if err != nil {
		return h, err
	}
	next, _ := r.scan.skipBlanks()
	if next == lineEnd && r.cases == 0 {
		return h, r.errorAt(start, "this looks like a count of cases, which the format does not have", `remove it, and end the file with "0 0 0"`)
	}
	h.cols, err = r.readNumber("M")
	if err != nil {
		return h, err
	}
	h.moves, err = r.readNumber("T")
	if err != nil {
		return h, err
	}
	if h == (header{}) {
		return h, nil
	}
	if min(h.rows, h.cols) < 1 || max(h.rows, h.cols) > maxSide {
		hint := fmt.Sprintf(`N and M must be 1 to %d, or the header "0 0 0"`, maxSide)
		if maxSide < solver.MaxGridSide {
			hint += fmt.Sprintf("; Reader.ReadGrid takes sides up to %d", solver.MaxGridSide)
		}
		return h, r.errorAt(start, fmt.Sprintf("a maze of %d by %d is outside the size limit", h.rows, h.cols), hint)
	}
	next, _ = r.scan.skipBlanks()
	if next.isDigit() {
		return h, r.errorAt(r.scan.position(), "the header has a fourth number", headerHint)
	}
	return h, nil
}

func (r *Reader) readNumber(name string) (int, error) {
	sym, _ := r.scan.skipBlanks()
	start := r.scan.position()
	switch {
	case sym == inputEnd:
		return 0, r.truncatedError()
	case sym == lineEnd:
		return 0, r.errorAt(start, "the header has no "+name, headerHint)
	case sym == '-':
		return 0, r.errorAt(start, name+" is negative", "N, M and T are whole numbers, without a sign")
	case !sym.isDigit():
		return 0, r.unexpected(fmt.Sprintf("%+q where the number %s should be", r.scan.raw(), name), headerHint)
	}
	var n int64
	for digits := 0; sym.isDigit(); digits++ {
		if digits == maxDigits {
			return 0, r.errorAt(start, fmt.Sprintf("%s passes the limit of %d digits", name, maxDigits), "check the header")
		}
		n = n*10 + int64(sym-'0')
		r.scan.consume(sym)
		sym = r.scan.peek()
	}
	return int(min(n, math.MaxInt)), nil
}

func (r *Reader) truncatedError() *Error {
	return r.errorAt(r.scan.position(), "the file ends inside this case", "it was cut off: save or upload it again")
}
