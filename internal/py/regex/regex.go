// Package regex matches regular expressions in the syntax of Python 3.12.
package regex

import (
	"context"
	"errors"
	"time"
)

// TimeLimit is how long one search may take.
const TimeLimit = 10 * time.Second

// ErrLimit is wrapped by the error of a search that is given up, because it
// passes TimeLimit or needs too much memory.
var ErrLimit = errors.New("the regular-expression search was given up")

// Flags are the flags of Python's re module, with the same values.
type Flags int

// A Pattern is a compiled regular expression. It is safe for concurrent use.
type Pattern struct{}

// Compile compiles a str pattern. The error is an *Error if CPython rejects
// the pattern, and wraps errors.ErrUnsupported if only this package does.
func Compile(pattern string, flags Flags) (*Pattern, error) {
	return nil, errors.ErrUnsupported
}

// Search reports whether the pattern matches anywhere in subject. The error
// wraps ErrLimit, or is that of ctx.
func (p *Pattern) Search(ctx context.Context, subject string) (bool, error) {
	return false, errors.ErrUnsupported
}
