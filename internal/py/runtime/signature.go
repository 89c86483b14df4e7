package runtime

import (
	"strconv"
	"strings"
)

// Support says whether a name is implemented.
type Support uint8

// The answers to whether a name is implemented.
const (
	Absent      Support = iota // CPython does not have it either
	Lacking                    // CPython has it and we do not
	StarOnly                   // only .star files have it
	Implemented                // it works as in CPython
)

// A Signature is the parameters of a Builtin.
type Signature struct {
	params          []param
	positionalOnly  int
	positional      int
	varargs, kwargs int // indexes in params, or -1
	lacksSome       bool
	defaults        []Value // the arguments of a call that has none, if it is valid
}

type param struct {
	name              string
	fallback          Value
	optional, lacking bool
}

// Keyword reports whether a call may name this argument.
func (s *Signature) Keyword(name string) Support {
	switch i := s.keyword(name); {
	case i >= 0 && s.params[i].lacking:
		return Lacking
	case i >= 0 || s.kwargs >= 0:
		return Implemented
	}
	return Absent
}

func (s *Signature) keyword(name string) int {
	for i := s.positionalOnly; i < len(s.params); i++ {
		if s.params[i].name == name && i != s.varargs && i != s.kwargs {
			return i
		}
	}
	return -1
}

func parseSignature(text string) *Signature {
	s := &Signature{positional: -1, varargs: -1, kwargs: -1}
	allOptional := true
	for _, field := range splitParams(text) {
		if field[0] == '*' && s.positional < 0 {
			s.positional = len(s.params)
		}
		switch {
		case field == "/":
			s.positionalOnly = len(s.params)
			continue
		case field == "*":
			continue
		case strings.HasPrefix(field, "**"):
			s.kwargs = len(s.params)
		case field[0] == '*':
			s.varargs = len(s.params)
		}
		name, fallback, optional := strings.Cut(field, "=")
		p := param{name: name, optional: optional, lacking: fallback == "!"}
		if optional {
			p.fallback = parseDefault(fallback)
		}
		s.params = append(s.params, p)
		s.defaults = append(s.defaults, p.fallback)
		s.lacksSome = s.lacksSome || p.lacking
		allOptional = allOptional && optional
	}
	if s.positional < 0 {
		s.positional = len(s.params)
	}
	if !allOptional {
		s.defaults = nil
	}
	return s
}

// splitParams splits at the commas that stand outside single quotes.
func splitParams(text string) []string {
	var fields []string
	start, quoted := 0, false
	for i, c := range text + "," {
		switch {
		case c == '\'':
			quoted = !quoted
		case c == ',' && !quoted:
			if field := strings.Trim(text[start:i], " "); field != "" {
				fields = append(fields, field)
			}
			start = i + 1
		}
	}
	return fields
}

// parseDefault panics on a malformed default, which is a mistake in a table.
func parseDefault(text string) Value {
	switch text {
	case "?", "!":
		return nil
	case "None":
		return None
	case "True", "False":
		return Bool(text == "True")
	case "()":
		return Tuple{}
	}
	if prefix, body, ok := strings.Cut(text, "'"); ok {
		body = strings.TrimSuffix(body, "'")
		if unescaped, err := strconv.Unquote(`"` + body + `"`); err == nil {
			body = unescaped
		}
		if prefix == "b" {
			return Bytes(body)
		}
		return Str(body)
	}
	if n, err := strconv.ParseInt(text, 0, 64); err == nil {
		return MakeInt64(n)
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic("malformed default in a signature: " + text)
	}
	return Float(f)
}
