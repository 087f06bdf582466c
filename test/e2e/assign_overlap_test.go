package e2e_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/archivetest"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

const overlapStudents = 300

func overlapRoster() blackbox.Files {
	var roster strings.Builder
	roster.WriteString("id,name\n")
	for student := range overlapStudents {
		fmt.Fprintf(&roster, "s%d,s%[1]d\n", student)
	}
	return blackbox.Files{"roster.csv": roster.String()}
}

func TestOverlappingAssignsInAFolderHandOutTheStoredInputs(t *testing.T) {
	t.Parallel()
	course := blackbox.TempDir(t, overlapRoster())
	handouts := assignAtOnce(t, course)
	wantStoredInputs(t, handouts, blackbox.ReadFiles(t, course))
}

func TestOverlappingAssignsInABucketHandOutTheStoredInputs(t *testing.T) {
	t.Parallel()
	stack := blackbox.StartStack(t, local.Options{NoPolling: true})
	stack.Write(overlapRoster())
	handouts := assignAtOnce(t, "s3://"+stack.Name, "--endpoint-url", stack.URL)
	wantStoredInputs(t, handouts, stack.Read("inputs/"))
}

// assignAtOnce runs three processes with different seeds, and returns their handouts.
func assignAtOnce(t *testing.T, place ...string) blackbox.Files {
	t.Helper()
	dir := t.TempDir()
	results := make([]proctest.Result, 3)
	var running sync.WaitGroup
	for i := range results {
		args := append([]string{"assign", "--seed", fmt.Sprint(i), "-o", fmt.Sprint(i, ".zip")}, place...)
		cmd := blackbox.NewCommand(t, dir, append(args, "a")...)
		running.Go(func() { results[i] = cmd.Finish() })
	}
	running.Wait()
	total := 0
	for _, result := range results {
		result.WantCode(t, 0)
		var written int
		_, err := fmt.Sscanf(result.Stdout, "Files written: %d", &written)
		blackbox.Must(t, err)
		if written < overlapStudents {
			result.WantInStderr(t, "existing files were kept")
		}
		total += written
	}
	if total != overlapStudents {
		t.Errorf("the runs say that they wrote %d files for %d students", total, overlapStudents)
	}
	return blackbox.ReadFiles(t, dir)
}

func wantStoredInputs(t *testing.T, handouts, course blackbox.Files) {
	t.Helper()
	for _, name := range []string{"0.zip", "1.zip", "2.zip"} {
		members := archivetest.Unzip(t, handouts[name])
		if len(members) != overlapStudents {
			t.Errorf("%s holds %d files", name, len(members))
		}
		for path, content := range members {
			if content != course["inputs/students/"+path] {
				t.Errorf("%s: %s is not the stored input", name, path)
			}
		}
	}
}
