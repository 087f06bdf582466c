// Package tester runs a program on test files, and shrinks a file that it fails
// to a minimal one.
//
// Make the files with [NewTestFile] or [Unpack], and pass them to [Tester.RunAll].
// If the verdict is not AC, go on with [Tester.Shrink].
package tester

import (
	"context"
	"time"
)

// maxTimeouts is how many files may use up the time limit before the rest are skipped.
const maxTimeouts = 2

// A Tester tests one program.
type Tester struct {
	Run        RunFunc
	TimeLimit  time.Duration // the CPU time for each file
	ShrinkTime time.Duration // for the whole search for a smaller failing file
}

// A Result is what a program did on all the files.
type Result struct {
	Verdict    Verdict
	Executions []Execution // one for each file
	Failed     int         // the index of the file that gave the verdict, unless that is AC
}

// RunAll runs the program on each file, and calls finished after each. A wrong
// answer or a crash takes precedence over a timeout.
func (t Tester) RunAll(ctx context.Context, files []TestFile, finished func(TestFile, Execution)) (Result, error) {
	r := Result{Verdict: AC}
	timeouts := 0
	for i, file := range files {
		e := Execution{Verdict: Skipped}
		if timeouts < maxTimeouts {
			var err error
			e, err = t.runFile(ctx, file)
			if err != nil {
				return Result{}, err
			}
		}
		if e.Verdict == TLE {
			timeouts++
		}
		if e.Verdict.isWrong() && !r.Verdict.isWrong() || e.Verdict == TLE && r.Verdict == AC {
			r.Verdict = e.Verdict
			r.Failed = i
		}
		finished(file, e)
		r.Executions = append(r.Executions, e)
	}
	return r, nil
}

func (t Tester) runFile(ctx context.Context, file TestFile) (Execution, error) {
	input, err := file.open()
	if err != nil {
		return Execution{}, err
	}
	defer input.Close()
	return t.Run(ctx, input, file.key, t.TimeLimit)
}
