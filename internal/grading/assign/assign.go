// Package assign gives each student on a roster an input of their own. Start with
// [Assignment.Write], and then hand the files out with [Assignment.PutHandout].
package assign

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/answers"
	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/files/tree"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/setter/gen"
)

// maxSeedTries is how many seeds are tried to give a student answers that nobody else has.
const maxSeedTries = 10_000

// An Assignment is one personal input for a whole class.
type Assignment struct {
	Store   store.Store
	Workers int // objects read or written at once
	Roster  *lms.Roster
	Path    string // such as week1/a.in
	Options gen.Options
	// Progress, if set, is called after each student.
	Progress func()

	cases *gen.CaseSet
	files []studentFile // for each person of the roster
}

// A studentFile is one student's input. It exists already, or is generated from a seed.
type studentFile struct {
	key    string
	exists bool
	seed   [32]byte
}

// Counts says what Write did.
type Counts struct {
	Written  int
	Existing int
	// OtherOptions counts the existing files whose number of cases, or of YES, shows
	// that they were generated with other options.
	OtherOptions int
}

// PathOf returns the path of the input that a user calls name.
func PathOf(name string) (string, error) {
	stem, _ := layout.CutExt(strings.TrimPrefix(name, layout.Inputs), ".in")
	path := stem + ".in"
	if !fs.ValidPath(path) || strings.Contains(path, `\`) || !layout.IsInput(path) {
		return "", fmt.Errorf("%q is no name for an input; give one such as week1/a", name)
	}
	return path, nil
}

// Write stores a file for each student who has none. It changes no other.
func (a *Assignment) Write(ctx context.Context) (Counts, error) {
	err := a.checkNotShared(ctx)
	if err != nil {
		return Counts{}, err
	}
	name := sha256.Sum256([]byte(a.Path))
	a.cases, err = gen.NewCaseSet(ctx, a.Options, binary.LittleEndian.Uint64(name[:]))
	if err != nil {
		return Counts{}, err
	}
	keys, exists, err := a.findKeys(ctx)
	if err != nil {
		return Counts{}, err
	}
	existing, err := a.listExisting(ctx)
	if err != nil {
		return Counts{}, err
	}
	taken, otherOptions, err := a.solveExisting(ctx, existing)
	if err != nil {
		return Counts{}, err
	}
	counts, err := a.chooseSeeds(keys, exists, taken)
	if err != nil {
		return Counts{}, err
	}
	if counts.Written > 0 {
		counts.OtherOptions = otherOptions
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(a.Workers, 1))
	for i := range a.files {
		group.Go(func() error { return a.put(ctx, i) })
	}
	return counts, group.Wait()
}

func (a *Assignment) checkNotShared(ctx context.Context) error {
	shared, err := store.Exists(ctx, a.Store, layout.Inputs+a.Path)
	if shared {
		return fmt.Errorf("%s is an input for everyone already; choose another name", layout.Inputs+a.Path)
	}
	return err
}

type digest [sha256.Size]byte

// solveExisting returns the digests of the existing files' answers.
func (a *Assignment) solveExisting(ctx context.Context, existing map[string]string) (taken map[digest]bool, otherOptions int, _ error) {
	var refs []tree.Ref
	for _, key := range existing {
		refs = append(refs, tree.Ref{Key: key})
	}
	_, sample := a.cases.Variant([32]byte{})
	digests := make([]digest, len(refs))
	hasOtherOptions := make([]bool, len(refs))
	err := tree.New(a.Store, a.Workers).Visit(ctx, refs, func(ctx context.Context, i int, c tree.File) error {
		solved, err := answers.Solve(ctx, refs[i].Key, c)
		if err != nil {
			return err
		}
		text, _ := io.ReadAll(solved.Answers.Text()) // from memory
		digests[i] = sha256.Sum256(text)
		hasOtherOptions[i] = solved.Answers.Len() != a.Options.Cases || len(text) != len(sample)
		return nil
	})
	taken = map[digest]bool{}
	for i := range refs {
		taken[digests[i]] = true
		if hasOtherOptions[i] {
			otherOptions++
		}
	}
	return taken, otherOptions, err
}

// chooseSeeds finds a seed for each student without a file. A seed depends only on
// the student's id, unless another student has the answers that it gives.
func (a *Assignment) chooseSeeds(keys []string, exists []bool, taken map[digest]bool) (counts Counts, _ error) {
	for i, p := range a.Roster.People {
		if exists[i] {
			a.files = append(a.files, studentFile{key: keys[i], exists: true})
			counts.Existing++
			continue
		}
		seed, ok := a.unusedSeed(p.ID, taken)
		if !ok {
			return Counts{}, fmt.Errorf("%d cases of this kind cannot give %d students different answers; raise --cases", a.Options.Cases, len(a.Roster.People))
		}
		a.files = append(a.files, studentFile{key: keys[i], seed: seed})
		counts.Written++
	}
	return counts, nil
}

func (a *Assignment) unusedSeed(id string, taken map[digest]bool) (seed [32]byte, ok bool) {
	for try := range maxSeedTries {
		seed = sha256.Sum256(fmt.Appendf(nil, "%d %q %q %d", a.Options.Seed, a.Path, id, try))
		_, answers := a.cases.Variant(seed)
		sum := digest(sha256.Sum256(answers))
		if !taken[sum] {
			taken[sum] = true
			return seed, true
		}
	}
	return seed, false
}

func (a *Assignment) put(ctx context.Context, i int) error {
	if a.Progress != nil {
		defer a.Progress()
	}
	file := &a.files[i]
	if file.exists {
		return nil
	}
	input, _ := a.cases.Variant(file.seed)
	_, err := a.Store.Put(ctx, file.key, store.PutInput{Body: bytes.NewReader(input), ContentType: "text/plain; charset=utf-8", Conditional: true})
	if errors.Is(err, store.ErrChanged) { // another run wrote one first, so hand that one out
		file.exists = true
		return nil
	}
	return err
}
