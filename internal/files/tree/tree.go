// Package tree lists and opens a store's files, and treats archives as folders. An
// archive is open only during a callback, and a link is followed only on request.
//
// Start with [New] and [Tree.List]. Listing gives each file a [Ref], by which
// [Tree.Visit] opens it later. A [Budget] limits the
// memory and time that one person's archives can take.
package tree

import (
	"context"
	"errors"
	"io"

	"golang.org/x/sync/semaphore"

	"example.com/tempter/internal/files/store"
)

// A Reader is the part of a [store.Store] that a Tree uses.
type Reader interface {
	Get(ctx context.Context, key string) (*store.Object, error)
	List(ctx context.Context, prefix string) ([]store.ListEntry, error)
}

// A Tree reads the files of a store.
type Tree struct {
	Store   Reader
	Workers int // objects read concurrently; at least 1
	// ExpectedNames is text that names in a zip are likely to share, such as the inputs'
	// names. It helps to guess their encoding.
	ExpectedNames string

	attempts     int // how often Visit reads a file that keeps being replaced
	archiveSlots *semaphore.Weighted
	largeSlot    *semaphore.Weighted // see memoryLease
}

// New returns the tree of a store.
func New(s Reader, workers int) *Tree {
	return &Tree{Store: s, Workers: max(workers, 1), attempts: 3, archiveSlots: semaphore.NewWeighted(maxOpenArchives), largeSlot: semaphore.NewWeighted(1)}
}

// ForObject returns a tree in which every key opens object, which the caller must close.
// It has no newer version to open, so it returns [store.ErrChanged] and does not retry.
func ForObject(object *store.Object) *Tree {
	t := New(singleObject{object}, 1)
	t.attempts = 1
	return t
}

type singleObject struct{ object *store.Object }

func (s singleObject) Get(context.Context, string) (*store.Object, error) {
	body := io.NewSectionReader(s.object.Body, 0, s.object.Body.Size())
	return &store.Object{Info: s.object.Info, Body: body, Closer: io.NopCloser(nil)}, nil
}

func (singleObject) List(context.Context, string) ([]store.ListEntry, error) { return nil, nil }

// maxDepth allows a class's download, a student's archive in it, and one in that.
const maxDepth = 3

// A Ref identifies a file: an object, or a member of one.
type Ref struct {
	Key    string
	Member string          // its path within the object, for messages
	At     [maxDepth]int32 // its index in each enclosing archive, from 1
	Check  uint32          // a CRC of the names at those indexes
}

func (r Ref) String() string {
	if r.Member == "" {
		return r.Key
	}
	return r.Key + "/" + r.Member
}

// depth returns how many archives enclose the file.
func (r Ref) depth() int {
	for depth, index := range r.At {
		if index == 0 {
			return depth
		}
	}
	return maxDepth
}

// An InputError is something wrong with a file's own name or content, which its
// author can fix.
type InputError string

func (e InputError) Error() string { return string(e) }

// IsInputError reports whether the file itself is the cause of err.
func IsInputError(err error) bool {
	return errors.As(err, new(InputError)) || errors.Is(err, store.ErrNotFile)
}

// IsInaccessible reports whether err means that the store will not give a file, or that
// it has been deleted since it was listed. The file itself may be fine.
func IsInaccessible(err error) bool {
	return errors.Is(err, store.ErrAccessDenied) || errors.Is(err, store.ErrUnreadable) || errors.Is(err, store.ErrNotFound)
}

// IsPermanent reports whether a retry would only give err again.
func IsPermanent(err error) bool { return IsInputError(err) || IsInaccessible(err) }
