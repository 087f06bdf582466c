package grade

import (
	"bufio"
	"bytes"
	"errors"
	"hash"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/tempter/internal/explain"
	"example.com/tempter/internal/report"
	"example.com/tempter/internal/result"
)

const (
	endOfFile = "the end of the file"
	maxShown  = 24       // bytes of a wrong token
	maxExact  = 64 << 10 // the longest answers that are also kept as text
	maxSpare  = 16 << 20 // bytes read beyond what the widest encoding needs
)

// An answerKey holds the right answers to one input.
type answerKey struct {
	*result.Answers
	exact []byte // as text, if short: most files are just that
}

func newAnswerKey(answers *result.Answers) answerKey {
	key := answerKey{Answers: answers}
	if answers.Size() <= maxExact {
		key.exact, _ = io.ReadAll(answers.Text()) // from memory
	}
	return key
}

// compare works as Kattis's default validator does: tokens between ASCII blanks
// must match in number, and but for letter case. It also decodes what has a
// byte-order mark. It stops at the first mismatch, unless it has a digest to
// give all the tokens to.
func (k answerKey) compare(file io.Reader, size uint64, digest hash.Hash) (first report.Mismatch, _ error) {
	if size == uint64(len(k.exact)) && size > 0 && digest == nil {
		text := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		if _, err := text.ReadFrom(file); err != nil || bytes.Equal(text.Bytes(), k.exact) {
			return first, err
		}
		file = text
	}
	limited := &io.LimitedReader{R: file, N: maxSpare + 8*k.Size()}
	in := bufio.NewReader(transform.NewReader(limited, unicode.BOMOverride(transform.Nop)))
	var token []byte
	for i := 0; first.Case == 0 || digest != nil; i++ {
		var err error
		if token, err = nextToken(in, token[:0]); err != nil {
			return first, err
		}
		if first.Case == 0 {
			first = k.check(i, token, limited.N == 0)
		}
		if len(token) == 0 {
			break
		}
		if digest != nil {
			digest.Write(append(bytes.ToUpper(token), ' '))
		}
	}
	return first, nil
}

func (k answerKey) check(i int, token []byte, cutShort bool) report.Mismatch {
	expected, found := endOfFile, endOfFile
	if i < k.Len() {
		expected = explain.Word(k.At(i))
	}
	switch {
	case i < k.Len() && len(token) == len(expected) && strings.EqualFold(string(token), expected):
		return report.Mismatch{} // at equal length, only ASCII can fold to ASCII
	case len(token) > maxShown:
		found = strconv.QuoteToASCII(string(token[:maxShown])) + "…"
	case len(token) > 0:
		if found = strconv.QuoteToASCII(string(token)); found[1:len(found)-1] == string(token) {
			found = string(token)
		}
	case cutShort:
		found = "megabytes of blank space"
	case i == k.Len():
		return report.Mismatch{}
	}
	return report.Mismatch{Case: i + 1, Expected: expected, Found: found}
}

// nextToken returns none at the end, and cuts one that is too long to show.
func nextToken(in *bufio.Reader, token []byte) ([]byte, error) {
	for len(token) <= maxShown {
		switch c, err := in.ReadByte(); {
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
