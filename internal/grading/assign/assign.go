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
	"sync/atomic"

	"example.com/tempter/internal/files/layout"
	"example.com/tempter/internal/files/store"
	"example.com/tempter/internal/grading/lms"
	"example.com/tempter/internal/grading/owners"
	"example.com/tempter/internal/parallel"
	"example.com/tempter/internal/setter/gen"
)

const (
	// maxAnswerTries is how often answers are drawn to give a student some that nobody else has.
	maxAnswerTries = 10_000
	// maxPasses bounds the passes of Write. One fails only if another run has written first.
	maxPasses = 10
)

// An Assignment is one personal input for a whole class.
type Assignment struct {
	Store    store.Store
	Workers  int // objects read or written at once
	Roster   *lms.Roster
	Path     string // such as week1/a.in
	Options  gen.Options
	Progress func() // is called after each student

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
func (a *Assignment) Write(ctx context.Context) (counts Counts, err error) {
	if isShared, err := store.Exists(ctx, a.Store, layout.Inputs+a.Path); isShared || err != nil {
		return counts, cmp.Or(err, fmt.Errorf("%s is an input for everyone already; choose another name", layout.Inputs+a.Path))
	}
	name := sha256.Sum256([]byte(a.Path))
	if a.recipe, err = gen.NewRecipe(ctx, a.Options, binary.LittleEndian.Uint64(name[:])); err != nil {
		return counts, err
	}
	for range maxPasses {
		if err := a.writeOnce(ctx, &counts); !errors.Is(err, store.ErrChanged) {
			counts.Existing = len(a.keys) - counts.Written
			return counts, err
		}
	}
	return counts, errors.New("other runs keep assigning this input; run this again")
}

// writeOnce records the new owners before it writes any input.
func (a *Assignment) writeOnce(ctx context.Context, counts *Counts) error {
	// These include the files of students who have left, whose answers stay taken.
	existing, err := a.listExisting(ctx)
	if err != nil {
		return err
	}
	records, err := owners.Load(ctx, a.Store, a.Path)
	if err != nil {
		return err
	}
	entries, added, err := a.findOwners(ctx, records, existing)
	if err != nil {
		return err
	}
	taken, hasOtherOptions, err := a.readStored(ctx, slices.Collect(maps.Values(existing)))
	if err != nil {
		return err
	}
	a.keys, counts.OtherOptions = nil, 0
	mayHaveAnother := 0
	tries := map[string]int{} // which draw of answers each new file has, by its key
	for _, e := range entries {
		key := cmp.Or(existing[e.Folder], layout.Inputs+layout.PersonalPath(e.Folder, a.Path))
		a.keys = append(a.keys, key)
		if hasOtherOptions[key] {
			counts.OtherOptions++
		}
		if existing[e.Folder] != "" {
			a.Progress()
			continue
		}
		if tries[key], err = a.takeAnswers(key, taken); err != nil {
			return err
		}
		if e.MayHaveAnother {
			mayHaveAnother++
		}
	}
	if err := records.Append(ctx, a.Store, a.Path, a.Roster.Platform, added); err != nil {
		return err
	}
	counts.MayHaveAnother = max(counts.MayHaveAnother, mayHaveAnother) // a later pass has the same students, or fewer
	return a.putFiles(ctx, tries, counts)
}

// takeAnswers draws answers until they are not in taken, and adds them to it. So they depend
// only on the options and the key, unless another student has them already.
func (a *Assignment) takeAnswers(key string, taken map[digest]bool) (try int, _ error) {
	for try := range maxAnswerTries {
		if sum := digestOf(a.answersOf(key, try)); !taken[sum] {
			taken[sum] = true
			return try, nil
		}
	}
	return 0, fmt.Errorf("%d cases cannot give %d students different answers; raise --cases, and any --max-cases", a.Options.Cases, len(a.Roster.People))
}

func (a *Assignment) answersOf(key string, try int) []bool {
	return a.recipe.Answers(sha256.Sum256(fmt.Appendf(nil, "answers %d %q %d", a.Options.Seed, key, try)))
}

// generate returns the input at key that has these answers.
func (a *Assignment) generate(ctx context.Context, key string, answers []bool) ([]byte, error) {
	return a.recipe.File(ctx, sha256.Sum256(fmt.Appendf(nil, "mazes %d %q", a.Options.Seed, key)), answers)
}

// putFiles generates and stores all the files that it can. It returns [store.ErrChanged] if
// another run has stored one first.
func (a *Assignment) putFiles(ctx context.Context, tries map[string]int, counts *Counts) error {
	var written atomic.Int64
	err := parallel.ForEach(ctx, a.Workers, slices.Collect(maps.Keys(tries)), func(ctx context.Context, _ int, key string) error {
		defer a.Progress()
		input, err := a.generate(ctx, key, a.answersOf(key, tries[key]))
		if err != nil {
			return err
		}
		_, err = a.Store.Put(ctx, key, store.PutInput{Body: bytes.NewReader(input), ContentType: "text/plain; charset=utf-8", Conditional: true})
		if err == nil {
			written.Add(1)
		} else if !errors.Is(err, store.ErrChanged) {
			return err
		}
		return nil
	})
	if counts.Written += int(written.Load()); int(written.Load()) < len(tries) {
		return cmp.Or(err, store.ErrChanged)
	}
	return err
}
