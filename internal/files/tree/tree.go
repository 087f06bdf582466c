// Package tree lists and opens files, with archives as folders. It is lazy: an
// archive is opened only while someone is inside it, and a link is followed only
// when someone asks.
//
// Listing gives each file a [Ref], by which [Tree.Visit] opens it later, perhaps
// in another process. What an archive may cost is bounded by a [Budget], which
// each owner of files spends alone.
package tree

import (
	"context"
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/store"
)

// A Tree reads the files of a store.
type Tree struct {
	Store   store.Store
	Workers int // objects read at once; at least 1
	// ExpectedNames is text that names in a zip are likely to share, such as the inputs'
	// names. It helps to tell their encoding.
	ExpectedNames string

	heavy chan struct{} // held by the one reader that may use much memory
}

// New returns the tree of a store.
func New(s store.Store, workers int) *Tree {
	return &Tree{Store: s, Workers: max(workers, 1), heavy: make(chan struct{}, 1)}
}

// maxDepth allows a class's download, a student's archive in it, and one in that.
const maxDepth = 3

// A Ref finds a file again: an object, or a member of one.
type Ref struct {
	Key    string          `json:"key"`
	Member string          `json:"member,omitempty"` // its path within the object, for people
	At     [maxDepth]int32 `json:"at,omitzero"`      // its place in each archive on the way, from 1
	Check  uint32          `json:"check,omitempty"`  // of the names at those places
}

func (r Ref) String() string {
	if r.Member == "" {
		return r.Key
	}
	return r.Key + "/" + r.Member
}

// depth returns how many archives the file is within.
func (r Ref) depth() int {
	for depth, place := range r.At {
		if place == 0 {
			return depth
		}
	}
	return maxDepth
}

// A InputError is something wrong with a file itself, which its owner can mend. Any
// other error is our trouble.
type InputError string

func (f InputError) Error() string { return string(f) }

// IsInputError reports whether err is the file's own.
func IsInputError(err error) bool {
	return errors.As(err, new(InputError)) || errors.Is(err, store.ErrNotFile)
}

// IsInaccessible reports whether err means that a file may well be sound, but
// trying again will not get us at it: it is forbidden, or has gone since it was listed.
func IsInaccessible(err error) bool {
	return errors.Is(err, store.ErrAccessDenied) || errors.Is(err, store.ErrNotFound)
}

// IsPermanent tells what belongs in a report from a failure that a retry may mend.
func IsPermanent(err error) bool { return IsInputError(err) || IsInaccessible(err) }

// InParallel calls work for 0 to n-1, and stops at its first error.
func (t *Tree) InParallel(ctx context.Context, n int, work func(context.Context, int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(t.Workers, n) {
		group.Go(func() error {
			for {
				i := int(taken.Add(1)) - 1
				if i >= n {
					return nil
				}
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := work(ctx, i); err != nil {
					return err
				}
			}
		})
	}
	return group.Wait()
}
