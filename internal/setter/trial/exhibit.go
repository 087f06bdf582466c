package trial

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/setter/suite"
)

// An Exhibit is a file that a program is tried on, with its right answers.
type Exhibit struct {
	Name    string
	Purpose string // if it is known

	key  *answers.Key
	open func() (io.ReadCloser, error)
}

// FromSuite returns a suite's files.
func FromSuite(ctx context.Context, tests []suite.Test) ([]Exhibit, error) {
	files := make([]Exhibit, len(tests))
	for i, test := range tests {
		var err error
		files[i], err = newExhibit(ctx, test.Name, test.Purpose, test.Input)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// newExhibit solves a file that is in memory.
func newExhibit(ctx context.Context, name, purpose string, input []byte) (Exhibit, error) {
	e := Exhibit{Name: name, Purpose: purpose}
	e.open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(input)), nil }
	return e, e.solve(ctx)
}

func (e *Exhibit) solve(ctx context.Context) error {
	input, err := e.open()
	if err != nil {
		return err
	}
	defer input.Close()
	solved, err := answers.Solve(ctx, e.Name, tree.File{Reader: input})
	if err != nil {
		return err
	}
	if solved.Refused {
		return errors.New("a program cannot be tried on a bad input: " + strings.Join(solved.Messages, "; "))
	}
	e.key = answers.NewKey(solved.Answers)
	return nil
}

// Load returns the inputs of a local file, folder or archive. It unpacks them
// into the folder scratch, so that a large one takes no memory.
func Load(ctx context.Context, path, scratch string) ([]Exhibit, error) {
	t, listing, err := list(ctx, path)
	if err != nil {
		return nil, err
	}
	if len(listing.Inputs) == 0 {
		return nil, errors.New("found no input in " + path + "; " + layout.NotInputsHint)
	}
	var refs []tree.Ref
	for _, e := range listing.Inputs {
		if e.Err != nil {
			return nil, errors.New(e.Ref.String() + ": " + e.Err.Error())
		}
		refs = append(refs, e.Ref)
	}
	exhibits := make([]Exhibit, len(refs))
	err = t.Visit(ctx, refs, func(ctx context.Context, i int, c tree.File) error {
		copied, err := unpack(c, scratch)
		if err != nil {
			return err
		}
		exhibits[i] = Exhibit{Name: listing.Inputs[i].Path, open: func() (io.ReadCloser, error) { return os.Open(copied) }}
		return exhibits[i].solve(ctx)
	})
	slices.SortFunc(exhibits, func(a, b Exhibit) int { return cmp.Compare(a.Name, b.Name) })
	return exhibits, err
}

func list(ctx context.Context, path string) (*tree.Tree, inputs.Listing, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return nil, inputs.Listing{}, err
	}
	if stat.IsDir() {
		t := tree.New(store.NewDir(path), 1)
		folder, err := t.List(ctx, "")
		if err != nil {
			return nil, inputs.Listing{}, err
		}
		listing, err := inputs.List(ctx, folder)
		return t, listing, err
	}
	t := tree.New(store.NewDir(filepath.Dir(path)), 1)
	if layout.IsArchive(path) {
		listing, err := inputs.ListArchive(ctx, t, filepath.Base(path))
		return t, listing, err
	}
	return t, inputs.Listing{Inputs: t.SingleFile(filepath.Base(path)).Entries}, nil
}

// unpack copies a file as a judge would give it to a program: unchanged, but for gzip.
func unpack(c tree.File, scratch string) (path string, err error) {
	if c.Err != nil {
		return "", c.Err
	}
	buffered := bufio.NewReader(c)
	var text io.Reader = buffered
	start, _ := buffered.Peek(2)
	if string(start) == "\x1f\x8b" { // an error comes again with the copy
		text, err = gzip.NewReader(buffered)
		if err != nil {
			return "", err
		}
	}
	file, err := os.CreateTemp(scratch, "")
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = io.Copy(file, text)
	return file.Name(), err
}
