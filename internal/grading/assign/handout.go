package assign

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
)

// handoutMetadata is the metadata that shows that Tempter wrote a handout. Its
// value is the version of the zip's layout.
const handoutMetadata = "tempter-handout"

// WriteHandout writes the students' files as one zip, laid out like the feedback.
// Write must have succeeded.
func (a *Assignment) WriteHandout(ctx context.Context, w io.Writer) error {
	z := zip.NewWriter(w)
	folders := lms.Folders{}
	for i, p := range a.Roster.People {
		_, path, _ := layout.CutPersonal(a.files[i].key[len(layout.Inputs):])
		name := lms.ReturnPath(folders.Take(a.Roster.ReturnFolder(p)), path)
		member, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		err = a.copyFile(ctx, member, a.files[i])
		if err != nil {
			return err
		}
	}
	return z.Close()
}

func (a *Assignment) copyFile(ctx context.Context, w io.Writer, file studentFile) error {
	if !file.exists {
		input, _ := a.cases.Variant(file.seed)
		_, err := w.Write(input)
		return err
	}
	object, err := a.Store.Get(ctx, file.key)
	if err != nil {
		return err
	}
	defer object.Close()
	_, err = io.Copy(w, object.Body)
	return err
}

// PutHandout stores that zip in the course, and returns its key.
func (a *Assignment) PutHandout(ctx context.Context, warn func(message string)) (string, error) {
	stem, _ := layout.CutInputExt(a.Path)
	key := layout.Handouts + stem + ".zip"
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
