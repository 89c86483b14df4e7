package syntax

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
)

// maxSpecDepth is how many fields CPython lets nest through format specifiers.
const maxSpecDepth = 3

// A quoting is what a literal's prefix and opening quote say about it.
type quoting struct {
	pos        Pos
	quote      string
	raw, bytes bool
}

// quoting also returns the length of the prefix.
func (t token) quoting() (quoting, int) {
	n := strings.IndexAny(t.text, `'"`)
	prefix := t.text[:n]
	return quoting{t.pos, openingQuote(t.text[n:]), strings.ContainsAny(prefix, "rR"), strings.ContainsAny(prefix, "bB")}, n
}

// A joiner collects the text and the fields of adjacent literals.
type joiner struct {
	parts       []Expr
	text        []byte // since the last field
	unknownName string
}

func (j *joiner) takeText(pos Pos) *StrLit {
	lit := &StrLit{pos, string(j.text), j.unknownName}
	j.text, j.unknownName = j.text[:0], ""
	return lit
}

func (j *joiner) flush(pos Pos) {
	if len(j.text) > 0 {
		j.parts = append(j.parts, j.takeText(pos))
	}
}

// stringLiterals parses one or more adjacent string literals.
func (p *parser) stringLiterals() Expr {
	var j joiner
	first, _ := p.tok.quoting()
	formatted := false
	for p.at(tString) || p.at(tFString) {
		q, prefix := p.tok.quoting()
		if q.bytes != first.bytes {
			fail(q.pos, "cannot mix bytes and nonbytes literals")
		}
		if p.at(tFString) {
			formatted = true
			p.fstringBody(&j, q)
		} else {
			p.unescape(&j, q, p.tok.text[prefix+len(q.quote):len(p.tok.text)-len(q.quote)])
		}
		p.next()
	}
	switch {
	case formatted:
		j.flush(first.pos)
		return &FString{first.pos, j.parts}
	case first.bytes:
		return &BytesLit{first.pos, string(j.text)}
	}
	return j.takeText(first.pos)
}

// fstringBody reads an f-string from after its opening quote to after its closing one.
func (p *parser) fstringBody(j *joiner, q quoting) {
	for {
		p.fstringText(j, q)
		switch c := p.peek(0); {
		case c == q.quote[0]:
			p.off += len(q.quote)
			return
		case c != '{' && c != '}':
			failUnterminated(q.pos, q.quote, tFString)
		case p.peek(1) == c:
			j.text = append(j.text, c)
			p.off += 2
		case c == '}':
			fail(p.here(), "f-string: single '}' is not allowed")
		default:
			p.field(j, q, 1)
		}
	}
}

// fstringText reads up to a brace, the closing quote, or a line or file end that comes too early.
func (p *parser) fstringText(j *joiner, q quoting) {
	start := p.off
	for {
		rest := p.src[p.off:]
		switch c := p.peek(0); {
		case c == '{', c == '}', c == 0, c == '\n' && len(q.quote) == 1, strings.HasPrefix(rest, q.quote):
			p.unescape(j, q, p.src[start:p.off])
			return
		case !q.raw && strings.HasPrefix(rest, `\N{`):
			p.off += strings.IndexAny(rest, "}\n"+q.quote)
		case c == '\\' && p.peek(1) != '{' && p.peek(1) != '}':
			p.off++
		}
		p.off++
	}
}

// field reads a replacement field from its opening brace to after its closing one.
func (p *parser) field(j *joiner, q quoting, depth int) {
	f := &Field{Pos: p.here()}
	if depth > maxSpecDepth {
		fail(f.Pos, "f-string: expressions nested too deeply")
	}
	p.open(bracket{char: '{', field: true, pos: f.Pos})
	p.off++
	p.fields++
	start, comments := p.off, len(p.comments)
	p.next()
	if !p.atExpr() && !p.at("yield") {
		fail(p.tok.pos, "f-string: valid expression required before %s", p.tok)
	}
	f.X = p.value()
	echo := p.accept("=")
	if echo {
		for _, c := range p.comments[comments:] {
			j.text, start = append(j.text, p.src[start:c[0]]...), c[1]
		}
		j.text = append(j.text, p.src[start:p.tok.off]...)
	}
	if bang := p.tok.off; p.accept("!") {
		if c := p.tok.text; c != "r" && c != "s" && c != "a" || p.tok.off != bang+1 {
			fail(p.tok.pos, "f-string: invalid conversion: expected 's', 'r' or 'a' right after '!'")
		}
		f.Conv = p.tok.text[0]
		p.next()
	}
	if p.at(tSpec) {
		f.Spec = p.formatSpec(q, depth)
	} else if echo && f.Conv == 0 {
		f.Conv = 'r'
	}
	if !p.at("}") {
		fail(p.tok.pos, "f-string: expected '}', got %s", p.tok)
	}
	p.fields--
	j.flush(q.pos)
	j.parts = append(j.parts, f)
}

