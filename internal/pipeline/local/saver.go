package local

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
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/pipeline/results"
)

// The manifest has a line for each file that was saved: the format's version, the
// file's ETag, and its quoted name. Lines are only appended, so that several
// processes can share a folder, and the last line for a name counts.
const (
	manifestName = ".tempter-written"
	manifestLine = "1 %s %q\n"
)

// A Saver writes files into a user's folder. It replaces the files that it saved
// earlier, and backs up any other file first. No name or link can make it change a
// file outside the folder. It is not safe for concurrent use.
//
// Files that belong together are saved in two phases: [Saver.Stage] each, and then
// [Saver.Commit]. So a full disk leaves either all the old files or all the new.
type Saver struct {
	// KeepExisting makes Stage return [ErrExists] for a file that has other content.
	KeepExisting bool

	root   *os.Root
	warn   func(string)
	etags  map[string]string // from the manifest, by name
	staged []change
}

// ErrExists means that a file would be replaced.
var ErrExists = errors.New("it exists, with other content")

// A change replaces a file by temp, or removes it if temp is nil.
type change struct {
	name string
	temp *store.TempFile
}

// NewSaver opens a folder, and creates it if necessary. It calls warn for each backup.
func NewSaver(path string, warn func(message string)) (*Saver, error) {
	root, err := store.CreateRoot(path)
	if err != nil {
		return nil, err
	}
	s := &Saver{root: root, warn: warn, etags: map[string]string{}}
	text, _ := root.ReadFile(manifestName) // without it, every file counts as the user's
	for line := range strings.Lines(string(text)) {
		var etag, name string
		_, err := fmt.Sscanf(line, manifestLine, &etag, &name)
		if err == nil {
			s.etags[name] = etag
		}
	}
	return s, nil
}

// Close discards what has not been committed, and closes the folder.
func (s *Saver) Close() {
	s.discard()
	_ = s.root.Close()
}

// Save stages and commits one file.
func (s *Saver) Save(ctx context.Context, name string, write func(io.Writer) error) error {
	err := s.Stage(ctx, name, write)
	if err != nil {
		return err
	}
	return s.Commit(ctx)
}

// SaveResults saves the .out and the .err of the input at path together.
func (s *Saver) SaveResults(ctx context.Context, path string, files results.Files) error {
	defer s.discard()
	for _, file := range files.InWriteOrder(path) {
		if file.Content == nil {
			s.stageRemoval(file.Path)
			continue
		}
		err := s.Stage(ctx, file.Path, store.From(file.Content))
		if err != nil {
			return err
		}
	}
	return s.Commit(ctx)
}

// Stage writes a file's new content to a temporary file, for the next Commit. If the
// name is a stream (see [IsStream]), it writes to that immediately instead.
func (s *Saver) Stage(ctx context.Context, name string, write func(io.Writer) error) error {
	if s.isStream(name) {
		return WriteStream(ctx, s.path(name), write)
	}
	temp, err := store.WriteTemp(s.root, name, write)
	if err != nil {
		return err
	}
	etag, err := store.FileETag(s.path(name))
	if err == nil && etag == temp.ETag { // an equal file is left alone, and stays out of the manifest
		temp.Discard()
		return nil
	}
	if err == nil && s.KeepExisting {
		temp.Discard()
		return fmt.Errorf("%s: %w", layout.Printable(s.path(name)), ErrExists)
	}
	s.staged = append(s.staged, change{name: name, temp: temp})
	return nil
}

// stageRemoval has the next Commit remove a file, if it exists and is not a stream.
func (s *Saver) stageRemoval(name string) {
	_, err := s.root.Lstat(name)
	if !errors.Is(err, fs.ErrNotExist) && !s.isStream(name) {
		s.staged = append(s.staged, change{name: name})
	}
}

// Commit puts the staged files in place. The steps that need disk space come before
// the first rename.
func (s *Saver) Commit(ctx context.Context) error {
	defer s.discard()
	for _, c := range s.staged {
		err := s.backUpUnlessOurs(ctx, c.name)
		if err != nil {
			return err
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	err := s.recordStaged()
	if err != nil {
		return err
	}
	for _, c := range s.staged {
		if c.temp == nil {
			err = s.root.Remove(c.name)
		} else {
			err = c.temp.Commit()
			s.etags[c.name] = c.temp.ETag
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Saver) discard() {
	for _, c := range s.staged {
		if c.temp != nil {
			c.temp.Discard()
		}
	}
	s.staged = nil
}

func (s *Saver) path(name string) string { return filepath.Join(s.root.Name(), name) }

// isStream is [IsStream] for a name that stays within the folder.
func (s *Saver) isStream(name string) bool {
	_, err := s.root.Lstat(name)
	return err == nil && IsStream(s.path(name))
}

// backUpUnlessOurs backs a file up, unless it is missing or the manifest has its ETag.
func (s *Saver) backUpUnlessOurs(ctx context.Context, name string) error {
	stat, err := s.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !stat.Mode().IsRegular() && stat.Mode()&fs.ModeSymlink == 0:
		return fmt.Errorf("%s is %w; move it", s.path(name), store.ErrNotFile)
	}
	etag, err := store.FileETag(s.path(name))
	if err == nil && etag == s.etags[name] {
		return nil
	}
	warning, err := store.BackUp(ctx, store.NewDir(s.root.Name()), name)
	if err == nil {
		s.warn(layout.Printable(s.path(name)) + ": warning: " + warning)
	}
	return err
}

// recordStaged appends the staged files to the manifest, all or none.
func (s *Saver) recordStaged() error {
	var lines []byte
	for _, c := range s.staged {
		if c.temp != nil {
			lines = fmt.Appendf(lines, manifestLine, c.temp.ETag, c.name)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	manifest, err := s.root.OpenFile(manifestName, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	size, err := manifest.Seek(0, io.SeekEnd)
	if err == nil {
		_, err = manifest.Write(lines)
		if err != nil {
			_ = manifest.Truncate(size) // at worst, a file of ours is backed up once
		}
	}
	return errors.Join(err, manifest.Close())
}
