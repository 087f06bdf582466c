package answers

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/tempter/internal/files/tree"
	"example.com/tempter/solver/judge"
	"example.com/tempter/test/storetest"
)

func TestTextCanBeReadFromAnywhere(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var answers Bits
	var want []byte
	for range 40_000 {
		yes := rng.IntN(2) == 0
		_ = answers.AppendAll([]bool{yes})
		want = append(want, map[bool]string{true: "YES\n", false: "NO\n"}[yes]...)
	}
	storetest.Check(t, iotest.TestReader(answers.Text(), want))
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	r, err := Solve(t.Context(), "a.in", tree.File{Reader: iotest.ErrReader(io.ErrClosedPipe), Size: uint64(judge.MaxBytes) + 1})
	storetest.Check(t, err)
	if !strings.Contains(r.Messages[0], "limit of 8 GiB") {
		t.Errorf("got %v", r)
	}
}
