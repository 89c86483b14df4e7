// Package typing implements the modules typing and __future__.
//
// Annotations are never evaluated, so these values matter only where a file
// builds an alias, as in Row = Optional[int]. They can be subscripted, joined
// and given to isinstance; to look inside one is unsupported.
package typing

import (
	"github.com/rewardkit/rewardkit/internal/py/lib/collections"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Module is typing.
var Module = &runtime.ModuleDef{
	Name: "typing",
	Funcs: []runtime.Builtin{
		{Name: "NewType", Sig: "name, tp", Fn: newType},
		{Name: "TypeVar", Sig: "name, *constraints, bound=None, covariant=False, contravariant=False, infer_variance=False", Fn: typeVar},
		{Name: "ParamSpec", Sig: "name, *, bound=None, covariant=False, contravariant=False", Fn: paramSpec},
		{Name: "assert_type", Sig: "val, typ, /", Fn: first},
		{Name: "cast", Sig: "typ, val", Fn: cast},
		{Name: "overload", Sig: "func", Fn: overload},
	},
	Attrs: []runtime.Attr{
		{Name: "TYPE_CHECKING", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.False, nil }},
		{Name: "Text", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return runtime.StrType, nil }},
		{Name: "AbstractSet", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("AbstractSet", 1, collections.ABCModule.Type("Set"))
		}},
		{Name: "Annotated", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Annotated", variadic, nil)
		}},
		{Name: "Any", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Any", unsubscriptable, nil)
		}},
		{Name: "AnyStr", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("AnyStr", unsubscriptable, nil)
		}},
		{Name: "BinaryIO", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("BinaryIO", unsubscriptable, nil)
		}},
		{Name: "Callable", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Callable", 2, collections.ABCModule.Type("Callable"))
		}},
		{Name: "ClassVar", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("ClassVar", 1, nil) }},
		{Name: "Collection", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Collection", 1, collections.ABCModule.Type("Collection"))
		}},
		{Name: "Concatenate", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Concatenate", variadic, nil)
		}},
		{Name: "Container", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Container", 1, collections.ABCModule.Type("Container"))
		}},
		{Name: "ContextManager", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("ContextManager", 1, nil) }},
		{Name: "Counter", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Counter", 1, collections.CounterType)
		}},
		{Name: "DefaultDict", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("DefaultDict", 2, collections.DefaultDictType)
		}},
		{Name: "Deque", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Deque", 1, collections.DequeType)
		}},
		{Name: "Dict", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Dict", 2, runtime.DictType)
		}},
		{Name: "Final", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Final", 1, nil) }},
		{Name: "FrozenSet", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("FrozenSet", 1, runtime.FrozenSetType)
		}},
		{Name: "Generator", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Generator", 3, collections.ABCModule.Type("Generator"))
		}},
		{Name: "Hashable", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Hashable", unsubscriptable, collections.ABCModule.Type("Hashable"))
		}},
		{Name: "IO", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("IO", 1, nil) }},
		{Name: "ItemsView", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("ItemsView", 2, collections.ABCModule.Type("ItemsView"))
		}},
		{Name: "Iterable", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Iterable", 1, collections.ABCModule.Type("Iterable"))
		}},
		{Name: "Iterator", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Iterator", 1, collections.ABCModule.Type("Iterator"))
		}},
		{Name: "KeysView", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("KeysView", 1, collections.ABCModule.Type("KeysView"))
		}},
		{Name: "List", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("List", 1, runtime.ListType)
		}},
		{Name: "Literal", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Literal", variadic, nil) }},
		{Name: "LiteralString", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("LiteralString", unsubscriptable, nil)
		}},
		{Name: "Mapping", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Mapping", 2, collections.ABCModule.Type("Mapping"))
		}},
		{Name: "Match", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Match", 1, nil) }},
		{Name: "MutableMapping", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("MutableMapping", 2, collections.ABCModule.Type("MutableMapping"))
		}},
		{Name: "MutableSequence", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("MutableSequence", 1, collections.ABCModule.Type("MutableSequence"))
		}},
		{Name: "MutableSet", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("MutableSet", 1, collections.ABCModule.Type("MutableSet"))
		}},
		{Name: "Never", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Never", unsubscriptable, nil)
		}},
		{Name: "NoReturn", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("NoReturn", unsubscriptable, nil)
		}},
		{Name: "NotRequired", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("NotRequired", 1, nil) }},
		{Name: "Optional", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Optional", 1, nil) }},
		{Name: "OrderedDict", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("OrderedDict", 2, collections.OrderedDictType)
		}},
		{Name: "Pattern", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Pattern", 1, nil) }},
		{Name: "Required", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Required", 1, nil) }},
		{Name: "Reversible", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Reversible", 1, collections.ABCModule.Type("Reversible"))
		}},
		{Name: "Self", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Self", unsubscriptable, nil)
		}},
		{Name: "Sequence", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Sequence", 1, collections.ABCModule.Type("Sequence"))
		}},
		{Name: "Set", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Set", 1, runtime.SetType) }},
		{Name: "Sized", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Sized", unsubscriptable, collections.ABCModule.Type("Sized"))
		}},
		{Name: "SupportsFloat", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("SupportsFloat", unsubscriptable, nil)
		}},
		{Name: "SupportsInt", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("SupportsInt", unsubscriptable, nil)
		}},
		{Name: "TextIO", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("TextIO", unsubscriptable, nil)
		}},
		{Name: "Tuple", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Tuple", variadic, runtime.TupleType)
		}},
		{Name: "Type", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("Type", 1, runtime.TypeType)
		}},
		{Name: "TypeAlias", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("TypeAlias", unsubscriptable, nil)
		}},
		{Name: "TypeGuard", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("TypeGuard", 1, nil) }},
		{Name: "Union", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) { return special("Union", variadic, nil) }},
		{Name: "ValuesView", Get: func(*runtime.Thread, runtime.Value) (runtime.Value, error) {
			return special("ValuesView", 1, collections.ABCModule.Type("ValuesView"))
		}},
	},
	Missing: "AsyncContextManager AsyncGenerator AsyncIterable AsyncIterator Awaitable ByteString ChainMap Coroutine " +
		"ForwardRef Generic MappingView NamedTuple ParamSpecArgs ParamSpecKwargs Protocol SupportsAbs SupportsBytes " +
		"SupportsComplex SupportsIndex SupportsRound TypeAliasType TypeVarTuple TypedDict Unpack assert_never " +
		"clear_overloads dataclass_transform final get_args get_origin get_overloads get_type_hints is_typeddict " +
		"no_type_check no_type_check_decorator override reveal_type runtime_checkable",
}

