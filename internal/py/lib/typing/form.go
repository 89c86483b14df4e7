package typing

import (
	"slices"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// The arities of forms that take no fixed number of arguments.
const (
	unsubscriptable = 0
	variadic        = -1
)

// A form is one of typing's names, or what is made from one.
type form struct {
	runtime.Base
	name  string
	arity int
	class *runtime.Type // what the name is an alias of, if anything
	args  runtime.Tuple // what it was subscripted with
	made  bool          // by the program, and not one of the module's own names
	call  runtime.Value // what a NewType does when called
}

var formType = &runtime.Type{Name: "_SpecialForm", Module: "typing", Missing: "args copy_with kwargs"}

func special(name string, arity int, class *runtime.Type) (runtime.Value, error) {
	return &form{name: name, arity: arity, class: class}, nil
}

func (*form) PyType() *runtime.Type { return formType }

func (f *form) Repr(*runtime.Thread) (string, error) {
	if f.made {
		return "", runtime.Unsupported("printing a type made with typing")
	}
	return "typing." + f.name, nil
}

func (f *form) GetAttr(_ *runtime.Thread, name string) (runtime.Value, error) {
	if name == "__name__" && f.args == nil {
		return runtime.Str(f.name), nil
	}
	return nil, runtime.Unsupported("the attribute %s of a type made with typing", name)
}

func (f *form) GetItem(_ *runtime.Thread, key runtime.Value) (runtime.Value, error) {
	args, ok := key.(runtime.Tuple)
	if !ok {
		args = runtime.Tuple{key}
	}
	switch {
	case f.arity == unsubscriptable:
		return nil, runtime.Errorf(runtime.TypeError, "%s is not subscriptable", f.name)
	case f.arity != variadic && f.arity != len(args):
		return nil, runtime.Errorf(runtime.TypeError, "typing.%s takes %d arguments, not %d", f.name, f.arity, len(args))
	case f.name == "Optional" && !f.made:
		return union(args[0], runtime.None), nil
	case f.name == "Union" && !f.made:
		return union(args...), nil
	}
	return &form{name: f.name, arity: variadic, args: args, made: true}, nil
}

func union(members ...runtime.Value) runtime.Value {
	members = slices.Clone(members)
	for i, member := range members {
		if runtime.IsNone(member) {
			members[i] = runtime.NoneType
		}
	}
	if len(members) > 0 && !slices.ContainsFunc(members, func(m runtime.Value) bool { return !runtime.Is(m, members[0]) }) {
		return members[0]
	}
	return &form{name: "Union", arity: variadic, args: members, made: true}
}

func (f *form) BinaryOp(_ *runtime.Thread, op runtime.Op, other runtime.Value, reflected bool) (runtime.Value, error) {
	switch {
	case op != runtime.Or:
		return nil, nil
	case reflected:
		return union(other, f), nil
	}
	return union(f, other), nil
}

func (f *form) Compare(_ *runtime.Thread, op runtime.Op, other runtime.Value) (result, ok bool, err error) {
	if op == runtime.Eq && f.args != nil && other != runtime.Value(f) {
		return false, true, runtime.Unsupported("comparing types made with typing")
	}
	return false, false, nil
}

func (f *form) PyHash(th *runtime.Thread) (int64, error) {
	return runtime.Hash(th, runtime.Str(f.name))
}

func (f *form) Call(th *runtime.Thread, args []runtime.Value, kwargs []runtime.Kwarg) (runtime.Value, error) {
	if f.call == nil {
		return nil, runtime.Unsupported("calling typing.%s", f.name)
	}
	return runtime.Call(th, f.call, args, kwargs)
}

// Classes returns what isinstance tests for.
func (f *form) Classes() (runtime.Value, error) {
	switch {
	case f.class != nil:
		return f.class, nil
	case f.name == "Union" && f.made:
		return f.args, nil
	case f.made, f.name == "Any":
		return nil, runtime.Errorf(runtime.TypeError, "typing.%s cannot be used with class and instance checks", f.name)
	}
	return nil, runtime.Unsupported("class and instance checks with typing.%s", f.name)
}
