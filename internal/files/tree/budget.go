package tree

import (
	"context"
	"errors"
	"fmt"
	"math"
)

// MaxMembers is the most members that one owner's archives may have together.
// Litter counts, since it takes as much memory to list.
const MaxMembers = 200_000

const (
	maxDirectory      = 48 << 20 // bytes of the lists of those members
	maxClassDirectory = 64 << 20
	maxUnpacked       = 2 << 30  // bytes of inner archives, and of .tar.gz files
	maxInner          = 32 << 20 // bytes of one inner archive, which is held in memory
	maxFolderLinks    = 20_000
)

var (
	errTooMany  = InputError(fmt.Sprintf("the archive passes the limit of %d members; leave out what is not needed, or split it", MaxMembers))
	errTooLarge = InputError(fmt.Sprintf("the archive passes the limit of %d MiB for one within another, or %d GiB unpacked in all; unpack it", maxInner>>20, maxUnpacked>>30))
	errTooDeep  = InputError(fmt.Sprintf("the archive lies within %d others; unpack it", maxDepth))
	errLinks    = InputError("the link leads round in a circle, or through too many others; replace it by what it stands for")
)

// IsOverLimit reports whether err refuses an archive for its size.
func IsOverLimit(err error) bool { return errors.Is(err, errTooMany) || errors.Is(err, errTooLarge) }

// A Budget is what is left of one owner's limits, for one goroutine. Once it is
// overspent, that owner's further archives are refused unread.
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

// ClassBudget returns the limits for opening an archive that may hold many
// owners' files. Only the size of its list bounds its members, so that one
// student's many files do not shut out the others.
func ClassBudget() *Budget {
	b := NewBudget()
	b.members = math.MaxInt
	b.directory = maxClassDirectory
	return b
}

// lightMemory is what any reader may hold without waiting for its turn.
const lightMemory = 16 << 20

// A holding counts the memory in use for one object. Past lightMemory it waits to
// be the only such, so that many large archives cost what one does.
type holding struct {
	ctx     context.Context
	heavy   chan struct{}
	bytes   int64
	isHeavy bool
}

func (h *holding) add(bytes int64) error {
	h.bytes += bytes
	if h.bytes <= lightMemory || h.isHeavy {
		return h.ctx.Err()
	}
	select {
	case h.heavy <- struct{}{}:
		h.isHeavy = true
		return nil
	case <-h.ctx.Done():
		return h.ctx.Err()
	}
}

func (h *holding) release() {
	if h.isHeavy {
		<-h.heavy
	}
}
