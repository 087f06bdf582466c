package judge

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// A symbol is a normalized character: a digit, a sign, an upper-case letter, '.',
// or one of the constants below.
type symbol byte

const (
	blank      symbol = ' '
	lineEnd    symbol = '\n'
	other      symbol = '?'
	binaryByte symbol = 0
	inputEnd   symbol = 0xff // or an error; see scanner.err
)

func (s symbol) isDigit() bool  { return s-'0' <= 9 }
func (s symbol) isSign() bool   { return s == '-' || s == '+' }
func (s symbol) isCell() bool   { return s == '.' || s == 'X' || s == 'S' || s == 'D' }
func (s symbol) endsLine() bool { return s == lineEnd || s == inputEnd }

var asciiSymbols = func() (table [utf8.RuneSelf]symbol) {
	for c := range rune(utf8.RuneSelf) {
		switch {
		case c == '\n' || c == '\r':
			table[c] = lineEnd
		case unicode.IsSpace(c) || c == ',' || c == ';' || c == '"':
			table[c] = blank
		case unicode.IsControl(c):
			table[c] = binaryByte
		default:
			table[c] = symbol(unicode.ToUpper(c))
		}
	}
	return table
}()

const (
	ctrlZ    = 0x1a
	ellipsis = "…"

	smallBuffer   = 4 << 10
	largeBuffer   = 128 << 10
	excerptRadius = 40                // bytes shown on each side of an error
	padding       = maxCleanBytes + 8 // past the buffer's end, for the fast paths' loads
)

// A scanner turns UTF-8 into symbols. It reads only when the symbol asked for
// is not in its buffer, so a case typed at a terminal needs nothing after it.
type scanner struct {
	decoder    decoder
	beforeRead func() error
	err        error // why no more will come after buf[:end]

	buf          []byte
	pos, end     int
	size         int // in bytes, of the symbol peeked at
	line, column int // lines ended, and characters taken on this one
	dots         int // taken from the ellipsis at pos
	afterCR      bool
}

func (s *scanner) position() position { return position{line: s.line + 1, column: s.column + 1} }

// peek returns the next symbol and leaves it there.
func (s *scanner) peek() symbol {
	if s.pos == s.end {
		s.fill(1)
	}
	if s.pos == s.end {
		s.size = 0
		return inputEnd
	}
	c := s.buf[s.pos]
	if s.afterCR {
		s.afterCR = false
		if c == '\n' {
			s.pos++
			return s.peek()
		}
	}
	s.size = 1
	switch {
	case c == ctrlZ && s.atFinalCtrlZ():
		return inputEnd
	case c < utf8.RuneSelf:
		return asciiSymbols[c]
	}
	return s.peekNonASCII()
}

// atFinalCtrlZ reads ahead, and reports whether the input ends within a short
// run of Ctrl-Z and line ends.
func (s *scanner) atFinalCtrlZ() bool {
	more := s.fill(padding)
	return !more && len(bytes.Trim(s.buf[s.pos:s.end], "\x1a\r\n")) == 0
}

// peekNonASCII is peek for a character that is not ASCII.
func (s *scanner) peekNonASCII() symbol {
	for !utf8.FullRune(s.buf[s.pos:s.end]) {
		more := s.fill(s.end - s.pos + 1)
		if !more {
			break
		}
	}
	c, size := utf8.DecodeRune(s.buf[s.pos:s.end])
	s.size = size
	switch {
	case c == '…':
		return '.'
	case c == '\u0085' || c == '\u2028' || c == '\u2029':
		return lineEnd
	case unicode.IsSpace(c) || c == '\ufeff':
		return blank
	}
	narrow := width.LookupRune(c).Folded()
	if narrow > 0 && narrow < utf8.RuneSelf {
		return asciiSymbols[narrow]
	}
	return other
}

// raw returns the text of the symbol peeked at.
func (s *scanner) raw() string { return string(s.buf[s.pos : s.pos+s.size]) }

// consume moves past the symbol peeked at, which must not be inputEnd.
func (s *scanner) consume(sym symbol) {
	if s.size == len(ellipsis) && s.raw() == ellipsis {
		// An ellipsis is three cells, so it stays until it has been taken three times.
		s.dots = (s.dots + 1) % 3
		if s.dots != 0 {
			return
		}
	}
	s.pos += s.size
	s.column++
	if sym == lineEnd {
		s.line++
		s.column = 0
		s.afterCR = s.buf[s.pos-1] == '\r'
		if s.afterCR && s.pos < s.end && s.buf[s.pos] == '\n' {
			s.pos++
			s.afterCR = false
		}
	}
}

// advance moves to pos, past ASCII text that has that many line feeds.
func (s *scanner) advance(pos, lines int) {
	s.line += lines
	s.column += pos - s.pos
	if lines > 0 {
		s.column = 0
		for s.buf[pos-s.column-1] != '\n' {
			s.column++
		}
	}
	s.pos = pos
}

// skipBlanks peeks at the first symbol that is not blank. It also returns a sum
// of the blanks' bytes, by which gaps of different kinds can be told apart.
func (s *scanner) skipBlanks() (sym symbol, gap int) {
	for sym = s.peek(); sym == blank; sym = s.peek() {
		gap += int(s.buf[s.pos])
		s.consume(sym)
	}
	return sym, gap
}

// skipBlankLines peeks at the first symbol that is neither blank nor a line end.
func (s *scanner) skipBlankLines() symbol {
	for {
		sym, _ := s.skipBlanks()
		if sym != lineEnd {
			return sym
		}
		s.consume(sym)
		for !s.afterCR && s.pos < s.end && s.buf[s.pos] == '\n' {
			s.pos++
			s.line++
		}
	}
}

// fill reads until n bytes are ahead, and reports whether they are.
func (s *scanner) fill(n int) bool {
	for s.end-s.pos < n && s.err == nil {
		if s.beforeRead != nil {
			s.err = s.beforeRead()
			if s.err != nil {
				break
			}
		}
		s.makeRoom()
		var read int
		read, s.err = s.decoder.Read(s.buf[s.end : len(s.buf)-padding])
		s.end += read
	}
	return s.end-s.pos >= n
}

// makeRoom drops what has been consumed, except for enough to show an excerpt. The
// buffer stays small until a file has filled it.
func (s *scanner) makeRoom() {
	from := max(0, s.pos-excerptRadius)
	kept := s.buf[from:s.end]
	if s.buf == nil {
		s.buf = make([]byte, smallBuffer+padding)
	} else if s.end == smallBuffer && len(s.buf) < largeBuffer {
		s.buf = make([]byte, largeBuffer+padding)
	}
	s.pos -= from
	s.end = copy(s.buf, kept)
}

// excerpt returns the part of the current line around the next symbol.
func (s *scanner) excerpt() string {
	ahead := 0
	for ahead < excerptRadius && s.fill(ahead+1) && s.buf[s.pos+ahead] != '\n' && s.buf[s.pos+ahead] != '\r' {
		ahead++
	}
	text := s.buf[max(0, s.pos-excerptRadius) : s.pos+ahead]
	text = text[bytes.LastIndexAny(text, "\r\n")+1:]
	return string(text)
}
