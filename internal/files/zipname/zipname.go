// Package zipname guesses the encoding of a zip's member names. Older Windows tools
// write them in the system's code page, and do not say which. Start with [NewDecoder].
package zipname

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// A codePage is one candidate encoding. Most bytes are valid in several, so the choice
// goes by how common the characters would be: each standard has a block of common ones.
type codePage struct {
	name       string
	encoding   encoding.Encoding
	isLeadByte func(b byte) bool
	isCommon   func(code []byte, r rune) bool
}

func anyHighByte(b byte) bool { return b >= 0x81 }

// codePages is in the order that breaks a tie.
var codePages = []codePage{
	{
		name: "GBK", encoding: simplifiedchinese.GBK, isLeadByte: anyHighByte,
		isCommon: func(code []byte, _ rune) bool {
			return len(code) == 2 && code[0] >= 0xb0 && code[0] <= 0xd7 && code[1] >= 0xa1
		},
	},
	{
		name: "Big5", encoding: traditionalchinese.Big5, isLeadByte: anyHighByte,
		isCommon: func(code []byte, r rune) bool {
			return code[0] >= 0xa4 && code[0] <= 0xc6 && unicode.Is(unicode.Han, r)
		},
	},
	{
		name: "Shift-JIS", encoding: japanese.ShiftJIS,
		isLeadByte: func(b byte) bool { return b >= 0x81 && b <= 0x9f || b >= 0xe0 },
		isCommon: func(code []byte, r rune) bool {
			return len(code) == 2 && code[0] <= 0x98 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		},
	},
	western,
}

// western has a character for every byte. Its common letters are those of code
// page 437, the zip format's own default.
var western = codePage{
	name: "code page 850", encoding: charmap.CodePage850,
	isLeadByte: func(byte) bool { return false },
	isCommon:   func(_ []byte, r rune) bool { return unicode.Is(unicode.Latin, r) },
}

// The score of one distinct character, roughly the logarithm of how much
// likelier it is in a name than by chance.
const (
	knownWeight  = 5.0
	commonWeight = 1.5
	rareWeight   = -1.5
	oddWeight    = -3.0

	unknownScore = -1.0 // of the encodings that we do not try
	clearMargin  = 2.5
)

const commonMarks = "　、。（）・ー々"

// chooseCodePage returns the likeliest encoding of names, and whether it is clear.
func chooseCodePage(names []string, known string) (best codePage, isClear bool) {
	bestScore := math.Inf(-1)
	runnerUp := unknownScore
	for _, page := range codePages {
		score := page.score(names, known)
		if score > bestScore {
			best = page
			score, bestScore = bestScore, score
		}
		runnerUp = max(runnerUp, score)
	}
	return best, bestScore-runnerUp >= clearMargin
}

func (p codePage) score(names []string, known string) (score float64) {
	seen := map[string]bool{}
	for _, name := range names {
		if p.name == western.name && hasThreeHighBytesInARow(name) { // which no word with accents has
			score += 2 * oddWeight
		}
		for rest := name; rest != ""; {
			size := 1
			if p.isLeadByte(rest[0]) {
				size = min(2, len(rest))
			}
			code := rest[:size]
			rest = rest[size:]
			if code[0] >= utf8.RuneSelf && !seen[code] {
				seen[code] = true
				score += p.weigh([]byte(code), known)
			}
		}
	}
	return score
}

func hasThreeHighBytesInARow(name string) bool {
	for i := 2; i < len(name); i++ {
		if name[i-2]&name[i-1]&name[i] >= utf8.RuneSelf {
			return true
		}
	}
	return false
}

func (p codePage) weigh(code []byte, known string) float64 {
	text, err := p.encoding.NewDecoder().Bytes(code)
	r, _ := utf8.DecodeRune(text)
	switch {
	case err != nil || r == utf8.RuneError:
		return math.Inf(-1)
	case strings.ContainsRune(known, r):
		return knownWeight
	case p.isCommon(code, r) || strings.ContainsRune(commonMarks, r):
		return commonWeight
	case unicode.Is(unicode.Han, r):
		return rareWeight
	}
	return oddWeight
}

// A Decoder converts the names of one archive to UTF-8.
type Decoder struct {
	page    *codePage // nil if all are in UTF-8
	isClear bool
}

// NewDecoder chooses the encoding from the archive's names that are not valid UTF-8.
// Characters that occur in the text known count as likely.
func NewDecoder(legacyNames []string, known string) Decoder {
	if len(legacyNames) == 0 {
		return Decoder{}
	}
	page, isClear := chooseCodePage(legacyNames, known)
	return Decoder{page: &page, isClear: isClear}
}

// Decode returns a name in UTF-8, and the encoding's name if that is only a guess.
func (d Decoder) Decode(raw string) (name, guess string) {
	if d.page == nil || utf8.ValidString(raw) && !d.onlyLooksLikeUTF8(raw) {
		return raw, ""
	}
	name, _ = d.page.encoding.NewDecoder().String(raw) // its score shows that it can
	if d.isClear {
		return name, ""
	}
	if d.page.name == western.name {
		name = keepTrailingBackslashes(name)
	}
	return name, d.page.name
}

// onlyLooksLikeUTF8 reports whether a name's pairs of bytes, which happen to be
// valid UTF-8, are better read as the other names are.
func (d Decoder) onlyLooksLikeUTF8(name string) bool {
	isTwoByteNonLatin := func(r rune) bool { return r >= 0x370 && r < 0x800 }
	return strings.ContainsFunc(name, isTwoByteNonLatin) && d.page.score([]string{name}, "") >= 0
}

// keepTrailingBackslashes replaces each backslash that may be the second byte of
// a character, so that it does not split a name into folders.
func keepTrailingBackslashes(name string) string {
	afterHighByte := false
	return strings.Map(func(r rune) rune {
		if r == '\\' && afterHighByte {
			afterHighByte = false
			return '＼'
		}
		afterHighByte = r >= utf8.RuneSelf
		return r
	}, name)
}
