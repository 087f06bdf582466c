package judge

import (
	"encoding/binary"

	"example.com/tempter/solver"
)

// maxLooseDigits is far too few for a number to overflow.
const maxLooseDigits = 4

// readLoose is the second fast path, and reports whether it took a case. It
// takes one of any size that is wholly in the buffer, whose rows have no gaps
// within them, and whose other gaps are spaces, tabs, LF and CRLF. Anything
// else, and every error, it leaves to readTolerant.
func (r *Reader) readLoose(c *GridCase, maxSide int) bool {
	s := &r.scan
	if s.pos == s.end || s.afterCR {
		return false
	}
	text := s.buf
	text[s.end] = 0 // ends any number, gap or row
	p, linesBefore := skipGap(text, s.pos)
	rows, p := parseNumber(text, p)
	p, linesAfterN := skipGap(text, p)
	cols, p := parseNumber(text, p)
	p, linesAfterM := skipGap(text, p)
	moves, p := parseNumber(text, p)
	p, linesAfterT := skipGap(text, p)
	if min(rows, cols) < 1 || max(rows, cols) > maxSide || moves < 0 || linesAfterN+linesAfterM > 0 {
		return false
	}
	c.T = moves
	c.Line = s.line + linesBefore + 1
	c.Grid = solver.Grid{Rows: rows, Cols: cols}
	p, linesOfRows, ok := parseRows(text, p, &c.Grid)
	if ok {
		s.advance(p, linesBefore+linesAfterT+linesOfRows)
	}
	return ok
}

// skipGap skips spaces, tabs, LF and CRLF, and counts the line ends.
func skipGap(text []byte, p int) (end, lines int) {
	for ; ; p++ {
		c := text[p]
		switch {
		case c > ' ':
			return p, lines
		case c == '\n':
			lines++
		case c != ' ' && c != '\t' && (c != '\r' || text[p+1] != '\n'):
			return p, lines
		}
	}
}

// parseNumber returns -1 if there is no number at p, or a long one.
func parseNumber(text []byte, p int) (n, end int) {
	for end = p; symbol(text[end]).isDigit(); end++ {
		n = 10*n + int(text[end]-'0')
	}
	if end == p || end-p > maxLooseDigits {
		return -1, end
	}
	return n, end
}

// The kinds of gap after a row, as members of a set.
const (
	noGap = 1 << iota
	blankGap
	lineGap
)

// parseRows fills in a grid whose size is set, and skips the gap after it.
func parseRows(text []byte, p int, g *solver.Grid) (end, lines int, ok bool) {
	cols := g.Cols
	inWord := ^uint64(0) >> (uint(64-8*min(cols, 8)) % 64)
	inRow := (rowMasks(1)<<(uint(cols)%64) - 1) * eachMask
	var ends cellFinder
	var gapsBetween, gap uint
	walls := g.Walls[:g.Rows]
	for row := range walls {
		cells, badCells := parseCells(binary.LittleEndian.Uint64(text[p : p+8]))
		if badCells&inWord != 0 {
			return 0, 0, false
		}
		rowEnd := p + cols
		if cols > 8 {
			// The row's last eight cells overlap its first eight.
			last, badCells := parseCells(binary.LittleEndian.Uint64(text[rowEnd-8 : rowEnd]))
			if badCells != 0 {
				return 0, 0, false
			}
			cells |= last << (uint(cols-8) % 64)
		}
		cells &= inRow
		walls[row] = uint16(cells >> wallShift)
		ends = ends.with(cells)

		gapsBetween |= gap
		var ended int
		p, ended = skipGap(text, rowEnd)
		lines += ended
		gap = noGap << (boolToUint(p > rowEnd) + boolToUint(ended > 0))
	}
	var oneStart, oneDoor bool
	g.Start, oneStart = ends.find(startShift, g.Rows)
	g.Door, oneDoor = ends.find(doorShift, g.Rows)
	// Gaps of mixed kinds may be an error: rows that share a line, or N and M swapped.
	evenlyLaidOut := gapsBetween&(gapsBetween-1) == 0
	lastRowEnds := gap == lineGap || symbol(text[p]).isDigit()
	return p, lines, oneStart && oneDoor && evenlyLaidOut && lastRowEnds
}
