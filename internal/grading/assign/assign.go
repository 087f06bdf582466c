// Package assign gives each student on a roster an input of their own.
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
	"example.com/tempter/internal/grading/course"
	"example.com/tempter/internal/grading/course/roster"
	"example.com/tempter/internal/setter/gen"
)

// maxDeals is how often a student's file is dealt again for answers that nobody has.
const maxDeals = 10_000

// An Assignment is one personal input for a whole class.
type Assignment struct {
	Store   store.Store
	Workers int // objects read or written at once
	Roster  *roster.Roster
	Path    string // such as week1/a.in
	Options gen.Options
	// Progress, if set, is called after each student.
	Progress func()

	deck  *gen.Deck
	hands []hand // for each person of the roster
}

// A hand is one student's file: there already, or to be dealt from a seed.
type hand struct {
	key    string
	exists bool
	seed   [32]byte
}

// A Tally says what Write did.
type Tally struct {
	Written, Had int
	// Unlike counts the files that were there, and have another number of cases or
	// of YES than those that these options give.
	Unlike int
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
func (a *Assignment) Write(ctx context.Context) (Tally, error) {
	if err := a.checkNotShared(ctx); err != nil {
		return Tally{}, err
	}
	name := sha256.Sum256([]byte(a.Path))
	var err error
	a.deck, err = gen.NewDeck(ctx, a.Options, binary.LittleEndian.Uint64(name[:]))
	if err != nil {
		return Tally{}, err
	}
	existing, err := a.listExisting(ctx)
	if err != nil {
		return Tally{}, err
	}
	taken, unlike, err := a.solveExisting(ctx, existing)
	if err != nil {
		return Tally{}, err
	}
	tally, err := a.deal(existing, taken)
	if err != nil {
		return Tally{}, err
	}
	if tally.Written > 0 {
		tally.Unlike = unlike
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(a.Workers, 1))
	for i := range a.hands {
		group.Go(func() error { return a.put(ctx, i) })
	}
	return tally, group.Wait()
}

func (a *Assignment) checkNotShared(ctx context.Context) error {
	shared, err := store.Exists(ctx, a.Store, layout.Inputs+a.Path)
	if shared {
		return fmt.Errorf("%s is an input for everyone already; choose another name", layout.Inputs+a.Path)
	}
	return err
}

// listExisting returns the key of each file that is there, by its student's folder.
func (a *Assignment) listExisting(ctx context.Context) (map[string]string, error) {
	keys, err := store.Keys(ctx, a.Store, layout.Inputs+layout.PersonalRoot)
	wanted, _ := layout.ResultPaths(a.Path)
	existing := map[string]string{}
	for _, key := range keys {
		folder, path, ok := layout.CutPersonal(key[len(layout.Inputs):])
		if out, _ := layout.ResultPaths(path); ok && out == wanted {
			existing[folder] = key
		}
	}
	return existing, err
}

type digest [sha256.Size]byte

// solveExisting returns the lists of answers that are taken.
func (a *Assignment) solveExisting(ctx context.Context, existing map[string]string) (taken map[digest]bool, unlike int, _ error) {
	var refs []tree.Ref
	for _, key := range existing {
		refs = append(refs, tree.Ref{Key: key})
	}
	_, sample := a.deck.Deal([32]byte{})
	digests := make([]digest, len(refs))
	isUnlike := make([]bool, len(refs))
	err := tree.New(a.Store, a.Workers).Visit(ctx, refs, func(ctx context.Context, i int, c tree.File) error {
		solved, err := answers.Solve(ctx, refs[i].Key, c)
		if err != nil {
			return err
		}
		text, _ := io.ReadAll(solved.Answers.Text()) // from memory
		digests[i] = sha256.Sum256(text)
		isUnlike[i] = solved.Answers.Len() != a.Options.Cases || len(text) != len(sample)
		return nil
	})
	taken = map[digest]bool{}
	for i := range refs {
		taken[digests[i]] = true
		if isUnlike[i] {
			unlike++
		}
	}
	return taken, unlike, err
}

// deal finds a seed for each student without a file. It depends on nobody else,
// unless its answers are taken.
func (a *Assignment) deal(existing map[string]string, taken map[digest]bool) (tally Tally, _ error) {
	for _, p := range a.Roster.People {
		folder := course.PersonalFolder(p.ID)
		if key, ok := existing[folder]; ok {
			a.hands = append(a.hands, hand{key: key, exists: true})
			tally.Had++
			continue
		}
		seed, ok := a.freeSeed(p.ID, taken)
		if !ok {
			return Tally{}, fmt.Errorf("%d cases of this kind cannot give %d students different answers; raise --cases", a.Options.Cases, len(a.Roster.People))
		}
		a.hands = append(a.hands, hand{key: layout.Inputs + layout.PersonalPath(folder, a.Path), seed: seed})
		tally.Written++
	}
	return tally, nil
}

func (a *Assignment) freeSeed(id string, taken map[digest]bool) (seed [32]byte, ok bool) {
	for try := range maxDeals {
		seed = sha256.Sum256(fmt.Appendf(nil, "%d %q %q %d", a.Options.Seed, a.Path, id, try))
		_, answers := a.deck.Deal(seed)
		if sum := digest(sha256.Sum256(answers)); !taken[sum] {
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
	h := &a.hands[i]
	if h.exists {
		return nil
	}
	input, _ := a.deck.Deal(h.seed)
	_, err := a.Store.Put(ctx, h.key, store.PutInput{Body: bytes.NewReader(input), ContentType: "text/plain; charset=utf-8", Conditional: true})
	if errors.Is(err, store.ErrChanged) { // one has come meanwhile, and that is the one to hand out
		h.exists = true
		return nil
	}
	return err
}