// FutureModule is __future__. Its features are all in force already.
var FutureModule = &runtime.ModuleDef{
	Name: "__future__",
	Attrs: []runtime.Attr{
		{Name: "absolute_import", Get: newFeature},
		{Name: "annotations", Get: newFeature},
		{Name: "division", Get: newFeature},
		{Name: "generator_stop", Get: newFeature},
		{Name: "generators", Get: newFeature},
		{Name: "nested_scopes", Get: newFeature},
		{Name: "print_function", Get: newFeature},
		{Name: "unicode_literals", Get: newFeature},
		{Name: "with_statement", Get: newFeature},
	},
	Missing: "all_feature_names barry_as_FLUFL",
}

var featureType = &runtime.Type{Name: "_Feature", Module: "__future__", Missing: "compiler_flag getMandatoryRelease getOptionalRelease mandatory optional"}

type feature struct{ runtime.Base }

func (*feature) PyType() *runtime.Type { return featureType }

func (*feature) Repr(*runtime.Thread) (string, error) {
	return "", runtime.Unsupported("printing a feature of __future__")
}

func newFeature(*runtime.Thread, runtime.Value) (runtime.Value, error) { return &feature{}, nil }

func first(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return args[0], nil
}

func cast(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return args[1], nil
}

func typeVar(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	name, err := runtime.StrArg(args[0], "name")
	if err != nil {
		return nil, err
	}
	if len(args[1].(runtime.Tuple)) == 1 {
		return nil, runtime.Errorf(runtime.TypeError, "A single constraint is not allowed")
	}
	return &form{name: name, arity: unsubscriptable, made: true}, nil
}

func paramSpec(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return typeVar(th, self, []runtime.Value{args[0], runtime.Tuple{}})
}

func newType(_ *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	name, err := runtime.StrArg(args[0], "name")
	return &form{name: name, arity: unsubscriptable, made: true, call: &runtime.Builtin{Name: name, Sig: "x, /", Fn: first}}, err
}

func overload(*runtime.Thread, runtime.Value, []runtime.Value) (runtime.Value, error) {
	return &runtime.Builtin{Name: "_overload_dummy", Sig: "*args, **kwds", Fn: func(*runtime.Thread, runtime.Value, []runtime.Value) (runtime.Value, error) {
		return nil, runtime.Errorf(runtime.NotImplementedError, "You should not call an overloaded function.")
	}}, nil
}
