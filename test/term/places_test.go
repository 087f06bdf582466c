package term_test

import (
	"testing"
	"time"

	"example.com/tempter/infra/local"
	"example.com/tempter/test/blackbox"
	"example.com/tempter/test/proctest"
)

// A place holds a course.
type place interface {
	write(files blackbox.Files)
	read() blackbox.Files
	assign(name string) proctest.Result
	// grade makes one run with no flags.
	grade()
}

type folder struct {
	t   *testing.T
	dir string
}

func newFolder(t *testing.T) place { return folder{t: t, dir: t.TempDir()} }

func (f folder) write(files blackbox.Files) { blackbox.WriteFiles(f.t, f.dir, files) }

func (f folder) read() blackbox.Files { return blackbox.ReadFiles(f.t, f.dir) }

func (f folder) assign(name string) proctest.Result {
	return blackbox.Run(f.t, f.dir, "assign", ".", name)
}

func (f folder) grade() { blackbox.Run(f.t, f.dir, "grade").WantCode(f.t, 0) }

type bucket struct {
	t     *testing.T
	stack *blackbox.Stack
	night time.Time // of the last run
}

func newBucket(t *testing.T) place {
	return &bucket{t: t, stack: blackbox.StartStack(t, local.Options{}), night: time.Now().AddDate(0, -1, 0)}
}

func (b *bucket) write(files blackbox.Files) { b.stack.Write(files) }

func (b *bucket) read() blackbox.Files { return b.stack.Read("") }

func (b *bucket) assign(name string) proctest.Result {
	return b.stack.RunCLI(b.t.TempDir(), "assign", "s3://"+b.stack.Name, name)
}

func (b *bucket) grade() {
	b.night = b.night.AddDate(0, 0, 1)
	_, err := b.stack.RunSchedule(b.t.Context(), b.night)
	blackbox.Must(b.t, err)
}
