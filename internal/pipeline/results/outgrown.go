package results

import (
	"bytes"
	"context"
	"errors"
	"io"

	"example.com/tempter/internal/files/store"
)

const (
	// oldSizeLimit is how solver versions 1 and 2 refused a maze for its size.
	oldSizeLimit = "N and M must be 1 to 8,"
	// maxMessageBytes is room for all the messages that an .err can have.
	maxMessageBytes = 1 << 20
)

// isOutgrown reports whether the results refuse a maze by a size limit that has
// since been raised.
//
// A worker solves every older refusal again. A reader may not wait for that, as
// it may never come, and most refusals would only be repeated. So it reads why.
func (p pair) isOutgrown(ctx context.Context, s store.Store) (bool, error) {
	if !p.err.outcome.IsRefusal() || !p.err.isOlder() {
		return false, nil
	}
	messages, err := s.Get(ctx, p.err.key)
	if errors.Is(err, store.ErrNotFound) { // it has just been answered
		return true, nil
	}
	if err != nil {
		return false, err
	}
	defer messages.Close()
	text, err := io.ReadAll(io.LimitReader(messages.Body, maxMessageBytes))
	return bytes.Contains(text, []byte(oldSizeLimit)), err
}
