package split

import (
	"fmt"
	"time"

	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
)

const (
	raiseTimeout = "raise the stack's SolveTimeout and run `tempter retry`, or run `tempter solve` on it"
	caseTooSlow  = " cannot be solved in one invocation; " + raiseTimeout
	chainTooLong = "its work had to start over too often for one chain of invocations; run `tempter retry` to go on"
)

// giveUp returns the .err of an input that has reached a limit. It has the time, so that
// submit can tell it from that of an earlier upload of the same content.
func giveUp(key, reason string) results.Output {
	return results.GiveUp(key, fmt.Sprintf("given up at %s: %s", time.Now().UTC().Format(time.RFC3339Nano), reason))
}

func readingTooSlow(cases int) string {
	return fmt.Sprintf("one invocation could only read its first %d cases, and each part must read the file; %s", cases, raiseTimeout)
}

func overBudget(p pending.Progress, limit time.Duration) string {
	return fmt.Sprintf("%d of %d cases took all the %g minutes that one file may use; raise the stack's MaxSolveMinutes "+
		"and run `tempter retry` to go on from there, or run `tempter solve` on it", p.Solved, p.Cases, limit.Minutes())
}
