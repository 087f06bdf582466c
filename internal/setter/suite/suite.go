// Package suite makes a seeded set of test files that catches every known kind of
// wrong or slow program. Start with [Make].
//
// Each case is drawn at random until a search with the bug gets it wrong, so every
// seed catches the same bugs. The files that test correctness come first, and cost
// even an unpruned search little, so that a wrong program gets WA and only a slow
// one TLE.
package suite

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/tempter/internal/setter/statement"
	"example.com/tempter/solver/judge"
)

// A Test is one file of the suite.
type Test struct {
	Name           string // without an extension
	Purpose        string // one line
	Input, Answers []byte
	IsSample       bool
}

// A testKind builds one file of the suite, or several if the bounds limit the
// cases.
type testKind struct {
	name, purpose string
	build         func(*builder) []group
	isHard        bool
}

// A kind's place decides the name and the cases of its file, so a new one goes last.
var testKinds = []testKind{
	{name: "sample", purpose: "The statement's sample", build: (*builder).sample},
	{name: "search", purpose: "The search itself: detours, marks, the start, the door, arriving early", build: (*builder).searchBugs},
	{name: "shapes", purpose: "Every shape, with the start and the door on every edge", build: (*builder).everyShape},
	{name: "borders", purpose: "NOs that a step outside the maze would make YES", build: (*builder).borders},
	{name: "extremes", purpose: "Every T from 1 up, also past the number of cells", build: (*builder).extremes},
	{name: "trivial-parity", purpose: "Trivial NOs of each sort among real searches, the wrong parity first", build: trivialNosFrom(0)},
	{name: "trivial-count", purpose: "Trivial NOs of each sort among real searches, too few cells first", build: trivialNosFrom(1)},
	{name: "trivial-distance", purpose: "Trivial NOs of each sort among real searches, too far a door first", build: trivialNosFrom(2)},
	{name: "leftovers", purpose: "Orders of cases that expose a flag, a count, marks or cells kept from the case before", build: (*builder).staleState},
	{name: "tight", purpose: "Walks through every open cell, and NOs just beside them", build: (*builder).tight},
	{name: "many-cases", purpose: "One long file of small mazes", build: (*builder).manyCases},
	{name: "long-walks", purpose: "The longest walks in the largest maze", build: (*builder).longWalks},
	{name: "speed-parity", purpose: "Open mazes that only a search pruned by parity finishes", build: (*builder).parity},
	{name: "speed-many-paths", purpose: "Open mazes that only a search which stops at its first YES finishes", build: (*builder).manyPaths},
	{name: "hard-no", purpose: "Large mazes whose longest walk just falls short, which a textbook search cannot exhaust", build: hardCasesAnswering(false), isHard: true},
	{name: "hard-yes", purpose: "The longest walks of large mazes, which a textbook search does not find", build: hardCasesAnswering(true), isHard: true},
	{name: "speed-count", purpose: "Open mazes with a T past the count of their cells", build: (*builder).tooFewCellsOpen},
}

// A Spec chooses a suite. The same one always gives the same files.
type Spec struct {
	statement.Bounds
	Seed uint64
	Hard bool // adds files that a textbook search cannot pass

	Progress func(done, total int) // if set, is told how many kinds of test are made
}

// Check says what is wrong with the spec.
func (s Spec) Check() error {
	if s.Hard && hardSide(s.Bounds) < minHardSide {
		return fmt.Errorf("--hard needs at least --max-side %d and --max-t %d", minHardSide, minHardSide*minHardSide-1)
	}
	return s.Bounds.Check()
}

// Warning says which mistakes the bounds leave no room to catch, or returns "".
func (s Spec) Warning() string {
	const start = "warning: with bounds this small, the suite may pass a program that is "
	switch {
	case !CatchesWrong(s.Bounds):
		return start + "wrong"
	case !CatchesUncounted(s.Bounds):
		return start + "too slow on larger files"
	}
	return ""
}

// Make returns a suite.
func Make(ctx context.Context, spec Spec) ([]Test, error) {
	err := spec.Check()
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(testKinds), func(kind testKind) bool { return kind.isHard && !spec.Hard })
	var tests []Test
	for i, kind := range chosen {
		if spec.Progress != nil {
			spec.Progress(i, len(chosen))
		}
		b := &builder{Bounds: spec.Bounds, ctx: ctx, rng: rand.New(rand.NewPCG(spec.Seed, uint64(i)))}
		files := splitIntoFiles(kind.build(b), spec.Cases())
		if b.err != nil {
			return nil, b.err
		}
		for part, cases := range files {
			test := Test{Name: fmt.Sprintf("%02d-%s", i+1, kind.name), Purpose: kind.purpose, Input: statement.Render(cases), IsSample: i == 0}
			if len(files) > 1 {
				test.Name += fmt.Sprintf("-%04d", part+1)
			}
			var answers bytes.Buffer
			err := judge.Solve(ctx, judge.NewReader(bytes.NewReader(test.Input), test.Name), judge.NewWriter(&answers).Write)
			if err != nil {
				return nil, err
			}
			test.Answers = answers.Bytes()
			tests = append(tests, test)
		}
	}
	return tests, nil
}

// splitIntoFiles puts groups into files of up to limit cases. It splits a group
// only if no file could hold it.
func splitIntoFiles(groups []group, limit int) (files []group) {
	for _, g := range groups {
		for part := range slices.Chunk(g, limit) {
			if files == nil || len(files[len(files)-1])+len(part) > limit {
				files = append(files, nil)
			}
			files[len(files)-1] = append(files[len(files)-1], part...)
		}
	}
	return files
}
