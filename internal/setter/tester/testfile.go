package tester

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/gunzip"
	"example.com/tempter/solver/judge"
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
	key, err := solve(ctx, name, tree.File{Reader: bytes.NewReader(input)})
	return TestFile{Name: name, Purpose: purpose, key: key, open: open}, err
}

// Unpack copies an input into tempDir, so that a large one takes no memory. The copy
// is what a judge would give a program: unchanged, but for gzip. The input is solved
// as it is copied, so a bad or oversized one is refused before it fills the disk.
func Unpack(ctx context.Context, name string, input tree.File, tempDir string) (TestFile, error) {
	file, err := os.CreateTemp(tempDir, "")
	if err != nil {
		return TestFile{}, err
	}
	defer file.Close()
	text, err := gunzip.IfCompressed(bufio.NewReader(input.Reader))
	if err != nil {
		return TestFile{}, fmt.Errorf("%s: %w", layout.Printable(name), err)
	}
	text = io.LimitReader(text, judge.MaxBytes+1)
	input.Reader = io.TeeReader(text, file)
	key, err := solve(ctx, name, input)
	if err != nil {
		return TestFile{}, err
	}
	// The solver stops at 0 0 0, and a program also gets what follows.
	_, err = io.Copy(file, text)
	if err != nil {
		return TestFile{}, fmt.Errorf("%s: %w", layout.Printable(name), err)
	}
	open := func() (io.ReadCloser, error) { return os.Open(file.Name()) }
	return TestFile{Name: name, key: key, open: open}, nil
}

func solve(ctx context.Context, name string, input tree.File) (*answers.Key, error) {
	solved, err := answers.Solve(ctx, name, input)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", layout.Printable(name), err)
	}
	if solved.Refused {
		return nil, errors.New("a program cannot be tested on a bad input: " + strings.Join(solved.Messages, "; "))
	}
	return answers.NewKey(solved.Answers), nil
}
