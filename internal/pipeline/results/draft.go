package results

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io"
	"time"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

const (
	// maxMessages is how many of its members' messages an archive's own .err repeats.
	maxMessages = 100
	// minDeflated is the size below which compressing a member costs more than it saves.
	minDeflated = 256
)

// A draft is an object's results, ready to be written.
type draft struct {
	Files
	outcome Outcome
	cases   int
}

// newDraft solves an object. An error comes with the count of cases so far.
func newDraft(ctx context.Context, key string, input *store.Object) (draft, error) {
	if layout.IsArchive(key) {
		return draftOfArchive(ctx, key, input)
	}
	result, err := answers.Solve(ctx, key, tree.File{Reader: input.Body, Size: uint64(input.Body.Size())})
	return draftOf(result), err
}

func draftOf(r answers.Solution) draft {
	d := draft{Files: filesOf(r), outcome: Answered, cases: r.Answers.Len()}
	switch {
	case r.Refused:
		d.outcome = Refused
	case d.Err != nil:
		d.outcome = Warned
	}
	return d
}

// draftOfArchive packs each member's results into a zip.
func draftOfArchive(ctx context.Context, key string, input *store.Object) (draft, error) {
	s := source{tree: tree.ForObject(input)}
	listing, err := inputs.ListArchive(ctx, s.tree, key)
	if err != nil {
		return draft{}, err
	}
	s.inputs = listing.Inputs
	if whole := s.inputs[0]; whole.Ref.Member == "" {
		refused := s.solve(ctx, whole, tree.File{Err: whole.Err})
		return draftOf(refused.Solution), refused.err
	}
	var z zipDraft
	z.writer = zip.NewWriter(&z.content)
	err = solveBatch(ctx, []source{s}, false, z.add)
	if err != nil {
		return draft{cases: z.cases}, err
	}
	return z.finish(key)
}

type zipDraft struct {
	content    bytes.Buffer
	writer     *zip.Writer
	cases      int
	messages   []string
	unrepeated int
	anyRefused bool
}

func (z *zipDraft) add(s solved) error {
	z.cases += s.Answers.Len()
	z.anyRefused = z.anyRefused || s.Refused
	room := min(len(s.Messages), maxMessages-len(z.messages))
	z.messages = append(z.messages, s.Messages[:room]...)
	z.unrepeated += len(s.Messages) - room
	if s.err != nil || s.path == "" {
		return s.err
	}
	return filesOf(s.Solution).put(s.path, func(name string, content io.ReadSeeker) error {
		if content == nil {
			return nil
		}
		// A fixed time, so that one input always gives the same bytes.
		header := &zip.FileHeader{Name: name, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if s.Answers.Size() >= minDeflated {
			header.Method = zip.Deflate
		}
		w, err := z.writer.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = io.CopyBuffer(w, content, make([]byte, min(s.Answers.Size()+1, 32<<10)))
		return err
	})
}

func (z *zipDraft) finish(key string) (draft, error) {
	if err := z.writer.Close(); err != nil {
		return draft{}, err
	}
	if z.unrepeated > 0 {
		z.messages = append(z.messages, fmt.Sprintf("%s: %d more messages; see the .err files in the zip", layout.Printable(key), z.unrepeated))
	}
	d := draft{Files: Files{Out: bytes.NewReader(z.content.Bytes()), Err: lines(z.messages)}, outcome: Answered, cases: z.cases}
	switch {
	case z.anyRefused:
		d.outcome = Partial
	case d.Err != nil:
		d.outcome = Warned
	}
	return d, nil
}

// unfinishedDraft says how far an input got before time ran out.
func unfinishedDraft(key string, size int64, cases int) draft {
	problem := fmt.Sprintf("time ran out after %d cases of this file of %d bytes; it will be tried again, "+
		"but may never fit: split it, or run `tempter solve` on it", cases, size)
	return draft{Files: filesOf(answers.Refusal(key, problem)), outcome: Unfinished, cases: cases}
}
