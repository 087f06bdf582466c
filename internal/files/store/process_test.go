package store_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"example.com/tempter/internal/files/store"
	"example.com/tempter/test/storetest"
)

// folderVariable makes the test binary run createAll in that folder.
const folderVariable = "STORE_TEST_FOLDER"

const contestedKeys = 300

func TestMain(m *testing.M) {
	folder := os.Getenv(folderVariable)
	if folder == "" {
		os.Exit(m.Run())
	}
	err := createAll(store.NewDir(folder))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// createAll waits until stdin is closed. Then it tries to create each key with the
// process's id as content and metadata, and prints the keys that it created.
func createAll(s store.Store) error {
	_, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	pid := strconv.Itoa(os.Getpid())
	for key := range contestedKeys {
		in := store.PutInput{Body: strings.NewReader(pid), Meta: map[string]string{"pid": pid}, Conditional: true}
		_, err = s.Put(context.Background(), strconv.Itoa(key), in)
		if errors.Is(err, store.ErrChanged) {
			continue
		}
		if err != nil {
			return err
		}
		fmt.Println(key)
	}
	return nil
}

func TestOnlyOneProcessCreatesAnObject(t *testing.T) {
	folder := t.TempDir()
	stdin, start, err := os.Pipe()
	storetest.Check(t, err)
	defer stdin.Close()
	printed := map[*exec.Cmd]*strings.Builder{}
	for range 4 {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		printed[cmd] = new(strings.Builder)
		cmd.Env = append(os.Environ(), folderVariable+"="+folder)
		cmd.Stdin = stdin
		cmd.Stdout = printed[cmd]
		cmd.Stderr = os.Stderr
		storetest.Check(t, cmd.Start())
	}
	storetest.Check(t, start.Close())
	for cmd := range printed {
		storetest.Check(t, cmd.Wait())
	}

	dir := store.NewDir(folder)
	created := 0
	for cmd, keys := range printed {
		pid := strconv.Itoa(cmd.Process.Pid)
		for key := range strings.FieldsSeq(keys.String()) {
			created++
			storetest.Expect(t, dir, key, pid)
			info, err := dir.Head(t.Context(), key)
			storetest.Check(t, err)
			if info.Meta["pid"] != pid {
				t.Errorf("process %s created %s, which has the metadata %v", pid, key, info.Meta)
			}
		}
	}
	if created != contestedKeys {
		t.Errorf("%d keys were created %d times", contestedKeys, created)
	}
}
