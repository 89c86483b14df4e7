// Package stringmod implements the constants of Python's string module, and capwords.
package stringmod

import (
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

const (
	lowercase   = "abcdefghijklmnopqrstuvwxyz"
	uppercase   = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits      = "0123456789"
	punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
	whitespace  = " \t\n\r\v\f"
)

// Module is string.
var Module = &runtime.ModuleDef{
	Name:  "string",
	Funcs: []runtime.Builtin{{Name: "capwords", Sig: "s, sep=None", Fn: capWords}},
	Attrs: []runtime.Attr{
		{Name: "ascii_letters", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return runtime.Str(lowercase + uppercase), nil
		}},
		{Name: "ascii_lowercase", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.Str(lowercase), nil }},
		{Name: "ascii_uppercase", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.Str(uppercase), nil }},
		{Name: "digits", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.Str(digits), nil }},
		{Name: "hexdigits", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return runtime.Str(digits + "abcdefABCDEF"), nil
		}},
		{Name: "octdigits", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.Str("01234567"), nil }},
		{Name: "printable", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return runtime.Str(digits + lowercase + uppercase + punctuation + whitespace), nil
		}},
		{Name: "punctuation", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.Str(punctuation), nil }},
		{Name: "whitespace", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.Str(whitespace), nil }},
	},
	Missing: "Formatter Template",
}

func capWords(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	split, err := runtime.CallMethod(th, args[0], "split", args[1:], nil)
	if err != nil {
		return nil, err
	}
	words, err := runtime.Collect(th, split)
	if err != nil {
		return nil, err
	}
	for i, word := range words {
		if words[i], err = runtime.CallMethod(th, word, "capitalize", nil, nil); err != nil {
			return nil, err
		}
	}
	separator := args[1]
	if !runtime.Truth(separator) {
		separator = runtime.Str(" ")
	}
	return runtime.CallMethod(th, separator, "join", []runtime.Value{runtime.Tuple(words)}, nil)
}
