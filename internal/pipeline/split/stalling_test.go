package split

import (
	"context"
	"io"
	"strings"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

// shortInvocation is long enough for one report of progress. Every other timer ends on a whole
// second, and no seed could decide the order of two that end together.
const shortInvocation = reportInterval + 1500*time.Millisecond

// stalling is a store whose inputs stop coming at a byte, until the reader's time is up.
// That is how a test runs out of time at a chosen case, on synctest's clock.
type stalling struct {
	store.Store
	at int // -1 for never
}

func (s stalling) Get(ctx context.Context, key string) (*store.Object, error) {
	object, err := s.Store.Get(ctx, key)
	if err == nil && s.at >= 0 && strings.HasPrefix(key, layout.Inputs) {
		object.Body = io.NewSectionReader(stallingBody{ctx: ctx, body: object.Body, at: int64(s.at)}, 0, object.Body.Size())
	}
	return object, err
}

type stallingBody struct {
	ctx  context.Context
	body io.ReaderAt
	at   int64
}

func (b stallingBody) ReadAt(p []byte, offset int64) (int, error) {
	if offset == 0 { // an input that may be given up is never quick
		time.Sleep(2 * time.Second)
	}
	if offset < b.at {
		return b.body.ReadAt(p[:min(int64(len(p)), b.at-offset)], offset)
	}
	<-b.ctx.Done()
	return 0, b.ctx.Err()
}
