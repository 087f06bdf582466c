package judge

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tempter/internal/gunzip"
)

// MaxBytes is the most text that a file may hold, or expand to.
const MaxBytes int64 = 8 << 30

// maxReadAhead is how many bytes are asked of the input at a time.
const maxReadAhead = 64 << 10

// A decodeError says that the input is too large or cannot be unpacked. The Reader
// turns it into an [*Error] by adding the position.
type decodeError struct{ problem, hint string }

func (e *decodeError) Error() string { return e.problem }

// A decoder turns the input, which may be gzip or UTF-16, into UTF-8.
type decoder struct {
	input      stickyReader
	buffered   *bufio.Reader // the input, decompressed; nil until the first Read
	toUTF8     transform.Transformer
	remaining  int64 // of MaxBytes
	compressed bool
}

func newDecoder(input io.Reader) decoder {
	// BOMOverride waits for three bytes, fewer than any case that is typed.
	return decoder{input: stickyReader{Reader: input}, toUTF8: unicode.BOMOverride(transform.Nop), remaining: MaxBytes}
}

func (d *decoder) Read(p []byte) (int, error) {
	n, err := d.decode(p)
	d.remaining -= int64(n)
	switch {
	case d.remaining < 0:
		problem := fmt.Sprintf("the text passes the limit of %d GiB", MaxBytes>>30)
		return n + int(d.remaining), &decodeError{problem: problem, hint: "split the file"}
	case err == nil:
		return n, nil
	case d.input.err != nil && d.input.err != io.EOF: //nolint:errorlint // only a bare EOF is a clean end
		return n, d.input.err
	case err == io.EOF, errors.Is(err, io.ErrNoProgress), errors.As(err, new(*decodeError)): //nolint:errorlint // as above
		return n, err
	}
	problem := fmt.Sprintf("the gzip stream is broken (%v)", err)
	return n, &decodeError{problem: problem, hint: "compress or upload the file again"}
}

// decode returns all the text that has arrived, and waits only if there is none.
// A transform.Reader would return 4 KiB a call, too little for a batch of cases.
func (d *decoder) decode(p []byte) (n int, err error) {
	if d.buffered == nil {
		err = d.open()
	}
	// The buffer grows with the scanner's, so that a small file stays cheap.
	d.buffered = bufio.NewReaderSize(d.buffered, min(len(p), maxReadAhead))
	for need := 1; n == 0 && err == nil; need = d.buffered.Buffered() + 1 {
		_, err = d.buffered.Peek(need)
		arrived, _ := d.buffered.Peek(d.buffered.Buffered())
		var used int
		// Its only errors say that it needs more input or more room.
		n, used, _ = d.toUTF8.Transform(p, arrived, errors.Is(err, io.EOF))
		_, _ = d.buffered.Discard(used)
	}
	return n, err
}

// open buffers the input, decompresses it if it is gzip, and refuses one that is packed otherwise.
func (d *decoder) open() error {
	raw := bufio.NewReader(&d.input)
	text, err := gunzip.IfCompressed(raw)
	d.buffered = bufio.NewReader(text) // which is raw itself, unless that is compressed
	d.compressed = d.buffered != raw
	if err != nil {
		return err
	}
	_, _ = d.buffered.Peek(1)
	head, _ := d.buffered.Peek(d.buffered.Buffered()) // it must not wait for more from a terminal
	if format := gunzip.OtherFormat(head); format != "" {
		return &decodeError{problem: "the file is " + format + ", which cannot be read", hint: "unpack it, or pack it as NAME.in.gz, NAME.zip or NAME.tar.gz"}
	}
	return nil
}

// A stickyReader keeps returning the input's first error. That error also tells a
// broken connection from a broken gzip stream: both can be io.ErrUnexpectedEOF.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, _ error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}
