package tester

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
)

// A TestFile is an input to run a program on, with its right answers.
type TestFile struct {
	Name    string
	Purpose string // if it is known

	key  *answers.Key
	open func() (io.ReadCloser, error)
}

// NewTestFile solves an input that is in memory.
func NewTestFile(ctx context.Context, name, purpose string, input []byte) (TestFile, error) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(input)), nil }
	return TestFile{Name: name, Purpose: purpose, open: open}.withAnswers(ctx)
}

// Unpack copies an input into tempDir, so that a large one takes no memory, and
// solves it. The copy is what a judge would give a program: unchanged, but for gzip.
func Unpack(ctx context.Context, name string, input io.Reader, tempDir string) (TestFile, error) {
	file, err := os.CreateTemp(tempDir, "")
	if err != nil {
		return TestFile{}, err
	}
	defer file.Close()
	buffered := bufio.NewReader(input)
	input = buffered
	start, _ := buffered.Peek(2) // an error comes again with the copy
	if string(start) == "\x1f\x8b" {
		input, err = gzip.NewReader(buffered)
	}
	if err == nil {
		_, err = io.Copy(file, input)
	}
	if err != nil {
		return TestFile{}, fmt.Errorf("%s: %w", layout.Printable(name), err)
	}
	open := func() (io.ReadCloser, error) { return os.Open(file.Name()) }
	return TestFile{Name: name, open: open}.withAnswers(ctx)
}

func (f TestFile) withAnswers(ctx context.Context) (TestFile, error) {
	input, err := f.open()
	if err != nil {
		return TestFile{}, err
	}
	defer input.Close()
	solved, err := answers.Solve(ctx, f.Name, tree.File{Reader: input})
	if err != nil {
		return TestFile{}, err
	}
	if solved.Refused {
		return TestFile{}, errors.New("a program cannot be tested on a bad input: " + strings.Join(solved.Messages, "; "))
	}
	f.key = answers.NewKey(solved.Answers)
	return f, nil
}
