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

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// EndOfFile is what a Mismatch expects or finds where there is no token.
const EndOfFile = "the end of the file"

// MaxMissed is how many of a file's cases are checked for [Comparison.Misses].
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

// A Mismatch is the first place where a file differs from the right answers.
type Mismatch struct {
	Case     int    `json:"case,omitempty"` // from 1; 0 if there is none
	Expected string `json:"expected,omitempty"`
	Found    string `json:"found,omitempty"`
}

// A Comparison is the result of comparing a file with the right answers.
type Comparison struct {
	Mismatch
	// Digest is equal for files with the same answers. It covers the tokens up to
	// one too many, or up to the first that is not an answer.
	Digest string
	// Misses are the cases that it gets wrong, among the first [MaxMissed].
	Misses []int
	// Head is the first bytes of the file, if its first token is neither YES nor NO.
	Head []byte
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
		return Comparison{Digest: k.digest}, err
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
	sum := sha256.New()
	token := make([]byte, 0, maxShown+2)
	for i := 0; i <= k.answers.Len(); i++ {
		var err error
		token, err = nextToken(in, token[:0])
		if err != nil {
			return Comparison{}, err
		}
		if c.Case == 0 {
			c.Mismatch = k.mismatchAt(i, token, limited.N == 0)
		}
		if i < min(k.answers.Len(), MaxMissed) && !isWord(token, Word(k.answers.At(i))) {
			c.Misses = append(c.Misses, i+1)
		}
		isAnswer := isWord(token, "YES") || isWord(token, "NO")
		if i == 0 && !isAnswer {
			c.Head = append([]byte{}, head...)
		}
		if len(token) > 0 {
			sum.Write(append(upper(token), '\n'))
		}
		if !isAnswer {
			break
		}
	}
	c.Digest = shortHex(sum.Sum(nil))
	return c, nil
}

// isWord compares without regard to case. It also compares lengths, since at equal
// length only ASCII can fold to ASCII.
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

// displayToken quotes a token that has anything invisible in it, and truncates a long one.
func displayToken(token []byte) string {
	if len(token) > maxShown {
		return strconv.QuoteToASCII(string(token[:maxShown])) + "…"
	}
	quoted := strconv.QuoteToASCII(string(token))
	if len(quoted) == len(token)+len(`""`) {
		return string(token)
	}
	return quoted
}

// nextToken returns an empty token at the end, and truncates one that is too long to show.
func nextToken(in io.ByteReader, token []byte) ([]byte, error) {
	for len(token) <= maxShown {
		c, err := in.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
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
