package shlex

import (
	"slices"
	"strings"
	"testing"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// FuzzSplit checks that the words of any line come back once they are quoted.
func FuzzSplit(f *testing.F) {
	f.Add(`a "b \" c" 'd'e\ f '' # g`, true, true)
	f.Add("\"a\"b #c\n d'", true, false)
	words := func(l lexer) (all []string, err error) {
		for l.rest != "" && err == nil {
			var word string
			var found bool
			if word, found, err = l.word(); found {
				all = append(all, word)
			}
		}
		return all, err
	}
	f.Fuzz(func(t *testing.T, line string, comments, posix bool) {
		want, _ := words(lexer{rest: line, comments: comments, posix: posix})
		quoted := make([]string, len(want))
		for i, word := range want {
			quoted[i], _ = quote(runtime.Str(word))
		}
		if got, err := words(lexer{rest: strings.Join(quoted, " "), comments: true, posix: true}); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	})
}
