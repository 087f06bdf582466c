package store

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
)

// PutStream is like [Store.Put], but the body is what write produces. That is
// buffered in a temporary file, so that a large object takes no memory.
func PutStream(ctx context.Context, s Store, key string, in PutInput, write func(io.Writer) error) error {
	temp, err := os.CreateTemp("", "tempter")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	defer temp.Close()
	buffered := bufio.NewWriterSize(temp, 64<<10)
	err = write(buffered)
	diskErr := buffered.Flush() // it repeats the error of any earlier write
	if diskErr != nil {
		return fmt.Errorf("cannot prepare %s in the temporary folder: %w", key, diskErr)
	}
	if err != nil {
		return err
	}
	_, err = temp.Seek(0, io.SeekStart)
	if err != nil {
		return err
	}
	in.Body = temp
	_, err = s.Put(ctx, key, in)
	return err
}

// From returns a write function, such as [PutStream] takes, that copies r.
func From(r io.Reader) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	}
}
