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
	// A large archive leaves one slot free, so that a small one does not wait for it.
	largeArchiveSlots = 3
	maxSmallArchive   = 256 << 10
)

// An Output is the results of one object, not yet written.
type Output struct {
	Files
	Outcome Outcome
	Cases   int
}

// Solve answers a plain input or an archive, and passes each input in it to solve. The
// same object always gives them in the same order.
func (u *Updater) Solve(ctx context.Context, key string, input *store.Object, solve answers.Solver) (Output, error) {
	if !layout.IsArchive(key) {
		solution, err := solve(ctx, key, tree.File{Reader: input.Body, Size: uint64(input.Body.Size()), Version: input.ETag})
		if err != nil {
			return Output{}, err
		}
		return outputOf(solution), nil
	}
	slots := int64(1)
	if input.Body.Size() > maxSmallArchive {
		slots = largeArchiveSlots
	}
	err := u.archiveSlots.Acquire(ctx, slots)
	if err != nil {
		return Output{}, err
	}
	defer u.archiveSlots.Release(slots)
	return solveArchive(ctx, key, input, solve)
}

func outputOf(s answers.Solution) Output { return newOutput(FilesOf(s), s.Answers.Len(), s.Refused) }

// newOutput gives files their outcome. A refusal that has an .out is of some members only.
func newOutput(files Files, cases int, anyRefused bool) Output {
	out := Output{Files: files, Outcome: Answered, Cases: cases}
	switch {
	case files.Out == nil:
		out.Outcome = Refused
	case anyRefused:
		out.Outcome = Partial
	case files.Err != nil:
		out.Outcome = Warned
	}
	return out
}

// GiveUp returns the .err for an input that has reached a limit of time.
func GiveUp(key, reason string) Output {
	return Output{Files: FilesOf(answers.Refusal(key, reason)), Outcome: Unfinished}
}

// solveArchive solves each member, and packs the results into a zip.
func solveArchive(ctx context.Context, key string, input *store.Object, solve answers.Solver) (Output, error) {
	t := tree.ForObject(input)
	listing, err := inputs.ListArchive(ctx, t, key)
	if err != nil {
		return Output{}, err
	}
	if len(listing.Opened) == 0 { // the archive itself is listed, with its error
		refusal, err := answers.Solve(ctx, key, tree.File{Err: listing.Inputs[0].Err})
		return outputOf(refusal), err
	}
	var z zipBuilder
	z.writer = zip.NewWriter(&z.content)
	keepCase := func(path string) string { return path }
	err = SolveBatch(ctx, []inputs.Source{{Listing: listing, Tree: t}}, keepCase, solve, z.add)
	if err != nil {
		return Output{}, err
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
	if s.Err != nil {
		return s.Err
	}
	z.cases += s.Answers.Len()
	z.anyRefused = z.anyRefused || s.Refused
	room := min(len(s.Messages), maxMessages-len(z.messages))
	z.messages = append(z.messages, s.Messages[:room]...)
	z.omitted += len(s.Messages) - room
	if s.Path == "" {
		return nil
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

func (z *zipBuilder) finish(key string) (Output, error) {
	err := z.writer.Close()
	if z.omitted > 0 {
		z.messages = append(z.messages, fmt.Sprintf("%s: %d more messages; see the .err files in the zip", layout.Printable(key), z.omitted))
	}
	files := Files{Out: bytes.NewReader(z.content.Bytes()), Err: errFileOf(z.messages)}
	return newOutput(files, z.cases, z.anyRefused), err
}
