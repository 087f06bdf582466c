// Package trial runs a program on test files, and shrinks a file that it fails
// until it shows the fault and little else.
package trial

import (
	"context"
	"slices"
	"time"
)

// maxTimeouts is how many files may use up the time limit before the rest are skipped.
const maxTimeouts = 2

// A Trial tests one program.
type Trial struct {
	Run       Runner
	TimeLimit time.Duration // for each file
	// ShrinkTime bounds the search for a smaller failing file.
	ShrinkTime time.Duration
	// Finished, if set, is called after each file.
	Finished func(Exhibit, Attempt)
}

// A Ruling is the outcome of a trial.
type Ruling struct {
	Verdict  Verdict
	Attempts []Attempt // one for each file
	Failed   int       // the index of the file that gave the verdict, unless that is AC
}

// Try runs the program on each file. A wrong answer or a crash outweighs a timeout.
func (t Trial) Try(ctx context.Context, files []Exhibit) (Ruling, error) {
	r := Ruling{Verdict: AC}
	timeouts := 0
	for _, file := range files {
		a := Attempt{Verdict: NotRun}
		if timeouts < maxTimeouts {
			var err error
			a, err = t.tryFile(ctx, file)
			if err != nil {
				return Ruling{}, err
			}
		}
		if a.Verdict == TLE {
			timeouts++
		}
		if t.Finished != nil {
			t.Finished(file, a)
		}
		r.Attempts = append(r.Attempts, a)
	}
	r.Failed = slices.IndexFunc(r.Attempts, Attempt.isWrong)
	if r.Failed < 0 {
		r.Failed = slices.IndexFunc(r.Attempts, func(a Attempt) bool { return a.Verdict == TLE })
	}
	if r.Failed >= 0 {
		r.Verdict = r.Attempts[r.Failed].Verdict
	}
	return r, nil
}

func (a Attempt) isWrong() bool { return a.Verdict == WA || a.Verdict == RTE }

func (t Trial) tryFile(ctx context.Context, file Exhibit) (Attempt, error) {
	input, err := file.open()
	if err != nil {
		return Attempt{}, err
	}
	defer input.Close()
	return t.Run(ctx, input, file.key, t.TimeLimit)
}