// formatSpec reads what follows the colon of a field, and then the token that ends it.
func (p *parser) formatSpec(q quoting, depth int) *FString {
	var j joiner
	pos := p.tok.pos
	q.raw = false // CPython 3.12 reads escapes here even in a raw f-string
	for p.fstringText(&j, q); p.peek(0) == '{'; p.fstringText(&j, q) {
		// CPython 3.12 takes {{ for an escape, and refuses a line end, only after a nested field.
		if j.parts != nil && p.peek(1) == '{' {
			j.text = append(j.text, '{')
			p.off += 2
			continue
		}
		p.field(&j, q, depth+1)
	}
	if c := p.peek(0); c == q.quote[0] || c == '\n' && j.parts != nil {
		fail(p.here(), "f-string: expected '}' after the format specifier")
	}
	p.next()
	j.flush(pos)
	return &FString{pos, j.parts}
}

// unescape adds the value of a literal's text to j.
func (p *parser) unescape(j *joiner, q quoting, text string) {
	if q.bytes && strings.ContainsFunc(text, isNotASCII) {
		fail(q.pos, "bytes can only contain ASCII literal characters")
	}
	for !q.raw {
		i := strings.IndexByte(text, '\\')
		if i < 0 || i == len(text)-1 {
			break
		}
		j.text = append(j.text, text[:i]...)
		text = text[i+1:]
		r, size := p.escape(j, q, text)
		switch {
		case r < 0:
		case q.bytes:
			j.text = append(j.text, byte(r))
		case utf16.IsSurrogate(r):
			j.text = append(j.text, 0xE0|byte(r>>12), 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
		default:
			j.text = utf8.AppendRune(j.text, r)
		}
		text = text[size:]
	}
	j.text = append(j.text, text...)
}

// escape reads the escape whose backslash comes before text. It returns the
// character that it stands for, or -1 for none, and how much of text it takes.
func (p *parser) escape(j *joiner, q quoting, text string) (rune, int) {
	c := text[0]
	if i := strings.IndexByte(`\'"abfnrtv`, c); i >= 0 {
		return rune("\\'\"\a\b\f\n\r\t\v"[i]), 1
	}
	switch {
	case c == '\n':
		return -1, 1
	case '0' <= c && c <= '7':
		r, n := rune(0), 0
		for ; n < min(3, len(text)) && '0' <= text[n] && text[n] <= '7'; n++ {
			r = r*8 + rune(text[n]-'0')
		}
		return r, n
	case c == 'x':
		return hexEscape(q.pos, text, 2)
	case c == 'u' && !q.bytes:
		return hexEscape(q.pos, text, 4)
	case c == 'U' && !q.bytes:
		return hexEscape(q.pos, text, 8)
	case c == 'N' && !q.bytes:
		end := strings.IndexByte(text, '}')
		if !strings.HasPrefix(text, "N{") || end < 3 || strings.ContainsFunc(text[:end], isNotASCII) {
			fail(q.pos, `malformed \N character escape`)
		}
		r, ok := p.lookupName(text[2:end])
		if !ok {
			r, j.unknownName = utf8.RuneError, cmp.Or(j.unknownName, text[2:end])
		}
		return r, end + 1
	}
	return '\\', 0
}

func hexEscape(pos Pos, text string, digits int) (rune, int) {
	n, err := strconv.ParseUint(text[1:min(1+digits, len(text))], 16, 32)
	if err != nil || len(text) <= digits {
		fail(pos, `truncated \%c escape: it takes %d hexadecimal digits`, text[0], digits)
	}
	if n > unicode.MaxRune {
		fail(pos, `\%s is not a Unicode character`, text[:1+digits])
	}
	return rune(n), 1 + digits
}

// lookupName finds a character by its Unicode name. It knows neither aliases nor
// the computed names of Hangul syllables and ideographs.
func (p *parser) lookupName(name string) (rune, bool) {
	if p.runeNames == nil {
		p.runeNames = make(map[string]rune, 1<<15)
		for r := range rune(0x20000) {
			if name := runenames.Name(r); name != "" && name[0] != '<' {
				p.runeNames[name] = r
			}
		}
	}
	r, ok := p.runeNames[strings.ToUpper(name)]
	return r, ok
}
