package judge

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"example.com/tempter/solver"
)

// A Reader reads cases. Every case that it returns is valid for the solver.
type Reader struct {
	// Interactive stops the reader at 0 0 0. Otherwise it reads on, to warn of
	// what follows, which would keep a person at a terminal waiting.
	Interactive bool

	name     string
	scan     scanner
	cases    int
	warnings []string
	err      error
}

// NewReader returns a Reader whose errors and warnings call the input name.
func NewReader(input io.Reader, name string) *Reader {
	return &Reader{name: name, scan: scanner{decoder: newDecoder(input)}}
}

// Read returns the next case, or io.EOF after the last. Bad input gives an
// [*Error], as does a side above [solver.MaxSide]: [Reader.ReadGrid] takes those.
// After any error, Read returns the same one again.
func (r *Reader) Read() (Case, error) {
	var narrow [1]Case
	n := r.readClean(narrow[:])
	if n == 1 {
		return narrow[0], nil
	}
	var c GridCase
	err := r.read(&c, solver.MaxSide)
	if err != nil {
		return Case{}, err
	}
	narrow[0].set(&c)
	return narrow[0], nil
}

// ReadGrid is Read for sides up to [solver.MaxGridSide].
func (r *Reader) ReadGrid() (GridCase, error) {
	var c GridCase
	err := r.read(&c, solver.MaxGridSide)
	if err != nil {
		return GridCase{}, err
	}
	return c, nil
}

// All yields each case that [Reader.ReadGrid] would return. After the last it stops,
// and at an error it yields that and stops.
func (r *Reader) All() iter.Seq2[GridCase, error] {
	return func(yield func(GridCase, error) bool) {
		for {
			c, err := r.ReadGrid()
			if err == io.EOF { //nolint:errorlint // only a bare EOF is a clean end
				return
			}
			if !yield(c, err) || err != nil {
				return
			}
		}
	}
}

// read reads a case that readClean could not.
func (r *Reader) read(c *GridCase, maxSide int) error {
	if r.err != nil {
		return r.err
	}
	taken := r.readLoose(c, maxSide)
	if !taken {
		err := r.readTolerant(c, maxSide)
		if err != nil {
			r.err = r.rootCause(err)
			return r.err
		}
	}
	r.cases++
	return nil
}

// Warnings returns a line for each thing that was tolerated so far but deserves
// a look. There are never more than two.
func (r *Reader) Warnings() []string { return r.warnings }

// readTolerant is the slow path, a symbol at a time. It accepts the whole grammar,
// and is the only path that reports errors and warnings.
func (r *Reader) readTolerant(c *GridCase, maxSide int) error {
	if r.cases == 0 {
		err := r.skipTitles()
		if err != nil {
			return err
		}
	}
	next := r.scan.skipBlankLines()
	if next == inputEnd {
		if r.endedCleanly() {
			r.warn(r.scan.position(), "the file ends without 0 0 0; check that it was not cut short")
		}
		return io.EOF
	}
	start := r.scan.position()
	h, err := r.readHeader(maxSide)
	if err != nil {
		return err
	}
	if h == (header{}) {
		return r.readTrailer()
	}
	*c = GridCase{Grid: solver.Grid{Rows: h.rows, Cols: h.cols}, T: h.moves, Line: start.line}
	return r.readMaze(&c.Grid, start)
}

// readTrailer warns of any text after 0 0 0, and returns io.EOF.
func (r *Reader) readTrailer() error {
	if r.Interactive {
		return io.EOF
	}
	next := r.scan.skipBlankLines()
	if next == inputEnd {
		return io.EOF
	}
	at := r.scan.position()
	r.warn(at, fmt.Sprintf("all from line %d on follows 0 0 0 and was ignored, as a judge ignores it: %q", at.line, r.scan.excerpt()))
	// Read a gzip stream to its end, where its checksum is.
	for r.scan.decoder.compressed && r.scan.fill(1) {
		r.scan.pos = r.scan.end
	}
	return io.EOF
}

func (r *Reader) endedCleanly() bool { return r.scan.err == io.EOF } //nolint:errorlint // only a bare EOF is a clean end

// rootCause returns the decoder's error if it had one, and otherwise err. Text
// that a failed read cut short can look like bad input, or like a whole file.
func (r *Reader) rootCause(err error) error {
	if r.scan.err == nil || r.endedCleanly() {
		return err
	}
	decodeErr, ok := errors.AsType[*decodeError](r.scan.err)
	if ok {
		return r.errorAt(r.scan.position(), decodeErr.problem, decodeErr.hint)
	}
	return r.scan.err
}
