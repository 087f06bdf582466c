package results

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"golang.org/x/sync/semaphore"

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
	Reason  string // why it, or the first such member of it, is refused or ignored
	// IsSplit says that other workers have had a share in this version, and may be giving it up.
	IsSplit bool
}

// A Walker opens the inputs in objects. It is safe for concurrent use.
type Walker struct {
	// archiveSlots limits the archives that are open, as a large one may take hundreds of megabytes.
	archiveSlots *semaphore.Weighted
}

// NewWalker returns a Walker, for all the goroutines of a process to share.
func NewWalker() *Walker { return &Walker{archiveSlots: semaphore.NewWeighted(largeArchiveSlots + 1)} }

// Walk passes a plain input, or each input in an archive, to solve, and returns their results.
// The same object always gives them in the same order.
func (w *Walker) Walk(ctx context.Context, key string, input *store.Object, solve answers.Solver) (Output, error) {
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
	err := w.archiveSlots.Acquire(ctx, slots)
	if err != nil {
		return Output{}, err
	}
	defer w.archiveSlots.Release(slots)
	return solveArchive(ctx, key, input, solve)
}

func outputOf(s answers.Solution) Output { return newOutput(FilesOf(s), s.Answers.Len(), s.Reason()) }

// newOutput gives files their outcome. A refusal that has an .out is of some members only.
func newOutput(files Files, cases int, refusal string) Output {
	out := Output{Files: files, Outcome: Answered, Cases: cases, Reason: refusal}
	switch {
	case files.Out == nil:
		out.Outcome = Refused
	case refusal != "":
		out.Outcome = Partial
	case files.Err != nil:
		out.Outcome = Warned
	}
	return out
}

// GiveUp returns the .err for an input that has reached a limit of time.
func GiveUp(key, reason string) Output {
	return Output{Files: FilesOf(answers.Refusal(key, reason)), Outcome: Unfinished, Reason: reason, IsSplit: true}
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
	content  bytes.Buffer
	writer   *zip.Writer
	cases    int
	messages []string
	omitted  int    // the messages past maxMessages
	refusal  string // the first
}

func (z *zipBuilder) add(s BatchResult) error {
	if s.Err != nil {
		return s.Err
	}
	z.cases += s.Answers.Len()
	z.refusal = cmp.Or(z.refusal, s.Reason())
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
	return newOutput(files, z.cases, z.refusal), err
}
