package judge

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
)

// MaxBytes is the most text that a file may hold, or expand to.
const MaxBytes int64 = 8 << 30

// A sourceFault is a fault of the input's bytes. The reader adds its place.
type sourceFault struct{ problem, hint string }

func (f *sourceFault) Error() string { return f.problem }

// A source turns the input's bytes into UTF-8.
type source struct {
	input      watched
	text       io.Reader // nil until the first Read
	limit      int64
	compressed bool
}

func (s *source) Read(p []byte) (n int, err error) {
	if s.text == nil {
		s.text, err = s.open()
	}
	if err == nil {
		n, err = s.text.Read(p)
	}
	var fault *sourceFault
	switch {
	case err == nil || errors.As(err, &fault): // needs no translation
	case s.input.err != nil:
		err = s.input.err
	case err != io.EOF: //nolint:errorlint // only a bare EOF is a clean end
		err = &sourceFault{
			problem: fmt.Sprintf("the gzip stream is broken (%v)", err),
			hint:    "compress or upload the file again",
		}
	}
	return n, err
}

func (s *source) open() (io.Reader, error) {
	in := bufio.NewReader(&s.input)
	s.compressed = hasPrefix(in, "\x1f\x8b")
	if s.compressed {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, err
		}
		in = bufio.NewReader(unzipped)
	}
	text := &limited{Reader: in, left: s.limit}
	switch {
	case hasPrefix(in, "\xff\xfe"), hasPrefix(in, "\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Reader(text), nil
	case hasPrefix(in, "\xef\xbb\xbf"):
		_, err := in.Discard(3)
		return text, err
	}
	return text, nil
}

// hasPrefix peeks a byte at a time, so that it never waits at a terminal. An
// error that it meets comes again at the next read.
func hasPrefix(in *bufio.Reader, prefix string) bool {
	for i := range len(prefix) {
		head, err := in.Peek(i + 1)
		if err != nil || head[i] != prefix[i] {
			return false
		}
	}
	return true
}

// watched keeps the input's own error, to tell a broken connection from a
// broken gzip stream: both can be io.ErrUnexpectedEOF.
type watched struct {
	io.Reader
	err   error
	ended bool
}

func (w *watched) Read(p []byte) (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	if w.ended {
		return 0, io.EOF
	}
	n, err := w.Reader.Read(p)
	w.ended = err == io.EOF
	if !w.ended {
		w.err = err
	}
	return n, err
}

// limited fails past its limit, where io.LimitedReader would report a clean end.
type limited struct {
	io.Reader
	left int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	l.left -= int64(n)
	if l.left < 0 {
		return max(0, n+int(l.left)), &sourceFault{
			problem: fmt.Sprintf("the text passes the limit of %d GiB", MaxBytes>>30),
			hint:    "split the file",
		}
	}
	return n, err
}
