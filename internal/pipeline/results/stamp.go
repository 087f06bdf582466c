package results

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const (
	formatVersion = "1"
	// solverVersion must change whenever any input could get another result.
	// isCurrent says which older results still stand.
	solverVersion = "3"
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

// These outcomes store nothing.
const (
	Current Outcome = "current" // the results were up to date
	Gone    Outcome = "gone"    // the input has been deleted
	Ignored Outcome = "ignored" // the key is no input
)

// IsRefusal reports whether the input, or a member of it, was refused.
func (o Outcome) IsRefusal() bool { return o == Refused || o == Partial }

// A stamp is the metadata of a result: what it is the result of.
type stamp struct {
	input, inputETag string
	format, solver   string
	outcome          Outcome
	cases            int
}

// adoptedMark is on a result that someone else wrote first, with the very content
// that we would have. So it is still theirs, and is kept before it changes.
const adoptedMark = "tempter-adopted"

func (s stamp) meta() map[string]string {
	_, ext := layout.CutInputExt(s.input)
	return map[string]string{
		"tempter-format":     s.format,
		"tempter-solver":     s.solver,
		"tempter-input-name": "*" + ext, // the key itself may be too long, and not ASCII
		"tempter-input-etag": s.inputETag,
		"tempter-outcome":    string(s.outcome),
		"tempter-cases":      strconv.Itoa(s.cases),
	}
}

// isCurrent reports whether this solver would give the same result. Older ones
// refused more: a side past 8, and in version 1 also a .tar.gz and the files that
// lie among a judge's tests.
func (s stamp) isCurrent() bool {
	if s.outcome == Unfinished {
		return false
	}
	return s.solver == solverVersion || s.isOlder() && !s.outcome.IsRefusal()
}

func (s stamp) isOlder() bool { return s.solver == "1" || s.solver == "2" }

// A found is one of an input's two results, as it is stored.
type found struct {
	key, etag string // no ETag if it is missing
	stamp            // zero if it is missing, or someone else put it there
	isForeign bool   // it exists, and must not be destroyed
}

func (f found) exists() bool { return f.etag != "" }

func find(ctx context.Context, s store.Store, key string) (found, error) {
	info, err := s.Head(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return found{key: key}, nil
	}
	if err != nil {
		return found{}, err
	}
	ext, stamped := strings.CutPrefix(info.Meta["tempter-input-name"], "*")
	f := found{key: key, etag: info.ETag, isForeign: !stamped || info.Meta[adoptedMark] != ""}
	if stamped {
		cases, _ := strconv.Atoi(info.Meta["tempter-cases"]) // only for the log
		f.stamp = stamp{
			input:     layout.InputKeyOf(key, ext),
			inputETag: info.Meta["tempter-input-etag"],
			format:    info.Meta["tempter-format"],
			solver:    info.Meta["tempter-solver"],
			outcome:   Outcome(info.Meta["tempter-outcome"]),
			cases:     cases,
		}
	}
	return f, nil
}

type pair struct{ out, err found }

// everything is the Exists of a caller who has no listing, and so must ask.
func everything(string) bool { return true }

// findPair asks only after the keys that mayExist, and after both at once.
func findPair(ctx context.Context, s store.Store, input string, mayExist layout.Exists) (p pair, _ error) {
	p.out.key, p.err.key = layout.ResultKeys(input)
	var reads errgroup.Group
	for _, f := range []*found{&p.out, &p.err} {
		if mayExist(f.key) {
			reads.Go(func() (err error) {
				*f, err = find(ctx, s, f.key)
				return err
			})
		}
	}
	err := reads.Wait()
	return p, err
}

// owner returns the input that the results are stamped with, if any.
func (p pair) owner() string { return cmp.Or(p.out.input, p.err.input) }

// whole returns the stamp of a pair that was written in full for that version of the input.
func (p pair) whole(input, etag string) (s stamp, ok bool) {
	s = p.out.stamp
	switch {
	case !p.out.exists():
		s = p.err.stamp
		ok = s.outcome == Refused || s.outcome == Unfinished
	case s.outcome == Answered:
		ok = !p.err.exists()
	default:
		ok = p.err.stamp == s
	}
	return s, ok && s.input == input && s.inputETag == etag
}

// Stored describes the results that are in the place of one version of an input.
type Stored struct {
	Owner            string  // the input that they are stamped with, if any
	Outcome          Outcome // empty unless they are that version's, whole, and not outgrown
	OutETag, ErrETag string  // empty for one that does not exist
}

// IsFinished reports whether the input has its result.
func (s Stored) IsFinished() bool { return s.Outcome != "" && s.Outcome != Unfinished }

// Find returns what is stored for that version of an input, whichever release
// solved it. It asks only after the keys that mayExist.
func Find(ctx context.Context, s store.Store, input, etag string, mayExist layout.Exists) (Stored, error) {
	p, err := findPair(ctx, s, input, mayExist)
	stored := Stored{Owner: p.owner(), OutETag: p.out.etag, ErrETag: p.err.etag}
	whole, isWhole := p.whole(input, etag)
	if err != nil || !isWhole {
		return stored, err
	}
	isOutgrown, err := p.isOutgrown(ctx, s)
	if err == nil && !isOutgrown {
		stored.Outcome = whole.outcome
	}
	return stored, err
}
