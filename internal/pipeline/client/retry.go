package client

import (
	"context"
	"fmt"
	"slices"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/parallel"
	"example.com/tempter/internal/pipeline/results"
)

// retryBatch is how many inputs are sent before their old states are cleared.
const retryBatch = 1000

// WithoutResult returns the inputs that another try may answer.
func (s Status) WithoutResult() []InputStatus {
	return slices.DeleteFunc(slices.Clone(s.Inputs), func(s InputStatus) bool {
		return s.State != Pending && s.State != results.Failed && s.State != results.Unfinished
	})
}

// Retry passes the inputs' keys to send, and then makes each input pending, so that a wait
// does not end at its old state. It removes only the very records that were listed.
func Retry(ctx context.Context, s store.Store, inputs []InputStatus, send func(ctx context.Context, keys []string) error) error {
	clearState := func(ctx context.Context, _ int, input InputStatus) error { return input.clear(ctx, s) }
	for batch := range slices.Chunk(inputs, retryBatch) {
		if err := send(ctx, keysOf(batch)); err != nil {
			return err
		}
		if err := parallel.ForEach(ctx, Workers, batch, clearState); err != nil {
			return fmt.Errorf("clear the state of an input that was sent: %w", err)
		}
	}
	return nil
}

func keysOf(inputs []InputStatus) (keys []string) {
	for _, s := range inputs {
		keys = append(keys, s.Key)
	}
	return keys
}

func (s InputStatus) clear(ctx context.Context, from store.Store) error {
	if _, errKey := layout.ResultKeys(s.Key); s.State == results.Unfinished {
		return ignoreChanged(from.Delete(ctx, errKey, s.stored.ErrETag))
	}
	for record := range s.failures {
		if err := ignoreChanged(from.Delete(ctx, record.Key, record.ETag)); err != nil {
			return err
		}
	}
	return nil
}
