// Package result turns inputs, single or zipped, into answers and messages. The
// function and the command line both use it, so that they behave alike.
package result

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/tempter/internal/archive"
	"example.com/tempter/solver/judge"
)

// A Result is what one input gets.
type Result struct {
	Answers  *Answers // not to be shown if Refused
	Messages []string // warnings, and last the reason if Refused
	Refused  bool
}

// Files returns the content of the result's ".out" and ".err"; nil for one that
// must not exist.
func (r Result) Files() (out, err io.ReadSeeker) {
	if !r.Refused {
		out = r.Answers.Text()
	}
	if len(r.Messages) > 0 {
		err = Lines(r.Messages)
	}
	return out, err
}

// Refusal returns the result of an input that is wrong as a whole.
func Refusal(name, problem string) Result {
	return Result{Answers: &Answers{}, Messages: []string{Printable(name) + ": " + problem}, Refused: true}
}

// Printable quotes a name that would not show as itself on one line.
func Printable(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}

// Lines returns messages as the text of an .err file.
func Lines(messages []string) *strings.Reader {
	return strings.NewReader(strings.Join(messages, "\n") + "\n")
}

// CheckSize refuses at once what the reader would refuse only after reading it.
func CheckSize(size uint64) error {
	if size > uint64(judge.MaxBytes) {
		return fmt.Errorf("%d bytes pass the limit of %d GiB; split the file", size, judge.MaxBytes>>30)
	}
	return nil
}

// Solve answers one input. Bad input is a result. An error is a failure that may
// pass, and comes with the answers so far.
func Solve(ctx context.Context, name string, input io.Reader, size int64) (Result, error) {
	if err := CheckSize(uint64(size)); err != nil {
		return Refusal(name, err.Error()), nil
	}
	result := Result{Answers: &Answers{}}
	r := judge.NewReader(input, name)
	err := judge.Solve(ctx, r, result.Answers.add)
	result.Messages = r.Warnings()
	if errors.As(err, new(*judge.Error)) {
		result.Messages, result.Refused = append(result.Messages, err.Error()), true
		return result, nil
	}
	return result, err
}

// SolveMember answers one member of a zip.
func SolveMember(ctx context.Context, name string, m archive.Member) (result Result, err error) {
	result.Answers = &Answers{}
	content, err := m.Open()
	if err == nil {
		defer content.Close()
		if result, err = Solve(ctx, name, content, int64(m.Size)); err == nil && !result.Refused {
			_, err = io.Copy(io.Discard, content) // to the checksum
		}
	}
	if archive.IsFault(err) {
		return Refusal(name, err.Error()), nil
	}
	return result, err
}
