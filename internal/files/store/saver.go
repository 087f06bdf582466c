package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/tempter/internal/files/layout"
)

// The ledger has a line for each file that was saved: the format's version, the
// file's ETag, and its quoted name. Lines are only appended, so that several
// processes can share a folder, and the last line for a name counts.
const (
	ledgerName = ".tempter-written"
	ledgerLine = "1 %s %q\n"
)

// A Saver puts files into a user's folder, for one goroutine. It replaces what it
// saved there before, and keeps any other file under a free name. No name and
// no link can lead it outside the folder.
type Saver struct {
	root   *os.Root
	warn   func(string)
	etags  map[string]string // from the ledger
	ledger *os.File          // nil until there is something to add
}

// NewSaver opens a folder, making it if need be. It must be closed.
func NewSaver(path string, warn func(message string)) (*Saver, error) {
	root, err := openRoot(path)
	if err != nil {
		return nil, err
	}
	s := &Saver{root: root, warn: warn, etags: map[string]string{}}
	text, _ := root.ReadFile(ledgerName) // without it, no file passes for ours
	for line := range strings.Lines(string(text)) {
		var etag, name string
		if _, err := fmt.Sscanf(line, ledgerLine, &etag, &name); err == nil {
			s.etags[name] = etag
		}
	}
	return s, nil
}

// Close releases the folder.
func (s *Saver) Close() {
	if s.ledger != nil {
		_ = s.ledger.Close() // each write was checked
	}
	_ = s.root.Close()
}

// Save writes a file, whole or not at all.
func (s *Saver) Save(ctx context.Context, name string, fill func(io.Writer) error) error {
	written, err := newDraft(s.root, name, fill)
	if err != nil {
		return err
	}
	defer written.discard()
	// An equal file stays as it is, and stays its owner's.
	if sameFiles(written.path(), s.path(name)) {
		return nil
	}
	if err := s.makeWay(ctx, name); err != nil {
		return err
	}
	if err := written.commit(name); err != nil {
		return err
	}
	return s.record(name, written.etag)
}

// Remove takes a file away, if there is one.
func (s *Saver) Remove(ctx context.Context, name string) error {
	if err := s.makeWay(ctx, name); err != nil {
		return err
	}
	if err := s.root.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// isOurs reports whether a file is as a Saver left it.
func (s *Saver) isOurs(name string) bool {
	etag, err := etagOf(s.path(name))
	return err == nil && etag == s.etags[name]
}

func (s *Saver) path(name string) string { return filepath.Join(s.root.Name(), name) }

// makeWay keeps the file of that name, unless it is ours.
func (s *Saver) makeWay(ctx context.Context, name string) error {
	stat, err := s.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return ctx.Err()
	case err != nil:
		return err
	case !stat.Mode().IsRegular() && stat.Mode()&fs.ModeSymlink == 0:
		return fmt.Errorf("%s is %w; move it", s.path(name), ErrNotFile)
	case s.isOurs(name):
		return ctx.Err()
	}
	warning, err := BackUp(ctx, NewDir(s.root.Name()), name)
	if err == nil {
		s.warn(layout.Printable(s.path(name)) + ": warning: " + warning)
	}
	return err
}

func (s *Saver) record(name, etag string) (err error) {
	if s.ledger == nil {
		s.ledger, err = s.root.OpenFile(ledgerName, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return err
		}
	}
	s.etags[name] = etag
	_, err = fmt.Fprintf(s.ledger, ledgerLine, etag, name)
	return err
}

func sameFiles(onePath, otherPath string) bool {
	other, err := OpenFile(otherPath)
	if err != nil {
		return false
	}
	defer other.Close()
	one, err := OpenFile(onePath)
	if err != nil {
		return false
	}
	defer one.Close()
	if one.Body.Size() != other.Body.Size() {
		return false
	}
	same, err := SameContent(one.Body, other.Body)
	return err == nil && same
}
