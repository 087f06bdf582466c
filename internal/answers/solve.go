// Package answers holds a whole file's answers, one bit for each case.
//
// Start with [Solve], which answers one input. Print its answers with [Bits.Text],
// or check someone's output against them with [NewKey] and [Key.Compare].
package answers

import (
	"context"
	"errors"
	"io"

	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/solver/judge"
)

// A Solution is one input's answers, or the reason why it has none.
type Solution struct {
	Answers  *Bits    // if Refused, those of the cases before the fault, which are not for showing
	Messages []string // warnings, followed by the reason if Refused
	Refused  bool
}

// Reason returns why the input is refused, or "" if it is not.
func (s Solution) Reason() string {
	if !s.Refused || len(s.Messages) == 0 {
		return ""
	}
	return s.Messages[len(s.Messages)-1]
}

// Refusal returns the solution of an input that is refused as a whole.
func Refusal(name, reason string) Solution {
	return Solution{Answers: &Bits{}, Messages: []string{layout.Printable(name) + ": " + reason}, Refused: true}
}

// A Solver is [Solve], or a function that stands in for it.
type Solver func(ctx context.Context, name string, input tree.File) (Solution, error)

// Solve answers one input. Bad input gives a refusal, not an error. An error means
// that the input could not be read or ctx ended, and comes with the answers so far.
func Solve(ctx context.Context, name string, input tree.File) (Solution, error) {
	return SolveWith(name, input, func(r *judge.Reader, answers *Bits) error {
		return judge.Solve(ctx, r, answers.AppendAll)
	})
}

// SolveWith is like [Solve], but leaves the cases to read, which must read them all and
// append their answers. It returns nil or [io.EOF] after the last.
func SolveWith(name string, input tree.File, read func(*judge.Reader, *Bits) error) (Solution, error) {
	s := Solution{Answers: &Bits{}}
	err := input.Err
	if err == nil {
		err = inputs.CheckSize(input.Size)
	}
	if err == nil {
		r := judge.NewReader(input, name)
		err = read(r, s.Answers)
		s.Messages = r.Warnings()
	}
	if err == io.EOF { //nolint:errorlint // only a bare EOF is a clean end
		err = nil
	}
	if err == nil && input.HasChecksum {
		_, err = io.Copy(io.Discard, input)
	}
	switch {
	case errors.As(err, new(tree.InputError)):
		refusal := Refusal(name, err.Error())
		refusal.Answers = s.Answers
		return refusal, nil
	case errors.As(err, new(*judge.Error)):
		s.Messages = append(s.Messages, err.Error())
		s.Refused = true
		return s, nil
	}
	return s, err
}
