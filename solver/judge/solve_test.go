package judge

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"example.com/tempter/solver"
)

// answerOneByOne answers the cases before the first error.
func answerOneByOne(t *testing.T, input string) (answers []bool) {
	t.Helper()
	var s solver.Solver
	r := NewReader(strings.NewReader(input), "a.in")
	for c, err := r.ReadGrid(); err == nil; c, err = r.ReadGrid() {
		yes, err := s.SolveGrid(t.Context(), c.Grid, c.T)
		if err != nil {
			t.Fatal(err)
		}
		answers = append(answers, yes)
	}
	return answers
}

func TestAnswersComeInOrderUpToAnError(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 0))
	const end = "0 0 0\n"
	var mixed strings.Builder
	for range 40 {
		mixed.WriteString(strings.TrimSuffix(randomFile(rng, 150, 6), end))
		mixed.WriteString(strings.TrimSuffix(randomFile(rng, 10, solver.MaxGridSide), end))
	}
	for cases, input := range map[int]string{
		30_000: strings.TrimSuffix(randomFile(rng, 30_000, solver.MaxSide), end) + "1 2 1\nS?\n" + sample,
		6400:   mixed.String() + "17 17 1\n" + sample,
	} {
		want := answerOneByOne(t, input)
		for _, in := range []io.Reader{strings.NewReader(input), &randomChunkReader{text: input, rng: rng, largest: 999}} {
			var got []bool
			err := Solve(t.Context(), NewReader(in, "a.in"), func(answers []bool) error {
				got = append(got, answers...)
				return nil
			})
			inputErr, ok := errors.AsType[*Error](err)
			if !ok {
				t.Fatalf("got %v, want an *Error", err)
			}
			if inputErr.Case != cases+1 {
				t.Errorf("the error is in case %d, want %d", inputErr.Case, cases+1)
			}
			if len(got) != cases {
				t.Errorf("got %d answers, want %d", len(got), cases)
			}
			if !slices.Equal(got, want) {
				t.Errorf("the %d answers differ from those of solving one case at a time", cases)
			}
		}
	}
}

func TestSolveNLeavesTheRestUnread(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 0))
	for _, side := range []int{6, solver.MaxGridSide} {
		input := randomFile(rng, 9000, side)
		want := answerOneByOne(t, input)
		r := NewReader(&randomChunkReader{text: input, rng: rng, largest: 99_999}, "a.in")
		var got []bool
		for _, n := range []int{0, 1, 127, 4097, 2, 9000} {
			total := min(len(got)+n, len(want))
			err := SolveN(t.Context(), r, n, func(answers []bool) error {
				got = append(got, answers...)
				return nil
			})
			if err != nil || !slices.Equal(got, want[:total]) {
				t.Fatalf("after %d more cases of side %d, got %d answers and %v, want the first %d", n, side, len(got), err, total)
			}
		}
	}
}

// If Solve waited for more input, this test would never end.
func TestATypedCaseIsAnsweredAtOnce(t *testing.T) {
	// The first is the shortest case there is, so decoding must not wait for more.
	typed := []string{"1 2 1SD\n", "2 1 3\rS\rD\r", "1 12 11 \nS..........D \n"}
	want := []bool{true, false, true}
	for name, encoding := range map[string]struct {
		mark   string
		encode func(string) string
	}{
		"UTF-8":             {encode: strings.Clone},
		"UTF-8 with a mark": {mark: "\ufeff", encode: strings.Clone},
		"UTF-16":            {mark: "\xff\xfe", encode: func(text string) string { return asUTF16(text, false)[2:] }},
	} {
		input, keyboard := io.Pipe()
		r := NewReader(input, "stdin")
		r.Interactive = true
		screen := make(chan bool)
		done := make(chan error)
		go func() {
			done <- Solve(t.Context(), r, func(answers []bool) error {
				screen <- answers[0]
				return nil
			})
		}()
		_, _ = io.WriteString(keyboard, encoding.mark)
		for i, text := range typed {
			_, _ = io.WriteString(keyboard, encoding.encode(text))
			got := <-screen
			if got != want[i] {
				t.Errorf("%s: %q gave %v", name, text, got)
			}
		}
		_, _ = io.WriteString(keyboard, encoding.encode("0 0 0\n"))
		err := <-done
		if err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type endlessReader string

func (e endlessReader) Read(p []byte) (n int, _ error) {
	for len(p)-n >= len(e) {
		n += copy(p[n:], e)
	}
	return n, nil
}

func TestEndlessInputCanBeStopped(t *testing.T) {
	full := errors.New("disk full")
	err := Solve(t.Context(), NewReader(endlessReader("1 2 1\nSD\n"), "a.in"), func([]bool) error { return full })
	if !errors.Is(err, full) {
		t.Errorf("a failed write: got %v", err)
	}
	for _, rest := range []endlessReader{"1 2 1\nSD\n", "1 12 11\nS..........D\n", "\n"} {
		ctx, cancel := context.WithCancel(t.Context())
		input := io.MultiReader(strings.NewReader("1 2 1\nSD\n"), rest)
		err := Solve(ctx, NewReader(input, "a.in"), func([]bool) error {
			cancel()
			return nil
		})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled on %q: got %v", rest, err)
		}
		cancel()
	}
}

// cancelAfter is a context that is cancelled once it has been asked that many times.
type cancelAfter struct {
	context.Context
	checks atomic.Int64
}

func (c *cancelAfter) Err() error {
	if c.checks.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelledBatchKeepsTheAnswersThatItHas(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // or a worker might be held before its first case
	b := &batch{turn: make(chan struct{}), nextTurn: make(chan struct{})}
	close(b.turn)
	grid, _ := solver.ParseGrid("S.......D")
	for range largeBatchCases {
		b.add(&GridCase{Grid: grid, T: 8})
	}
	ctx := &cancelAfter{Context: t.Context()}
	ctx.checks.Store(100)
	err := b.solve(ctx)
	if !errors.Is(err, context.Canceled) || len(b.answers) == largeBatchCases || slices.Contains(b.answers, false) {
		t.Errorf("got %v, with the answers %v", err, b.answers)
	}
	if len(b.answers) < 90 {
		t.Errorf("only %d answers were kept", len(b.answers))
	}
}

func TestWideCasesWaitForTheBatchBefore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := pipeline{filling: &batch{done: make(chan error, 1)}, ordered: make(chan *batch, 2), turn: make(chan struct{})}
		first := p.turn
		grid, _ := solver.ParseGrid("S.......D")
		for range 2 {
			p.filling.add(&GridCase{Grid: grid, T: 8})
			_ = p.dispatch(t.Context())
		}
		one, two := <-p.ordered, <-p.ordered
		synctest.Wait()
		if len(one.done)+len(two.done) > 0 {
			t.Fatal("a batch did not wait for its turn")
		}
		close(first)
		if err := errors.Join(<-one.done, <-two.done); err != nil {
			t.Error(err)
		}
	})
}
