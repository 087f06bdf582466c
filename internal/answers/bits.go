package answers

import (
	"io"
)

// Bits holds a file's answers, one bit for each case, so that none need be written
// until the whole input is known to be valid.
type Bits struct {
	words    []uint64
	len, yes int
}

// Len returns the number of cases.
func (b *Bits) Len() int { return b.len }

// At returns the answer to a case, counted from 0.
func (b *Bits) At(i int) bool { return b.words[i/64]>>(i%64)&1 != 0 }

// Size returns the length of the answers as text.
func (b *Bits) Size() int64 { return 3*int64(b.len) + int64(b.yes) }

// Append adds the next case's answer.
func (b *Bits) Append(yes bool) {
	if b.len%64 == 0 {
		b.words = append(b.words, 0)
	}
	var bit uint64
	if yes {
		bit = 1
	}
	b.words[b.len/64] |= bit << (b.len % 64)
	b.len++
	b.yes += int(bit)
}

// AppendRange adds the answers of other from one case up to, but not including, another.
func (b *Bits) AppendRange(other *Bits, from, to int) {
	for i := from; i < to; i++ {
		b.Append(other.At(i))
	}
}

// AppendAll adds answers. It has the signature that [judge.Solve] takes, and never fails.
func (b *Bits) AppendAll(answers []bool) error {
	for _, yes := range answers {
		b.Append(yes)
	}
	return nil
}

// ReadText undoes [Bits.Text]. It does not check the text, which must be known to be ours.
func ReadText(text io.Reader) (*Bits, error) {
	b := &Bits{}
	buffer := make([]byte, 4<<10)
	for {
		n, err := text.Read(buffer)
		for _, letter := range buffer[:n] {
			if letter == 'Y' || letter == 'N' {
				b.Append(letter == 'Y')
			}
		}
		if err == io.EOF {
			return b, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// Text returns the answers in the judge's output format, generated as they are read.
func (b *Bits) Text() io.ReadSeeker {
	// The struct hides ReadAt, since a textReader does not allow concurrent calls.
	return struct{ io.ReadSeeker }{io.NewSectionReader(&textReader{answers: b}, 0, b.Size())}
}

// A textReader formats answers as they are read. Going backwards restarts from the first.
type textReader struct {
	answers *Bits
	next    int   // a case
	offset  int64 // where its line starts
}

// ReadAt expects p to be within the text, which a SectionReader ensures.
func (t *textReader) ReadAt(p []byte, offset int64) (n int, _ error) {
	if offset < t.offset {
		t.next, t.offset = 0, 0
	}
	lines := [2]string{"NO\n", "YES\n"}
	for {
		line := lines[t.answers.words[t.next/64]>>(t.next%64)&1]
		n += copy(p[n:], line[min(max(offset-t.offset, 0), int64(len(line))):])
		if n == len(p) {
			return n, nil
		}
		t.next++
		t.offset += int64(len(line))
	}
}
