package answers

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EndOfFile is what a Mismatch expects or finds where there is no token.
const EndOfFile = "the end of the file"

// MaxMissed is how many of a file's cases are looked at for [Comparison.Misses].
const MaxMissed = 1000

const (
	maxShown = 24       // bytes of a wrong token
	maxExact = 64 << 10 // the longest answers that are also kept as text
	maxSpare = 1 << 20  // bytes read beyond what the widest encoding needs
	headSize = 256
)

// Word returns an answer as the judge spells it.
func Word(yes bool) string {
	if yes {
		return "YES"
	}
	return "NO"
}

// A Mismatch is the first place where a file differs from the right answers. Its
// JSON is part of report.json.
type Mismatch struct {
	Case     int    `json:"case,omitempty"` // from 1; 0 if there is none
	Expected string `json:"expected,omitempty"`
	Found    string `json:"found,omitempty"`
}

// A Comparison is what a file turned out to hold.
type Comparison struct {
	Mismatch
	// Digest is equal for files with the same answers. It covers the tokens up to
	// one too many, or up to the first that is no answer.
	Digest string
	// Misses are the cases that it gets wrong, among the first [MaxMissed].
	Misses []int
	// Head is how the file starts, if that is with neither YES nor NO.
	Head []byte
}

// A Key holds the right answers to one input, for any number of goroutines.
type Key struct {
	answers *Bits
	exact   []byte // as text, if short: most files are just that
	digest  string
}

// NewKey returns the key for these answers.
func NewKey(answers *Bits) *Key {
	k := &Key{answers: answers}
	sum := sha256.New()
	_, _ = io.Copy(sum, answers.Text()) // from memory
	k.digest = shorten(sum.Sum(nil))
	if answers.Size() <= maxExact {
		k.exact, _ = io.ReadAll(answers.Text())
	}
	return k
}

func shorten(sum []byte) string { return hex.EncodeToString(sum[:12]) }

// Digest returns the Digest of a file that is right.
func (k *Key) Digest() string { return k.digest }

var readers = sync.Pool{New: func() any { return bufio.NewReader(nil) }}

// Compare reads a file, whose size is a hint that may be 0.
func (k *Key) Compare(file io.Reader, size uint64) (Comparison, error) {
	if size > 0 && size == uint64(len(k.exact)) {
		text := make([]byte, size+1) // one more, to see the end
		n, err := readUpTo(file, text)
		if err != nil || bytes.Equal(text[:n], k.exact) {
			return Comparison{Digest: k.digest}, err
		}
		file = io.MultiReader(bytes.NewReader(text[:n]), file)
	}
	limited := &io.LimitedReader{R: file, N: maxSpare + 8*k.answers.Size()}
	in := readers.Get().(*bufio.Reader)
	defer readers.Put(in)
	in.Reset(limited)
	start, err := in.Peek(headSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return Comparison{}, err
	}
	head := bytes.Clone(start)
	if len(head) > 0 && head[0] >= 0xef { // as each byte-order mark starts
		return k.compareTokens(bufio.NewReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop))), limited, head)
	}
	return k.compareTokens(in, limited, head)
}

// readUpTo is [io.ReadFull], but a short file is no error.
func readUpTo(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var read int
		read, err = r.Read(p[n:])
		n += read
	}
	if err == io.EOF {
		return n, nil
	}
	return n, err
}

func (k *Key) compareTokens(in *bufio.Reader, limited *io.LimitedReader, head []byte) (Comparison, error) {
	var f Comparison
	sum := sha256.New()
	token := make([]byte, 0, maxShown+2)
	for i := 0; i <= k.answers.Len(); i++ {
		var err error
		token, err = nextToken(in, token[:0])
		if err != nil {
			return Comparison{}, err
		}
		if f.Case == 0 {
			f.Mismatch = k.check(i, token, limited.N == 0)
		}
		if i < min(k.answers.Len(), MaxMissed) && !isWord(token, Word(k.answers.At(i))) {
			f.Misses = append(f.Misses, i+1)
		}
		isAnswer := isWord(token, "YES") || isWord(token, "NO")
		if i == 0 && !isAnswer {
			f.Head = append([]byte{}, head...)
		}
		if len(token) > 0 {
			sum.Write(append(upper(token), '\n'))
		}
		if !isAnswer {
			break
		}
	}
	f.Digest = shorten(sum.Sum(nil))
	return f, nil
}

// isWord also compares lengths, since at equal length only ASCII can fold to ASCII.
func isWord(token []byte, word string) bool {
	return len(token) == len(word) && strings.EqualFold(string(token), word)
}

func upper(token []byte) []byte {
	for i, c := range token {
		if c >= 'a' && c <= 'z' {
			token[i] = c - 'a' + 'A'
		}
	}
	return token
}

func (k *Key) check(i int, token []byte, cutShort bool) Mismatch {
	m := Mismatch{Case: i + 1, Expected: EndOfFile, Found: EndOfFile}
	if i < k.answers.Len() {
		m.Expected = Word(k.answers.At(i))
	}
	switch {
	case i < k.answers.Len() && isWord(token, m.Expected):
		return Mismatch{}
	case len(token) > 0:
		m.Found = show(token)
	case cutShort:
		m.Found = "a megabyte of blank space"
	case i == k.answers.Len():
		return Mismatch{}
	}
	return m
}

// show quotes a token that has anything invisible in it, and cuts a long one.
func show(token []byte) string {
	if len(token) > maxShown {
		return strconv.QuoteToASCII(string(token[:maxShown])) + "…"
	}
	quoted := strconv.QuoteToASCII(string(token))
	if len(quoted) == len(token)+len(`""`) {
		return string(token)
	}
	return quoted
}

// nextToken returns none at the end, and cuts one that is too long to show.
func nextToken(in *bufio.Reader, token []byte) ([]byte, error) {
	for len(token) <= maxShown {
		c, err := in.ReadByte()
		switch {
		case err != nil && errors.Is(err, io.EOF):
			return token, nil
		case err != nil:
			return nil, err
		case c != ' ' && (c < '\t' || c > '\r'):
			token = append(token, c)
		case len(token) > 0:
			return token, nil
		}
	}
	return token, nil
}
