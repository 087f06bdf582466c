package refresh

import (
	"context"
	"errors"
	"strconv"

	"example.com/tempter/internal/layout"
	"example.com/tempter/internal/store"
)

const (
	formatVersion = "1"
	// solverVersion must change whenever any input could get another result.
	// The next grading run then solves everything again.
	solverVersion = "1"
)

// An Outcome says what became of an input.
type Outcome string

// These outcomes are stored with the results.
const (
	Answered   Outcome = "answered"   // .out only
	Warned     Outcome = "warned"     // .out and .err
	Partial    Outcome = "partial"    // a zip and .err: some members were refused
	Refused    Outcome = "refused"    // .err only
	Unfinished Outcome = "unfinished" // .err only, and never current: time ran out
)

// These outcomes write nothing.
const (
	Current Outcome = "current" // the results were up to date
	Gone    Outcome = "gone"    // the input has been deleted
	Ignored Outcome = "ignored" // the key is no input
)

// A stamp is the metadata of a result: what it is the result of.
type stamp struct {
	input, inputETag string
	format, solver   string
	outcome          Outcome
	cases            int
}

func (s stamp) meta() map[string]string {
	_, ext := layout.Split(s.input)
	return map[string]string{
		"tempter-format":     s.format,
		"tempter-solver":     s.solver,
		"tempter-input-name": "*" + ext, // the key itself may be too long, and not ASCII
		"tempter-input-etag": s.inputETag,
		"tempter-outcome":    string(s.outcome),
		"tempter-cases":      strconv.Itoa(s.cases),
	}
}

// A file is one of an input's two results, as it was found.
type file struct {
	key, etag string // no ETag if it is missing
	stamp            // zero if it is missing, or someone else put it there
}

func (f file) exists() bool { return f.etag != "" }

func find(ctx context.Context, s store.Store, key string) (file, error) {
	info, err := s.Head(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		err = nil
	}
	f, meta := file{key: key, etag: info.ETag}, info.Meta
	if name := meta["tempter-input-name"]; name != "" {
		cases, _ := strconv.Atoi(meta["tempter-cases"])
		f.stamp = stamp{layout.InputOf(key, name[1:]), meta["tempter-input-etag"], meta["tempter-format"], meta["tempter-solver"], Outcome(meta["tempter-outcome"]), cases}
	}
	return f, err
}

type pair struct{ out, err file }

func findPair(ctx context.Context, s store.Store, input string) (p pair, err error) {
	outKey, errKey := layout.Results(input)
	if p.out, err = find(ctx, s, outKey); err == nil {
		p.err, err = find(ctx, s, errKey)
	}
	return p, err
}

// whole returns the stamp of a finished pair for that version of the input.
func (p pair) whole(input, etag string) (s stamp, ok bool) {
	switch s = p.out.stamp; {
	case !p.out.exists():
		s = p.err.stamp
		ok = s.outcome == Refused
	case s.outcome == Answered:
		ok = !p.err.exists()
	default:
		ok = p.err.stamp == s
	}
	return s, ok && s.input == input && s.inputETag == etag
}

// Stored names the results of one version of an input.
type Stored struct {
	Outcome          Outcome
	OutETag, ErrETag string // empty for one that does not exist
}

// Finished returns the results stored for that version of an input, whichever
// release solved it. They have no Outcome if there are none yet.
func Finished(ctx context.Context, s store.Store, input, etag string) (Stored, error) {
	p, err := findPair(ctx, s, input)
	if found, ok := p.whole(input, etag); ok && err == nil {
		return Stored{found.outcome, p.out.etag, p.err.etag}, nil
	}
	return Stored{}, err
}
