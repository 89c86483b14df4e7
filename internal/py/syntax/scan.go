package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A kind is a class of token. The kind of a keyword or an operator is its text.
type kind string

const (
	tName    kind = "name"
	tNumber  kind = "number"
	tString  kind = "string"
	tFString kind = "f-string" // only the prefix and opening quote; the parser reads the rest
	tSpec    kind = "format specifier"
	tNewline kind = "end of line"
	tIndent  kind = "indent"
	tDedent  kind = "end of block"
	tEOF     kind = "end of file"
)

type token struct {
	kind kind
	text string
	pos  Pos
	off  int
}

// A bracket is one that is still open.
type bracket struct {
	char  byte
	field bool // it opens a field of an f-string
	pos   Pos
}

// An indent is a level of indentation, measured with tab stops of 8 and of 1.
// Tabs and spaces are used consistently if both measures agree on the order of levels.
type indent struct{ wide, narrow int }

// maxIndents is CPython's limit on nested blocks.
const maxIndents = 99

// A scanner splits source into tokens. It never reads past the current token,
// so that the parser can take over inside an f-string.
type scanner struct {
	src string // ends in a line feed and holds no NUL
	off int    // the next byte to read
	tok token

	markOff int // the last offset whose position is known
	markPos Pos

	lineStart bool
	dedents   int // tokens still to give
	indents   []indent
	brackets  []bracket

	fields   int      // the number of f-string fields that are open
	comments [][2]int // the offsets of comments inside them
}

// peek returns the byte i places on, or 0 at the end.
func (s *scanner) peek(i int) byte {
	if s.off+i < len(s.src) {
		return s.src[s.off+i]
	}
	return 0
}

// here returns the position of the next byte.
func (s *scanner) here() Pos {
	s.markPos, s.markOff = s.markPos.after(s.src[s.markOff:s.off]), s.off
	return s.markPos
}

// next moves to the next token and returns the position of the one that it leaves.
func (s *scanner) next() Pos {
	left := s.tok.pos
	k := s.scan()
	s.tok.kind, s.tok.text = k, s.src[s.tok.off:s.off]
	return left
}

func (s *scanner) startToken() { s.tok.pos, s.tok.off = s.here(), s.off }

func (s *scanner) scan() kind {
	if s.lineStart {
		s.lineStart = false
		if s.indentation() {
			return tIndent
		}
	}
	if s.dedents > 0 {
		s.dedents--
		return tDedent
	}
	s.skipSpace()
	s.startToken()
	switch c := s.peek(0); {
	case c == 0:
		if n := len(s.brackets); n > 0 {
			s.brackets[n-1].failUnclosed()
		}
		return tEOF
	case c == '\n':
		s.off++
		s.lineStart = true
		return tNewline
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		s.number()
		return tNumber
	case isNameByte(c):
		return s.word()
	case c == '"' || c == '\'':
		return s.quoted("")
	}
	return s.operator()
}

func (b bracket) failUnclosed() { fail(b.pos, "'%c' was never closed", b.char) }

// skipSpace skips blanks, comments, continuations and, inside brackets, line ends.
func (s *scanner) skipSpace() {
	for {
		switch c := s.peek(0); {
		case c == ' ' || c == '\t' || c == '\f' || c == '\n' && len(s.brackets) > 0:
			s.off++
		case c == '#':
			s.skipComment()
		case c == '\\':
			s.skipContinuation()
		default:
			return
		}
	}
}

func (s *scanner) skipComment() {
	start := s.off
	s.off += strings.IndexByte(s.src[s.off:], '\n')
	if s.fields > 0 {
		s.comments = append(s.comments, [2]int{start, s.off})
	}
}

func (s *scanner) skipContinuation() {
	if s.peek(1) != '\n' {
		fail(s.here(), "unexpected character after line continuation character")
	}
	if s.peek(2) == 0 {
		fail(s.here(), "unexpected end of file after line continuation character")
	}
	s.off += 2
}

// indentation moves to the first token of the next line that has one. It
// reports whether that line opens a block, and counts the blocks that it closes.
func (s *scanner) indentation() bool {
	level := s.measureIndent()
	for s.peek(0) == '#' || s.peek(0) == '\n' {
		s.off += strings.IndexByte(s.src[s.off:], '\n') + 1
		level = s.measureIndent()
	}
	s.startToken()
	const inconsistent = "inconsistent use of tabs and spaces in indentation"
	if top := s.indents[len(s.indents)-1]; level.wide > top.wide {
		if level.narrow <= top.narrow {
			fail(s.tok.pos, inconsistent)
		}
		if len(s.indents) > maxIndents {
			fail(s.tok.pos, "blocks are nested too deeply: more than %d levels of indentation", maxIndents)
		}
		s.indents = append(s.indents, level)
		return true
	}
	for level.wide < s.indents[len(s.indents)-1].wide {
		s.indents = s.indents[:len(s.indents)-1]
		s.dedents++
	}
	if top := s.indents[len(s.indents)-1]; level.wide != top.wide {
		fail(s.tok.pos, "unindent does not match any outer indentation level")
	} else if level.narrow != top.narrow {
		fail(s.tok.pos, inconsistent)
	}
	return false
}

