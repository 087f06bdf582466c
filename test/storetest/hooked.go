package storetest

import (
	"context"
	"io"

	"example.com/tempter/internal/files/store"
)

// Hooked passes each call of a store through Hook, which runs it by calling call.
// The verb is the HTTP method, or LIST, or READ for each read of a body.
type Hooked struct {
	Store store.Store
	Hook  func(ctx context.Context, verb, key string, call func() error) error
}

func runHooked[T any](ctx context.Context, h Hooked, verb, key string, call func() (T, error)) (value T, _ error) {
	err := h.Hook(ctx, verb, key, func() (err error) {
		value, err = call()
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return value, nil
}

// Head implements [store.Store].
func (h Hooked) Head(ctx context.Context, key string) (store.Info, error) {
	return runHooked(ctx, h, "HEAD", key, func() (store.Info, error) { return h.Store.Head(ctx, key) })
}

// Get implements [store.Store].
func (h Hooked) Get(ctx context.Context, key string) (*store.Object, error) {
	object, err := runHooked(ctx, h, "GET", key, func() (*store.Object, error) { return h.Store.Get(ctx, key) })
	if err != nil {
		return nil, err
	}
	body := object.Body
	hookedRead := func(p []byte, offset int64) (int, error) {
		return runHooked(ctx, h, "READ", key, func() (int, error) { return body.ReadAt(p, offset) })
	}
	object.Body = io.NewSectionReader(readerAt(hookedRead), 0, body.Size())
	return object, nil
}

type readerAt func([]byte, int64) (int, error)

func (f readerAt) ReadAt(p []byte, offset int64) (int, error) { return f(p, offset) }

// Put implements [store.Store].
func (h Hooked) Put(ctx context.Context, key string, w store.PutInput) (string, error) {
	return runHooked(ctx, h, "PUT", key, func() (string, error) { return h.Store.Put(ctx, key, w) })
}

// Delete implements [store.Store].
func (h Hooked) Delete(ctx context.Context, key, etag string) error {
	return h.Hook(ctx, "DELETE", key, func() error { return h.Store.Delete(ctx, key, etag) })
}

// List implements [store.Store].
func (h Hooked) List(ctx context.Context, prefix string) ([]store.ListEntry, error) {
	return runHooked(ctx, h, "LIST", prefix, func() ([]store.ListEntry, error) { return h.Store.List(ctx, prefix) })
}

// ListPages implements [store.Pager], with a single page.
func (h Hooked) ListPages(ctx context.Context, prefix string, use func([]store.ListEntry) error) ([]store.ListEntry, error) {
	listing, err := h.List(ctx, prefix)
	if err != nil {
		return nil, err
	}
	return listing, use(listing)
}
