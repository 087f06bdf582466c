package results

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/tempter/internal/files/store"
)

// A look is all that a round reads before it writes. Each part has its own error,
// which counts only if that part is needed.
type look struct {
	input    *store.Object
	inputErr error
	old      pair
	oldErr   error
	rivals   func() ([]string, error) // asks only once
}

// look reads the input, its results and its rivals side by side, in one round trip.
//
// Their order does not matter. If the input stays as it is meanwhile, every order
// reads the same version of it. If it changes, that sends an event, whose worker
// reads everything again. The input is read under solving, which may end before ctx.
func (w *worker) look(ctx, solving context.Context) look {
	l := look{rivals: sync.OnceValues(func() ([]string, error) { return findRivals(ctx, w.Store, w.Key) })}
	var reads sync.WaitGroup
	reads.Go(func() { l.old, l.oldErr = findPair(ctx, w.Store, w.Key, everything) })
	if !w.Listed {
		reads.Go(func() { _, _ = l.rivals() }) // kept for whoever asks next
	}
	l.input, l.inputErr = w.Store.Get(solving, w.Key)
	reads.Wait()
	if errors.Is(l.oldErr, store.ErrKeyTooLong) {
		l.oldErr = fmt.Errorf("%w: its key would pass %d bytes; shorten the input's", ErrNoPlace, store.MaxKeyLength)
	}
	return l
}

// isGone reports whether there is no input. An encoded key may be too long to be one.
func (l look) isGone() bool {
	return errors.Is(l.inputErr, store.ErrNotFound) || errors.Is(l.inputErr, store.ErrKeyTooLong)
}
