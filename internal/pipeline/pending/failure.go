package pending

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const (
	// FailureFolder holds a folder for each input that has failed, and in that a [Failure] for
	// each message about it. So no message's success hides another's failure.
	FailureFolder = layout.Runs + "failed/"
	// recordTimeout keeps an outage of S3 from using up an invocation on these records alone.
	recordTimeout = 5 * time.Second
	unrecorded    = "the solve function crashed, ran out of memory or could not reach the bucket; see its log"
)

// A Failure says how the last try at one message ended.
type Failure struct {
	Version int       `json:"version"`
	ETag    string    `json:"etag,omitempty"` // of the input, if the try got so far
	Message string    `json:"message"`
	Tries   int       `json:"tries"`
	IsLast  bool      `json:"last,omitempty"`
	Updated time.Time `json:"updated"`
}

// FailuresOf returns the folder that holds the failures of the input at key.
func FailuresOf(key string) string { return FailureFolder + Hash(key) + "/" }

// WillBeRetried reports whether another try is to come. A last try that crashes cannot say
// that it was the last, so a long silence says it.
func (f Failure) WillBeRetried() bool { return !f.IsLast && time.Since(f.Updated) < stalledAfter }

// A Try is one delivery of a message about the input at Key. A first try that succeeds makes no
// request. Errors are ignored, as the message's fate must not depend on its record.
type Try struct {
	Key       string
	MessageID string
	Number    int // from 1
	IsLast    bool
}

func (t Try) recordKey() string { return FailuresOf(t.Key) + Hash(t.MessageID) }

// Begin records that the try before has failed, if that could not do so itself.
func (t Try) Begin(ctx context.Context, s store.Store, etag string) {
	if t.Number <= 1 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	last, _, err := store.ReadJSON[Failure](ctx, s, t.recordKey())
	if errors.Is(err, store.ErrNotFound) || err == nil && last.Tries < t.Number-1 {
		t.save(ctx, s, Failure{ETag: etag, Message: unrecorded, Tries: t.Number - 1})
	}
}

// End records the try's failure, or removes the record of an earlier one if failure is nil.
func (t Try) End(ctx context.Context, s store.Store, etag string, failure error) {
	ctx, cancel := context.WithTimeout(ctx, recordTimeout)
	defer cancel()
	if failure != nil {
		t.save(ctx, s, Failure{ETag: etag, Message: fmt.Sprintf("%.1000s", failure), Tries: t.Number, IsLast: t.IsLast})
	} else if t.Number > 1 {
		_ = s.Delete(ctx, t.recordKey(), "")
	}
}

func (t Try) save(ctx context.Context, s store.Store, f Failure) {
	f.Version = formatVersion
	f.Updated = time.Now().UTC()
	put(ctx, s, t.recordKey(), f)
}
