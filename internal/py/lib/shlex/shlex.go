// Package shlex is the functions of Python's shlex module.
package shlex

import (
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

type (
	thread = runtime.Thread
	value  = runtime.Value
)

// Module is shlex.
var Module = &runtime.ModuleDef{
	Name: "shlex",
	Funcs: []runtime.Builtin{
		{Name: "join", Sig: "split_command", Fn: join},
		{Name: "quote", Sig: "s", Fn: func(_ *thread, _ value, args []value) (value, error) {
			quoted, err := quote(args[0])
			return runtime.Str(quoted), err
		}},
		{Name: "split", Sig: "s, comments=False, posix=True", Fn: split},
	},
	Missing: "StringIO deque os re shlex sys",
}

func quote(v value) (string, error) {
	if !runtime.Truth(v) {
		return "''", nil
	}
	s, err := runtime.StrArg(v, "quote() argument")
	if strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-") == "" {
		return s, err
	}
	return "'" + strings.ReplaceAll(s, "'", `'"'"'`) + "'", nil
}

func join(th *thread, _ value, args []value) (value, error) {
	var words []string
	err := runtime.ForEach(th, args[0], func(word value) error {
		quoted, err := quote(word)
		words = append(words, quoted)
		return err
	})
	return runtime.Str(strings.Join(words, " ")), err
}

func split(th *thread, _ value, args []value) (value, error) {
	s, ok := args[0].(runtime.Str)
	switch {
	case runtime.IsNone(args[0]):
		return nil, runtime.Errorf(runtime.ValueError, "s argument must not be None")
	case !ok:
		if _, err := runtime.GetAttr(th, args[0], "read"); err != nil {
			return nil, err
		}
		return nil, runtime.Unsupported("shlex.split of a file")
	}
	l := lexer{rest: string(s), comments: runtime.Truth(args[1]), posix: runtime.Truth(args[2])}
	var words []string
	for l.rest != "" {
		word, found, err := l.word()
		if err != nil {
			return nil, err
		}
		if found {
			words = append(words, word)
		}
	}
	return runtime.StrList(words), nil
}

type lexer struct {
	rest            string
	comments, posix bool
}

func (l *lexer) next() byte {
	c := l.rest[0]
	l.rest = l.rest[1:]
	return c
}

// word reads up to the next separator. Outside POSIX mode quotes stay, count
// only at the start of a word and end it, and a comment does not end one.
func (l *lexer) word() (_ string, found bool, err error) {
	var word []byte
	for l.rest != "" && err == nil {
		switch c := l.next(); {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			return string(word), found, nil
		case c == '#' && l.comments:
			if _, l.rest, _ = strings.Cut(l.rest, "\n"); l.posix {
				return string(word), found, nil
			}
			continue
		case (c == '"' || c == '\'') && l.posix:
			word, err = l.quoted(word, c)
		case (c == '"' || c == '\'') && !found:
			word, err = l.quoted([]byte{c}, c)
			return string(append(word, c)), true, err
		case c == '\\' && l.posix:
			if l.rest == "" {
				return "", false, runtime.Errorf(runtime.ValueError, "No escaped character")
			}
			word = append(word, l.next())
		default:
			word = append(word, c)
		}
		found = true
	}
	return string(word), found, err
}

// quoted adds to word what comes before the closing quote.
func (l *lexer) quoted(word []byte, quote byte) ([]byte, error) {
	for l.rest != "" {
		c := l.next()
		if c == quote {
			return word, nil
		}
		if c == '\\' && quote == '"' && l.posix {
			if l.rest == "" {
				return nil, runtime.Errorf(runtime.ValueError, "No escaped character")
			}
			if l.rest[0] == '"' || l.rest[0] == '\\' {
				c = l.next()
			}
		}
		word = append(word, c)
	}
	return nil, runtime.Errorf(runtime.ValueError, "No closing quotation")
}
