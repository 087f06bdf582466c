// Package assign gives each student on a roster an input of their own. Start with
// [Assignment.Write], and then hand the files out with [Assignment.PutHandout].
package assign

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/setter/gen"
)

// maxAnswerTries is how often answers are drawn to give a student some that nobody else has.
const maxAnswerTries = 10_000

// An Assignment is one personal input for a whole class.
type Assignment struct {
	Store   store.Store
	Workers int // objects read or written at once
	Roster  *lms.Roster
	Path    string // such as week1/a.in
	Options gen.Options
	// Progress, if set, is called after each student.
	Progress func()

	recipe *gen.Recipe
	keys   []string // for each person of the roster
}

// Counts says what Write did.
type Counts struct {
	Written  int
	Existing int
	// OtherOptions counts the existing files that the options do not give: they were
	// generated with others, or edited.
	OtherOptions int
	// MayHaveAnother counts the new files whose students may own an earlier one too.
	MayHaveAnother int
}

// PathOf returns the path of the input that a user calls name.
func PathOf(name string) (string, error) {
	stem, _ := layout.CutExt(strings.TrimPrefix(name, layout.Inputs), ".in")
	path := stem + ".in"
	if !fs.ValidPath(path) || strings.Contains(path, `\`) || !layout.IsInput(path) {
		return "", fmt.Errorf("%q is not a valid name for an input; give one such as week1/a", name)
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
	stream := binary.LittleEndian.Uint64(name[:])
	a.recipe, err = gen.NewRecipe(ctx, a.Options, stream)
	if err != nil {
		return Counts{}, err
	}
	// These include the files of students who have left, whose answers stay taken.
	existing, err := a.listExisting(ctx)
	if err != nil {
		return Counts{}, err
	}
	entries, err := a.findOwners(ctx, existing)
	if err != nil {
		return Counts{}, err
	}
	a.keys = nil
	for _, e := range entries {
		a.keys = append(a.keys, cmp.Or(existing[e.Folder], layout.Inputs+layout.PersonalPath(e.Folder, a.Path)))
	}
	stored := map[string]storedFile{}
	err = a.readStored(ctx, slices.Collect(maps.Values(existing)), stored)
	if err != nil {
		return Counts{}, err
	}
	files, err := a.planFiles(stored)
	if err != nil {
		return Counts{}, err
	}
	err = a.recordOwners(ctx, entries)
	if err != nil {
		return Counts{}, err
	}
	preempted, err := a.putFiles(ctx, files)
	if err != nil {
		return Counts{}, err
	}
	err = a.readStored(ctx, preempted, stored)
	if err != nil {
		return Counts{}, err
	}
	counts := Counts{Written: len(files) - len(preempted)}
	counts.Existing = len(a.keys) - counts.Written
	for i, key := range a.keys {
		if stored[key].hasOtherOptions {
			counts.OtherOptions++
		}
		if entries[i].MayHaveAnother && existing[entries[i].Folder] == "" {
			counts.MayHaveAnother++
		}
	}
	return counts, nil
}

func (a *Assignment) checkNotShared(ctx context.Context) error {
	shared, err := store.Exists(ctx, a.Store, layout.Inputs+a.Path)
	if shared {
		return fmt.Errorf("%s is an input for everyone already; choose another name", layout.Inputs+a.Path)
	}
	return err
}

// A newFile is an input that is yet to be generated.
type newFile struct {
	key string
	try int // which draw of answers it has
}

// planFiles chooses answers for each student without a file. They depend only on the
// options and the key, unless another student has them already.
func (a *Assignment) planFiles(stored map[string]storedFile) ([]newFile, error) {
	taken := map[digest]bool{}
	for _, file := range stored {
		taken[file.answers] = true
	}
	var files []newFile
	for _, key := range a.keys {
		_, exists := stored[key]
		if exists {
			a.advance()
			continue
		}
		file, ok := a.takeAnswers(key, taken)
		if !ok {
			return nil, fmt.Errorf("%d cases cannot give %d students different answers; raise --cases, and any --max-cases", a.Options.Cases, len(a.keys))
		}
		files = append(files, file)
	}
	return files, nil
}

// takeAnswers draws answers until they are not in taken, and adds them to it.
func (a *Assignment) takeAnswers(key string, taken map[digest]bool) (_ newFile, ok bool) {
	for try := range maxAnswerTries {
		file := newFile{key: key, try: try}
		sum := digestOf(a.answersOf(file))
		if !taken[sum] {
			taken[sum] = true
			return file, true
		}
	}
	return newFile{}, false
}

func (a *Assignment) answersOf(file newFile) []bool {
	return a.recipe.Answers(sha256.Sum256(fmt.Appendf(nil, "answers %d %q %d", a.Options.Seed, file.key, file.try)))
}

// generate returns the input at key that has these answers.
func (a *Assignment) generate(ctx context.Context, key string, answers []bool) ([]byte, error) {
	return a.recipe.File(ctx, sha256.Sum256(fmt.Appendf(nil, "mazes %d %q", a.Options.Seed, key)), answers)
}

// putFiles generates and stores files. It returns the keys of those that another run
// stored first, which are kept.
func (a *Assignment) putFiles(ctx context.Context, files []newFile) (preempted []string, _ error) {
	var mu sync.Mutex // guards preempted
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(a.Workers, 1))
	for _, file := range files {
		group.Go(func() error {
			defer a.advance()
			input, err := a.generate(ctx, file.key, a.answersOf(file))
			if err != nil {
				return err
			}
			_, err = a.Store.Put(ctx, file.key, store.PutInput{Body: bytes.NewReader(input), ContentType: "text/plain; charset=utf-8", Conditional: true})
			if !errors.Is(err, store.ErrChanged) {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			preempted = append(preempted, file.key)
			return nil
		})
	}
	err := group.Wait()
	return preempted, err
}

func (a *Assignment) advance() {
	if a.Progress != nil {
		a.Progress()
	}
}
