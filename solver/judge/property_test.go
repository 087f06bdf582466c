package judge

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/tempter/solver"
)

// splitter hands out its text in pieces of random size.
type splitter struct {
	text    string
	rng     *rand.Rand
	largest int
}

func (s *splitter) Read(p []byte) (int, error) {
	if s.text == "" {
		return 0, io.EOF
	}
	n := copy(p[:min(len(p), 1+s.rng.IntN(s.largest))], s.text)
	s.text = s.text[n:]
	return n, nil
}

func randomFile(rng *rand.Rand, cases int) string {
	var text strings.Builder
	for range cases {
		rows := 1 + rng.IntN(8)
		cols := max(3-rows, 1+rng.IntN(8))
		cells := []byte("SD")
		for len(cells) < rows*cols {
			cells = append(cells, "....X"[rng.IntN(5)])
		}
		rng.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		fmt.Fprintf(&text, "%d %d %d\n", rows, cols, rng.IntN(1+rng.IntN(120)))
		for row := range rows {
			fmt.Fprintf(&text, "%s\n", cells[row*cols:][:cols])
		}
	}
	return text.String() + "0 0 0\n"
}

// mangle applies a random mix of the changes that must not matter.
func mangle(rng *rand.Rand, text string) string {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	gap := pick(" ", ",", ";", "\t", "\u00a0", ", ")
	for _, change := range []func(string) string{
		func(s string) string { return swap(s, "...", "…") },
		func(s string) string { return swap(s, " ", gap) },
		func(s string) string {
			return swap(s, ".", "."+gap, "X", "X"+gap, "S", "S"+gap, "D", "D"+gap, "…", "."+gap+"."+gap+"."+gap)
		},
		func(s string) string { return swap(s, "\n", pick("", " ", "\n\n", "\n\t", " \n", ",,\n,,,\n")) },
		strings.ToLower,
		fullWidth,
		func(s string) string { return swap(s, "\n", pick("\r\n", "\r", "\r\r\n", "\u2029")) },
		func(s string) string { return s + "\x1a" },
		func(s string) string { return pick("\ufeff"+s, asUTF16(s, true), asUTF16(s, false)) },
		gzipped,
	} {
		if rng.IntN(3) == 0 {
			text = change(text)
		}
	}
	return text
}

func TestAnyMixOfHarmlessChangesAndAnySplit(t *testing.T) {
	for seed := range uint64(4000) {
		rng := rand.New(rand.NewPCG(seed, 0))
		clean := randomFile(rng, rng.IntN(1+rng.IntN(40)))
		input := mangle(rng, clean)
		got := readAll(NewReader(&splitter{input, rng, 1 << rng.IntN(14)}, "a.in"))
		if got.cases != clean || got.err != nil || got.warnings != nil {
			t.Fatalf("seed %d: got %v and %v from %q", seed, got.err, got.warnings, input)
		}
	}
}

// pathsAgree reads input with the fast path, whole, and without it, in pieces.
func pathsAgree(t *testing.T, input string) {
	t.Helper()
	fast := NewReader(strings.NewReader(input), "a.in")
	tolerant := NewReader(&splitter{input, rand.New(rand.NewPCG(0, 0)), 7}, "a.in")
	if strings.HasPrefix(input, "\x1f\x8b") {
		// How early a broken stream is noticed depends on the size of the reads.
		tolerant = NewReader(strings.NewReader(input), "a.in")
	}
	tolerant.tolerant = true
	fast.scan.source.limit, tolerant.scan.source.limit = 1<<20, 1<<20
	if a, b := readAll(fast).printable(), readAll(tolerant).printable(); a != b {
		t.Fatalf("%q:\n    fast %s\ntolerant %s", input, a, b)
	}
}

func (r reading) printable() string { return fmt.Sprint(r.cases, r.lines, r.warnings, r.err) }

func TestBothPathsAgreeOnEveryChangedByte(t *testing.T) {
	for _, input := range []string{"1 2 1\nSD\n2 3 12\nS.X\n..D\n0 0 0", "1 2 1\r\nSD\r\n1 8 7\r\nSX.....D\r\n0 0 0"} {
		for i := range len(input) {
			for b := range 256 {
				pathsAgree(t, input[:i]+string([]byte{byte(b)})+input[i+1:])
			}
		}
	}
}

func TestCleanTextTakesTheFastPath(t *testing.T) {
	for _, input := range []string{sample, swap(sample, "\n", "\r\n")} {
		r := NewReader(strings.NewReader(input), "a.in")
		if _, err := r.Read(); err != nil || r.readClean(make([]Case, 2)) != 1 {
			t.Errorf("%q did not: %v", input, err)
		}
	}
}

func FuzzReader(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		clean := randomFile(rng, 3)
		f.Add(clean)
		f.Add(mangle(rng, clean))
	}
	f.Add("Title\n" + sample + "more")
	f.Fuzz(func(t *testing.T, input string) {
		pathsAgree(t, input)
		var s solver.Solver
		r := NewReader(strings.NewReader(input), "a.in")
		r.scan.source.limit = 1 << 20
		for c, err := r.Read(); err == nil; c, err = r.Read() {
			if _, err := s.Solve(c.Maze, c.T); err != nil {
				t.Fatalf("%q: %v", input, err)
			}
		}
	})
}
