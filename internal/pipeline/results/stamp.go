package results

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
)

const (
	formatVersion = "1"
	// SolverVersion must change whenever any input could get a different result.
	SolverVersion = "6"
	// noSolver takes its place in the refusal of an input that could not be read. That result
	// is not current once the input can be, although restoring it changes no ETag.
	noSolver = "none"
)

// olderSolvers gave the same answers, but refused more: version 5 zeros after a gzip stream,
// version 4 also a side past 12, version 3 also an .err file or a Hadoop marker in an archive,
// version 2 also a side past 8, and version 1 also a .tar.gz and the files around a package's tests.
var olderSolvers = []string{"1", "2", "3", "4", "5"}

// An Outcome says what became of an input.
type Outcome string

// These outcomes are stored with the results.
const (
	Answered   Outcome = "answered"   // .out only
	Warned     Outcome = "warned"     // .out and .err
	Partial    Outcome = "partial"    // a zip and .err: some members were refused
	Refused    Outcome = "refused"    // .err only
	Unfinished Outcome = "unfinished" // .err only, and never current: it was given up at a limit of time
)

// These outcomes are never stored.
const (
	Current  Outcome = "current" // the results were up to date
	Gone     Outcome = "gone"    // the input has been deleted
	Ignored  Outcome = "ignored" // the key is not an input
	Split    Outcome = "split"   // other invocations will go on with it
	Conflict Outcome = "clash"   // it can have no results, since another input has the same
	Failed   Outcome = "failed"  // the last try ended in an error
)

// IsRefusal reports whether the input, or a member of it, was refused.
func (o Outcome) IsRefusal() bool { return o == Refused || o == Partial }

// A stamp is the metadata of a result. It says which version of which input the
// result is for.
type stamp struct {
	input, inputETag string
	format, solver   string
	outcome          Outcome
	cases            int
	digest           string // the SHA-256 of the .out; the earliest results have none
}

// metaAdopted marks a result that someone else wrote first, with exactly the content
// that we would have. It is still theirs, so it is backed up before it changes.
const metaAdopted = "tempter-adopted"

func (s stamp) metadata() map[string]string {
	_, ext := layout.CutInputExt(s.input)
	meta := map[string]string{
		"tempter-format":     s.format,
		"tempter-solver":     s.solver,
		"tempter-input-name": "*" + ext, // the key itself may be too long, and not ASCII
		"tempter-input-etag": s.inputETag,
		"tempter-outcome":    string(s.outcome),
		"tempter-cases":      strconv.Itoa(s.cases),
	}
	if s.digest != "" {
		meta["tempter-sha256"] = s.digest
	}
	return meta
}

// A result is what a HEAD request shows of an .out or an .err.
type result struct {
	key, etag string // no ETag if it is missing
	stamp            // zero if it is missing, or someone else wrote it
	isForeign bool   // it exists, and must be backed up before it changes
}

func (r result) exists() bool { return r.etag != "" }

func headResult(ctx context.Context, s store.Store, key string) (result, error) {
	info, err := s.Head(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return result{key: key}, nil
	}
	if err != nil {
		return result{}, err
	}
	ext, isStamped := strings.CutPrefix(info.Meta["tempter-input-name"], "*")
	r := result{key: key, etag: info.ETag, isForeign: !isStamped || info.Meta[metaAdopted] != ""}
	if isStamped {
		cases, _ := strconv.Atoi(info.Meta["tempter-cases"]) // only for the log
		r.stamp = stamp{
			input:     layout.InputKeyOf(key, ext),
			inputETag: info.Meta["tempter-input-etag"],
			format:    info.Meta["tempter-format"],
			solver:    info.Meta["tempter-solver"],
			outcome:   Outcome(info.Meta["tempter-outcome"]),
			cases:     cases,
			digest:    info.Meta["tempter-sha256"],
		}
	}
	return r, nil
}

// A resultPair is the .out and the .err of one input.
type resultPair struct{ out, err result }

// anyMayExist is the [layout.Exists] of a caller that has no listing.
func anyMayExist(string) bool { return true }

// headResults gets both results of an input concurrently. A key for which mayExist is
// false counts as missing.
func headResults(ctx context.Context, s store.Store, inputKey string, mayExist layout.Exists) (resultPair, error) {
	var p resultPair
	p.out.key, p.err.key = layout.ResultKeys(inputKey)
	var heads errgroup.Group
	for _, r := range []*result{&p.out, &p.err} {
		if mayExist(r.key) {
			heads.Go(func() (err error) {
				*r, err = headResult(ctx, s, r.key)
				return err
			})
		}
	}
	err := heads.Wait()
	return p, err
}

// owner returns the key of the input that the results are stamped with, if any.
func (p resultPair) owner() string { return cmp.Or(p.out.input, p.err.input) }

// completeStamp returns the results' stamp, if they were written in full for that
// version of the input.
func (p resultPair) completeStamp(inputKey, etag string) (s stamp, ok bool) {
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
	return s, ok && s.input == inputKey && s.inputETag == etag
}

// currentStamp is like completeStamp, but also requires that solving the input again
// would change nothing.
func (p resultPair) currentStamp(inputKey, etag string) (s stamp, ok bool) {
	s, ok = p.completeStamp(inputKey, etag)
	isOlderAnswer := slices.Contains(olderSolvers, s.solver) && !s.outcome.IsRefusal()
	return s, ok && s.outcome != Unfinished && (s.solver == SolverVersion || isOlderAnswer)
}
