// Package mutants_test shows that the tests bite: it breaks one rule at a time,
// through a build overlay, and expects a test to fail.
package mutants_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var mutants = []struct{ name, file, from, to, test string }{
	{"parity", "solver/puzzle.go", "^p.moves)&1 == 0", "^p.moves)&1 <= 1", "Random"},
	{"own colour", "solver/puzzle.go", "(p.moves-1)>>1", "(p.moves+1)>>1", "Random"},
	{"other colour", "solver/puzzle.go", "- p.moves>>1", "- p.moves>>1 - 1", "Random"},
	{"dead ends", "solver/board.go", "e&w | s&n | (e|w)&(s|n)", "e&w&(s|n) | s&n&(e|w)", "Random"},
	{"forced moves", "solver/puzzle.go", "for p.moves > 1 {", "for p.moves > 0 {", "Random"},
	{"pockets", "solver/puzzle.go", "&walk) < 2", "&walk) < 3", "Random"},
	{"distance", "solver/shortest.go", "distance < p.moves &&", "distance < p.moves-1 &&", "Random"},
	{"distance round one corner", "solver/shortest.go", "count(walk)-1 > p.moves", "count(walk) > p.moves", "Random"},
	{"stretching", "solver/search.go", "count(walk) > p.moves", "count(walk)+2 > p.moves", "Random"},
	{"bulges that share a cell", "solver/stretch.go", "(r.free >> 9)\n\tq &^= q << 1", "(r.free >> 9)", "Random"},
	{"skips of own colour", "solver/sweep.go", "1<<same-1)", "(1<<same-1)>>1)", "Random"},
	{"skips of other colour", "solver/sweep.go", "(1<<other-1)<<32", "(1<<other-1)>>1<<32", "Random"},
	{"loops", "solver/profile.go", "left == tail && up == tail, left == opens && up == closes:", "left == opens && up == closes:\nreturn rest, impossible\ncase left == tail && up == tail:", "Random"},
	{"the second look", "internal/refresh/refresh.go", "err = u.lookAgain(ctx, report.ETag)", "err = nil", "Promise"},
	{"one closing", "internal/run/close.go", `c, err = settle(`, `_, err = settle(`, "Races"},
}

func TestEveryMutantIsCaught(t *testing.T) {
	for _, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			original, _ := filepath.Abs(filepath.Join("../..", m.file))
			source, err := os.ReadFile(original)
			if err != nil || strings.Count(string(source), m.from) != 1 {
				t.Fatalf("%s must have %q once (%v)", m.file, m.from, err)
			}
			scratch := t.TempDir()
			mutant, overlay := filepath.Join(scratch, "mutant.go"), filepath.Join(scratch, "overlay.json")
			text, _ := json.Marshal(map[string]map[string]string{"Replace": {original: mutant}})
			if err := errors.Join(os.WriteFile(mutant, []byte(strings.Replace(string(source), m.from, m.to, 1)), 0o600), os.WriteFile(overlay, text, 0o600)); err != nil {
				t.Fatal(err)
			}
			output, _ := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-failfast", "-overlay", overlay, "-run", m.test, filepath.Dir(original)).CombinedOutput()
			if !strings.Contains(string(output), "--- FAIL: ") {
				t.Errorf("it survived, or did not build:\n%s", output)
			}
		})
	}
}
