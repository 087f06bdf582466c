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
		pieces := &splitter{text: input, rng: rng, largest: 1 << rng.IntN(14)}
		got := readAll(NewReader(pieces, "a.in"))
		if err := got.isClean(clean); err != nil {
			t.Fatalf("seed %d: %v, from %q", seed, err, input)
		}
	}
}

// pathsAgree reads input with the fast path, whole, and without it, in pieces.
func pathsAgree(t *testing.T, input string) {
	t.Helper()
	fast := NewReader(strings.NewReader(input), "a.in")
	tolerant := NewReader(&splitter{text: input, rng: rand.New(rand.NewPCG(0, 0)), largest: 7}, "a.in")
	if strings.HasPrefix(input, "\x1f\x8b") {
		// How early a broken stream is noticed depends on the size of the reads.
		tolerant = NewReader(strings.NewReader(input), "a.in")
	}
	tolerant.tolerant = true
	fast.scan.source.limit = 1 << 20
	tolerant.scan.source.limit = 1 << 20
	byFast := readAll(fast).printable()
	byTolerant := readAll(tolerant).printable()
	if byFast != byTolerant {
		t.Fatalf("%q:\n    fast %s\ntolerant %s", input, byFast, byTolerant)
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
		// The first case fills the buffer, which the fast path never does.
		if _, err := r.Read(); err != nil {
			t.Fatal(err)
		}
		n := r.readClean(make([]Case, 2))
		if n != 1 {
			t.Errorf("%q: the fast path took %d cases, want 1", input, n)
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
