package tester

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/solver"
	"example.com/tempter/solver/judge"
)

const (
	maxCasesDrawn = 3 // of more, only the one that went wrong is drawn
	maxLinesShown = 8
)

// Describe returns the failure as text for a terminal: its mazes, each with its path
// or the reason for NO, and what the program printed.
func (f MinimalFailure) Describe(ctx context.Context, colour bool) (string, error) {
	var out strings.Builder
	fmt.Fprintln(&out, f.headline())
	failed := len(f.Cases) // a crash or a timeout needs all up to the last
	if f.Execution.Verdict == WA {
		failed = max(min(f.Execution.Case, len(f.Cases)), 1)
	}
	if len(f.Cases) > maxCasesDrawn {
		fmt.Fprintf(&out, "Only case %d is drawn; -o saves the whole file.\n", failed)
	}
	var s solver.Solver
	line := 1
	for i, one := range f.Cases {
		if len(f.Cases) <= maxCasesDrawn || i+1 == failed {
			explained, err := explain.WithTimes(ctx, &s, i+1, judge.GridCase{Grid: one.Grid(), T: one.T, Line: line})
			if err != nil {
				return "", err
			}
			fmt.Fprint(&out, "\n", explained.Draw(colour))
		}
		line += 1 + one.Rows
	}
	fmt.Fprint(&out, "\n", f.Execution.describe(f.Limit))
	writePrinted(&out, "It printed", f.Execution.Stdout, 0)
	if len(f.Execution.Stderr) > 0 {
		writePrinted(&out, "On stderr", f.Execution.Stderr, maxLinesShown)
	}
	return out.String(), nil
}

func (f MinimalFailure) headline() string {
	n := len(f.Cases)
	switch {
	case f.DependsOnLayout:
		return "It passes these cases when they are laid out as in the statement, so it fails on the file's layout; see `tempter validate`."
	case n == 1:
		return "The smallest failing file has one case:"
	case f.Execution.Verdict == TLE:
		return fmt.Sprintf("The smallest failing file found has %d cases.", n)
	case n == 2 && f.IsMinimal:
		return "The smallest failing file has two cases, and the bug needs both: neither alone fails in this way."
	case f.IsMinimal:
		return fmt.Sprintf("The smallest failing file has %d cases, and the bug needs them all.", n)
	default:
		return fmt.Sprintf("Time ran out for shrinking, at %d cases.", n)
	}
}

func (e Execution) describe(limit time.Duration) string {
	switch {
	case e.Verdict == TLE && e.CPUTime > limit:
		return fmt.Sprintf("The program ran out of time: it had used %.2fs of CPU time, and the limit is %v.\n"+
			"If it is right and only needs longer, raise --time-limit.\n", e.CPUTime.Seconds(), limit)
	case e.Verdict == TLE:
		return fmt.Sprintf("The program ran out of time: it was stopped after %.2fs, in which it used only %.2fs of CPU time.\n"+
			"It may have been waiting for something, or the machine is very busy. A larger --time-limit also lets it wait longer.\n",
			e.WallTime.Seconds(), e.CPUTime.Seconds())
	case e.Verdict == RTE:
		return "The program crashed: " + e.Exit + ".\n"
	case e.Expected == answers.EndOfFile:
		return fmt.Sprintf("After the last answer, the program went on with %s.\n", e.Found)
	case e.Found == answers.EndOfFile:
		return fmt.Sprintf("The program gave no answer to case %d.\n", e.Case)
	}
	return fmt.Sprintf("Case %d is %s, and the program said %s.\n", e.Case, e.Expected, e.Found)
}

// writePrinted shows the first lines of text, and that many of its last.
func writePrinted(out *strings.Builder, label string, text []byte, lastLines int) {
	if len(text) == 0 {
		fmt.Fprintf(out, "%s nothing.\n", label)
		return
	}
	fmt.Fprintf(out, "%s:\n", label)
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if len(lines) > maxLinesShown+lastLines {
		lines = slices.Replace(lines, maxLinesShown, len(lines)-lastLines, "…")
	}
	for _, line := range lines {
		line = strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    ") // stack traces indent with tabs
		fmt.Fprintf(out, "  %s\n", layout.Printable(fmt.Sprintf("%.200s", line)))
	}
}
