package solve

import (
	"context"
	"log/slog"
	"time"

	"example.com/tempter/internal/lambda/event"
)

const (
	maxTries        = 10 // the queues' maxReceiveCount
	firstRetryDelay = 30 * time.Second
	maxRetryDelay   = 18 * time.Minute
)

// retryDelay returns how long a message waits after failing that many times. The delays
// of all the tries add up to 85 minutes, so that an hour's outage makes no dead letter.
func retryDelay(failures int) time.Duration {
	doublings := min(max(failures-1, 0), maxTries)
	return min(firstRetryDelay<<doublings, maxRetryDelay)
}

// scheduleRetry brings a failed message back sooner than its queue's visibility timeout would.
func (h Handler) scheduleRetry(ctx context.Context, m event.Message) {
	redeliver := h.RedeliverUpload
	if m.Task != nil {
		redeliver = h.RedeliverTask
	}
	delay := retryDelay(m.Receives)
	if m.Task == nil && m.Uploads == nil { // it was not understood, and waiting will not change that
		delay = 0
	}
	err := redeliver(ctx, m.ReceiptHandle, delay)
	if err != nil {
		h.Log.WarnContext(ctx, "the retry will wait for the visibility timeout", slog.String("messageId", m.ID), slog.String("error", err.Error()))
	}
}
