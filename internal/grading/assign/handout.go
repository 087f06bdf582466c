package assign

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/parallel"
)

// handoutMetadata is the metadata that shows that Tempter wrote a handout. Its
// value is the version of the zip's layout.
const handoutMetadata = "tempter-handout"

// WriteHandout writes the students' files as one zip, laid out like the feedback.
// It reads each from the store, so that it hands out what will be graded, whichever
// run wrote it. Write must have succeeded.
func (a *Assignment) WriteHandout(ctx context.Context, w io.Writer) error {
	z := zip.NewWriter(w)
	// Random mazes repeat so little that looking for repeats is not worth its time.
	deflate, _ := flate.NewWriter(nil, flate.HuffmanOnly) // only a bad level fails
	z.RegisterCompressor(zip.Deflate, func(member io.Writer) (io.WriteCloser, error) {
		deflate.Reset(member)
		return deflate, nil
	})
	folders := lms.Folders{}
	done := 0
	for keys := range slices.Chunk(a.keys, max(a.Workers, 1)) {
		inputs := make([][]byte, len(keys))
		err := parallel.ForEach(ctx, len(keys), keys, func(ctx context.Context, i int, key string) (err error) {
			inputs[i], _, err = store.Read(ctx, a.Store, key)
			return err
		})
		if err != nil {
			return err
		}
		for i, key := range keys {
			_, path, _ := layout.CutPersonal(key[len(layout.Inputs):])
			if a.Roster.Platform == lms.Moodle && !a.Roster.HasGroups { // it lies directly in Moodle's folder
				path = layout.Base(path)
			}
			name := folders.Take(a.Roster.ReturnFolder(a.Roster.People[done+i])) + path
			member, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
			if err != nil {
				return err
			}
			if _, err := member.Write(inputs[i]); err != nil {
				return err
			}
		}
		done += len(keys)
	}
	return z.Close()
}

// PutHandout stores that zip in the course, and returns its key.
func (a *Assignment) PutHandout(ctx context.Context, warn func(message string)) (string, error) {
	key := a.handoutKey()
	old, err := a.Store.Head(ctx, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return "", err
	}
	if err == nil && old.Meta[handoutMetadata] == "" {
		warning, err := store.BackUp(ctx, a.Store, key)
		if err != nil {
			return "", err
		}
		warn(layout.Printable(key) + ": warning: " + warning)
	}
	write := store.PutInput{ContentType: "application/zip", Meta: map[string]string{handoutMetadata: "1"}}
	return key, store.PutStream(ctx, a.Store, key, write, func(w io.Writer) error { return a.WriteHandout(ctx, w) })
}

func (a *Assignment) handoutKey() string {
	stem, _ := layout.CutInputExt(a.Path)
	return layout.Handouts + stem + ".zip"
}

// readHandoutsClass returns the people whom the stored handout has a Moodle folder for. It
// may be all that is left of the worksheet that it was made with.
func (a *Assignment) readHandoutsClass(ctx context.Context) (*lms.Roster, error) {
	content, _, err := store.Read(ctx, a.Store, a.handoutKey())
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	z, _ := zip.NewReader(bytes.NewReader(content), int64(len(content))) // staff's own file may be there
	var paths []string
	for _, member := range cmp.Or(z, &zip.Reader{}).File {
		paths = append(paths, member.Name)
	}
	return lms.RosterOfMoodlePaths(paths), nil
}
