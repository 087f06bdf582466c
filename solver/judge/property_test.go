package judge

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/text/transform"

	"example.com/tempter/solver"
	"example.com/tempter/test/archivetest"
)

// randomChunkReader hands out its text in pieces of random size.
type randomChunkReader struct {
	text    string
	rng     *rand.Rand
	largest int
}

func (s *randomChunkReader) Read(p []byte) (int, error) {
	if s.text == "" {
		return 0, io.EOF
	}
	n := copy(p[:min(len(p), 1+s.rng.IntN(s.largest))], s.text)
	s.text = s.text[n:]
	return n, nil
}

func randomFile(rng *rand.Rand, cases, maxSide int) string {
	var text strings.Builder
	for range cases {
		rows := 1 + rng.IntN(maxSide)
		cols := max(3-rows, 1+rng.IntN(maxSide))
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

// layouts are the ways to lay out clean text that have a fast path.
var layouts = []struct {
	name     string
	lineEnds []string // one is picked for each line
}{
	{name: "clean", lineEnds: []string{"\n"}},
	{name: "CRLF", lineEnds: []string{"\r\n"}},
	{name: "trailing", lineEnds: []string{" \n"}},
	{name: "ragged", lineEnds: []string{"\n", " \n", "  \n", "\t\r\n"}},
	{name: "one-line", lineEnds: []string{""}},
	{name: "one-line-spaced", lineEnds: []string{" "}},
}

func endLines(rng *rand.Rand, text string, lineEnds []string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSuffix(line, "\n"))
		out.WriteString(lineEnds[rng.IntN(len(lineEnds))])
	}
	return out.String()
}

// reformat applies a random mix of the changes that must not matter.
func reformat(rng *rand.Rand, text string) string {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	gap := pick(" ", ",", ";", "\t", "\u00a0", ", ")
	for _, change := range []func(string) string{
		func(s string) string { return replaceAll(s, "...", "…") },
		func(s string) string { return replaceAll(s, " ", gap) },
		func(s string) string {
			return replaceAll(s, ".", "."+gap, "X", "X"+gap, "S", "S"+gap, "D", "D"+gap, "…", "."+gap+"."+gap+"."+gap)
		},
		func(s string) string { return replaceAll(s, "\n", pick("", " ", "\n\n", "\n\t", " \n", ",,\n,,,\n")) },
		strings.ToLower,
		fullWidth,
		func(s string) string { return replaceAll(s, "\n", pick("\r\n", "\r", "\r\r\n", "\u2029")) },
		func(s string) string { return s + "\x1a" },
		func(s string) string { return pick("\ufeff"+s, asUTF16(s, true), asUTF16(s, false)) },
		archivetest.Gzip,
	} {
		if rng.IntN(3) == 0 {
			text = change(text)
		}
	}
	return text
}

func TestReformattedInputReadsTheSameInAnyChunks(t *testing.T) { checkReformattedInputs(t, 800) }

func checkReformattedInputs(t *testing.T, seeds uint64) {
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(seed, 0))
		clean := randomFile(rng, rng.IntN(1+rng.IntN(40)), 2+rng.IntN(solver.MaxGridSide-1))
		input := reformat(rng, clean)
		split := &randomChunkReader{text: input, rng: rng, largest: 1 << rng.IntN(14)}
		got := readAll(NewReader(split, "a.in"))
		err := got.checkClean(clean)
		if err != nil {
			t.Fatalf("seed %d: %v, from %q", seed, err, input)
		}
	}
}

// checkPathsAgree reads input with the fast paths, whole, and without them, in pieces.
func checkPathsAgree(t *testing.T, input string) {
	t.Helper()
	fast := NewReader(strings.NewReader(input), "a.in")
	tolerant := NewReader(&randomChunkReader{text: input, rng: rand.New(rand.NewPCG(0, 0)), largest: 7}, "a.in")
	if strings.HasPrefix(input, "\x1f\x8b") {
		// How early a broken stream is noticed depends on the size of the reads.
		tolerant = NewReader(strings.NewReader(input), "a.in")
	}
	fast.scan.decoder.remaining = 1 << 20
	tolerant.scan.decoder.remaining = 1 << 20
	byFast := readAll(fast).printable()
	byTolerant := readAllWith(tolerant, withoutFastPaths).printable()
	if byFast != byTolerant {
		t.Fatalf("%q:\n    fast %s\ntolerant %s", input, byFast, byTolerant)
	}
}

func (r readResult) printable() string { return fmt.Sprint(r.cases, r.lines, r.warnings, r.err) }

func TestFastAndSlowPathsAgreeOnEveryChangedByte(t *testing.T) {
	for _, input := range []string{
		"1 2 1\nSD\n2 3 12\nS.X\n..D\n0 0 0",
		"1 2 1\r\nSD\r\n1 8 7\r\nSX.....D\r\n0 0 0",
		"1 2 1\nSD\n2 3 12 \nS.X \r\n..d\t\n0 0 ?",
		"1 2 1SD4 2 5S....X.D2 2 2 S. .D 0 0 ?",
		"1 2 1\nSD\n2 12 101\nS.X.......X.\n.........D..\n0 0 ?",
	} {
		for i := range len(input) {
			for b := range 256 {
				checkPathsAgree(t, input[:i]+string([]byte{byte(b)})+input[i+1:])
			}
		}
	}
}

