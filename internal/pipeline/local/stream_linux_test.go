package local

import (
	"context"
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

// linkToPipe returns a folder in which a.out is a link to the named pipe "pipe".
func linkToPipe(t *testing.T) string {
	t.Helper()
	path := t.TempDir()
	storetest.Check(t, syscall.Mkfifo(path+"/pipe", 0o600))
	storetest.Check(t, os.Symlink("pipe", path+"/a.out"))
	return path
}

func TestALinkToAPipeIsWrittenThrough(t *testing.T) {
	path := linkToPipe(t)
	read := make(chan string)
	go func() {
		text, _ := os.ReadFile(path + "/pipe")
		read <- string(text)
	}()
	storetest.Check(t, newSaver(t, path, failOnWarning(t)).Save(t.Context(), "a.out", store.From(strings.NewReader("YES\n"))))
	_, err := os.Readlink(path + "/a.out")
	storetest.Check(t, err)
	got := <-read
	if got != "YES\n" {
		t.Errorf("the pipe carried %q", got)
	}
}

func TestWaitingForAPipesReaderCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		err := newSaver(t, linkToPipe(t), failOnWarning(t)).Save(ctx, "a.out", store.From(strings.NewReader("YES\n")))
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}
