// Package runtime gives Python's values and operations to programs that run on
// the Starlark machine.
//
// None, bool, int, float, str, bytes and tuple are Starlark's own Go types, so
// that literals cost nothing, but none of Starlark's operations is used on
// them: [Binary], [Compare], [GetItem], [GetAttr], [Iter] and [Call] give
// Python's answers. Every other value is an [Object]: it embeds [Base], names
// its [Type], and implements those of the small interfaces in protocol.go that
// apply to it.
//
// Types and modules are static tables of [Builtin] rows. They cost nothing at
// start-up, and they also tell a static check what is implemented. Go refuses
// a table whose functions name the table's own variable; such a function uses
// a Go type assertion, or [TypeOf], instead.
//
// An operation fails with an [*Exception], which Python code may catch, or with
// any other error, such as an [*UnsupportedError], which it may not.
//
// Values are not safe for concurrent use: see [Host].
package runtime

import (
	"errors"

	"go.starlark.net/starlark"
)

type (
	// A Value is any Python value.
	Value = starlark.Value
	// Bool is Python's bool.
	Bool = starlark.Bool
	// Int is Python's int. Those that fit 32 bits take no allocation.
	Int = starlark.Int
	// Float is Python's float. A NaN keeps its identity for as long as it
	// stays in one Value, so pass on the Value and not the Float.
	Float = starlark.Float
	// Str is Python's str, in UTF-8. A lone surrogate takes its three-byte form.
	Str = starlark.String
	// Bytes is Python's bytes.
	Bytes = starlark.Bytes
	// Tuple is Python's tuple.
	Tuple = starlark.Tuple
)

// Python's constants.
const (
	None  = starlark.None
	True  = starlark.True
	False = starlark.False

	Ellipsis       = singleton("Ellipsis")
	NotImplemented = singleton("NotImplemented")
)

// An Object is a value of a type that Starlark does not have. It is a pointer
// or another comparable Go value, since Go's == is its identity.
type Object interface {
	Value
	PyType() *Type
}

// Base is embedded to make a struct a Value that is always true. A type that
// can be false, as every [Sized] one can, must define Truth itself.
type Base struct{}

// String is for Starlark alone; see [Repr].
func (Base) String() string { return "<object>" }

// Type is for Starlark alone; see [TypeName].
func (Base) Type() string { return "object" }

// Freeze does nothing: Python's values stay mutable.
func (Base) Freeze() {}

// Truth reports Python's bool(v).
func (Base) Truth() Bool { return True }

// Hash is for Starlark alone; see [Hash].
func (Base) Hash() (uint32, error) { return 0, errors.New("not a key of a Starlark dict") }

// Truth returns bool(v).
func Truth(v Value) bool { return bool(v.Truth()) }

// IsNone reports whether v is None or an absent argument.
func IsNone(v Value) bool { return v == nil || v == Value(None) }

type singleton string

func (s singleton) String() string      { return string(s) }
func (s singleton) Type() string        { return s.PyType().Name }
func (singleton) Freeze()               {}
func (singleton) Truth() Bool           { return True }
func (singleton) Hash() (uint32, error) { return 0, nil }

func (s singleton) Repr(*Thread) (string, error) { return string(s), nil }

func (s singleton) PyType() *Type {
	if s == Ellipsis {
		return ellipsisType
	}
	return notImplementedType
}

var (
	ellipsisType       = &Type{Name: "ellipsis"}
	notImplementedType = &Type{Name: "NotImplementedType"}
)
