package collections

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

const keywords = "False None True and as assert async await break class continue def del elif else except finally " +
	"for from global if import in is lambda nonlocal not or pass raise return try while with yield"

var namedTupleMethods = []runtime.Builtin{
	{Name: "_asdict", Fn: namedTupleAsDict},
	{Name: "_make", Sig: "iterable", Fn: namedTupleMake, Class: true},
	{Name: "_replace", Sig: "**fields", Fn: namedTupleReplace},
}

type namedTuple struct {
	runtime.TupleObject
	class *runtime.Type
}

// classAttrs is how many of a named tuple's Attrs come before its fields.
const classAttrs = 2

func fieldsOf(class *runtime.Type) []runtime.Attr { return class.Attrs[classAttrs:] }

// NewNamedTuple returns a class of named tuples. defaults are those of the last fields.
func NewNamedTuple(module, name string, fields []string, defaults []runtime.Value) *runtime.Type {
	names, fallbacks, params := make(runtime.Tuple, len(fields)), runtime.NewDict(), slices.Clone(fields)
	class := &runtime.Type{Name: name, Module: module, Bases: []*runtime.Type{runtime.TupleType}, Attrs: []runtime.Attr{
		{Name: "_fields", Class: true, Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return names, nil }},
		{Name: "_field_defaults", Class: true, Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return fallbacks, nil }},
	}, Methods: namedTupleMethods}
	required := len(fields) - len(defaults)
	for i, field := range fields {
		names[i] = runtime.Str(field)
		class.Attrs = append(class.Attrs, runtime.Attr{Name: field, Get: func(_ *runtime.Thread, self runtime.Value) (runtime.Value, error) {
			return self.(*namedTuple).Items[i], nil
		}})
		if i >= required {
			fallbacks.SetStr(field, defaults[i-required])
			params[i] += "=?"
		}
	}
	class.New = &runtime.Builtin{Sig: strings.Join(params, ", "), Fn: func(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
		items := slices.Clone(args)
		for i, item := range items {
			if item == nil {
				items[i] = defaults[i-required]
			}
		}
		return &namedTuple{runtime.TupleObject{Items: items}, class}, nil
	}}
	return class
}

func isName(th *runtime.Thread, name string) bool {
	valid, err := runtime.CallMethod(th, runtime.Str(name), "isidentifier", nil, nil)
	return err == nil && runtime.Truth(valid) && !slices.Contains(strings.Fields(keywords), name)
}

func namedTupleClass(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	name, err := runtime.ToStr(th, args[0])
	if err != nil {
		return nil, err
	}
	if !isName(th, name) {
		return nil, runtime.Errorf(runtime.ValueError, "Type names and field names must be valid identifiers: '%s'", name)
	}
	fields, err := fieldNames(th, args[1], runtime.Truth(args[2]))
	if err != nil {
		return nil, err
	}
	var defaults []runtime.Value
	if !runtime.IsNone(args[3]) {
		if defaults, err = runtime.Collect(th, args[3]); err != nil {
			return nil, err
		}
	}
	if len(defaults) > len(fields) {
		return nil, runtime.Errorf(runtime.TypeError, "Got more default values than field names")
	}
	module, ok := args[4].(runtime.Str)
	if !ok {
		module = runtime.Str(th.CallerModule(th))
	}
	return NewNamedTuple(string(module), name, fields, defaults), nil
}

func fieldNames(th *runtime.Thread, given runtime.Value, rename bool) (fields []string, err error) {
	if text, ok := given.(runtime.Str); ok {
		given = runtime.StrList(strings.Fields(strings.ReplaceAll(string(text), ",", " ")))
	}
	err = runtime.ForEach(th, given, func(item runtime.Value) error {
		field, err := runtime.ToStr(th, item)
		if err != nil {
			return err
		}
		if !isName(th, field) || field[0] == '_' || slices.Contains(fields, field) {
			if !rename {
				return runtime.Errorf(runtime.ValueError, "Field names must be distinct identifiers that do not start with an underscore: '%s'", field)
			}
			field = fmt.Sprintf("_%d", len(fields))
		}
		fields = append(fields, field)
		return nil
	})
	return fields, err
}

func namedTupleMake(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	class := self.(*runtime.Type)
	items, err := runtime.Collect(th, args[0])
	if want := len(fieldsOf(class)); err == nil && len(items) != want {
		err = runtime.Errorf(runtime.TypeError, "Expected %d arguments, got %d", want, len(items))
	}
	return &namedTuple{runtime.TupleObject{Items: items}, class}, err
}

func namedTupleAsDict(_ *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	t, d := self.(*namedTuple), runtime.NewDict()
	for i, field := range fieldsOf(t.class) {
		d.SetStr(field.Name, t.Items[i])
	}
	return d, nil
}

func namedTupleReplace(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	t := self.(*namedTuple)
	items := slices.Clone(t.Items)
	for name, value := range args[0].(*runtime.Dict).All() {
		i := slices.IndexFunc(fieldsOf(t.class), func(field runtime.Attr) bool { return name == runtime.Value(runtime.Str(field.Name)) })
		if i < 0 {
			return nil, runtime.Errorf(runtime.ValueError, "Got unexpected field names: ['%s']", string(name.(runtime.Str)))
		}
		items[i] = value
	}
	return &namedTuple{runtime.TupleObject{Items: items}, t.class}, nil
}

func (t *namedTuple) PyType() *runtime.Type { return t.class }

func (t *namedTuple) SetAttr(_ *runtime.Thread, name string, _ runtime.Value) error {
	return runtime.Errorf(runtime.AttributeError, "can't set attribute '%s'", name)
}

func (t *namedTuple) Repr(th *runtime.Thread) (string, error) {
	parts := make([]string, len(t.Items))
	for i, field := range fieldsOf(t.class) {
		text, err := runtime.Repr(th, t.Items[i])
		if err != nil {
			return "", err
		}
		parts[i] = field.Name + "=" + text
	}
	return t.class.Name + "(" + strings.Join(parts, ", ") + ")", nil
}
