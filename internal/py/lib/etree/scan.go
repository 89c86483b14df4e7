package etree

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

const (
	spaces       = " \t\n\r"
	invalidToken = "not well-formed (invalid token)"
)

// A scanner reads the tokens of a document. After its first error, it is at the
// end of the text.
type scanner struct {
	source, rest string
	err          error
}

func (s *scanner) stop(err error) {
	if s.err == nil {
		s.err = err
	}
	s.rest = ""
}

func (s *scanner) fail(message string) {
	if s.err != nil {
		return
	}
	before := s.source[:len(s.source)-len(s.rest)]
	line, column := strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	s.stop(runtime.Errorf(parseError, "%s: line %d, column %d", message, line, column))
}

func (s *scanner) require(ok bool) {
	if !ok {
		s.fail(invalidToken)
	}
}

func (s *scanner) accept(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

func (s *scanner) space() bool {
	before := len(s.rest)
	s.rest = strings.TrimLeft(s.rest, spaces)
	return len(s.rest) < before
}

// until returns the text before end, and moves past both.
func (s *scanner) until(end string) string {
	before, after, ok := strings.Cut(s.rest, end)
	if !ok {
		s.fail("unclosed token")
		return ""
	}
	s.rest = after
	return before
}

func (s *scanner) quoted() string {
	if s.accept("'") {
		return s.until("'")
	}
	s.require(s.accept(`"`))
	return s.until(`"`)
}

// assigned reads ="value".
func (s *scanner) assigned() string {
	s.space()
	s.require(s.accept("="))
	s.space()
	return s.quoted()
}

// name reads a name without a colon.
func (s *scanner) name() string {
	name, rest := s.cutName(s.rest)
	if s.err == nil {
		s.rest = rest
	}
	return name
}

func (s *scanner) cutName(text string) (name, rest string) {
	end := len(text)
	for i, r := range text {
		if isLetter(r) || i > 0 && ('0' <= r && r <= '9' || r == '-' || r == '.' || r == 0xB7 || r == 0x30FC) {
			continue
		}
		if r > 0xFF && r <= 0xD7A3 && (r < 0x2000 || r > 0x20CF) {
			s.stop(runtime.Unsupported("the character %U in an XML name", r))
		}
		end = i
		break
	}
	s.require(end > 0)
	return text[:end], text[end:]
}

// isLetter knows the common ones among the letters of expat's tables.
func isLetter(r rune) bool {
	for _, span := range [...][2]rune{
		{'a', 'z'}, {'A', 'Z'}, {'_', '_'}, {0xC0, 0xD6}, {0xD8, 0xF6}, {0xF8, 0x131}, {0x134, 0x13E}, {0x141, 0x148},
		{0x14A, 0x17E}, {0x391, 0x3A1}, {0x3A3, 0x3CE}, {0x401, 0x40C}, {0x40E, 0x44F}, {0x451, 0x45C},
		{0x3041, 0x3094}, {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3},
	} {
		if span[0] <= r && r <= span[1] {
			return true
		}
	}
	return false
}

// A qname is a name with its prefix, which may be empty.
type qname struct{ prefix, local string }

func (s *scanner) qname() qname {
	first := s.name()
	if s.accept(":") {
		return qname{first, s.name()}
	}
	return qname{local: first}
}

func isChar(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && utf8.ValidRune(r) && r != 0xFFFE && r != 0xFFFF
}

// cutReference reads what follows an ampersand: a character, or an entity's name.
func (s *scanner) cutReference(text string) (char rune, entity, rest string) {
	body, rest, ok := strings.Cut(text, ";")
	s.require(ok)
	digits, numeric := strings.CutPrefix(body, "#")
	if !numeric {
		entity, extra := s.cutName(body)
		s.require(extra == "")
		return 0, entity, rest
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 31)
	if err != nil || !isChar(rune(n)) {
		s.fail("reference to invalid character number")
	}
	return rune(n), "", rest
}

// skipAside moves past a comment or a processing instruction, if one is next.
func (s *scanner) skipAside() bool {
	switch {
	case s.accept("<!--"):
		s.until("--")
		s.require(s.accept(">"))
	case s.accept("<?"):
		if strings.EqualFold(s.name(), "xml") {
			s.fail("XML or text declaration not at start of entity")
		}
		if !s.accept("?>") {
			s.require(s.space())
			s.until("?>")
		}
	default:
		return false
	}
	return true
}

func (s *scanner) skipMisc() {
	for more := true; more; {
		more = s.space() || s.skipAside()
	}
}
