package answers

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EndOfFile is what a Mismatch expects or finds where there is no token.
const EndOfFile = "the end of the file"

// MaxMissed is how many of a file's cases are checked for [Tally.Misses].
const MaxMissed = 1000

const (
	maxShown = 24       // bytes of a wrong token
	maxExact = 64 << 10 // the longest answers that are also kept as text
	maxSpare = 1 << 20  // bytes read beyond what the widest encoding needs
	minStart = 4 << 10  // bytes read before comparing, if the file has as many
	headSize = 256
)

// Word returns an answer as the judge spells it.
func Word(yes bool) string {
	if yes {
		return "YES"
	}
	return "NO"
}

// A Mismatch is the first place where a file differs from the right answers. Its JSON is a
// released format, in report.json and in what `tempter test --json` prints.
type Mismatch struct {
	Case     int    `json:"case,omitempty"` // from 1; 0 if there is none
	Expected string `json:"expected,omitempty"`
	Found    string `json:"found,omitempty"`
}

// A Comparison is the result of comparing a file with the right answers.
type Comparison struct {
	Mismatch
	Tally
	// Digest is equal for files with the same answers, whichever key they are compared with.
	Digest string
	// Token is the first token that is neither YES nor NO, as text for people, and
	// TokenAt is its position, from 1.
	Token   string
	TokenAt int
	// TooLong says that the file was not read to its end, being far too long.
	TooLong bool
	// Head is the first bytes of the file, if its first token is neither YES nor NO.
	Head []byte
}

// A Tally counts a file's answers, matching them to the cases by position. It ends at a
// token that is neither YES nor NO, since the positions are then unknown, unless the file
// has exactly one token for each case: then that token is a typo.
type Tally struct {
	Answers int // how many are YES or NO
	Right   int
	// FirstMiss is the first case that has YES in place of NO, or the reverse. Misses are
	// all such cases among the first [MaxMissed].
	FirstMiss int
	Misses    []int
}

// add counts the answer at position i, from 0.
func (t *Tally) add(right *Bits, i int, yes bool) {
	t.Answers++
	switch {
	case i >= right.Len():
	case yes == right.At(i):
		t.Right++
	default:
		t.FirstMiss = cmp.Or(t.FirstMiss, i+1)
		if i < MaxMissed {
			t.Misses = append(t.Misses, i+1)
		}
	}
}

// A Key is an answer key: the right answers to one input. It is safe for concurrent use.
type Key struct {
	answers *Bits
	exact   []byte // the answers as text, if short; most files equal it exactly
	digest  string
}

// NewKey returns the key for these answers.
func NewKey(answers *Bits) *Key {
	k := &Key{answers: answers}
	sum := sha256.New()
	_, _ = io.Copy(sum, answers.Text()) // from memory
	k.digest = shortHex(sum.Sum(nil))
	if answers.Size() <= maxExact {
		k.exact, _ = io.ReadAll(answers.Text())
	}
	return k
}

func shortHex(sum []byte) string { return hex.EncodeToString(sum[:12]) }

// Digest returns the Digest of a correct file.
func (k *Key) Digest() string { return k.digest }

// Compare checks a file against the key. The file may have a byte-order mark.
func (k *Key) Compare(file io.Reader) (Comparison, error) {
	limited := &io.LimitedReader{R: file, N: maxSpare + 8*k.answers.Size()}
	startSize := max(minStart, len(k.exact)+1) // one more, to see the end
	start, err := io.ReadAll(io.LimitReader(limited, int64(startSize)))
	if err != nil || len(start) > 0 && bytes.Equal(start, k.exact) {
		return Comparison{Digest: k.digest, Tally: Tally{Answers: k.answers.Len(), Right: k.answers.Len()}}, err
	}
	head := start[:min(len(start), headSize)]
	decoder := unicode.BOMOverride(transform.Nop)
	if len(start) == startSize {
		text := transform.NewReader(io.MultiReader(bytes.NewReader(start), limited), decoder)
		return k.compareTokens(bufio.NewReader(text), limited, head)
	}
	// That was the whole file. A stream's buffers would cost more than the comparison.
	text, _, err := transform.Bytes(decoder, start)
	if err != nil {
		return Comparison{}, err
	}
	return k.compareTokens(bytes.NewReader(text), limited, head)
}

func (k *Key) compareTokens(in io.ByteReader, limited *io.LimitedReader, head []byte) (Comparison, error) {
	var c Comparison
	var beforeToken Tally
	cases := k.answers.Len()
	sum := sha256.New()
	token := make([]byte, 0, maxShown+2)
	i := 0 // in the end, the number of tokens read
	for ; i <= cases || c.TokenAt == 0; i++ {
		var err error
		token, err = nextToken(in, token[:0])
		if err != nil {
			return Comparison{}, err
		}
		if c.Case == 0 {
			c.Mismatch = k.mismatchAt(i, token, limited.N == 0)
		}
		if len(token) == 0 || i > cases && limited.N == 0 { // the limit may have cut this token
			c.TooLong = limited.N == 0
			break
		}
		yes := isWord(token, "YES")
		isAnswer := yes || isWord(token, "NO")
		if !isAnswer && c.TokenAt == 0 {
			c.Token = readableToken(token)
			c.TokenAt = i + 1
			beforeToken = c.Tally
		}
		// Letter case changes no digest.
		if isAnswer {
			c.add(k.answers, i, yes)
			token = append(token[:0], Word(yes)...)
		} else {
			token = bytes.ToLower(token)
		}
		sum.Write(append(token, '\n'))
	}
	if c.TokenAt != 0 && (i != cases || c.TooLong) {
		c.Tally = beforeToken
	}
	if c.TokenAt == 1 || i == 0 {
		c.Head = append([]byte{}, head...)
	}
	if c.TooLong {
		sum.Write([]byte("too long")) // no token has a space
	}
	c.Digest = shortHex(sum.Sum(nil))
	return c, nil
}

// mismatchAt compares token i, and returns the zero Mismatch if it is right.
func (k *Key) mismatchAt(i int, token []byte, hitReadLimit bool) Mismatch {
	m := Mismatch{Case: i + 1, Expected: EndOfFile, Found: EndOfFile}
	if i < k.answers.Len() {
		m.Expected = Word(k.answers.At(i))
	}
	switch {
	case i < k.answers.Len() && isWord(token, m.Expected):
		return Mismatch{}
	case len(token) > 0:
		m.Found = displayToken(token)
	case hitReadLimit:
		m.Found = "a megabyte of blank space"
	case i == k.answers.Len():
		return Mismatch{}
	}
	return m
}
