package grade

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sns"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
)

// claimTimeout is longer than any invocation, so an older claim is that of a worker that crashed.
const claimTimeout = 20 * time.Minute

// An announcement records that a worker is sending a run's message, or has.
type announcement struct {
	Claimed time.Time `json:"claimed"`
	Sent    bool      `json:"sent"`
}

// announce sends a run's message, if the report has news, and reports whether nothing
// is left to send. Only the worker that claims the message sends it, so retries and
// concurrent workers do not. If that worker fails, the run stays open, and a later
// sweep claims it again.
func (h *Handler) announce(ctx context.Context, r run, published *report.Report) (isDone bool, _ error) {
	if h.Announce == nil || !published.HasNews() {
		return true, nil
	}
	key := r.Key("announcement")
	a, etag, err := store.ReadJSON[announcement](ctx, h.Store, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	if a.Sent || time.Since(a.Claimed) < claimTimeout {
		return a.Sent, nil
	}
	a.Claimed = time.Now()
	etag, err = store.WriteJSON(ctx, h.Store, key, a, etag)
	if errors.Is(err, store.ErrChanged) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	err = h.Announce(ctx, published)
	if err != nil {
		return false, err
	}
	a.Sent = true
	_, err = store.WriteJSON(ctx, h.Store, key, a, etag)
	return err == nil, err
}

// A Topic is the SNS topic for reports.
type Topic struct {
	Client *sns.Client
	ARN    string
	Locate func(key string) string
}

// Announce publishes a report's summary.
func (t Topic) Announce(ctx context.Context, r *report.Report) error {
	subject := r.Headline()
	message := r.Summary(t.Locate)
	_, err := t.Client.Publish(ctx, &sns.PublishInput{TopicArn: &t.ARN, Subject: &subject, Message: &message})
	return err
}
