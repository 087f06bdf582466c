package assign

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"example.com/tempter/internal/setter/gen"
	"example.com/tempter/test/storetest"
)

// If these files changed, a student who joins after an upgrade would get other sizes
// than the class, and a run with the same flags would warn of other flags.
func TestTheSameOptionsAlwaysGiveTheSameFile(t *testing.T) {
	for difficulty, want := range map[gen.Difficulty]string{
		gen.Balanced: "47b0d73cdf857ee2",
		gen.Uniform:  "e0303c77fa4125b5",
		gen.Contest:  "2829d82c13f7be7f",
		gen.Tight:    "f890384bcf9ca774",
		gen.Traps:    "9794dbcb8af99d02",
	} {
		a := assignment(t, new(storetest.Memory), class(0, 1), 100)
		a.Options.Difficulty = difficulty
		_, files := write(t, a)
		got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(files["inputs/students/s0/w/a_1.in"])))
		if got != want {
			t.Errorf("%s: the file's hash is %s, want %s", difficulty, got, want)
		}
	}
}
