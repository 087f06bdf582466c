package judge

import (
	"encoding/binary"
	"io"
	"slices"
)

// A Writer writes answers as a judge expects them: YES or NO, one to a line.
type Writer struct {
	w    io.Writer
	text []byte
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer) *Writer { return &Writer{w: w} }

// Write writes the answers with one call. There is nothing to flush afterwards.
func (w *Writer) Write(answers []bool) error {
	w.text = slices.Grow(w.text[:0], 4*len(answers))[:4*len(answers)]
	n := 0
	for _, yes := range answers {
		// Choosing between integers, unlike strings, compiles without a branch,
		// which mixed answers would often mispredict.
		line := uint32('N' | 'O'<<8 | '\n'<<16)
		size := 3
		if yes {
			line = 'Y' | 'E'<<8 | 'S'<<16 | '\n'<<24
			size = 4
		}
		binary.LittleEndian.PutUint32(w.text[n:], line)
		n += size
	}
	_, err := w.w.Write(w.text[:n])
	return err
}
