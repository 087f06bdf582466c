// Package explain shows why a case has its answer, to people and to programs.
// Start with [New] or [WithTimes], and print the [Case] with [Case.Draw] or as JSON.
package explain

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

// A Case is a case with a winning path, or the reason for NO. Its JSON is a released
// format, in report.json and in what `tempter explain --json` prints.
type Case struct {
	Number int           `json:"case"`
	Line   int           `json:"line"`
	T      int           `json:"t"`
	Maze   []string      `json:"maze"`
	Answer string        `json:"answer"`
	Path   [][2]int      `json:"path,omitempty"` // row and column, as indexes into Maze
	Reason solver.Reason `json:"reason,omitempty"`
	Why    string        `json:"why,omitempty"`
	Times  []int         `json:"times,omitzero"`
}

// New explains a case, but leaves Times, which cost more, to the caller.
func New(ctx context.Context, s *solver.Solver, number int, c judge.GridCase) (Case, error) {
	e, err := s.ExplainGrid(ctx, c.Grid, c.T)
	explained := Case{
		Number: number,
		Line:   c.Line,
		T:      c.T,
		Maze:   strings.Fields(c.Grid.String()),
		Answer: answers.Word(e.Path != nil),
		Reason: e.Reason,
		Why:    e.Reason.Describe(),
	}
	open := c.Grid.Rows*c.Grid.Cols - strings.Count(c.Grid.String(), "X")
	if e.Reason == solver.TooFewCells && c.T >= open { // which is clear without counting colours
		explained.Why = fmt.Sprintf("too few cells: the maze has %d open cells, which allow at most %d moves", open, open-1)
	}
	for _, cell := range e.Path {
		explained.Path = append(explained.Path, [2]int{cell.Row, cell.Col})
	}
	return explained, err
}

// WithTimes is New, with every T that works.
func WithTimes(ctx context.Context, s *solver.Solver, number int, c judge.GridCase) (Case, error) {
	explained, err := New(ctx, s, number, c)
	if err != nil {
		return Case{}, err
	}
	times, err := s.TimesGrid(ctx, c.Grid)
	explained.Times = append([]int{}, times...) // so that JSON has an empty list
	return explained, err
}

// The terminal's styles.
const (
	bold  = "1"
	faint = "2"
	red   = "1;31"
	green = "32"
)

func paint(colour bool, style, text string) string {
	if colour {
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	return text
}

// Draw returns the case for a terminal, with its answer and the values of T that work.
func (c Case) Draw(colour bool) string {
	verdict := paint(colour, green, c.Answer)
	if c.Path == nil {
		verdict = paint(colour, red, c.Answer) + ", " + c.Why
	}
	times := "No T works."
	if len(c.Times) > 0 {
		times = "T that work: " + strings.Trim(fmt.Sprint(c.Times), "[]")
	}
	return fmt.Sprintf("Case %d (line %d), T = %d: %s\n%s%s\n", c.Number, c.Line, c.T, verdict, c.DrawMaze(colour), times)
}

// DrawMaze returns the lines of the maze, with the path's moves numbered.
func (c Case) DrawMaze(colour bool) string {
	var out strings.Builder
	moves := map[[2]int]int{}
	for move, cell := range c.Path {
		moves[cell] = move
	}
	// The last move is shown as D, so the one before has the longest number.
	width := 1 + max(2, len(strconv.Itoa(len(c.Path)-2)))
	for row, cells := range c.Maze {
		for col, cell := range cells {
			style := faint
			text := string(cell)
			move, onPath := moves[[2]int{row, col}]
			switch {
			case cell != '.':
				style = bold
			case onPath:
				style = green
				text = strconv.Itoa(move)
			}
			out.WriteString(paint(colour, style, fmt.Sprintf("%*s", width, text)))
		}
		out.WriteByte('\n')
	}
	return out.String()
}
