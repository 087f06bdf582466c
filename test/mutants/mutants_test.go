//go:build mutants

package mutants_test

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/tempter/test/proctest"
)

const simulation = "internal/pipeline/split"

// A mutant replaces from with to in file. Then a test whose name matches test must fail,
// in that file's package or else in the one named by in.
var mutants = []struct{ name, file, from, to, test, in string }{
	{name: "parity", file: "solver/puzzle.go", from: "^ p.moves) & 1", to: "^ p.moves) & 0", test: "Random"},
	{name: "own colour", file: "solver/puzzle.go", from: "(p.moves-1)>>1", to: "(p.moves+1)>>1", test: "Random"},
	{name: "other colour", file: "solver/puzzle.go", from: "- p.moves>>1", to: "- p.moves>>1 - 1", test: "Random"},
	{name: "dead ends", file: "solver/board.go", from: "e&w | s&n | (e|w)&(s|n)", to: "e&w&(s|n) | s&n&(e|w)", test: "Random"},
	{name: "forced moves", file: "solver/puzzle.go", from: "for p.moves > 1 {", to: "for p.moves > 0 {", test: "Random"},
	{name: "pockets", file: "solver/puzzle.go", from: "&walk) < 2", to: "&walk) < 3", test: "Random"},
	{name: "distance", file: "solver/shortest.go", from: "distance < p.moves &&", to: "distance < p.moves-1 &&", test: "Random"},
	{name: "distance round one corner", file: "solver/shortest.go", from: "count(walk)-1 > p.moves", to: "count(walk) > p.moves", test: "Random"},
	{name: "stretching", file: "solver/search.go", from: "count(walk) > p.moves", to: "count(walk)+2 > p.moves", test: "Random"},
	{name: "detours that share a cell", file: "solver/stretch.go", from: "(r.free >> 9)\n\tq &^= q << 1", to: "(r.free >> 9)", test: "Random"},
	{name: "loops", file: "solver/frontier.go", from: "return p, false", to: "return p, true", test: "Wide"},
	{name: "stray pieces", file: "solver/stepper.go", from: "rest == 0 && ", to: "", test: "Wide"},
	{name: "a sweep that is out of memory", file: "solver/sweep.go", from: "s.maxStates {\n\t\t\treturn undecided", to: "s.maxStates {\n\t\t\treturn no", test: "TinyMemory"},
	{name: "forced edges", file: "solver/edgepuzzle.go", from: "p.required.andNot(three)", to: "p.cells.andNot(three)", test: "EdgeRule"},
	{name: "bridges", file: "solver/bridge.go", from: "touched > own", to: "touched >= own", test: "EdgeRule"},
	{name: "rounding a shortfall", file: "solver/matching.go", from: "count() + 1) / 2", to: "count() + 2) / 2", test: "EdgeRule"},
	{name: "regions that overlap", file: "solver/loops.go", from: "crowded.or(p.ends).or(short)", to: "p.ends.or(short)", test: "Edge"},
	{name: "nothing to spare", file: "solver/edgesearch.go", from: "spare[i] == 0 {", to: "spare[i] <= 1 {", test: "EdgeRule"},
	{name: "crossings of an odd region", file: "solver/distance.go", from: "2 - region.and(pathEnds).count()%2", to: "2", test: "EdgeRule"},
	{name: "crossings counted twice", file: "solver/distance.go", from: "region = region.or(covered)", to: "", test: "EdgeRule"},
	{name: "crossings by forced edges", file: "solver/distance.go", from: "bothWays(&p.forced).reach(covered)", to: "covered", test: "EdgeRule"},
	{name: "cells too far off", file: "solver/distance.go", from: "range left / 2", to: "range left / 3", test: "EdgeRule"},
	{name: "finishing along the matching", file: "solver/finish.go", from: ".count() > rest.moves", to: ".count()+2 > rest.moves", test: "Wide"},
	{name: "a whole forced walk", file: "solver/edgesearch.go", from: "is not T\n\t\t\treturn no", to: "is not T\n\t\t\treturn yes", test: "Wide|Corridors"},
	{name: "wide colours", file: "solver/widepuzzle.go", from: "- p.moves>>1", to: "- p.moves>>1 - 1", test: "Wide"},
	{name: "wide pockets", file: "solver/widepuzzle.go", from: "count() < 2", to: "count() < 3", test: "Wide"},
	{name: "wide detours that share a cell", file: "solver/widestretch.go", from: "q = q.andNot(q.east())\n\t\tr.toggle(q, q.or(q.east()))", to: "r.toggle(q, q.or(q.east()))", test: "Wide"},
	{name: "blocks", file: "solver/block.go", from: "touched >= own", to: "touched >= own-1", test: "Wide"},
	{name: "the bound on the rest", file: "solver/bound.go", from: "enteredTwice := none.plus(take)", to: "enteredTwice := none.plus(take).plus(skip)", test: "Wide"},
	{name: "the check after writing", file: "internal/pipeline/results/read.go", from: "now.ETag != was.ETag {", to: `now.ETag == "" {`, test: "Promise", in: simulation},
	{name: "the search for conflicts", file: "internal/pipeline/results/conflicts.go", from: "old.owner() == j.key {", to: `old.owner() == j.key || old.owner() == "" {`, test: "Promise", in: simulation},
	{name: "the search for a conflict without an extension", file: "internal/pipeline/results/conflicts.go", from: "if hasBare {", to: "if hasBare && false {", test: "Promise", in: simulation},
	{name: "the second search for conflicts", file: "internal/pipeline/results/conflicts.go", from: `&& old.owner() != "" {`, to: "&& false {", test: "EarlySearch"},
	{name: "the check for a mix with giving up", file: "internal/pipeline/results/update.go", from: "err == nil && !isComplete {", to: "err == nil && !isComplete && false {", test: "GiveUp", in: "internal/pipeline/client"},
	{name: "a give-up beside answers", file: "internal/pipeline/results/find.go", from: "return p.err.outcome ==", to: "return !p.out.exists() && p.err.outcome ==", test: "GiveUp", in: "internal/pipeline/client"},
	{name: "the place of stored answers", file: "internal/pipeline/split/stored.go", from: "known.Len()-e.From, e.Len()", to: "0, e.Len()", test: "Promise"},
	{name: "a part's check of the version", file: "internal/pipeline/split/part.go", from: "store.GetVersion(solveCtx, w.Store, task.Key, task.ETag)", to: "w.Store.Get(solveCtx, task.Key)", test: "Promise"},
	{name: "the version whose results are known", file: "internal/pipeline/split/write.go", from: " && input.ETag == task.ETag {", to: " {", test: "Promise"},
	{name: "the last part's search for a gap", file: "internal/pipeline/split/part.go", from: " && l.queued != nil {", to: " {", test: "Promise"},
	{name: "the markers of an earlier try", file: "internal/pipeline/split/stored.go", from: "r.From < within.From ||", to: "r != within.Range ||", test: "Promise"},
	{name: "the check for a restore", file: "internal/pipeline/results/read.go", from: `err == nil && opened.unreadable != "" {`, to: "err == nil {", test: "Restore"},
	{name: "one staged report", file: "internal/lambda/grade/publish.go", from: "Conditional: true, IfMatch: etag", to: "IfMatch: etag", test: "AtOnce"},
	{name: "one winner", file: "internal/grading/report/bundle.go", from: "Meta: meta, Conditional: true", to: "Meta: meta", test: "AtOnce", in: "internal/lambda/grade"},
}

