package refresh

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"example.com/tempter/internal/archive"
	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/result"
	"example.com/tempter/internal/store"
)

// A draft is a pair of results, ready to be written. A nil one must not exist.
type draft struct {
	Report
	out, err io.ReadSeeker
}

func solve(ctx context.Context, key string, input *store.Object) (draft, error) {
	if !layout.IsZip(key) {
		r, err := result.Solve(ctx, key, input.Body, input.Body.Size())
		return draftOf(input, r), err
	}
	members, err := result.ZipInputs(input.Body, input.Body.Size())
	if archive.IsFault(err) {
		return draftOf(input, result.Refusal(key, err.Error())), nil
	} else if err != nil {
		return draft{}, err
	}
	z, err := result.SolveZip(ctx, key, members)
	d := draft{Report: Report{Answered, z.Cases, input.ETag, z.Members}, out: bytes.NewReader(z.Content)}
	if len(z.Messages) > 0 {
		d.Outcome, d.err = Warned, result.Lines(z.Messages)
	}
	if z.Refused {
		d.Outcome = Partial
	}
	return d, err
}

func draftOf(input *store.Object, r result.Result) draft {
	d := draft{Report: Report{Answered, r.Answers.Len(), input.ETag, map[string]result.Result{"": r}}}
	switch d.out, d.err = r.Files(); {
	case r.Refused:
		d.Outcome = Refused
	case d.err != nil:
		d.Outcome = Warned
	}
	return d
}

func (d draft) unfinished(key string, input *store.Object) draft {
	problem := fmt.Sprintf("time ran out after %d cases of this file of %d bytes; it will be tried again, "+
		"but may never fit: split it, or run `tempter solve` on it", d.Cases, input.Body.Size())
	return draft{Report: Report{Outcome: Unfinished, Cases: d.Cases, ETag: input.ETag}, err: result.Lines(result.Refusal(key, problem).Messages)}
}
