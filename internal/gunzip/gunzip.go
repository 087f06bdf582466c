// Package gunzip reads gzip as the gzip program does, which accepts zeros after a stream.
// tar pads its output with them when it writes to a pipe. Start with [NewReader].
package gunzip

import (
	"bufio"
	"compress/gzip"
	"io"
)

// Magic starts every gzip stream.
const Magic = "\x1f\x8b"

type reader struct {
	source *bufio.Reader
	stream *gzip.Reader
}

// NewReader returns the content of all the streams in r.
func NewReader(r io.Reader) (io.Reader, error) {
	z := reader{source: bufio.NewReader(r), stream: new(gzip.Reader)}
	return z, z.startStream()
}

// IfCompressed returns the content of r if that is gzip, and otherwise r itself.
func IfCompressed(r *bufio.Reader) (io.Reader, error) {
	if start, _ := r.Peek(len(Magic)); string(start) != Magic { // an error comes again at the next read
		return r, nil
	}
	return NewReader(r)
}

func (z reader) startStream() error {
	err := z.stream.Reset(z.source)
	z.stream.Multistream(false)
	return err
}

func (z reader) Read(p []byte) (int, error) {
	n, err := z.stream.Read(p)
	for n == 0 && err == io.EOF { //nolint:errorlint // only a bare EOF is a clean end
		next, sourceErr := z.source.ReadByte()
		if sourceErr != nil {
			return 0, sourceErr
		}
		if next != 0 {
			_ = z.source.UnreadByte() // which was just read
			_ = z.startStream()       // Read returns its error
			n, err = z.stream.Read(p)
		}
	}
	if err == io.EOF { //nolint:errorlint // likewise; another stream may follow
		err = nil
	}
	return n, err
}
