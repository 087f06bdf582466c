package tester

import (
	"bytes"
	"context"
	"io"
	"slices"
	"time"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver/judge"
)

const (
	// maxShrinkCases is the most cases of a file that are taken into memory to shrink it.
	maxShrinkCases = 200_000
	// minProbeLimit is the least time that a run is given in the search for a hang.
	minProbeLimit = 50 * time.Millisecond
	// timeoutMargin is how many time limits a smaller file must take to be kept, so
	// that it is too slow when it is run again.
	timeoutMargin = 1.5
)

// A MinimalFailure is the smallest file found that a program fails.
type MinimalFailure struct {
	Input     []byte
	Cases     []statement.Case
	Execution Execution
	// Limit is the time limit that the program was tested with.
	Limit time.Duration
	// IsMinimal says that shrinking ran to completion: no case can be left out.
	IsMinimal bool
	// DependsOnLayout says that the program fails the file as it is, and not its cases
	// laid out as in the statement. Execution is then that of the file.
	DependsOnLayout bool
}

// Shrink looks for the smallest file that fails the way that the result's failed file did.
func (t Tester) Shrink(ctx context.Context, files []TestFile, r Result) (MinimalFailure, error) {
	failed := r.Executions[r.Failed]
	cases, text, err := readCases(files[r.Failed])
	if err != nil {
		return MinimalFailure{}, err
	}
	s := &shrinker{Tester: t, ctx: ctx, deadline: time.Now().Add(t.ShrinkTime), tried: map[string]bool{}}
	s.MinimalFailure = MinimalFailure{Input: text, Cases: cases, Execution: failed, Limit: t.TimeLimit}
	if !bytes.Equal(text, statement.Render(cases)) {
		stillFails := s.try(cases)
		if !stillFails {
			s.DependsOnLayout = len(cases) < maxShrinkCases && !s.isOutOfTime()
			return s.MinimalFailure, s.err
		}
	}
	if failed.Verdict == TLE {
		s.shrinkTimeout(r)
	} else {
		s.shrink()
	}
	return s.MinimalFailure, s.err
}

// readCases returns a file's cases, and the text that they were read from.
func readCases(file TestFile) (cases []statement.Case, _ []byte, _ error) {
	input, err := file.open()
	if err != nil {
		return nil, nil, err
	}
	defer input.Close()
	var text bytes.Buffer
	r := judge.NewReader(io.TeeReader(input, &text), file.Name)
	for read, err := range r.All() {
		if err != nil {
			return nil, nil, err
		}
		cases = append(cases, statement.FromGridCase(read))
		if len(cases) == maxShrinkCases {
			break
		}
	}
	return cases, text.Bytes(), nil
}

// A shrinker holds the state of one call to Shrink.
type shrinker struct {
	Tester
	MinimalFailure // the smallest so far
	ctx            context.Context
	deadline       time.Time
	tried          map[string]bool // the inputs on which the program did not fail in the same way
	err            error
}

func (s *shrinker) isOutOfTime() bool { return s.err != nil || time.Now().After(s.deadline) }

// try runs the program on a file, and keeps that if it fails in the same way.
func (s *shrinker) try(cases []statement.Case) bool {
	input := statement.Render(cases)
	if len(cases) == 0 || s.tried[string(input)] || s.isOutOfTime() {
		return false
	}
	file, err := NewTestFile(s.ctx, "the smaller file", "", input)
	var e Execution
	if err == nil {
		e, err = s.runFile(s.ctx, file)
	}
	s.err = err
	if err != nil || e.Verdict != s.Execution.Verdict || e.Exit != s.Execution.Exit {
		s.tried[string(input)] = true
		return false
	}
	s.Input = input
	s.Cases = cases
	s.Execution = e
	return true
}

// shrinkTimeout shrinks with a short time limit, since each run that hangs takes
// all of it, and then confirms with the full limit. If that passes, it shrinks with
// the full limit: a program that is merely slow needs many cases to exceed it.
func (s *shrinker) shrinkTimeout(r Result) {
	startUp := s.TimeLimit / 10
	for _, e := range r.Executions {
		if e.Verdict == AC {
			startUp = min(startUp, e.WallTime)
		}
	}
	s.TimeLimit = time.Duration(timeoutMargin * float64(s.TimeLimit))
	probe := *s
	probe.tried = map[string]bool{}
	probe.TimeLimit = max(minProbeLimit, 3*startUp)
	probe.deadline = time.Now().Add(time.Until(s.deadline) / 2)
	probe.shrink()
	s.err = probe.err
	stillFails := s.try(probe.Cases)
	if stillFails {
		s.IsMinimal = probe.IsMinimal
	} else {
		s.shrink()
	}
}

func (s *shrinker) shrink() {
	if wrong := min(s.Execution.Case, len(s.Cases)); wrong > 0 { // most bugs need only that case, and the one before
		s.try(s.Cases[max(wrong-2, 0):wrong])
	}
	for before := -1; before != size(s.Cases); {
		before = size(s.Cases)
		s.dropCases()
		for i := 0; i < len(s.Cases) && len(s.Cases) <= maxSimplifyCases; i++ {
			s.simplify(i)
		}
	}
	s.IsMinimal = !s.isOutOfTime()
}

// maxSimplifyCases is the most cases that are worth making smaller one by one.
const maxSimplifyCases = 8

// size measures a file so that each step of shrinking makes it smaller.
func size(cases []statement.Case) (n int) {
	for _, c := range cases {
		n += 3*len(c.Cells) - c.MaxMoves() + min(c.T, 1<<20)
	}
	return n
}

// dropCases leaves out ever smaller runs of cases.
func (s *shrinker) dropCases() {
	for run := (len(s.Cases) + 1) / 2; run > 0 && !s.isOutOfTime(); run = min(run/2, len(s.Cases)) {
		for end := len(s.Cases); end > 0 && !s.isOutOfTime(); end -= run {
			s.try(slices.Concat(s.Cases[:max(end-run, 0)], s.Cases[end:]))
		}
	}
}

// simplify makes one case smaller for as long as the file fails.
func (s *shrinker) simplify(i int) {
	for improved := true; improved; {
		improved = false
		for _, simpler := range simplerThan(s.Cases[i]) {
			changed := slices.Clone(s.Cases)
			changed[i] = simpler
			improved = s.try(changed)
			if improved {
				break
			}
		}
	}
}
