package re

import (
	"unicode/utf8"

	"github.com/rewardkit/rewardkit/internal/py/data"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
	pytext "github.com/rewardkit/rewardkit/internal/py/text"
)

// A text is a str or a bytes.
type text struct {
	s     string
	bytes bool
}

func asText(v value) (t text, ok bool) {
	switch v := v.(type) {
	case runtime.Str:
		return text{string(v), false}, true
	case runtime.Bytes:
		return text{string(v), true}, true
	}
	return text{}, false
}

func textArg(v value) (text, error) {
	t, ok := asText(v)
	if !ok {
		return t, runtime.Errorf(runtime.TypeError, "expected string or bytes-like object, got '%s'", runtime.TypeName(v))
	}
	return t, nil
}

// like returns s as a value of the type of t.
func (t text) like(s string) value {
	if t.bytes {
		return runtime.Bytes(s)
	}
	return runtime.Str(s)
}

func (t text) value() value { return t.like(t.s) }

func (t text) alphabet() pytext.Alphabet {
	if t.bytes {
		return pytext.Bytes
	}
	return pytext.Unicode
}

// A subject is a text that is searched. It converts between Python's indexes
// and offsets in bytes by moving a cursor, so that a walk through the text
// counts each character once.
type subject struct {
	text
	offset, index int // of the cursor
	length        int // in characters, or 0 until that is needed
}

// subject returns v as a subject for p.
func (p *pattern) subject(th *thread, v value) (*subject, error) {
	t, err := textArg(v)
	switch {
	case err != nil:
		return nil, err
	case t.bytes && !p.source.bytes:
		return nil, runtime.Errorf(runtime.TypeError, "cannot use a string pattern on a bytes-like object")
	case !t.bytes && p.source.bytes:
		return nil, runtime.Errorf(runtime.TypeError, "cannot use a bytes pattern on a string-like object")
	}
	// A short text is quick to count, and would only push out a long one.
	const short = 256
	if len(t.s) < short {
		return &subject{text: t}, nil
	}
	st := runtime.State[state](th)
	if st.latest == nil || st.latest.text != t {
		st.latest = &subject{text: t}
	}
	return st.latest, nil
}

func (s *subject) len() int {
	if s.length == 0 {
		s.length = s.alphabet().Len(s.s)
	}
	return s.length
}

// indexOf returns the index of the character at an offset, and -1 for -1.
func (s *subject) indexOf(offset int) int {
	switch {
	case offset <= 0 || s.bytes || s.length == len(s.s):
		return offset
	case offset == len(s.s):
		return s.len()
	case offset >= s.offset:
		s.index += data.RuneCount(s.s[s.offset:offset])
	default:
		s.index -= data.RuneCount(s.s[offset:s.offset])
	}
	s.offset = offset
	return s.index
}

// offsetOf returns the offset of the index v, brought within the text. When v
// is absent it returns fallback.
func (s *subject) offsetOf(v value, fallback int) (int, error) {
	if v == nil {
		return fallback, nil
	}
	index, err := runtime.ToIndex(v)
	switch {
	case err != nil || index <= 0:
		return 0, err
	case index >= s.len():
		return len(s.s), nil
	case s.len() == len(s.s):
		return index, nil
	}
	for ; s.index > index; s.index-- {
		for s.offset--; !utf8.RuneStart(s.s[s.offset]); {
			s.offset--
		}
	}
	s.offset += len(pytext.Unicode.Truncate(s.s[s.offset:], index-s.index))
	s.index = index
	return s.offset, nil
}
