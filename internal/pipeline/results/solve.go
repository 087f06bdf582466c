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

// An output is the results of one object, not yet written.
type output struct {
	Files
	outcome Outcome
	cases   int
}

// solve answers a plain input or an archive. With an error, the output still has the
// number of cases solved so far.
func (u *Updater) solve(ctx context.Context, key string, input *store.Object) (output, error) {
	if !layout.IsArchive(key) {
		solution, err := answers.Solve(ctx, key, tree.File{Reader: input.Body, Size: uint64(input.Body.Size())})
		return outputOf(solution), err
	}
	err := u.archiveSlot.Acquire(ctx, 1)
	if err != nil {
		return output{}, err
	}
	defer u.archiveSlot.Release(1)
	return solveArchive(ctx, key, input)
}

func outputOf(s answers.Solution) output { return newOutput(FilesOf(s), s.Answers.Len(), s.Refused) }

// newOutput gives files their outcome. A refusal that has an .out is of some members only.
func newOutput(files Files, cases int, anyRefused bool) output {
	out := output{Files: files, outcome: Answered, cases: cases}
	switch {
	case files.Out == nil:
		out.outcome = Refused
	case anyRefused:
		out.outcome = Partial
	case files.Err != nil:
		out.outcome = Warned
	}
	return out
}

// unfinishedOutput returns the .err that says how far solving got before time ran out.
func unfinishedOutput(key string, size int64, cases int) output {
	reason := fmt.Sprintf("time ran out after %d cases of this file of %d bytes; it will be tried again, "+
		"but may never fit: split it, or run `tempter solve` on it", cases, size)
	return output{Files: FilesOf(answers.Refusal(key, reason)), outcome: Unfinished, cases: cases}
}

// solveArchive solves each member, and packs the results into a zip.
func solveArchive(ctx context.Context, key string, input *store.Object) (output, error) {
	t := tree.ForObject(input)
	listing, err := inputs.ListArchive(ctx, t, key)
	if err != nil {
		return output{}, err
	}
	if len(listing.Opened) == 0 { // the archive itself is listed, with its error
		refusal, err := answers.Solve(ctx, key, tree.File{Err: listing.Inputs[0].Err})
		return outputOf(refusal), err
	}
	var z zipBuilder
	z.writer = zip.NewWriter(&z.content)
	keepCase := func(path string) string { return path }
	err = SolveBatch(ctx, []inputs.Source{{Listing: listing, Tree: t}}, keepCase, z.add)
	if err != nil {
		return output{cases: z.cases}, err
	}
	return z.finish(key)
}

// A zipBuilder collects the results of an archive's members.
type zipBuilder struct {
	content    bytes.Buffer
	writer     *zip.Writer
	cases      int
	messages   []string
	omitted    int // the messages past maxMessages
	anyRefused bool
}

func (z *zipBuilder) add(s BatchResult) error {
	z.cases += s.Answers.Len()
	z.anyRefused = z.anyRefused || s.Refused
	room := min(len(s.Messages), maxMessages-len(z.messages))
	z.messages = append(z.messages, s.Messages[:room]...)
	z.omitted += len(s.Messages) - room
	if s.Err != nil || s.Path == "" {
		return s.Err
	}
	for _, file := range FilesOf(s.Solution).InWriteOrder(s.Path) {
		if file.Content == nil {
			continue
		}
		// A fixed time, so that one input always gives the same bytes.
		header := &zip.FileHeader{Name: file.Path, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		if s.Answers.Size() >= minDeflated {
			header.Method = zip.Deflate
		}
		w, err := z.writer.CreateHeader(header)
		if err != nil {
			return err
		}
		_, err = io.CopyBuffer(w, file.Content, make([]byte, min(s.Answers.Size()+1, 32<<10)))
		if err != nil {
			return err
		}
	}
	return nil
}

func (z *zipBuilder) finish(key string) (output, error) {
	err := z.writer.Close()
	if z.omitted > 0 {
		z.messages = append(z.messages, fmt.Sprintf("%s: %d more messages; see the .err files in the zip", layout.Printable(key), z.omitted))
	}
	files := Files{Out: bytes.NewReader(z.content.Bytes()), Err: errFileOf(z.messages)}
	return newOutput(files, z.cases, z.anyRefused), err
}
