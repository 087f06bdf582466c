package tree

import (
	"context"
	"errors"
	"fmt"
	"math"

	"golang.org/x/sync/semaphore"
)

// MaxMembers is the most members that one person's archives may have together.
// Junk counts, since it takes as much memory to list.
const MaxMembers = 200_000

const (
	maxDirectory       = 48 << 20 // bytes of the lists of those members
	maxSharedDirectory = 64 << 20
	maxUnpacked        = 2 << 30  // bytes of nested archives, and of .tar.gz files
	maxNested          = 32 << 20 // bytes of one nested archive, which is held in memory
	maxFolderLinks     = 20_000
)

var (
	errTooManyMembers = InputError(fmt.Sprintf("the archive exceeds the limit of %d members; leave out what is not needed, or split it", MaxMembers))
	errListTooLarge   = InputError(fmt.Sprintf("the archive's list of members exceeds the limit of %d MiB; shorten their names, leave some out, or split it", maxDirectory>>20))
	errTooLarge       = InputError(fmt.Sprintf("the archive exceeds the limit of %d MiB for one within another, or %d GiB unpacked in all; unpack it", maxNested>>20, maxUnpacked>>30))
	errTooDeep        = InputError(fmt.Sprintf("the archive is nested in %d others; unpack it", maxDepth))
	errLinkLoop       = InputError("the link leads to a loop, or through too many other links; replace it with its target")
)

// IsOverLimit reports whether err refuses an archive for its size.
func IsOverLimit(err error) bool {
	return errors.Is(err, errTooManyMembers) || errors.Is(err, errListTooLarge) || errors.Is(err, errTooLarge)
}

// A Budget is what is left of one person's limits. Once it is used up, that person's
// further archives are refused unread. It is not safe for concurrent use.
type Budget struct {
	members     int
	directory   int64
	unpacked    int64
	folderLinks int
}

// NewBudget returns the limits of one student, or of one archive of inputs.
func NewBudget() *Budget {
	return &Budget{members: MaxMembers, directory: maxDirectory, unpacked: maxUnpacked, folderLinks: maxFolderLinks}
}

// check returns an error if the members that have been listed are too many.
func (b *Budget) check() error {
	switch {
	case b.members < 0:
		return errTooManyMembers
	case b.directory < 0:
		return errListTooLarge
	}
	return nil
}

// ClassBudget returns the limits for opening an archive that may hold many
// people's files. Only the size of its list of members is limited, and not their
// number, so that one student's many files do not block the others.
func ClassBudget() *Budget {
	b := NewBudget()
	b.members = math.MaxInt
	b.directory = maxSharedDirectory
	return b
}

// maxOpenArchives bounds the memory of a tree that has hundreds of workers.
const maxOpenArchives = 16

// unreservedMemory is how much any reader may use without waiting for its turn.
const unreservedMemory = 16 << 20

// A memoryLease counts the memory in use for one object. Only one lease of a tree may
// exceed unreservedMemory at a time, so many large archives take no more than one does.
type memoryLease struct {
	ctx       context.Context
	largeSlot *semaphore.Weighted
	bytes     int64
	holdsSlot bool
}

func (m *memoryLease) add(bytes int64) error {
	m.bytes += bytes
	if m.bytes <= unreservedMemory || m.holdsSlot {
		return m.ctx.Err()
	}
	err := m.largeSlot.Acquire(m.ctx, 1)
	m.holdsSlot = err == nil
	return err
}

func (m *memoryLease) release() {
	if m.holdsSlot {
		m.largeSlot.Release(1)
	}
}
