package judge

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the most text that a file may hold, or expand to.
const MaxBytes int64 = 8 << 30

const (
	gzipMagic     = "\x1f\x8b"
	readAhead     = 64 << 10 // bytes asked of the input at a time
	maxEmptyReads = 100      // in a row, before the input counts as stuck
)

// A decodeError says that the input is too large or is broken gzip. The Reader
// turns it into an [*Error] by adding the position.
type decodeError struct{ problem, hint string }

func (e *decodeError) Error() string { return e.problem }

// A decoder turns the input, which may be gzip or UTF-16, into UTF-8.
type decoder struct {
	input      stickyReader
	buffered   *bufio.Reader // the input, decompressed
	text       io.Reader     // buffered, as UTF-8; nil until the first Read
	remaining  int64         // of MaxBytes
	compressed bool
}

func (d *decoder) Read(p []byte) (int, error) {
	n, err := d.readAvailable(p)
	d.remaining -= int64(n)
	switch {
	case d.remaining < 0:
		problem := fmt.Sprintf("the text passes the limit of %d GiB", MaxBytes>>30)
		return n + int(d.remaining), &decodeError{problem: problem, hint: "split the file"}
	case err == nil:
		return n, nil
	case d.input.err != nil && d.input.err != io.EOF: //nolint:errorlint // only a bare EOF is a clean end
		return n, d.input.err
	case err == io.EOF: //nolint:errorlint // as above
		return n, err
	}
	problem := fmt.Sprintf("the gzip stream is broken (%v)", err)
	return n, &decodeError{problem: problem, hint: "compress or upload the file again"}
}

// readAvailable reads all the text that has arrived, and waits only if there is
// none. A transform.Reader returns 4 KiB a call, too little for a batch of cases.
func (d *decoder) readAvailable(p []byte) (n int, err error) {
	if d.text == nil {
		err = d.open()
	}
	for err == nil && n < len(p) && (n == 0 || d.buffered.Buffered() >= utf8.UTFMax) {
		var more int
		more, err = d.text.Read(p[n:])
		n += more
	}
	return n, err
}

// open waits for the first three bytes at most, which is less than any case.
func (d *decoder) open() error {
	d.buffered = bufio.NewReaderSize(&d.input, readAhead)
	start, _ := d.buffered.Peek(len(gzipMagic)) // an error comes again at the next read
	d.compressed = string(start) == gzipMagic
	if d.compressed {
		unzipped, err := gzip.NewReader(d.buffered)
		if err != nil {
			return err
		}
		d.buffered = bufio.NewReaderSize(unzipped, readAhead)
	}
	d.text = transform.NewReader(d.buffered, unicode.BOMOverride(transform.Nop))
	return nil
}

// A stickyReader keeps returning the input's first error. That error also tells a
// broken connection from a broken gzip stream: both can be io.ErrUnexpectedEOF.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, _ error) {
	for tries := 0; n == 0 && r.err == nil; tries++ {
		if tries == maxEmptyReads {
			r.err = io.ErrNoProgress
			break
		}
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}
