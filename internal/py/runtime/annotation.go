package runtime

import (
	"slices"
	"strings"
)

// An alias is a subscripted type, as in list[int].
type alias struct {
	Base
	origin *Type
	args   Tuple
}

// A union is a choice of types, as in int | None.
type union struct {
	Base
	members Tuple // each a *Type or an *alias
}

var (
	aliasType = &Type{Name: "GenericAlias", Module: "types"}
	unionType = &Type{Name: "UnionType", Module: "types"}
)

// GetItem returns t[key].
func (t *Type) GetItem(_ *Thread, key Value) (Value, error) {
	if !t.Generic && !slices.ContainsFunc(t.Bases, func(base *Type) bool { return base.Generic }) {
		return nil, Errorf(TypeError, "type '%s' is not subscriptable", t.Name)
	}
	args, ok := key.(Tuple)
	if !ok {
		args = Tuple{key}
	}
	return &alias{origin: t, args: args}, nil
}

func (*alias) PyType() *Type { return aliasType }

func (a *alias) Call(th *Thread, args []Value, kwargs []Kwarg) (Value, error) {
	return a.origin.Call(th, args, kwargs)
}

func (a *alias) GetAttr(th *Thread, name string) (Value, error) { return a.origin.GetAttr(th, name) }

func (a *alias) PyHash(th *Thread) (int64, error) { return hashTuple(th, Tuple{a.origin, a.args}) }

func (a *alias) Compare(th *Thread, op Op, other Value) (result, ok bool, err error) {
	o, ok := other.(*alias)
	if !ok || op != Eq {
		return false, false, nil
	}
	result, err = Equal(th, a.args, o.args)
	return result && a.origin == o.origin, true, err
}

func (a *alias) Repr(th *Thread) (string, error) {
	args, err := joinAnnotations(th, a.args, ", ")
	if len(a.args) == 0 {
		args = "()"
	}
	return a.origin.QualifiedName() + "[" + args + "]", err
}

func joinAnnotations(th *Thread, items Tuple, separator string) (_ string, err error) {
	parts := make([]string, len(items))
	for i, item := range items {
		switch t, isType := item.(*Type); {
		case item == Value(Ellipsis):
			parts[i] = "..."
		case t == TypeOf(None):
			parts[i] = "None"
		case isType:
			parts[i] = t.QualifiedName()
		default:
			if parts[i], err = Repr(th, item); err != nil {
				return "", err
			}
		}
	}
	return strings.Join(parts, separator), nil
}

func unionMembers(v Value) Tuple {
	switch v := v.(type) {
	case *Type, *alias:
		return Tuple{v}
	case *union:
		return v.members
	}
	if IsNone(v) {
		return Tuple{TypeOf(v)}
	}
	return nil
}

// makeUnion returns x | y, or nil if they are not types.
func makeUnion(x, y Value) Value {
	left, right := unionMembers(x), unionMembers(y)
	if left == nil || right == nil || IsNone(x) && IsNone(y) {
		return nil
	}
	members := slices.Clone(left)
	for _, member := range right {
		if !slices.Contains(members, member) {
			members = append(members, member)
		}
	}
	if len(members) == 1 {
		return members[0]
	}
	return &union{members: members}
}

func (*union) PyType() *Type { return unionType }

func (u *union) Repr(th *Thread) (string, error) { return joinAnnotations(th, u.members, " | ") }

func (u *union) asSet(th *Thread) (*Set, error) { return (&Set{frozen: true}).like(th, u.members) }

func (u *union) PyHash(th *Thread) (int64, error) {
	set, err := u.asSet(th)
	return set.contentHash(), err
}

func (u *union) Compare(th *Thread, op Op, other Value) (result, ok bool, err error) {
	o, ok := other.(*union)
	if !ok || op != Eq {
		return false, false, nil
	}
	a, err := u.asSet(th)
	if err != nil {
		return false, true, err
	}
	b, err := o.asSet(th)
	if err != nil {
		return false, true, err
	}
	return a.Compare(th, Eq, b)
}

// InstanceOf returns isinstance(v, classes).
func InstanceOf(th *Thread, v, classes Value) (bool, error) {
	return anyClass(th, "isinstance", classes, func(t *Type) (bool, error) { return IsInstance(v, t), nil })
}

// SubclassOf returns issubclass(class, classes).
func SubclassOf(th *Thread, class, classes Value) (bool, error) {
	return anyClass(th, "issubclass", classes, func(base *Type) (bool, error) {
		t, ok := class.(*Type)
		switch {
		case !ok:
			return false, Errorf(TypeError, "issubclass() arg 1 must be a class")
		case base.Matches != nil && !t.IsSubclass(base):
			return false, Unsupported("issubclass() with %s", base.QualifiedName())
		}
		return t.IsSubclass(base), nil
	})
}

// anyClass tests a type, or those of a union or of nested tuples.
func anyClass(th *Thread, caller string, classes Value, test func(*Type) (bool, error)) (bool, error) {
	if t, ok := classes.(*Type); ok {
		return test(t)
	}
	if u, ok := classes.(*union); ok {
		classes = u.members
	}
	// The aliases and unions of the typing module stand for classes.
	if form, ok := classes.(interface{ Classes() (Value, error) }); ok {
		inner, err := form.Classes()
		if err != nil {
			return false, err
		}
		classes = Tuple{inner}
	}
	members, ok := AsTuple(classes)
	if !ok {
		return false, Errorf(TypeError, "%s() arg 2 must be a type, a tuple of types, or a union", caller)
	}
	if err := th.Nest(); err != nil {
		return false, err
	}
	defer th.Unnest()
	for _, member := range members {
		if found, err := anyClass(th, caller, member, test); found || err != nil {
			return found, err
		}
	}
	return false, nil
}