func TestCleanTextTakesTheFastPath(t *testing.T) {
	for _, input := range []string{sample, replaceAll(sample, "\n", "\r\n")} {
		r := NewReader(strings.NewReader(input), "a.in")
		// The first case fills the buffer, which the fast path never does.
		_, err := r.Read()
		if err != nil {
			t.Fatal(err)
		}
		n := r.readClean(make([]Case, 2))
		if n != 1 {
			t.Errorf("%q: the fast path took %d cases, want 1", input, n)
		}
	}
}

func TestEveryLayoutTakesAFastPath(t *testing.T) {
	const cases = 20 // which fit the first buffer
	rng := rand.New(rand.NewPCG(2, 0))
	clean := randomFile(rng, cases, solver.MaxGridSide)
	for _, layout := range layouts {
		input := endLines(rng, clean, layout.lineEnds)
		r := NewReader(strings.NewReader(input+"\n"), "a.in")
		_, err := r.ReadGrid()
		if err != nil {
			t.Fatal(err)
		}
		for number := 2; number <= cases; number++ {
			taken := r.readLoose(new(GridCase), solver.MaxGridSide)
			if !taken {
				t.Fatalf("%s: case %d was left to the tolerant path", layout.name, number)
			}
		}
	}
}

// corrupt inserts, replaces or removes a few bytes, often so that the text is
// still nearly right.
func corrupt(rng *rand.Rand, text string) string {
	inserts := []string{"", "", " ", "\n", "\r", "\r\n", ".", "X", "S", "D", "s", "0", "9", "00000", "-", ",", "\x00", "\x0e", "\x1a", "…"}
	for range rng.IntN(3) {
		at := rng.IntN(len(text))
		text = text[:at] + inserts[rng.IntN(len(inserts))] + text[at+rng.IntN(2):]
	}
	return text
}

// A chunker passes text on in pieces of one size. It leaves the rest in the buffer
// too, for a path that looks too far to find.
type chunker struct {
	transform.NopResetter
	size int
}

func (c chunker) Transform(dst, src []byte, _ bool) (nDst, nSrc int, _ error) {
	n := min(copy(dst, src), c.size)
	return n, n, nil
}

func TestFastAndSlowPathsAgreeOnCorruptInputInAnyChunks(t *testing.T) { checkCorruptInputs(t, 120) }

func checkCorruptInputs(t *testing.T, seeds uint64) {
	lineEnds := []string{"", " ", "\t ", "\n", " \n", "\r\n", " \r\n", "\n  ", "\n\n", "\r"}
	for seed := range seeds {
		rng := rand.New(rand.NewPCG(seed, 1))
		first := rng.IntN(len(lineEnds))
		last := min(first+rng.IntN(2), len(lineEnds)-1)
		clean := randomFile(rng, 4, 2+rng.IntN(solver.MaxGridSide-1))
		input := corrupt(rng, endLines(rng, clean, lineEnds[first:last+1]))
		tolerant := NewReader(strings.NewReader(input), "a.in")
		want := readAllWith(tolerant, withoutFastPaths).printable()
		for size := 1; size <= len(input); size++ {
			fast := NewReader(strings.NewReader(input), "a.in")
			fast.scan.decoder.toUTF8 = chunker{size: size}
			got := readAll(fast).printable()
			if got != want {
				t.Fatalf("seed %d, %q in pieces of %d:\n    fast %s\ntolerant %s", seed, input, size, got, want)
			}
		}
	}
}

func TestReadIsReadGridUpToItsLimit(t *testing.T) {
	for seed := range uint64(500) {
		rng := rand.New(rand.NewPCG(seed, 2))
		input := reformat(rng, randomFile(rng, 20, solver.MaxSide+1))
		narrow := NewReader(strings.NewReader(input), "a.in")
		wide := NewReader(strings.NewReader(input), "a.in")
		for want, err := wide.ReadGrid(); err == nil; want, err = wide.ReadGrid() {
			c, err := narrow.Read()
			if max(want.Grid.Rows, want.Grid.Cols) > solver.MaxSide {
				inputErr, ok := errors.AsType[*Error](err)
				if !ok {
					t.Fatalf("seed %d: got %v for a wide maze, want an *Error", seed, err)
				}
				if !strings.Contains(inputErr.Hint, "must be 1 to 8,") || !strings.Contains(inputErr.Hint, "ReadGrid") {
					t.Fatalf("seed %d: %v does not name the limit", seed, inputErr)
				}
				break
			}
			got := GridCase{Grid: c.Maze.Grid(), T: c.T, Line: c.Line}
			if got != want {
				t.Fatalf("seed %d: got %+v, %v, want %+v", seed, got, err, want)
			}
		}
	}
}

func FuzzReader(f *testing.F) {
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		clean := randomFile(rng, 3, solver.MaxGridSide)
		f.Add(clean)
		f.Add(reformat(rng, clean))
	}
	f.Add("Title\n" + sample + "more")
	f.Fuzz(func(t *testing.T, input string) {
		checkPathsAgree(t, input)
		var s solver.Solver
		r := NewReader(strings.NewReader(input), "a.in")
		r.scan.decoder.remaining = 1 << 20
		for c, err := r.Read(); err == nil; c, err = r.Read() {
			_, err := s.Solve(c.Maze, c.T)
			if err != nil {
				t.Fatalf("%q: %v", input, err)
			}
		}
	})
}
