package results

import (
	"context"
	"errors"

	"example.com/tempter/internal/files/store"
)

// Refresh is like [Updater.Update], for a key that a listing has shown to be an input
// with no conflict. It saves the requests that would find that out. If the input has
// changed or gone since, the listing is out of date, and it does a full update.
func (u *Updater) Refresh(ctx context.Context, s store.Store, key string, options Options) (Summary, error) {
	j := job{Updater: u, Options: options, store: s, key: key}
	err := j.refresh(ctx)
	if isGone(err) || errors.Is(err, store.ErrChanged) {
		err = j.retryWhileChanging(ctx)
	}
	return j.summary, err
}

func (j *job) refresh(ctx context.Context) error {
	input, old, err := j.read(ctx, ctx)
	if err != nil {
		return err
	}
	defer input.Close()
	current, isCurrent := old.currentStamp(j.key, input.ETag)
	if isCurrent {
		j.summary = Summary{Outcome: Current, Cases: current.cases}
		return nil
	}
	out, err := j.solve(ctx, input)
	if err != nil {
		return err
	}
	return j.writeAndCheck(ctx, input.ETag, old, out)
}
