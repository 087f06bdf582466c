package results

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/inputs"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
)

// ErrUnverified means that an input's results are current by their stamp, but that their
// content is not proved to be ours. It was edited, or an older release stored no digest.
var ErrUnverified = errors.New("the stored answers cannot be verified")

// ErrEdited is the [ErrUnverified] of content that differs from its digest.
var ErrEdited = fmt.Errorf("%w: they have been edited", ErrUnverified)

// ErrGivenUp means that the solve function reached a limit of time on this version of the input.
var ErrGivenUp = errors.New("the solve function gave up on it")

// Load returns the solutions that are stored for one version of the object at key, by the
// name of each input in it. It returns none if its results are not current.
func Load(ctx context.Context, s store.Store, key, etag string) (map[string]answers.Solution, error) {
	stored, err := headResults(ctx, s, key, anyMayExist)
	current, isCurrent := stored.currentStamp(key, etag)
	if err == nil && stored.isGivenUp(key, etag) {
		return nil, ErrGivenUp
	}
	if err != nil || !isCurrent {
		return nil, err
	}
	if current.digest == "" && current.outcome != Refused {
		return nil, ErrUnverified
	}
	if layout.IsArchive(key) && current.outcome != Refused {
		return loadArchive(ctx, s, stored.out)
	}
	solution := answers.Solution{Answers: &answers.Bits{}, Refused: current.outcome == Refused}
	if stored.err.exists() {
		solution.Messages, err = readResult(ctx, s, stored.err, readMessages)
	}
	if err == nil && !solution.Refused {
		solution.Answers, err = readResult(ctx, s, stored.out, answers.ReadText)
	}
	if err != nil {
		return nil, err
	}
	return map[string]answers.Solution{key: solution}, nil
}

// readResult parses the version of a result whose stamp was read, and checks an .out against its digest.
func readResult[T any](ctx context.Context, s store.Store, r result, parse func(io.Reader) (T, error)) (value T, _ error) {
	object, err := store.GetVersion(ctx, s, r.key, r.etag)
	if errors.Is(err, store.ErrChanged) {
		return value, ErrUnverified
	}
	if err != nil {
		return value, err
	}
	defer object.Close()
	sum := sha256.New()
	value, err = parse(io.TeeReader(object.Body, sum))
	if err == nil && !layout.IsErrFile(r.key) && hex.EncodeToString(sum.Sum(nil)) != r.digest {
		return value, ErrEdited
	}
	return value, err
}

func readMessages(errFile io.Reader) ([]string, error) {
	text, err := io.ReadAll(errFile)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }), err
}

// loadArchive lists the input again, to name its members' results as solveArchive did.
func loadArchive(ctx context.Context, s store.Store, out result) (map[string]answers.Solution, error) {
	content, err := readResult(ctx, s, out, io.ReadAll)
	if err != nil {
		return nil, err
	}
	z, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	input, err := store.GetVersion(ctx, s, out.input, out.inputETag)
	if errors.Is(err, store.ErrChanged) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer input.Close()
	listing, err := inputs.ListArchive(ctx, tree.ForObject(input), out.input)
	solutions := map[string]answers.Solution{}
	for _, e := range listing.Inputs {
		// The digest has proved the zip, so reading it fails only for a file that it lacks.
		outPath, errPath := layout.ResultPaths(e.Path)
		text, noAnswers := fs.ReadFile(z, outPath)
		errText, noMessages := fs.ReadFile(z, errPath)
		if e.Err == nil && (noAnswers == nil || noMessages == nil) {
			s := answers.Solution{Refused: noAnswers != nil}
			s.Answers, _ = answers.ReadText(bytes.NewReader(text))
			s.Messages, _ = readMessages(bytes.NewReader(errText))
			solutions[e.Ref.String()] = s
		}
	}
	return solutions, err
}
