// Package store keeps objects in S3 or in a folder, behind one interface.
package store

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// MaxKey is the most bytes that a key may have.
const MaxKey = 1024

// The errors that callers act on. Any other may pass, and is worth a retry.
var (
	ErrNotFound   = errors.New("not found")
	ErrChanged    = errors.New("changed meanwhile") // a condition failed, or an object was replaced while it was read
	ErrMalformed  = errors.New("not the JSON expected")
	ErrUnreadable = errors.New("cannot be read") // it exists, but is forbidden, archived or no plain file
)

// A Store holds objects by key. Each write is whole and at once visible.
type Store interface {
	Head(ctx context.Context, key string) (Info, error)
	// Get opens an object. Reading it obeys ctx.
	Get(ctx context.Context, key string) (*Object, error)
	Put(ctx context.Context, key string, w Write) (etag string, err error)
	// Delete removes an object if it still has etag, or in any case if etag is
	// empty. A missing one is no error. Some S3 stand-ins ignore the condition.
	Delete(ctx context.Context, key, etag string) error
	// List returns the keys under a folder, such as "inputs/", in ascending order.
	List(ctx context.Context, folder string) ([]string, error)
}

// Info describes one version of an object.
type Info struct {
	ETag string            // differs whenever the content does
	Meta map[string]string // from Head only
}

// An Object is one version, open for reading. Its body is whole or fails.
type Object struct {
	Info
	Body *io.SectionReader
	io.Closer
}

// InMemory returns an object that needs no closing.
func InMemory(info Info, content []byte) *Object {
	return &Object{info, io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content))), io.NopCloser(nil)}
}

// A Write is an object to be stored.
type Write struct {
	Body        io.ReadSeeker
	ContentType string
	Meta        map[string]string // lower-case ASCII names, ASCII values
	// With Conditional set, the write fails with ErrChanged unless the object
	// has the ETag Replaces, or is missing and Replaces is empty.
	Conditional bool
	Replaces    string
}

// ReadJSON decodes an object, and returns its ETag.
func ReadJSON[T any](ctx context.Context, s Store, key string) (value T, etag string, err error) {
	object, err := s.Get(ctx, key)
	if err != nil {
		return value, "", err
	}
	defer object.Close()
	text := make([]byte, object.Body.Size())
	if _, err := io.ReadFull(object.Body, text); err != nil {
		return value, "", err
	}
	if err = json.Unmarshal(text, &value); err != nil {
		err = fmt.Errorf("%s is %w: %w", key, ErrMalformed, err)
	}
	return value, object.ETag, err
}

// WriteJSON stores value in place of the version replaces, or of none.
func WriteJSON[T any](ctx context.Context, s Store, key string, value T, replaces string) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = s.Put(ctx, key, Write{Body: bytes.NewReader(append(text, '\n')), ContentType: "application/json", Conditional: true, Replaces: replaces})
	return err
}
