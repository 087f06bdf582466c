package trial

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

const (
	maxDrawn      = 3 // cases
	maxLinesShown = 8
)

// Story returns the culprit for a terminal: its mazes, each with its path or its
// reason, and what the program made of them.
func (c Culprit) Story(ctx context.Context, colour bool) (string, error) {
	var out strings.Builder
	fmt.Fprintln(&out, c.headline())
	first := 0
	if len(c.Puzzles) > maxDrawn {
		first = max(min(c.Attempt.Case, len(c.Puzzles))-1, 0)
	}
	var s solver.Solver
	r := judge.NewReader(bytes.NewReader(statement.Render(c.Puzzles)), "")
	for i := range c.Puzzles {
		read, err := r.ReadGrid()
		if err != nil {
			return "", err
		}
		if len(c.Puzzles) > maxDrawn && i != first {
			continue
		}
		explained, err := explain.WithTimes(ctx, &s, i+1, read)
		if err != nil {
			return "", err
		}
		fmt.Fprint(&out, "\n", explained.Draw(colour))
	}
	fmt.Fprint(&out, "\n", c.Attempt.describe())
	writePrinted(&out, "It printed", c.Attempt.Stdout)
	if len(c.Attempt.Stderr) > 0 {
		writePrinted(&out, "On stderr", c.Attempt.Stderr)
	}
	return out.String(), nil
}

func (c Culprit) headline() string {
	switch n := len(c.Puzzles); {
	case c.NeedsLayout:
		return "It passes these cases when they are laid out as in the statement, so it fails on the file's layout; see `tempter validate`."
	case n == 1:
		return "The smallest failing file has one case:"
	case n == 2 && c.IsMinimal:
		return "The smallest failing file has two cases, and the fault needs both: each alone is answered rightly."
	case c.Attempt.Verdict == TLE:
		return fmt.Sprintf("The smallest failing file found has %d cases, which together take too long. One of them:", n)
	case c.IsMinimal:
		return fmt.Sprintf("The smallest failing file has %d cases, and the fault needs them all.", n)
	default:
		return fmt.Sprintf("Time ran out for shrinking, at %d cases.", n)
	}
}

func (a Attempt) describe() string {
	switch {
	case a.Verdict == TLE:
		return "The program ran out of time.\n"
	case a.Verdict == RTE:
		return "The program crashed: " + a.Exit + ".\n"
	case a.Expected == answers.EndOfFile:
		return fmt.Sprintf("After the last answer, the program went on with %s.\n", a.Found)
	case a.Found == answers.EndOfFile:
		return fmt.Sprintf("The program gave no answer to case %d.\n", a.Case)
	}
	return fmt.Sprintf("Case %d is %s, and the program said %s.\n", a.Case, a.Expected, a.Found)
}

func writePrinted(out *strings.Builder, label string, text []byte) {
	if len(text) == 0 {
		fmt.Fprintf(out, "%s nothing.\n", label)
		return
	}
	fmt.Fprintf(out, "%s:\n", label)
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	for _, line := range lines[:min(len(lines), maxLinesShown)] {
		fmt.Fprintf(out, "  %s\n", layout.Printable(fmt.Sprintf("%.200s", strings.TrimSuffix(line, "\r"))))
	}
	if len(lines) > maxLinesShown {
		fmt.Fprintln(out, "  …")
	}
}
