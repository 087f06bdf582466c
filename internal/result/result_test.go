package result

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"example.com/tempter/internal/archive"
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
	if err := iotest.TestReader(answers.Text(), want); err != nil {
		t.Error(err)
	}
}

func TestAFileOverTheLimitIsRefusedUnread(t *testing.T) {
	r, err := Solve(t.Context(), "a.in", iotest.ErrReader(io.ErrClosedPipe), judge.MaxBytes+1)
	if err != nil || !r.Refused || !strings.Contains(r.Messages[0], "limit of 8 GiB") {
		t.Errorf("got %v, %v", r, err)
	}
}

func TestZipsOverALimitAreRefusedUnread(t *testing.T) {
	for want, c := range map[string]struct {
		members int
		size    uint64
	}{
		"holds no input":          {0, 0},
		"expands past the limit":  {3, 3 << 30},
		"limit of 200000 members": {archive.MaxMembers + 1, 0},
	} {
		var content bytes.Buffer
		z := zip.NewWriter(&content)
		for i := range c.members {
			_, _ = z.CreateRaw(&zip.FileHeader{Name: strconv.Itoa(i), UncompressedSize64: c.size})
		}
		_ = z.Close()
		_, err := ZipInputs(bytes.NewReader(content.Bytes()), int64(content.Len()))
		if !errors.As(err, new(archive.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
