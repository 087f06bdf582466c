package grade

import (
	"context"
	"errors"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sns"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/report"
)

// claimLasts is longer than any invocation, so an older claim is a dead worker's.
const claimLasts = 20 * time.Minute

// An announcement records that a worker is sending a run's message, or has.
type announcement struct {
	Claimed time.Time `json:"claimed"`
	Sent    bool      `json:"sent"`
}

// announce sends a run's message, if it has news, and reports whether that is
// settled. Only the worker that claims it sends, so retries and rivals send none.
// If that worker fails, the run stays open, and a later sweep claims it again.
func (r *Runner) announce(ctx context.Context, published *report.Report) (isSettled bool, _ error) {
	if r.Announce == nil || !published.HasNews() {
		return true, nil
	}
	key := fileKey(published.Run, "announcement")
	a, etag, err := store.ReadJSON[announcement](ctx, r.Store, key)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return false, err
	}
	if a.Sent || r.Now().Sub(a.Claimed) < claimLasts {
		return a.Sent, nil
	}
	a.Claimed = r.Now()
	etag, err = store.WriteJSON(ctx, r.Store, key, a, etag)
	if errors.Is(err, store.ErrChanged) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if err := r.Announce(ctx, published); err != nil {
		return false, err
	}
	a.Sent = true
	_, err = store.WriteJSON(ctx, r.Store, key, a, etag)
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
