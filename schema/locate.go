package schema

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"

	"github.com/rewardkit/rewardkit/internal/diag"
)

// locate finds where each table, key and list item of a TOML text is written,
// which the parser does not tell. It follows the structure alone and reads no
// value. On text that is not TOML it still ends, with places that mean nothing.
// The diagnostic is for nesting past maxDepth.
func locate(name, text string) (*place, *diag.Diagnostic) {
	s := newScanner(name, text)
	root := &place{pos: s.pos()}
	table, depth := root, 0
	for s.skipBlank(); s.more(); s.skipBlank() {
		if s.peek() == '[' {
			table, depth = s.header(root)
		} else {
			s.pair(table, depth)
		}
	}
	return root, s.tooDeep
}

type scanner struct {
	text    string
	offset  int
	tooDeep *diag.Diagnostic

	known       diag.Pos // the position of knownOffset, from which pos counts on
	knownOffset int
}

func newScanner(name, text string) *scanner {
	return &scanner{text: text, known: diag.Pos{File: name, Line: 1, Col: 1}}
}

func (s *scanner) pos() diag.Pos {
	passed := s.text[s.knownOffset:s.offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		s.known.Line += strings.Count(passed, "\n")
		s.known.Col, passed = 1, passed[last+1:]
	}
	s.known.Col += utf8.RuneCountInString(passed)
	s.knownOffset = s.offset
	return s.known
}

func (s *scanner) more() bool { return s.offset < len(s.text) && s.tooDeep == nil }

func (s *scanner) peek() byte {
	if !s.more() {
		return 0
	}
	return s.text[s.offset]
}

func (s *scanner) accept(token string) bool {
	found := strings.HasPrefix(s.text[s.offset:], token)
	if found {
		s.offset += len(token)
	}
	return found
}

func (s *scanner) skipUntil(stops string) {
	for s.more() && strings.IndexByte(stops, s.peek()) < 0 {
		s.offset++
	}
}

func (s *scanner) skipSpaces() {
	for s.peek() == ' ' || s.peek() == '\t' {
		s.offset++
	}
}

// skipBlank passes over white space, line ends and comments.
func (s *scanner) skipBlank() {
	for {
		switch s.peek() {
		case ' ', '\t', '\r', '\n':
			s.offset++
		case '#':
			s.skipUntil("\n")
		default:
			return
		}
	}
}

// enter notes that a table or list opens at depth, and reports whether that is allowed.
func (s *scanner) enter(depth int) bool {
	if depth > maxDepth && s.tooDeep == nil {
		s.tooDeep = &diag.Diagnostic{Pos: s.pos(), Msg: fmt.Sprintf("the file is nested deeper than the limit of %d", maxDepth)}
	}
	return s.tooDeep == nil
}

// header reads [a.b] or [[a.b]], and returns the table that it opens.
func (s *scanner) header(root *place) (*place, int) {
	pos := s.pos()
	s.accept("[")
	isItem := s.accept("[")
	table, depth := s.key(root, 0)
	if isItem {
		item := &place{pos: pos}
		table.items = append(table.items, item)
		table = item
	} else {
		table.pos = pos // An earlier [a.b.c] may have implied it.
	}
	s.enter(depth + 1)
	s.skipUntil("\n")
	return table, depth + 1
}

// pair reads key = value in a table at depth. It always moves on.
func (s *scanner) pair(table *place, depth int) {
	at, depth := s.key(table, depth)
	if !s.accept("=") {
		s.offset = min(s.offset+1, len(s.text))
		s.skipUntil("\n")
		return
	}
	s.skipSpaces()
	s.value(at, depth)
}

// key reads a dotted key, and returns its place and the depth of the table that holds it.
func (s *scanner) key(at *place, depth int) (*place, int) {
	for {
		s.skipSpaces()
		pos, name := s.pos(), s.keyPart()
		if at.keys == nil {
			at.keys = map[string]*place{}
		}
		if at.keys[name] == nil {
			at.keys[name] = &place{pos: pos}
		}
		at = at.keys[name]
		s.skipSpaces()
		if !s.accept(".") || !s.enter(depth+1) {
			return at, depth
		}
		depth++
		if n := len(at.items); n > 0 {
			at = at.items[n-1] // A path through an array of tables means its latest.
		}
	}
}

func (s *scanner) keyPart() string {
	start := s.offset
	if c := s.peek(); c != '"' && c != '\'' {
		s.skipUntil(" \t\n.=]")
		return s.text[start:s.offset]
	}
	s.skipString()
	quoted := s.text[start:s.offset]
	if strings.Contains(quoted, `\`) {
		var unescaped struct{ Key string }
		if _, err := toml.Decode("Key = "+quoted, &unescaped); err == nil {
			return unescaped.Key
		}
	}
	return strings.TrimSuffix(quoted[1:], quoted[:1])
}

// value reads the value at a place that a table or list at depth holds.
func (s *scanner) value(at *place, depth int) {
	switch s.peek() {
	case '"', '\'':
		s.skipString()
	case '[':
		s.sequence("]", depth+1, func() {
			item := &place{pos: s.pos()}
			at.items = append(at.items, item)
			s.value(item, depth+1)
		})
	case '{':
		s.sequence("}", depth+1, func() { s.pair(at, depth+1) })
	default:
		s.offset = min(s.offset+1, len(s.text))
		s.skipUntil(",]}#\n")
	}
}

// sequence reads the elements between an opening bracket and its closer.
func (s *scanner) sequence(closer string, depth int, element func()) {
	if !s.enter(depth) {
		return
	}
	s.offset++
	for s.skipBlank(); s.more() && !s.accept(closer); s.skipBlank() {
		if !s.accept(",") {
			element()
		}
	}
}

func (s *scanner) skipString() {
	quote := s.text[s.offset : s.offset+1]
	closer := strings.Repeat(quote, 3)
	multiline := s.accept(closer)
	if !multiline {
		closer = quote
		s.offset++
	}
	for s.more() && (multiline || s.peek() != '\n') && !s.accept(closer) {
		if s.peek() == '\\' && quote == `"` {
			s.offset++
		}
		s.offset = min(s.offset+1, len(s.text))
	}
	// Up to two quotes just inside the closer belong to the text.
	if multiline && s.accept(quote) {
		s.accept(quote)
	}
}
