// Package functools implements Python's functools: caches, partial application
// and the copying of a function's attributes to its wrapper.
package functools

import (
	"maps"
	"slices"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Module is functools.
var Module = &runtime.ModuleDef{
	Name: "functools",
	Funcs: []runtime.Builtin{
		{Name: "cache", Sig: "user_function, /", Fn: unboundedCache},
		{Name: "cmp_to_key", Sig: "mycmp", Fn: cmpToKey},
		{Name: "lru_cache", Sig: "maxsize=128, typed=False", Fn: lruCache},
		{Name: "reduce", Sig: "function, iterable, initial=?, /", Fn: reduce},
		{Name: "update_wrapper", Sig: "wrapper, wrapped, assigned=!, updated=!", Fn: updateWrapper},
		{Name: "wraps", Sig: "wrapped, assigned=!, updated=!", Fn: wraps},
	},
	Types:   []*runtime.Type{partialType},
	Missing: "GenericAlias RLock WRAPPER_ASSIGNMENTS WRAPPER_UPDATES cached_property get_cache_token namedtuple partialmethod recursive_repr singledispatch singledispatchmethod total_ordering",
}

// Types lists the classes that the module does not name.
var Types = []*runtime.Type{cacheType}

func reduce(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	total := args[2]
	err := runtime.ForEach(th, args[1], func(item runtime.Value) (err error) {
		if total != nil {
			item, err = runtime.Call(th, args[0], []runtime.Value{total, item}, nil)
		}
		total = item
		return err
	})
	if total == nil && err == nil {
		err = runtime.Errorf(runtime.TypeError, "reduce() of empty iterable with no initial value")
	}
	return total, err
}

// attributes are those that have been set on a wrapper.
type attributes map[string]runtime.Value

func (a attributes) OwnAttrs() map[string]runtime.Value { return a }

func (a attributes) GetAttr(_ *runtime.Thread, name string) (runtime.Value, error) {
	return a[name], nil
}

func (a attributes) SetAttr(_ *runtime.Thread, name string, value runtime.Value) error {
	switch {
	case value != nil:
		a[name] = value
	case a[name] == nil:
		return runtime.Errorf(runtime.AttributeError, "object has no attribute '%s'", name)
	default:
		delete(a, name)
	}
	return nil
}

func wraps(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	wrapped := args[0]
	return &runtime.Builtin{Name: "update_wrapper", Sig: "wrapper", Fn: func(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
		return updateWrapper(th, self, []runtime.Value{args[0], wrapped})
	}}, nil
}

func updateWrapper(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	wrapper, wrapped := args[0], args[1]
	copied := attributes{}
	for _, name := range []string{"__module__", "__name__", "__qualname__", "__doc__"} {
		// A function written in Go has only a name.
		value, err := runtime.GetAttr(th, wrapped, name)
		if err == nil {
			copied[name] = value
		} else if name == "__name__" && !runtime.Raised(err, runtime.AttributeError) {
			return nil, err
		}
	}
	if owner, ok := wrapped.(interface {
		OwnAttrs() map[string]runtime.Value
	}); ok {
		maps.Copy(copied, owner.OwnAttrs())
	}
	copied["__wrapped__"] = wrapped
	for name, value := range copied {
		if err := runtime.SetAttr(th, wrapper, name, value); err != nil {
			return nil, err
		}
	}
	return wrapper, nil
}

var partialType = &runtime.Type{
	Name: "partial", Module: "functools", Generic: true,
	New: &runtime.Builtin{Sig: "func, /, *args, **keywords", Fn: newPartial},
	Attrs: []runtime.Attr{
		{Name: "args", Get: func(_ *runtime.Thread, self runtime.Value) (runtime.Value, error) { return self.(*partial).args, nil }},
		{Name: "func", Get: func(_ *runtime.Thread, self runtime.Value) (runtime.Value, error) { return self.(*partial).fn, nil }},
		{Name: "keywords", Get: func(_ *runtime.Thread, self runtime.Value) (runtime.Value, error) {
			return self.(*partial).keywords, nil
		}},
	},
}

type partial struct {
	runtime.Base
	attributes
	fn       runtime.Value
	args     runtime.Tuple
	keywords *runtime.Dict
}

func newPartial(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	p := &partial{attributes: attributes{}, fn: args[0], args: args[1].(runtime.Tuple), keywords: args[2].(*runtime.Dict)}
	if !runtime.IsCallable(p.fn) {
		return nil, runtime.Errorf(runtime.TypeError, "the first argument must be callable")
	}
	if inner, ok := p.fn.(*partial); ok && len(inner.attributes) == 0 {
		p.fn, p.args, p.keywords = inner.fn, slices.Concat(inner.args, p.args), inner.keywords.Copy()
		return p, p.keywords.Update(th, args[2])
	}
	return p, nil
}

func (*partial) PyType() *runtime.Type { return partialType }

func (p *partial) GetAttr(_ *runtime.Thread, name string) (runtime.Value, error) {
	value := p.attributes[name]
	if value == nil && (name == "__name__" || name == "__qualname__" || name == "__wrapped__") {
		return nil, runtime.Errorf(runtime.AttributeError, "'functools.partial' object has no attribute '%s'", name)
	}
	return value, nil
}

func (p *partial) Call(th *runtime.Thread, args []runtime.Value, kwargs []runtime.Kwarg) (runtime.Value, error) {
	if err := th.Nest(); err != nil {
		return nil, err
	}
	defer th.Unnest()
	keywords := p.keywords.Copy()
	for _, kwarg := range kwargs {
		keywords.SetStr(kwarg.Name, kwarg.Value)
	}
	var merged []runtime.Kwarg
	for key, value := range keywords.All() {
		name, err := runtime.StrArg(key, "keyword")
		if err != nil {
			return nil, err
		}
		merged = append(merged, runtime.Kwarg{Name: name, Value: value})
	}
	return runtime.Call(th, p.fn, slices.Concat([]runtime.Value(p.args), args), merged)
}

func (*partial) Repr(*runtime.Thread) (string, error) {
	return "", runtime.Unsupported("printing a functools.partial")
}

var keyType = &runtime.Type{Name: "KeyWrapper", Module: "functools", Missing: "obj"}

// A sortKey orders a value by a comparison function.
type sortKey struct {
	runtime.Base
	compare, value runtime.Value
}

func cmpToKey(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	compare := args[0]
	return &runtime.Builtin{Name: "K", Sig: "obj", Fn: func(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
		return &sortKey{compare: compare, value: args[0]}, nil
	}}, nil
}

func (*sortKey) PyType() *runtime.Type { return keyType }

func (k *sortKey) Compare(th *runtime.Thread, op runtime.Op, other runtime.Value) (result, ok bool, err error) {
	o, ok := other.(*sortKey)
	if !ok {
		return false, true, runtime.Errorf(runtime.TypeError, "other argument must be K instance")
	}
	order, err := runtime.Call(th, k.compare, []runtime.Value{k.value, o.value}, nil)
	if err == nil {
		result, err = runtime.Compare(th, op, order, runtime.MakeInt(0))
	}
	return result, true, err
}
