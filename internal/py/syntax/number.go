package syntax

import (
	"math/big"
	"strconv"
	"strings"
)

// maxDigits is CPython's limit on a decimal integer.
const maxDigits = 4300

// number scans a numeric literal.
func (s *scanner) number() {
	if name, digits := radix(s.src[s.off:]); name != "" {
		s.off += 2
		if s.peek(0) == '_' {
			s.off++
		}
		if !s.digits(digits) {
			fail(s.tok.pos, "invalid %s literal", name)
		}
		s.endNumber(name)
		return
	}
	const decimal = "0123456789"
	s.digits(decimal)
	if s.peek(0) == '.' {
		s.off++
		s.digits(decimal)
	}
	if s.peek(0)|0x20 == 'e' {
		n := 1
		if s.peek(1) == '+' || s.peek(1) == '-' {
			n++
		}
		if isDigit(s.peek(n)) {
			s.off += n
			s.digits(decimal)
		}
	}
	if s.peek(0)|0x20 == 'j' {
		s.off++
	}
	s.endNumber("decimal")
}

// radix returns the name and the digits of the base that text has the prefix of, if any.
func radix(text string) (name, digits string) {
	if len(text) > 1 && text[0] == '0' {
		switch text[1] {
		case 'x', 'X':
			return "hexadecimal", "0123456789abcdefABCDEF"
		case 'o', 'O':
			return "octal", "01234567"
		case 'b', 'B':
			return "binary", "01"
		}
	}
	return "", ""
}

// digits skips digits, with single underscores between them, and reports whether there were any.
func (s *scanner) digits(set string) bool {
	start := s.off
	for {
		switch {
		case strings.IndexByte(set, s.peek(0)) >= 0:
			s.off++
		case s.off > start && s.peek(0) == '_' && strings.IndexByte(set, s.peek(1)) >= 0:
			s.off += 2
		default:
			return s.off > start
		}
	}
}

// endNumber refuses a number that runs into a word, but for the keywords of "1if x else y" and the like.
func (s *scanner) endNumber(name string) {
	n := 0
	for isNameByte(s.peek(n)) {
		n++
	}
	switch s.src[s.off : s.off+n] {
	case "", "and", "else", "for", "if", "in", "is", "not", "or":
	default:
		fail(s.tok.pos, "invalid %s literal", name)
	}
}

// numberValue returns the literal that a number token stands for.
func (t token) numberValue() Expr {
	text := strings.ReplaceAll(t.text, "_", "")
	if name, _ := radix(text); name == "" {
		// The scanner has checked the form, which leaves only overflow to infinity as an error.
		switch {
		case text[len(text)-1]|0x20 == 'j':
			f, _ := strconv.ParseFloat(text[:len(text)-1], 64)
			return &ImagLit{t.pos, f}
		case strings.ContainsAny(text, ".eE"):
			f, _ := strconv.ParseFloat(text, 64)
			return &FloatLit{t.pos, f}
		case text[0] == '0' && strings.Trim(text, "0") != "":
			fail(t.pos, "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
		case text[0] != '0' && len(text) > maxDigits:
			fail(t.pos, "integer literal has %d digits; the limit is %d", len(text), maxDigits)
		}
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return &IntLit{Pos: t.pos, Value: n}
	}
	n, _ := new(big.Int).SetString(text, 0)
	return &IntLit{Pos: t.pos, Big: n}
}
