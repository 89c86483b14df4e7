package runtime

import (
	"slices"
	"strings"
)

// The functions here are the idioms of Starlark that .star files keep. Each
// gives Python's answer wherever Python has one that is not a failure.

// StarGetAttr is GetAttr that also finds the Builtins marked Star.
func StarGetAttr(th *Thread, v Value, name string) (Value, error) {
	if module, ok := v.(*Module); ok {
		if fn := module.Def.Func(name); fn != nil {
			return fn, nil
		}
	}
	return getAttr(th, v, name, StarOnly)
}

// StarGetItem is GetItem that also indexes what Starlark returns as a list.
func StarGetItem(th *Thread, v, key Value) (Value, error) {
	items, ok, err := starItems(th, v)
	if err != nil {
		return nil, err
	}
	if ok {
		v = NewList(items)
	}
	return GetItem(th, v, key)
}

// starItems returns the items of a dict view, or those that remain in the
// result of zip, enumerate or reversed, which then yields them all the same.
func starItems(th *Thread, v Value) (items []Value, ok bool, err error) {
	switch v := v.(type) {
	case *dictView, *setView:
		items, err = Collect(th, v)
		return items, true, err
	case *funcIterator:
		name := v.class.Name
		if name != "zip" && name != "enumerate" && name != "range_iterator" && !strings.Contains(name, "reverse") {
			break
		}
		if v.next != nil {
			v.resumes = false
			v.ahead, err = Collect(th, v)
		}
		return v.ahead, true, err
	}
	return nil, false, nil
}

// StarEqual is Equal, but that a type equals its name in Starlark.
func StarEqual(th *Thread, x, y Value) (bool, error) {
	if isStarName(x, y) || isStarName(y, x) {
		return true, nil
	}
	return Equal(th, x, y)
}

func isStarName(class, name Value) bool {
	t, ok := class.(*Type)
	return ok && name == Value(t.starName())
}

func (t *Type) starName() Str {
	if t.Name == "str" {
		return "string"
	}
	return Str(t.Name)
}

// StructType is Starlark's struct: an immutable record.
var StructType = &Type{Name: "struct", New: &Builtin{Sig: "**fields", Fn: structNew}}

// A Struct is an instance of StructType.
type Struct struct {
	Base
	Fields *Dict // with str keys, in sorted order
}

func structNew(_ *Thread, _ Value, args []Value) (Value, error) {
	given := args[0].(*Dict)
	var names []string
	for name := range given.All() {
		names = append(names, string(name.(Str)))
	}
	slices.Sort(names)
	s := &Struct{Fields: NewDict()}
	for _, name := range names {
		s.Fields.SetStr(name, given.GetStr(name))
	}
	return s, nil
}

// PyType returns StructType.
func (*Struct) PyType() *Type { return StructType }

// GetAttr gives the fields.
func (s *Struct) GetAttr(_ *Thread, name string) (Value, error) { return s.Fields.GetStr(name), nil }

// SetAttr refuses.
func (s *Struct) SetAttr(_ *Thread, name string, _ Value) error {
	return Errorf(AttributeError, "cannot change the field '%s' of a struct", name)
}

// Compare tests structs for equality.
func (s *Struct) Compare(th *Thread, op Op, other Value) (result, ok bool, err error) {
	if o, ok := other.(*Struct); ok {
		return s.Fields.Compare(th, op, o.Fields)
	}
	return false, false, nil
}

// PyHash returns hash(s).
func (s *Struct) PyHash(th *Thread) (int64, error) {
	var flat Tuple
	for name, value := range s.Fields.All() {
		flat = append(flat, name, value)
	}
	return hashTuple(th, flat)
}

// Repr returns repr(s), as Starlark writes it.
func (s *Struct) Repr(th *Thread) (string, error) {
	var fields []string
	for name, value := range s.Fields.All() {
		repr, err := Repr(th, value)
		if err != nil {
			return "", err
		}
		fields = append(fields, string(name.(Str))+" = "+repr)
	}
	return "struct(" + strings.Join(fields, ", ") + ")", nil
}
