package outputs

import (
	"archive/zip"
	"bytes"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/tempter/internal/store/storetest"
	"example.com/tempter/internal/tree"
	"example.com/tempter/solver/judge"
)

func TestTextCanBeReadFromAnywhere(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	var answers Answers
	var want []byte
	for range 40_000 {
		yes := rng.IntN(2) == 0
		_ = answers.add([]bool{yes})
		want = append(want, map[bool]string{true: "YES\n", false: "NO\n"}[yes]...)
	}
	storetest.Check(t, iotest.TestReader(answers.Text(), want))
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	r, err := Solve(t.Context(), "a.in", tree.Content{Reader: iotest.ErrReader(io.ErrClosedPipe), Size: uint64(judge.MaxBytes) + 1})
	storetest.Check(t, err)
	if !strings.Contains(r.Messages[0], "limit of 8 GiB") {
		t.Errorf("got %v", r)
	}
}

func TestZipsOverALimitAreRefusedUnread(t *testing.T) {
	for want, c := range map[string]struct {
		members int
		size    uint64
	}{
		"holds no input":          {},
		"expands past the limit":  {members: 3, size: 3 << 30},
		"limit of 200000 members": {members: tree.MaxMembers + 1},
	} {
		var content bytes.Buffer
		z := zip.NewWriter(&content)
		for i := range c.members {
			_, _ = z.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i), UncompressedSize64: c.size}) // to memory
		}
		_ = z.Close()
		s := bucket(t, "inputs/w.zip", content.String())
		update(t, s, "inputs/w.zip", Refused)
		storetest.ExpectPart(t, s, "outputs/w.zip.err", want)
	}
}
