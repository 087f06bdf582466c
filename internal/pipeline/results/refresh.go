package results

import (
	"context"
	"errors"

	"example.com/tempter/internal/files/store"
)

// Refresh is like [Update], for a key that a listing has shown to be an input
// with no conflict. It saves the requests that would find that out. If the input has
// changed or gone since, the listing is out of date, and it does a full update.
func Refresh(ctx context.Context, s store.Store, key string, solve SolveFunc) (Summary, error) {
	j := job{store: s, key: key, solve: solve}
	err := j.refresh(ctx)
	if isGone(err) || errors.Is(err, store.ErrChanged) {
		err = j.retryWhileChanging(ctx)
	}
	return j.summary, err
}

func (j *job) refresh(ctx context.Context) error {
	input, old, err := j.read(ctx)
	if err != nil {
		return err
	}
	defer input.Close()
	if j.isCurrent(input, old) {
		return nil
	}
	return j.solveAndWrite(ctx, input, old)
}
