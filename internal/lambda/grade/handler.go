// Package grade is the handler of the grade function, which makes a whole grading run in
// one invocation. Start with [Handler.Handle].
package grade

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/grade"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/report"
	"example.com/tempter/internal/lambda/metric"
	"example.com/tempter/internal/pipeline/results"
)

const (
	// storingShare is the end of an invocation that is kept for storing the report.
	storingShare = 1.0 / 8
	prefixAdvice = "; grade by prefix, such as week1/, with GradePrefix or the task's \"prefix\""
)

// A Handler handles the grade function's invocations.
type Handler struct {
	grade.Grader
	Base     string                  // what precedes the store's keys in the bucket
	Locate   func(key string) string // returns a key's URL, for the message
	Announce func(ctx context.Context, subject, message string) error
	Log      *slog.Logger
}

// A Task is the payload of an invocation. Its time defaults to now.
type Task struct {
	Kind string `json:"task"` // "grade", which is the default
	grade.Options
	// Scheduled says to store no report if the outcome equals the last run's.
	Scheduled bool `json:"scheduled"`
}

// A Response says where the report is.
type Response struct {
	Run    string `json:"run"`
	Report string `json:"report"`
}

// Handle does one [Task]. Tasks with the same time and prefix are one run.
func (h *Handler) Handle(ctx context.Context, payload json.RawMessage) (_ Response, err error) {
	start := time.Now()
	var run string
	defer func() {
		metric.Log(ctx, h.Log, "task", err, []metric.Value{metric.Since("milliseconds", start), metric.Flag("failed", err != nil)}, slog.String("run", run))
	}()
	task := Task{Kind: "grade", Options: grade.Options{Time: start}}
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.DisallowUnknownFields() // or any stray event would start a run
	if err := decoder.Decode(&task); err != nil {
		return Response{}, fmt.Errorf(`not a task such as {"task":"grade"}: %w`, err)
	}
	if task.Kind != "grade" {
		return Response{}, fmt.Errorf(`the task %q is not "grade"`, task.Kind)
	}
	if task.Partial != nil && !*task.Partial { // the template cannot leave it out
		task.Partial = nil
	}
	run, err = h.run(ctx, task)
	return Response{Run: run, Report: h.Base + report.Key(run, report.HTML)}, err
}

// grade returns an incomplete report in place of an error that a retry would only repeat.
func (h *Handler) grade(ctx context.Context, o grade.Options) (*report.Report, error) {
	deadline, hasDeadline := ctx.Deadline()
	if hasDeadline {
		deadline = deadline.Add(-time.Duration(storingShare * float64(time.Until(deadline))))
	}
	gradingCtx, cancel := results.WithOptionalDeadline(ctx, deadline)
	defer cancel()
	r, err := h.Run(gradingCtx, o)
	switch {
	case err == nil:
		return r, nil
	case gradingCtx.Err() != nil:
		return h.NothingGraded(ctx, o, "the run could not finish in the time of one invocation"+prefixAdvice)
	case errors.Is(err, grade.ErrTooLarge):
		return h.NothingGraded(ctx, o, err.Error()+prefixAdvice+", or raise GradeMemory")
	case errors.As(err, new(*lms.Error)), tree.IsPermanent(err):
		return h.NothingGraded(ctx, o, err.Error())
	}
	return nil, err
}
