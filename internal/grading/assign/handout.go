package assign

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/course"
)

// handoutMark is the metadata by which a stored handout is known for ours. Its
// value is the version of the zip's layout.
const handoutMark = "tempter-handout"

// WriteHandout writes the students' files as one zip, laid out like the feedback.
// Write must have succeeded.
func (a *Assignment) WriteHandout(ctx context.Context, w io.Writer) error {
	z := zip.NewWriter(w)
	folders := course.Folders{}
	for i, p := range a.Roster.People {
		_, path, _ := layout.CutPersonal(a.hands[i].key[len(layout.Inputs):])
		name := course.ReturnPath(folders.Take(course.ReturnFolder(a.Roster.Platform, p)), path)
		member, err := z.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Now()})
		if err != nil {
			return err
		}
		if err := a.copyHand(ctx, member, a.hands[i]); err != nil {
			return err
		}
	}
	return z.Close()
}

func (a *Assignment) copyHand(ctx context.Context, w io.Writer, h hand) error {
	if !h.exists {
		input, _ := a.deck.Deal(h.seed)
		_, err := w.Write(input)
		return err
	}
	object, err := a.Store.Get(ctx, h.key)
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
	if err == nil && old.Meta[handoutMark] == "" {
		warning, err := store.BackUp(ctx, a.Store, key)
		if err != nil {
			return "", err
		}
		warn(layout.Printable(key) + ": warning: " + warning)
	}
	write := store.PutInput{ContentType: "application/zip", Meta: map[string]string{handoutMark: "1"}}
	return key, store.PutStream(ctx, a.Store, key, write, func(w io.Writer) error { return a.WriteHandout(ctx, w) })
}
