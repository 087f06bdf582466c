// Package outputs solves inputs and puts their results: in a store, in a zip or
// in a local folder. It is the only writer of results, so the function, the
// grader and the command line behave alike.
package outputs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/tree"
	"example.com/tempter/solver/judge"
)

// A Result is what one input gets.
type Result struct {
	Answers  *Answers // not to be shown if Refused
	Messages []string // warnings, and last the reason if Refused
	Refused  bool
}

// Refusal returns the result of an input that is wrong as a whole.
func Refusal(name, problem string) Result {
	return Result{Answers: &Answers{}, Messages: []string{layout.Printable(name) + ": " + problem}, Refused: true}
}

// CheckSize refuses at once what the reader would refuse only after reading it.
func CheckSize(size uint64) error {
	if size > uint64(judge.MaxBytes) {
		return tree.Fault(fmt.Sprintf("%d bytes pass the limit of %d GiB; split the file", size, judge.MaxBytes>>30))
	}
	return nil
}

// Solve answers one input. Bad input is a result. An error is our own trouble,
// and comes with the answers so far.
func Solve(ctx context.Context, name string, input tree.Content) (Result, error) {
	result := Result{Answers: &Answers{}}
	err := input.Err
	if err == nil {
		err = CheckSize(input.Size)
	}
	if err == nil {
		r := judge.NewReader(input, name)
		err = judge.Solve(ctx, r, result.Answers.add)
		result.Messages = r.Warnings()
	}
	if err == nil && input.HasChecksum {
		_, err = io.Copy(io.Discard, input)
	}
	switch {
	case errors.As(err, new(tree.Fault)):
		return Refusal(name, err.Error()), nil
	case errors.As(err, new(*judge.Error)):
		result.Messages = append(result.Messages, err.Error())
		result.Refused = true
		return result, nil
	}
	return result, err
}

// Files are the contents of an input's two results. A nil one must not exist.
type Files struct{ Out, Err io.ReadSeeker }

func (r Result) files() Files {
	f := Files{Err: lines(r.Messages)}
	if !r.Refused {
		f.Out = r.Answers.Text()
	}
	return f
}

// lines returns messages as the text of an .err file, or nil if there are none.
func lines(messages []string) io.ReadSeeker {
	if len(messages) == 0 {
		return nil
	}
	return strings.NewReader(strings.Join(messages, "\n") + "\n")
}

// put passes write both results of the input at path. The order is such that an
// .out never stands beside the refusal of a newer input, and is there only once
// its warnings are.
func (f Files) put(path string, write func(path string, content io.ReadSeeker) error) error {
	outPath, errPath := layout.ResultPaths(path)
	if f.Out == nil {
		if err := write(outPath, nil); err != nil {
			return err
		}
		return write(errPath, f.Err)
	}
	if err := write(errPath, f.Err); err != nil {
		return err
	}
	return write(outPath, f.Out)
}
