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
		return loadArchive(ctx, s, current, stored.out)
	}
	solution := answers.Solution{Answers: &answers.Bits{}, Refused: current.outcome == Refused}
	if stored.err.exists() {
		text, err := readResult(ctx, s, stored.err)
		if err != nil {
			return nil, err
		}
		solution.Messages = messagesOf(text)
	}
	if !solution.Refused {
		solution.Answers, err = loadAnswers(ctx, s, current, stored.out)
	}
	if err != nil {
		return nil, err
	}
	return map[string]answers.Solution{key: solution}, nil
}

// openResult opens the version of a result whose stamp was read.
func openResult(ctx context.Context, s store.Store, r result) (*store.Object, error) {
	object, err := store.GetVersion(ctx, s, r.key, r.etag)
	if errors.Is(err, store.ErrChanged) {
		return nil, ErrUnverified
	}
	return object, err
}

func readResult(ctx context.Context, s store.Store, r result) ([]byte, error) {
	object, err := openResult(ctx, s, r)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	return io.ReadAll(object.Body)
}

func messagesOf(errFile []byte) []string {
	return strings.FieldsFunc(string(errFile), func(r rune) bool { return r == '\n' })
}

func loadAnswers(ctx context.Context, s store.Store, current stamp, out result) (*answers.Bits, error) {
	object, err := openResult(ctx, s, out)
	if err != nil {
		return nil, err
	}
	defer object.Close()
	sum := sha256.New()
	bits, err := answers.ReadText(io.TeeReader(object.Body, sum))
	if err == nil && hex.EncodeToString(sum.Sum(nil)) != current.digest {
		return nil, ErrEdited
	}
	return bits, err
}

// loadArchive lists the input again, to name its members' results as solveArchive did.
func loadArchive(ctx context.Context, s store.Store, current stamp, out result) (map[string]answers.Solution, error) {
	content, err := readResult(ctx, s, out)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(content)
	if hex.EncodeToString(sum[:]) != current.digest {
		return nil, ErrEdited
	}
	z, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	files := map[string]*zip.File{}
	for _, file := range z.File {
		files[file.Name] = file
	}
	input, err := s.Get(ctx, current.input)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	if input.ETag != current.inputETag {
		return nil, nil
	}
	listing, err := inputs.ListArchive(ctx, tree.ForObject(input), current.input)
	if err != nil {
		return nil, err
	}
	solutions := map[string]answers.Solution{}
	for _, e := range listing.Inputs {
		outPath, errPath := layout.ResultPaths(e.Path)
		if e.Err != nil || files[outPath] == nil && files[errPath] == nil {
			continue
		}
		solutions[e.Ref.String()], err = readMemberResults(files[outPath], files[errPath])
		if err != nil {
			return nil, err
		}
	}
	return solutions, nil
}

// readMemberResults reads one member's .out and .err, of which either may be nil.
func readMemberResults(out, errFile *zip.File) (answers.Solution, error) {
	text, err := readMember(errFile)
	if err != nil {
		return answers.Solution{}, err
	}
	s := answers.Solution{Messages: messagesOf(text), Refused: out == nil}
	text, err = readMember(out)
	if err != nil {
		return answers.Solution{}, err
	}
	s.Answers, err = answers.ReadText(bytes.NewReader(text))
	return s, err
}

func readMember(file *zip.File) ([]byte, error) {
	if file == nil {
		return nil, nil
	}
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}