func TestEveryMutantIsCaught(t *testing.T) {
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			original := filepath.Join(proctest.ModuleRoot(t), m.file)
			tested := filepath.Join(proctest.ModuleRoot(t), cmp.Or(m.in, filepath.Dir(m.file)))
			overlay := mutate(t, original, m.from, m.to)
			got := proctest.NewCommand(t, "go", "test", "-vet=off", "-failfast", "-overlay", overlay, "-run", m.test, tested).Finish()
			// The exit code cannot tell a failed test from a failed build.
			if !strings.Contains(got.Stdout, "--- FAIL: ") {
				t.Errorf("the mutant survived, or did not build:\n%s%s", got.Stdout, got.Stderr)
			}
		})
	}
}

// mutate writes a changed copy of a file, and returns the path of a build overlay
// that puts the copy in the original's place.
func mutate(t *testing.T, original, from, to string) string {
	source, err := os.ReadFile(original)
	if err != nil {
		t.Fatal(err)
	}
	n := strings.Count(string(source), from)
	if n != 1 {
		t.Fatalf("%s has %q %d times, want once", original, from, n)
	}
	dir := t.TempDir()
	mutant := filepath.Join(dir, "mutant.go")
	err = os.WriteFile(mutant, []byte(strings.Replace(string(source), from, to, 1)), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(map[string]map[string]string{"Replace": {original: mutant}})
	if err != nil {
		t.Fatal(err)
	}
	overlay := filepath.Join(dir, "overlay.json")
	err = os.WriteFile(overlay, text, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return overlay
}
