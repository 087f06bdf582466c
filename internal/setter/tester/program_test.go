//go:build unix

package tester

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/tempter/internal/setter/statement"
)

// runOnYes runs a command on a file of that many cases, all of them YES.
func runOnYes(t *testing.T, cases int, limit time.Duration, args ...string) (Execution, error) {
	t.Helper()
	input := []byte(strings.Repeat("2 2 1\nSD\n..\n", cases) + statement.Terminator)
	file, err := NewTestFile(t.Context(), "a.in", "", input)
	if err != nil {
		t.Fatal(err)
	}
	return Program(args).Run(t.Context(), bytes.NewReader(input), file.key, limit)
}

func TestVerdictsOfRealPrograms(t *testing.T) {
	for name, c := range map[string]struct {
		script string
		cases  int
		limit  time.Duration
		want   Verdict
	}{
		"is right":                {script: "cat >/dev/null; echo yes", cases: 1, limit: time.Hour, want: AC},
		"is wrong":                {script: "echo NO", cases: 1, limit: time.Hour, want: WA},
		"is right but fails":      {script: "echo YES; exit 3", cases: 1, limit: time.Hour, want: RTE},
		"is killed":               {script: "kill -KILL $$", cases: 1, limit: time.Hour, want: RTE},
		"loops":                   {script: "while :; do :; done", cases: 1, limit: 50 * time.Millisecond, want: TLE},
		"prints blanks for ever":  {script: "yes ''", cases: 1, limit: time.Hour, want: WA},
		"complains for ever":      {script: "yes >&2", cases: 1, limit: 50 * time.Millisecond, want: TLE},
		"crashes after too many":  {script: "yes YES | head -c 1500000; exit 3", cases: 1, limit: time.Hour, want: WA},
		"prints answers for ever": {script: "yes YES", cases: 1, limit: time.Hour, want: WA},
		"reads nothing":           {script: "true", cases: 50_000, limit: time.Hour, want: WA},
	} {
		t.Run(name, func(t *testing.T) {
			e, err := runOnYes(t, c.cases, c.limit, "sh", "-c", c.script)
			if err != nil {
				t.Fatal(err)
			}
			if e.Verdict != c.want {
				t.Errorf("got %s, want %s", e.Verdict, c.want)
			}
			kept := max(len(e.Stdout), len(e.Stderr))
			if kept > 64<<10 {
				t.Errorf("%d bytes were kept", kept)
			}
		})
	}
}

func TestChildrenEndWithTheProgram(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	err := syscall.Mkfifo(fifo, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	// The child holds the pipe open, so reading ends only when the child does.
	heard := make(chan []byte)
	go func() {
		text, _ := os.ReadFile(fifo) // a failure shows as no text
		heard <- text
	}()
	e, err := runOnYes(t, 1, time.Hour, "sh", "-c", `exec 3>"$0"; echo started >&3; (sleep 60; echo survived >&3) & echo YES`, fifo)
	if err != nil {
		t.Fatal(err)
	}
	if e.Verdict != AC {
		t.Errorf("got %s", e.Verdict)
	}
	text := <-heard
	if string(text) != "started\n" {
		t.Errorf("the child said %q", text)
	}
}

func TestAProgramThatCannotStart(t *testing.T) {
	_, err := runOnYes(t, 1, time.Hour, filepath.Join(t.TempDir(), "absent"))
	if !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
