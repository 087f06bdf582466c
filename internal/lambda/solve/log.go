package solve

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/pending"
	"example.com/tempter/internal/pipeline/results"
	"example.com/tempter/internal/pipeline/split"
)

// logJob writes one line for a job, with its metrics.
func (h Handler) logJob(ctx context.Context, j *job, try pending.Try, done results.Summary, start time.Time) {
	for _, backup := range done.Backups {
		h.Log.WarnContext(ctx, backup.Warning, slog.String("key", backup.Key))
	}
	failure := j.err
	if errors.Is(failure, split.ErrLater) {
		failure = nil
	}
	values := []metric.Value{metric.Since("milliseconds", start), metric.Flag("failed", failure != nil)}
	attrs := []slog.Attr{
		slog.String("key", j.Key), slog.String("outcome", string(done.Outcome)), slog.String("etag", done.ETag),
		slog.String("messageId", try.MessageID), slog.Int("try", try.Number),
	}
	if done.Reason != "" {
		attrs = append(attrs, slog.String("reason", fmt.Sprintf("%.500s", done.Reason)))
	}
	if task := j.message.Task; task != nil && task.Part != nil {
		attrs = append(attrs, slog.Int("from", task.Part.From), slog.Int("to", task.Part.To), slog.Int("solved", done.Cases))
		metric.Log(ctx, h.Log, "part", failure, values, attrs...)
		return
	}
	isRefused := done.Outcome.IsRefusal() || done.Outcome == results.Conflict
	values = append(values, metric.Count("cases", done.Cases), metric.Flag("refused", isRefused && !done.IsRepeat))
	if done.Outcome == results.Unfinished { // only then, since each metric in use is billed
		values = append(values, metric.Count("unfinished", 1))
	}
	metric.Log(ctx, h.Log, "file", failure, values, attrs...)
}
