package trial

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver/judge"
)

const (
	// maxShrunk is the most cases of a file that are taken into memory to shrink it.
	maxShrunk = 200_000
	// minProbe is the least time that a run is given in the search for a hang.
	minProbe = 50 * time.Millisecond
)

// A Culprit is the smallest file found that a program fails.
type Culprit struct {
	Input   []byte
	Puzzles []statement.Puzzle
	Attempt Attempt
	// IsMinimal says that shrinking came to its end: no case can be left out.
	IsMinimal bool
	// NeedsLayout says that the program fails the file as it is, and not its cases
	// laid out as in the statement. Attempt is then that of the file.
	NeedsLayout bool
}

// Shrink looks for the smallest file that fails as the ruling's did.
func (t Trial) Shrink(ctx context.Context, files []Exhibit, r Ruling) (Culprit, error) {
	failed := r.Attempts[r.Failed]
	puzzles, text, err := readPuzzles(files[r.Failed])
	if err != nil {
		return Culprit{}, err
	}
	s := &shrinker{Trial: t, ctx: ctx, deadline: time.Now().Add(t.ShrinkTime), limit: t.TimeLimit, wantsTLE: failed.Verdict == TLE}
	s.Culprit = Culprit{Input: text, Puzzles: puzzles, Attempt: failed}
	if !bytes.Equal(text, statement.Render(puzzles)) && !s.try(puzzles) {
		s.NeedsLayout = len(puzzles) < maxShrunk && !s.isOutOfTime()
		return s.Culprit, s.err
	}
	if s.wantsTLE && s.shrinkHang(r) {
		return s.Culprit, s.err
	}
	s.shrink()
	return s.Culprit, s.err
}

// readPuzzles returns a file's cases, and the text that they were read from.
func readPuzzles(file Exhibit) (puzzles []statement.Puzzle, _ []byte, _ error) {
	input, err := file.open()
	if err != nil {
		return nil, nil, err
	}
	defer input.Close()
	var text bytes.Buffer
	r := judge.NewReader(io.TeeReader(input, &text), file.Name)
	for len(puzzles) < maxShrunk {
		c, err := r.ReadGrid()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, nil, err
		}
		puzzles = append(puzzles, statement.FromCase(c))
	}
	return puzzles, text.Bytes(), nil
}

type shrinker struct {
	Trial
	Culprit  // the smallest so far
	ctx      context.Context
	deadline time.Time
	limit    time.Duration
	wantsTLE bool
	passes   map[string]bool // the files that have been tried in vain
	err      error
}

func (s *shrinker) isOutOfTime() bool { return s.err != nil || time.Now().After(s.deadline) }

// try runs the program on a file, and keeps that if it fails in the same way.
func (s *shrinker) try(puzzles []statement.Puzzle) bool {
	input := statement.Render(puzzles)
	if len(puzzles) == 0 || s.passes[string(input)] || s.isOutOfTime() {
		return false
	}
	file, err := newExhibit(s.ctx, "the smaller file", "", input)
	var a Attempt
	if err == nil {
		a, err = Trial{Run: s.Run, TimeLimit: s.limit}.tryFile(s.ctx, file)
	}
	s.err = err
	if err != nil || s.wantsTLE && a.Verdict != TLE || !s.wantsTLE && !a.isWrong() {
		if s.passes == nil {
			s.passes = map[string]bool{}
		}
		s.passes[string(input)] = true
		return false
	}
	s.Input = input
	s.Puzzles = puzzles
	s.Attempt = a
	return true
}

// shrinkHang shrinks with a short time limit, since each try that hangs takes all
// of it, and then checks with the real one. It reports whether that held: a
// program that is merely slow needs many cases to pass the limit.
func (s *shrinker) shrinkHang(r Ruling) bool {
	startUp := s.TimeLimit / 10
	for _, a := range r.Attempts {
		if a.Verdict == AC {
			startUp = min(startUp, a.Took)
		}
	}
	probe := *s
	probe.passes = nil
	probe.limit = max(minProbe, 3*startUp)
	probe.deadline = time.Now().Add(time.Until(s.deadline) / 2)
	probe.shrink()
	s.err = probe.err
	if !s.try(probe.Puzzles) {
		return false
	}
	s.IsMinimal = probe.IsMinimal
	return true
}

func (s *shrinker) shrink() {
	s.tryAroundTheMistake()
	for before := -1; before != size(s.Puzzles); {
		before = size(s.Puzzles)
		s.dropCases()
		for i := 0; i < len(s.Puzzles) && len(s.Puzzles) <= maxSimplified; i++ {
			s.simplify(i)
		}
	}
	s.IsMinimal = !s.isOutOfTime()
}

// maxSimplified is the most cases that are worth making smaller one by one.
const maxSimplified = 8

// size falls with each step of shrinking.
func size(puzzles []statement.Puzzle) (n int) {
	for _, p := range puzzles {
		n += 3*len(p.Cells) - p.Longest() + min(p.T, 1<<20)
	}
	return n
}

// tryAroundTheMistake tries what most faults need: the case that went wrong, alone
// or with the one before. Those that print twice show only in the one after.
func (s *shrinker) tryAroundTheMistake() {
	all := s.Puzzles
	wrong := min(s.Attempt.Case, len(all))
	if wrong == 0 {
		return
	}
	for _, from := range []int{wrong - 1, wrong - 2, 0} {
		if s.try(all[max(from, 0):wrong]) {
			return
		}
	}
}

// dropCases leaves out ever smaller runs of cases.
func (s *shrinker) dropCases() {
	for run := (len(s.Puzzles) + 1) / 2; run > 0 && !s.isOutOfTime(); run = min(run/2, len(s.Puzzles)) {
		for end := len(s.Puzzles); end > 0 && !s.isOutOfTime(); end -= run {
			s.try(slices.Concat(s.Puzzles[:max(end-run, 0)], s.Puzzles[end:]))
		}
	}
}

// simplify makes one case smaller for as long as the file fails.
func (s *shrinker) simplify(i int) {
	for improved := true; improved; {
		improved = false
		for simpler := range simplerThan(s.Puzzles[i]) {
			changed := slices.Clone(s.Puzzles)
			changed[i] = simpler
			improved = s.try(changed)
			if improved {
				break
			}
		}
	}
}
