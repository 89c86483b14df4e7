// Package collections implements the modules collections and collections.abc.
//
// The mappings embed a [runtime.Dict] and named tuples a [runtime.TupleObject],
// so they work wherever a dict or a tuple does.
package collections

import (
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Module is collections.
var Module = &runtime.ModuleDef{
	Name:    "collections",
	Funcs:   []runtime.Builtin{{Name: "namedtuple", Sig: "typename, field_names, *, rename=False, defaults=None, module=None", Fn: namedTupleClass}},
	Types:   []*runtime.Type{CounterType, DefaultDictType, DequeType, OrderedDictType},
	Attrs:   []runtime.Attr{{Name: "abc", Get: func(th *runtime.Thread, _ runtime.Value) (runtime.Value, error) { return th.Import(ABCModule), nil }}},
	Missing: "ChainMap UserDict UserList UserString",
}

// Types has a class with what all named tuples have, for the static check.
var Types = []*runtime.Type{{
	Name: "namedtuple", Module: "collections", Methods: namedTupleMethods,
	Attrs: []runtime.Attr{{Name: "_fields"}, {Name: "_field_defaults"}},
}}

// update adds the arguments of dict() to d.
func update(th *runtime.Thread, d *runtime.Dict, source, entries runtime.Value) error {
	if source != nil {
		if err := d.Update(th, source); err != nil {
			return err
		}
	}
	return d.Update(th, entries)
}

// merge returns self | other, for a mapping whose result has its own class. empty is that result.
func merge(th *runtime.Thread, empty, self, other runtime.Value, reflected bool) (runtime.Value, error) {
	if _, ok := runtime.AsDict(other); !ok {
		return nil, nil
	}
	if reflected {
		self, other = other, self
	}
	d, _ := runtime.AsDict(empty)
	return empty, update(th, d, self, other)
}

// DefaultDictType is defaultdict.
var DefaultDictType = &runtime.Type{
	Name: "defaultdict", Module: "collections", Bases: []*runtime.Type{runtime.DictType},
	New:     &runtime.Builtin{Sig: "default_factory=None, source=?, /, **entries", Fn: newDefaultDict},
	Methods: []runtime.Builtin{{Name: "copy", Fn: defaultDictCopy}},
	Attrs: []runtime.Attr{{Name: "default_factory", Get: func(_ *runtime.Thread, self runtime.Value) (runtime.Value, error) {
		return self.(*defaultDict).factory, nil
	}}},
}

type defaultDict struct {
	*runtime.Dict
	factory runtime.Value
}

func newDefaultDict(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	if !runtime.IsNone(args[0]) && !runtime.IsCallable(args[0]) {
		return nil, runtime.Errorf(runtime.TypeError, "first argument must be callable or None")
	}
	d := &defaultDict{runtime.NewDict(), args[0]}
	return d, update(th, d.Dict, args[1], args[2])
}

func defaultDictCopy(_ *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	d := self.(*defaultDict)
	return &defaultDict{d.Copy(), d.factory}, nil
}

func (*defaultDict) PyType() *runtime.Type { return DefaultDictType }

func (d *defaultDict) GetItem(th *runtime.Thread, key runtime.Value) (runtime.Value, error) {
	value, err := d.Get(th, key)
	if value != nil || err != nil {
		return value, err
	}
	if runtime.IsNone(d.factory) {
		return nil, runtime.NewException(runtime.KeyError, key)
	}
	if value, err = runtime.Call(th, d.factory, nil, nil); err != nil {
		return nil, err
	}
	return value, d.Set(th, key, value)
}

func (d *defaultDict) SetAttr(_ *runtime.Thread, name string, value runtime.Value) error {
	if name != "default_factory" {
		return runtime.Errorf(runtime.AttributeError, "'collections.defaultdict' object has no attribute '%s'", name)
	}
	if d.factory = value; value == nil {
		d.factory = runtime.None
	}
	return nil
}

func (d *defaultDict) BinaryOp(th *runtime.Thread, op runtime.Op, other runtime.Value, reflected bool) (runtime.Value, error) {
	if op != runtime.Or {
		return nil, nil
	}
	return merge(th, &defaultDict{runtime.NewDict(), d.factory}, d, other, reflected)
}

func (d *defaultDict) Repr(th *runtime.Thread) (string, error) {
	return runtime.ReprItems(th, "defaultdict(", []runtime.Value{d.factory, d.Dict}, ")")
}

// OrderedDictType is OrderedDict.
var OrderedDictType = &runtime.Type{
	Name: "OrderedDict", Module: "collections", Bases: []*runtime.Type{runtime.DictType},
	New: &runtime.Builtin{Sig: "source=?, /, **entries", Fn: newOrderedDict},
	Methods: []runtime.Builtin{
		{Name: "copy", Fn: orderedCopy},
		{Name: "fromkeys", Sig: "iterable, value=None", Fn: orderedFromKeys, Class: true},
		{Name: "move_to_end", Sig: "key, last=True", Fn: orderedMove},
		{Name: "pop", Sig: "key, default=?", Fn: orderedPop},
		{Name: "popitem", Sig: "last=True", Fn: orderedPopItem},
		{Name: "setdefault", Sig: "key, default=None", Fn: orderedSetDefault},
	},
}

type orderedDict struct{ *runtime.Dict }

func newOrderedDict(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	d := &orderedDict{runtime.NewOrderedDict()}
	return d, update(th, d.Dict, args[0], args[1])
}

func orderedCopy(th *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	return newOrderedDict(th, nil, []runtime.Value{nil, self})
}

// These three differ from dict's only in that they take keywords.

func orderedFromKeys(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return runtime.DictType.Method("fromkeys").Fn(th, self, args)
}

func orderedPop(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return runtime.DictType.Method("pop").Fn(th, self, args)
}

func orderedSetDefault(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return runtime.DictType.Method("setdefault").Fn(th, self, args)
}

func orderedMove(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	found, err := self.(*orderedDict).MoveToEnd(th, args[0], runtime.Truth(args[1]))
	if !found && err == nil {
		err = runtime.NewException(runtime.KeyError, args[0])
	}
	return nil, err
}

func orderedPopItem(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	d := self.(*orderedDict)
	if runtime.Truth(args[0]) && d.Len() > 0 {
		return runtime.DictType.Method("popitem").Fn(th, d, nil)
	}
	for key, value := range d.All() {
		return runtime.Tuple{key, value}, d.DelItem(th, key)
	}
	return nil, runtime.Errorf(runtime.KeyError, "dictionary is empty")
}

func (*orderedDict) PyType() *runtime.Type { return OrderedDictType }

func (d *orderedDict) BinaryOp(th *runtime.Thread, op runtime.Op, other runtime.Value, reflected bool) (runtime.Value, error) {
	if op != runtime.Or {
		return nil, nil
	}
	return merge(th, &orderedDict{runtime.NewOrderedDict()}, d, other, reflected)
}

func (d *orderedDict) Compare(th *runtime.Thread, op runtime.Op, other runtime.Value) (result, ok bool, err error) {
	result, ok, err = d.Dict.Compare(th, op, other)
	if o, ordered := other.(*orderedDict); ordered && result {
		result, err = runtime.Equal(th, keys(d.Dict), keys(o.Dict))
	}
	return result, ok, err
}

func (d *orderedDict) Repr(th *runtime.Thread) (string, error) {
	if d.Len() == 0 {
		return "OrderedDict()", nil
	}
	return th.ReprOnce(d, "...", func() (string, error) { return runtime.ReprItems(th, "OrderedDict(", []runtime.Value{d.Copy()}, ")") })
}

func keys(d *runtime.Dict) runtime.Tuple {
	all := make(runtime.Tuple, 0, d.Len())
	for key := range d.All() {
		all = append(all, key)
	}
	return all
}
