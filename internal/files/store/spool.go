package store

import (
	"bufio"
	"context"
	"io"
	"os"
)

// PutStream stores what fill writes in place of w's Body. It goes by a temporary
// file, so that an object of any size takes no memory.
func PutStream(ctx context.Context, s Store, key string, w PutInput, fill func(io.Writer) error) error {
	spool, err := os.CreateTemp("", "tempter")
	if err != nil {
		return err
	}
	defer os.Remove(spool.Name())
	defer spool.Close()
	buffered := bufio.NewWriterSize(spool, 64<<10)
	if err := fill(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if _, err := spool.Seek(0, io.SeekStart); err != nil {
		return err
	}
	w.Body = spool
	_, err = s.Put(ctx, key, w)
	return err
}
