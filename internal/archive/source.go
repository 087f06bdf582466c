package archive

import (
	"errors"
	"fmt"
	"io"
)

// A source is the bytes under a zip. It keeps their own failure, which
// archive/zip would pass off as a broken zip.
type source struct {
	r      io.ReaderAt
	budget int64
	err    error
}

func (s *source) ReadAt(p []byte, offset int64) (int, error) {
	if s.budget -= int64(len(p)); s.budget < 0 {
		s.err = errTooMany
	}
	if s.err != nil {
		return 0, s.err
	}
	if offset < 0 {
		return 0, errors.New("an offset is negative")
	}
	n, err := s.r.ReadAt(p, offset)
	if err != io.EOF {
		s.err = err
	}
	return n, err
}

func (s *source) blame(err error) error {
	if s.err != nil {
		return s.err
	}
	return Error(fmt.Sprintf("the zip is broken, or is no zip (%v); make it again", err))
}

type blaming struct {
	io.ReadCloser
	source *source
}

func (b blaming) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // only a bare EOF is a clean end
		err = b.source.blame(err)
	}
	return n, err
}
