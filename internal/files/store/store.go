// Package store defines [Store], the small interface through which all objects are
// read and written. Start with [NewDir] for a store in a local folder. The one in S3
// is package s3store, so that local code links no AWS SDK.
package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// MaxKeyLength is S3's limit on a key, in bytes.
const MaxKeyLength = 1024

// The errors that callers act on. Any other may be temporary, and is worth a retry.
var (
	ErrNotFound = errors.New("not found")
	// ErrChanged means that a condition failed, or an object was replaced while it was read.
	ErrChanged = errors.New("changed concurrently")
	// ErrAccessDenied means that permission is missing. The object itself may be fine.
	ErrAccessDenied = errors.New("access denied")
	// ErrUnreadable means that the server did not give one object. See also [ObjectError].
	ErrUnreadable = errors.New("cannot be read")
	ErrKeyTooLong = errors.New("the key is too long")
	// ErrNotFile means that a name in a folder is a pipe, a device or a broken link.
	ErrNotFile = errors.New("not a regular file")
)

// An ObjectError is the [ErrUnreadable] that is due to how an object is stored. No retry
// cures it, and its text tells the object's owner what will.
type ObjectError string

// The ways in which an object may be stored so that it cannot be read.
const (
	ErrArchived    ObjectError = "it is archived, as in Glacier, and cannot be read; restore it, or upload it again in another storage class"
	ErrCustomerKey ObjectError = "it cannot be read without the key that it was uploaded with (SSE-C); upload it again without one"
)

func (e ObjectError) Error() string { return string(e) }

// Is makes it match [ErrUnreadable].
func (ObjectError) Is(target error) bool { return target == ErrUnreadable }

// A Store holds objects by key. Each write is atomic, and visible immediately.
type Store interface {
	Head(ctx context.Context, key string) (Info, error)
	// Get opens an object. Reading it obeys ctx.
	Get(ctx context.Context, key string) (*Object, error)
	Put(ctx context.Context, key string, in PutInput) (etag string, err error)
	// Delete removes an object if it still has etag, or in any case if etag is
	// empty. A missing object is not an error. Some S3-compatible servers ignore
	// the condition.
	Delete(ctx context.Context, key, etag string) error
	// List returns the objects whose keys start with prefix, sorted by key.
	List(ctx context.Context, prefix string) ([]ListEntry, error)
}

// A Pager is a store whose listings are slow, and come a page at a time.
type Pager interface {
	// ListPages is like List, but passes each page to use as soon as it has come.
	ListPages(ctx context.Context, prefix string, use func(page []ListEntry) error) ([]ListEntry, error)
}

// Info describes one version of an object.
type Info struct {
	ETag string            // differs whenever the content does
	Meta map[string]string // from Head only
}

// ListEntry is one key of a listing.
type ListEntry struct {
	Key string
	// Only a bucket gives the ETag, the size and the time.
	ETag     string
	Size     int64
	Modified time.Time
	Link     *Link // only from a folder, which leaves it to the caller to follow one
	Err      error // only from a folder: why this file or subfolder cannot be opened
}

// A Link describes where a symbolic link leads.
type Link struct {
	Up       int // how many levels above the link's folder the path to the target goes
	ToFolder bool
	IsCycle  bool // the target is a folder that contains the link
}

// Fits reports whether a key is short enough for a store, which may put a prefix before it.
func Fits(s Store, key string) bool {
	if prefixed, ok := s.(interface{ Base() string }); ok {
		key = prefixed.Base() + key
	}
	return len(key) <= MaxKeyLength
}

// Keys returns the keys that start with prefix.
func Keys(ctx context.Context, s Store, prefix string) ([]string, error) {
	listing, err := s.List(ctx, prefix)
	var keys []string
	for _, listed := range listing {
		keys = append(keys, listed.Key)
	}
	return keys, err
}

// Find returns a key's entry in a sorted listing, or else the zero value.
func Find(listing []ListEntry, key string) ListEntry {
	i, isListed := slices.BinarySearchFunc(listing, key, func(e ListEntry, key string) int { return cmp.Compare(e.Key, key) })
	if !isListed {
		return ListEntry{}
	}
	return listing[i]
}

// errFirstPage ends a listing early.
var errFirstPage = errors.New("only the first page is needed")

// First returns the first entry of a listing, or else the zero value.
func First(ctx context.Context, s Store, prefix string) (_ ListEntry, err error) {
	var listing []ListEntry
	if pager, isPager := s.(Pager); isPager {
		_, err = pager.ListPages(ctx, prefix, func(page []ListEntry) error {
			listing = page
			return errFirstPage
		})
	} else {
		listing, err = s.List(ctx, prefix)
	}
	if err != nil && !errors.Is(err, errFirstPage) {
		return ListEntry{}, err
	}
	return append(listing, ListEntry{})[0], nil
}

// ListOne returns the entry of one key, or [ErrNotFound]. Unlike Head, it works for an
// object that the caller cannot read.
func ListOne(ctx context.Context, s Store, key string) (ListEntry, error) {
	first, err := First(ctx, s, key)
	if err == nil && first.Key != key {
		return ListEntry{}, fmt.Errorf("%s: %w", key, ErrNotFound)
	}
	return first, err
}

// Exists reports whether there is an object at key.
func Exists(ctx context.Context, s Store, key string) (bool, error) {
	_, err := s.Head(ctx, key)
	if errors.Is(err, ErrUnreadable) {
		_, err = ListOne(ctx, s, key)
	}
	if errors.Is(err, ErrNotFound) {
		return false, nil
	}
	return err == nil, err
}

// GetVersion opens an object if it has that ETag. It returns [ErrChanged] if the object
// has been replaced or deleted.
func GetVersion(ctx context.Context, s Store, key, etag string) (*Object, error) {
	object, err := s.Get(ctx, key)
	if errors.Is(err, ErrNotFound) {
		return nil, ErrChanged
	}
	if err == nil && object.ETag != etag {
		return nil, errors.Join(ErrChanged, object.Close())
	}
	return object, err
}

// Read returns an object's whole content, and its ETag.
func Read(ctx context.Context, s Store, key string) (content []byte, etag string, _ error) {
	object, err := s.Get(ctx, key)
	if err != nil {
		return nil, "", err
	}
	defer object.Close()
	content = make([]byte, object.Body.Size())
	_, err = io.ReadFull(object.Body, content)
	return content, object.ETag, err
}

// An Object is one version of an object, open for reading. If the transfer is cut
// short, Body returns an error and never io.EOF.
type Object struct {
	Info
	Modified time.Time // zero if that is not known
	Body     *io.SectionReader
	io.Closer
}

// InMemory returns an object that needs no closing.
func InMemory(info Info, content []byte) *Object {
	body := io.NewSectionReader(bytes.NewReader(content), 0, int64(len(content)))
	return &Object{Info: info, Body: body, Closer: io.NopCloser(nil)}
}

// A PutInput is the content and the options of a write.
type PutInput struct {
	Body        io.ReadSeeker
	ContentType string
	Meta        map[string]string // lower-case ASCII names, ASCII values
	// With Conditional set, the write fails with ErrChanged unless the object
	// has the ETag IfMatch, or is missing and IfMatch is empty.
	Conditional bool
	IfMatch     string
}
