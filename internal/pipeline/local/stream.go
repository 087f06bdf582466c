package local

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// IsStream reports whether path is something to write to and never to replace: a
// character device such as /dev/null, or a symbolic link to one, to a pipe, or to
// this process's standard output or error. A named pipe itself does not count, since
// one that happens to have a result's name may never get a reader.
func IsStream(path string) bool {
	link, err := os.Lstat(path)
	if err != nil || link.Mode()&(fs.ModeSymlink|fs.ModeCharDevice) == 0 {
		return false
	}
	target, err := os.Stat(path)
	return err == nil && (target.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0 || standardStream(target) != nil)
}

// WriteStream writes to a path for which [IsStream] is true. Like a shell, it waits
// for a pipe to have a reader.
func WriteStream(ctx context.Context, path string, write func(io.Writer) error) error {
	target, err := os.Stat(path)
	if err != nil {
		return err
	}
	standard := standardStream(target)
	if standard != nil { // reopening it would lose the offset of a redirected file
		return write(standard)
	}
	for ctx.Err() == nil {
		// A blocking open could not be cancelled.
		file, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
		if err == nil {
			err = write(file)
			return errors.Join(err, file.Close())
		}
		if !errors.Is(err, syscall.ENXIO) || target.Mode()&fs.ModeNamedPipe == 0 {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
	return ctx.Err()
}

// standardStream returns os.Stdout or os.Stderr if that is the file target, or else nil.
func standardStream(target fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		stat, err := stream.Stat()
		if err == nil && os.SameFile(stat, target) {
			return stream
		}
	}
	return nil
}
