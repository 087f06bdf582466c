package answers

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isWord compares without regard to case. It also compares lengths, since at equal
// length only ASCII can fold to ASCII.
func isWord(token []byte, word string) bool {
	return len(token) == len(word) && strings.EqualFold(string(token), word)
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
	for {
		c, err := in.ReadByte()
		switch {
		case errors.Is(err, io.EOF), err == nil && isSpace(c) && len(token) > 0:
			return token, nil
		case err != nil:
			return nil, err
		case !isSpace(c) && len(token) <= maxShown:
			token = append(token, c)
		}
	}
}

func isSpace(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

// readableToken returns a token as text, in any script. It escapes what cannot be seen,
// and truncates a long token between two characters.
func readableToken(token []byte) string {
	var text strings.Builder
	isLong := len(token) > maxShown
	for len(token) > 0 && (!isLong || utf8.FullRune(token)) {
		r, size := utf8.DecodeRune(token)
		if r != utf8.RuneError && isVisible(r) {
			text.WriteRune(r)
		} else {
			text.WriteString(strings.Trim(strconv.QuoteToASCII(string(token[:size])), `"`))
		}
		token = token[size:]
	}
	if isLong {
		text.WriteString("…")
	}
	return text.String()
}

// isVisible is unicode.IsPrint, less the letters and marks that are drawn as nothing.
func isVisible(r rune) bool {
	const brailleBlank = '\u2800'
	return unicode.IsPrint(r) && r != brailleBlank && !unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}
