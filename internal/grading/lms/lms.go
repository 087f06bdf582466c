// Package lms holds the rules of each learning platform, one file a platform: how
// it names the files in a download, how it exports a class list, and how it takes
// marks back.
//
// [ReadDownload] says what the names in a folder claim. [Load] reads a roster, and
// [Roster.Column] leads to the marks that it holds and to the import file.
package lms

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// The names of the platforms, as report.json has them.
const (
	Canvas      = "Canvas"
	Moodle      = "Moodle"
	Blackboard  = "Blackboard"
	Brightspace = "Brightspace"
	Gradescope  = "Gradescope"
	Plain       = "plain" // a class list that is no platform's
)

// An exportFormat is the way that one platform exports a class and imports marks.
type exportFormat interface {
	isExport(t table) bool
	// person reads a row. It returns false if the row is not a student's.
	person(t table, row []string) (Person, bool)
	// column finds where the marks of the assignment with that title go.
	column(r *Roster, title string) *Column
	// importRows returns the rows of the file that imports marks, as for [Column.File].
	importRows(c *Column, marks []string) [][]string
}

// Both lists have the most specific platform first.
var (
	downloadFormats = []struct {
		platform string
		// uploads returns a folder's uploads by name, or none if it is not a download.
		uploads func(Folder) (map[string]Upload, error)
	}{{Moodle, moodle{}.uploads}, {Blackboard, blackboard{}.uploads}, {Brightspace, brightspace{}.uploads}, {Gradescope, gradescopeUploads}, {Canvas, canvas{}.uploads}}

	exportFormats = []platformFormat{{Canvas, canvas{}}, {Moodle, moodle{}}, {Brightspace, brightspace{}}, {Blackboard, blackboard{}}, {Plain, plain{}}}
)

type platformFormat struct {
	platform string
	exportFormat
}

// plainLetters has the Latin letters whose accent Unicode does not separate.
var plainLetters = map[rune]string{'ł': "l", 'ø': "o", 'đ': "d", 'ð': "d", 'ß': "ss", 'æ': "ae", 'œ': "oe", 'þ': "th"}

// Words splits a person's name or a title into words and numbers, and drops letter
// case, accents, punctuation and leading zeros. "Week_01" gives "week" and "1".
func Words(name string) []string {
	var spaced strings.Builder
	spaced.Grow(len(name) + 8)
	wasDigit := false
	for _, r := range norm.NFD.String(name) {
		isDigit := unicode.IsDigit(r)
		isAccent := r >= 0x300 && r < 0x370 // other marks are vowels in their scripts
		isInWord := isDigit || unicode.IsLetter(r) || unicode.IsMark(r)
		if isDigit != wasDigit || !isInWord {
			spaced.WriteByte(' ')
		}
		lower := unicode.ToLower(unicode.ToUpper(r)) // so that ς equals σ
		if r > unicode.MaxASCII && plainLetters[lower] != "" {
			spaced.WriteString(plainLetters[lower])
		} else if isInWord && !isAccent {
			spaced.WriteRune(lower)
		}
		wasDigit = isDigit
	}
	words := strings.Fields(spaced.String())
	for i, word := range words {
		last := len(word) - 1
		words[i] = strings.TrimLeft(word[:last], "0") + word[last:]
	}
	return words
}

// TitleKey returns a text that is equal for titles with the same [Words].
func TitleKey(title string) string { return strings.Join(Words(title), " ") }

// Fold removes the differences that file systems make to a name: letter case, and
// whether accents are composed.
func Fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// lazyRegexp compiles a pattern when it is first used. Compiling all of this package's at
// start-up would add a tenth to the time of a short `tempter solve`.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
