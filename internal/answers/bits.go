package answers

import (
	"bytes"
	"errors"
	"io"

	"example.com/tempter/solver/judge"
)

// Bits holds a file's answers at a bit a case, so that none need be written
// until the whole input has proved good.
type Bits struct {
	words    []uint64
	len, yes int
}

// Len returns the number of cases.
func (a *Bits) Len() int { return a.len }

// At returns the answer to a case, counted from 0.
func (a *Bits) At(i int) bool { return a.words[i/64]>>(i%64)&1 != 0 }

// Size returns the length of the answers as text.
func (a *Bits) Size() int64 { return 3*int64(a.len) + int64(a.yes) }

func (a *Bits) add(answers []bool) error {
	for _, yes := range answers {
		if a.len%64 == 0 {
			a.words = append(a.words, 0)
		}
		var bit uint64
		if yes {
			bit = 1
		}
		a.words[a.len/64] |= bit << (a.len % 64)
		a.len++
		a.yes += int(bit)
	}
	return nil
}

// Text returns the answers as the judge's output, made as it is read.
func (a *Bits) Text() io.ReadSeeker {
	t := &text{answers: a}
	t.writer = judge.NewWriter(&t.ready)
	return t
}

type text struct {
	answers *Bits
	writer  *judge.Writer
	ready   bytes.Buffer // the text from offset up to the case next
	next    int
	offset  int64
	sought  int64 // where Read is to go on
}

func (t *text) Read(p []byte) (int, error) {
	if t.sought < t.offset {
		t.ready.Reset()
		t.next = 0
		t.offset = 0
	}
	for t.sought < t.answers.Size() {
		if t.ready.Len() == 0 {
			t.refill()
		}
		if t.offset == t.sought {
			n, err := t.ready.Read(p)
			t.offset += int64(n)
			t.sought = t.offset
			return n, err
		}
		t.offset += int64(len(t.ready.Next(int(t.sought - t.offset))))
	}
	return 0, io.EOF
}

func (t *text) refill() {
	run := make([]bool, min(16<<10, t.answers.len-t.next))
	for i := range run {
		run[i] = t.answers.At(t.next + i)
	}
	t.next += len(run)
	_ = t.writer.Write(run) // to memory
}

func (t *text) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += t.sought
	case io.SeekEnd:
		offset += t.answers.Size()
	}
	if offset < 0 {
		return 0, errors.New("seek before the first answer")
	}
	t.sought = offset
	return offset, nil
}