func (s *scanner) measureIndent() indent {
	var level indent
	continued := 0 // the first indented continuation fixes the level
	for {
		switch s.peek(0) {
		case ' ':
			level = indent{level.wide + 1, level.narrow + 1}
		case '\t':
			level = indent{level.wide/8*8 + 8, level.narrow + 1}
		case '\f':
			level = indent{}
		case '\\':
			if continued == 0 {
				continued = level.wide
			}
			s.skipContinuation()
			continue
		default:
			if continued > 0 {
				return indent{continued, continued}
			}
			return level
		}
		s.off++
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || isDigit(c) || c >= utf8.RuneSelf
}

// word scans a name, a keyword or a string with a prefix.
func (s *scanner) word() kind {
	for isNameByte(s.peek(0)) {
		s.off++
	}
	word := s.src[s.tok.off:s.off]
	if c := s.peek(0); c == '"' || c == '\'' {
		switch prefix := strings.ToLower(word); prefix {
		case "r", "u", "b", "br", "rb", "f", "fr", "rf":
			return s.quoted(prefix)
		}
	}
	if isKeyword(word) {
		return kind(word)
	}
	for i, r := range word {
		if isNotASCII(r) && !isNameRune(r, i == 0) {
			fail(s.tok.pos.after(word[:i]), "invalid character %q (%U)", r, r)
		}
	}
	return tName
}

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue",
		"def", "del", "elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in",
		"is", "lambda", "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

// isNameRune reports whether r has Unicode's property XID_Start, if it is first, or else XID_Continue.
func isNameRune(r rune, first bool) bool {
	// The exceptions are the letters that normalization turns into something else.
	switch {
	case r == 0x037A, r == 0x2E2F, r == 0x309B, r == 0x309C, 0xFC5E <= r && r <= 0xFC63,
		r == 0xFDFA, r == 0xFDFB, 0xFE70 <= r && r <= 0xFE7E && r%2 == 0:
		return false
	case r == 0x0E33, r == 0x0EB3, r == 0xFF9E, r == 0xFF9F:
		return !first
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start) ||
		!first && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

// identifier returns the name that a token stands for.
func (t token) identifier() string {
	if !strings.ContainsFunc(t.text, isNotASCII) {
		return t.text
	}
	id := norm.NFKC.String(t.text)
	if id == "None" || id == "True" || id == "False" {
		fail(t.pos, "a name cannot stand for %s", id)
	}
	return id
}

// quoted scans a string from its opening quote, or only that quote of an f-string.
func (s *scanner) quoted(prefix string) kind {
	quote := openingQuote(s.src[s.off:])
	s.off += len(quote)
	if strings.Contains(prefix, "f") {
		return tFString
	}
	s.skipStringBody(quote)
	return tString
}

func (s *scanner) skipStringBody(quote string) {
	for {
		switch c := s.peek(0); {
		case c == quote[0] && strings.HasPrefix(s.src[s.off:], quote):
			s.off += len(quote)
			return
		case c == 0 || c == '\n' && len(quote) == 1:
			failUnterminated(s.tok.pos, quote, tString)
		case c == '\\':
			s.off++
		}
		s.off++
	}
}

func failUnterminated(pos Pos, quote string, k kind) {
	if len(quote) == 3 {
		k = "triple-quoted " + k
	}
	fail(pos, "unterminated %s literal", k)
}

// openingQuote returns the one or three quotes that text starts with.
func openingQuote(text string) string {
	if len(text) >= 3 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

func (s *scanner) operator() kind {
	c, size := s.peek(0), 1
	switch c {
	case '(', '[', '{':
		s.open(bracket{char: c, pos: s.tok.pos})
	case ')', ']', '}':
		s.close(c)
	case ',', ';', '~':
	case '.':
		if s.peek(1) == '.' && s.peek(2) == '.' {
			size = 3
		}
	case '*', '/', '<', '>':
		if s.peek(1) == c {
			size++
		}
		if s.peek(size) == '=' {
			size++
		}
	case '+', '-', '%', '&', '|', '^', '@', '=', '!', ':':
		if n := len(s.brackets); c == ':' && n > 0 && s.brackets[n-1].field {
			s.off++
			return tSpec
		}
		if s.peek(1) == '=' || c == '-' && s.peek(1) == '>' {
			size++
		}
	default:
		fail(s.tok.pos, "invalid character %q (%U)", c, c)
	}
	s.off += size
	return kind(s.src[s.tok.off:s.off])
}

func (s *scanner) open(b bracket) {
	if len(s.brackets) == maxBrackets {
		fail(b.pos, "brackets are nested too deeply: the limit is %d", maxBrackets)
	}
	s.brackets = append(s.brackets, b)
}

func (s *scanner) close(c byte) {
	n := len(s.brackets)
	if n == 0 {
		fail(s.tok.pos, "unmatched '%c'", c)
	}
	if b := s.brackets[n-1]; strings.IndexByte("([{", b.char) != strings.IndexByte(")]}", c) {
		fail(s.tok.pos, "closing '%c' does not match the opening '%c' on line %d", c, b.char, b.pos.Line)
	}
	s.brackets = s.brackets[:n-1]
}
