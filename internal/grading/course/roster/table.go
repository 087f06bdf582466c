package roster

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

// maxTitleLines is how far down the header may be.
const maxTitleLines = 30

var separators = []rune{',', ';', '\t', '|'}

// A table is a header and the rows below it that are not empty, each as wide as it.
type table struct {
	header     []string
	headerLine int
	rows       [][]string
	lines      []int
}

// column returns the first column that has one of the titles, or -1. Letter case,
// spaces and punctuation make no difference.
func (t table) column(titles ...string) int {
	for _, title := range titles {
		if i := slices.IndexFunc(t.header, func(cell string) bool { return plainTitle(cell) == plainTitle(title) }); i >= 0 {
			return i
		}
	}
	return -1
}

func (t table) has(titles ...string) bool { return t.column(titles...) >= 0 }

// cell returns what a row has under one of the titles.
func (t table) cell(row []string, titles ...string) string { return at(row, t.column(titles...)) }

func at(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	return row[column]
}

// fullName joins the two columns in which some platforms keep a name.
func (t table) fullName(row []string) string {
	return t.cell(row, "First Name") + " " + t.cell(row, "Last Name")
}

func plainTitle(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}

// decode returns a file as UTF-8 with LF line ends, and the encoding if that is a guess.
func decode(content []byte) (text, guess string, _ error) {
	startsWith := func(start string) bool { return bytes.HasPrefix(content, []byte(start)) }
	switch {
	case startsWith("PK\x03\x04"), startsWith("\xd0\xcf\x11\xe0"):
		return "", "", &Error{Line: 1, Problem: "this is a spreadsheet's own file; save it as CSV"}
	case startsWith("\xfe\xff"), len(content) > 1 && content[0] == 0:
		content, _ = utf.UTF16(utf.BigEndian, utf.UseBOM).NewDecoder().Bytes(content) // it replaces what is invalid
	case startsWith("\xff\xfe"), len(content) > 1 && content[1] == 0:
		content, _ = utf.UTF16(utf.LittleEndian, utf.UseBOM).NewDecoder().Bytes(content)
	case !utf8.Valid(content):
		content, _ = charmap.Windows1252.NewDecoder().Bytes(content) // it has every byte
		guess = "it is not UTF-8, and was read as Windows-1252; if names look wrong, save it as CSV UTF-8"
	}
	text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "", "\x00", "").Replace(string(content))
	return text, guess, nil
}

// findTable finds the first line that is a header under some separator.
func findTable(text string) (table, dialect, error) {
	rest := text
	for line := 1; line <= maxTitleLines && rest != ""; line++ {
		for _, separator := range separators {
			t, err := readTable(rest, separator, line)
			i := slices.IndexFunc(dialects, func(d dialect) bool { return d.recognises(t) })
			if i >= 0 {
				return t, dialects[i], err
			}
		}
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return table{}, nil, &Error{Line: 1, Problem: `found no header of a class list; export it from Canvas, Moodle, Blackboard or Brightspace, or start it with "id,name"`}
}

// readTable reads from a header, on that line of the file. With an error it still
// returns as much as it read.
func readTable(text string, separator rune, firstLine int) (table, error) {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = separator != '\t'
	t := table{headerLine: firstLine}
	for {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return t, &Error{Line: firstLine - 1 + bad.StartLine, Problem: `a quote is not closed, or stands in mid-cell; write a cell that has one as "a ""b"""`}
		}
		line, _ := r.FieldPos(0)
		line += firstLine - 1
		width := len(row)
		row = trimmed(row)
		switch {
		case t.header == nil && (len(row) == 0 || line > firstLine):
			return t, nil
		case t.header == nil:
			t.header = row
		case len(row) == 0 || slices.Equal(row, t.header):
		case len(row) > len(t.header):
			return t, &Error{Line: line, Problem: fmt.Sprintf("the row has %d cells and the header %d; put a name that holds %q in quotes", len(row), len(t.header), separator)}
		case width == 1 && len(t.header) > 1:
			return t, &Error{Line: line, Problem: fmt.Sprintf("%q is one cell where the header has %d; part its cells by %q, or remove it", row[0], len(t.header), separator)}
		default:
			t.rows = append(t.rows, append(row, make([]string, len(t.header)-len(row))...))
			t.lines = append(t.lines, line)
		}
	}
}

// trimmed returns a row without the spaces around its cells, and without empty cells at its end.
func trimmed(row []string) []string {
	for i, cell := range row {
		row[i] = strings.TrimSpace(cell)
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// sameTitle compares what people typed for the same assignment.
func sameTitle(one, other string) bool {
	return strings.EqualFold(norm.NFC.String(strings.TrimSpace(one)), norm.NFC.String(strings.TrimSpace(other)))
}
