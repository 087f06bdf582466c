// Package metric writes log lines in CloudWatch's embedded metric format. Start with [Log].
package metric

import (
	"cmp"
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"
)

// Namespace holds every metric. The template's alarms name it too.
const Namespace = "Tempter"

// A Value is one measurement.
type Value struct {
	Name   string
	Unit   string
	Amount int64 `json:"-"`
}

// Count returns a metric that counts things.
func Count(name string, n int) Value {
	return Value{Name: name, Unit: "Count", Amount: int64(n)}
}

// Flag returns a count of 1 if set is true, and of 0 otherwise.
func Flag(name string, set bool) Value {
	if set {
		return Count(name, 1)
	}
	return Count(name, 0)
}

// Since returns a metric of the time elapsed since start.
func Since(name string, start time.Time) Value {
	return Value{Name: name, Unit: "Milliseconds", Amount: time.Since(start).Milliseconds()}
}

// A directive tells CloudWatch which fields of a log line are metrics.
type directive struct {
	Namespace  string
	Dimensions [][]string
	Metrics    []Value
}

// version is set by the Makefile. It is empty in a build that had no git history.
var version string

// NewLogger returns the logger of a function: one JSON object on each line. Every line
// has the build's version, because two builds run at once during an update.
func NewLogger() *slog.Logger {
	return slog.New(slog.NewJSONHandler(os.Stdout, nil)).With("version", cmp.Or(version, "unknown"))
}

// Log writes one line, at the error level if there is an error. The function's
// name is the only dimension, since every distinct value of one is billed.
func Log(ctx context.Context, log *slog.Logger, message string, err error, values []Value, attrs ...slog.Attr) {
	level := slog.LevelInfo
	if err != nil {
		level = slog.LevelError
		attrs = append(attrs, slog.String("error", err.Error()))
	}
	invocation, ok := lambdacontext.FromContext(ctx)
	if ok {
		attrs = append(attrs, slog.String("requestId", invocation.AwsRequestID))
	}
	for _, v := range values {
		attrs = append(attrs, slog.Int64(v.Name, v.Amount))
	}
	if len(values) > 0 {
		metrics := directive{Namespace: Namespace, Dimensions: [][]string{{"function"}}, Metrics: values}
		metadata := slog.GroupAttrs("_aws",
			slog.Int64("Timestamp", time.Now().UnixMilli()),
			slog.Any("CloudWatchMetrics", []directive{metrics}),
		)
		attrs = append(attrs, slog.String("function", lambdacontext.FunctionName), metadata)
	}
	log.LogAttrs(ctx, level, message, attrs...)
}
