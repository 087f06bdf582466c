// Package validate checks a file against the statement's exact layout and bounds.
// Start with [Check]. It does not use the judge reader, whose job is the opposite:
// to tolerate what it can, and to stop at the first error.
package validate

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/tempter/internal/gunzip"
	"example.com/tempter/internal/setter/statement"
)

// maxLine is how much of a line is looked at; no valid one comes near it.
const maxLine = 64

// A Fault is one violation of the statement.
type Fault struct {
	Line, Column, Case int
	Problem            string
}

func (f Fault) String() string {
	return fmt.Sprintf("%d:%d: case %d: %s", f.Line, f.Column, f.Case, f.Problem)
}

// Check returns up to limit faults, and whether there are more.
func Check(input io.Reader, bounds statement.Bounds, limit int) (faults []Fault, more bool, err error) {
	c := checker{bounds: bounds}
	in := bufio.NewReader(input)
	for err == nil && len(c.faults) <= limit && !c.stopped {
		var text []byte
		text, err = in.ReadSlice('\n')
		line := string(text[:min(len(text), maxLine)])
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = in.ReadSlice('\n')
		}
		if line != "" {
			c.checkLine(line, err == nil)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
		c.checkEnd()
	}
	return c.faults[:min(len(c.faults), limit)], len(c.faults) > limit, err
}

type checker struct {
	bounds  statement.Bounds
	faults  []Fault
	line    int
	cases   int
	sawCR   bool
	ended   bool // no more cases may come
	stopped bool // see stopAt
	currentCase
}

// currentCase is what has been seen of the current case.
type currentCase struct {
	hasHeader     bool
	headerLine    int
	rows, cols    int // 0 where the header did not say
	rowsSeen      int
	starts, doors int
}

func (c *checker) addFault(column int, problem string) {
	c.addFaultAt(c.line, column, problem)
}

func (c *checker) addFaultAt(line, column int, problem string) {
	c.faults = append(c.faults, Fault{Line: line, Column: column, Case: max(c.cases, 1), Problem: problem})
}

// stopAt adds a fault after which the rest of the file is not worth checking.
func (c *checker) stopAt(column int, problem string) {
	c.ended = true
	c.stopped = true
	c.addFault(column, problem)
}

// checkEnd is called at the end of the file.
func (c *checker) checkEnd() {
	if c.ended {
		return
	}
	c.line++
	c.finishCase()
	c.cases++
	c.addFault(1, `the file ends without "0 0 0"`)
}

func (c *checker) checkLine(line string, hasLineEnd bool) {
	c.line++
	if c.ended {
		c.stopAt(1, fmt.Sprintf(`%q follows "0 0 0"`, line))
		return
	}
	if c.line == 1 && strings.HasPrefix(line, gunzip.Magic) {
		c.stopAt(1, "the file is compressed with gzip, and a judge needs plain text; unpack it first")
		return
	}
	at := strings.IndexByte(line, 0)
	if at >= 0 {
		c.stopAt(at+1, "a zero byte: this is binary, or UTF-16, and not ASCII text")
		return
	}
	line, cr := strings.CutSuffix(strings.TrimSuffix(line, "\n"), "\r")
	line, hasBOM := strings.CutPrefix(line, "\ufeff")
	if hasBOM {
		c.addFault(1, "a byte-order mark")
	}
	trimmed := strings.TrimSpace(line)
	switch {
	case trimmed == "":
		c.addFault(1, "a blank line")
	case c.hasHeader && !looksLikeHeader(trimmed):
		c.checkRow(line)
	default:
		c.finishCase()
		c.checkHeader(line)
	}
	if cr && !c.sawCR {
		c.sawCR = true
		c.addFault(len(line)+1, "the line ends in CR LF, not LF (said once for the whole file)")
	}
	if !hasLineEnd {
		c.addFault(len(line)+1, "the last line has no line end")
	}
}

// looksLikeHeader guesses whether a line, which may be invalid, starts the next case.
func looksLikeHeader(line string) bool {
	return strings.ContainsAny(line[:1], "+-0123456789") && len(strings.Fields(line)) > 1
}

func (c *checker) checkHeader(line string) {
	c.cases++
	c.currentCase = currentCase{hasHeader: true, headerLine: c.line}
	fields := strings.Fields(line)
	if len(fields) != 3 || strings.Join(fields, " ") != line {
		c.addFault(1, fmt.Sprintf(`%q is not "N M T", separated by single spaces`, line))
	}
	if len(fields) != 3 {
		return
	}
	if strings.Join(fields, " ") == "0 0 0" {
		c.ended = true
		return
	}
	column := 0
	number := func(name, text string, lowest, highest int) int {
		column += strings.Index(line[column:], text)
		n, err := strconv.Atoi(text)
		if err != nil || strconv.Itoa(n) != text {
			c.addFault(column+1, fmt.Sprintf("%s is %q, which is not a plain number", name, text))
		} else if n < lowest || n > highest {
			c.addFault(column+1, fmt.Sprintf("%s is %d, and must be %d to %d", name, n, lowest, highest))
		}
		column += len(text)
		return max(n, 0)
	}
	c.rows = number("N", fields[0], statement.MinSide, c.bounds.Side())
	c.cols = number("M", fields[1], statement.MinSide, c.bounds.Side())
	number("T", fields[2], 1, c.bounds.T())
	if c.cases-1 == c.bounds.Cases() {
		c.addFault(1, fmt.Sprintf("a case too many: a file may have %d", c.bounds.MaxCases))
	}
}

func (c *checker) checkRow(line string) {
	c.rowsSeen++
	if c.rowsSeen == c.rows+1 && c.rows > 0 {
		c.addFault(1, fmt.Sprintf("a row too many: N is %d", c.rows))
	}
	column := 0
	for i, cell := range line {
		column++
		switch cell {
		case '.', 'X':
		case 'S':
			c.countEnd(&c.starts, column, "S")
		case 'D':
			c.countEnd(&c.doors, column, "D")
		default:
			_, size := utf8.DecodeRuneInString(line[i:])
			c.addFault(column, fmt.Sprintf("%+q is none of S, D, X and the dot", line[i:i+size]))
		}
	}
	if column != c.cols && c.cols > 0 {
		c.addFault(min(column, c.cols)+1, fmt.Sprintf("the row %q is not %d long, as M says", line, c.cols))
	}
}

func (c *checker) countEnd(n *int, column int, cell string) {
	*n++
	if *n > 1 {
		c.addFault(column, "a second "+cell)
	}
}

func (c *checker) finishCase() {
	if !c.hasHeader || c.rows == 0 {
		return
	}
	if c.rowsSeen < c.rows {
		c.addFault(1, fmt.Sprintf("the maze has %d of its %d rows", c.rowsSeen, c.rows))
	}
	if c.starts == 0 {
		c.addFaultAt(c.headerLine, 1, "the maze has no S")
	}
	if c.doors == 0 {
		c.addFaultAt(c.headerLine, 1, "the maze has no D")
	}
}
