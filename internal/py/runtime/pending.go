package runtime

// The declarations here are final; their bodies move to files of their own.

import (
	"math/big"

	"go.starlark.net/starlark"

	"github.com/rewardkit/rewardkit/internal/py/data"
)

var (
	IntType, BoolType, FloatType, TupleType, ListType, DictType = &Type{}, &Type{}, &Type{}, &Type{}, &Type{}, &Type{}
	SetType, FrozenSetType, RangeType, SliceType, StructType    = &Type{}, &Type{}, &Type{}, &Type{}, &Type{}
	// CoreTypes lists the types of this package that have attributes, for the static check.
	CoreTypes []*Type
)

type layoutCache struct{}

const exceptionAttrs = ""

func (t *Type) newException(th *Thread, args []Value, kwargs []Kwarg) (Value, error) {
	panic("pending")
}
func (e *Exception) Error() string                                        { panic("pending") }
func NewExceptionClass(module, name string, bases []Value) (*Type, error) { panic("pending") }
func NewOSError(err error, filenames ...Value) error                      { panic("pending") } // the subclass for err's errno; an error with no errno passes through

func MakeInt(n int) Int                                      { return starlark.MakeInt(n) }
func MakeInt64(n int64) Int                                  { return starlark.MakeInt64(n) }
func MakeBigInt(n *big.Int) Int                              { return starlark.MakeBigInt(n) }
func AsInt(v Value) (Int, bool)                              { panic("pending") } // int or bool
func ToInt(v Value) (Int, error)                             { panic("pending") } // operator.index: TypeError
func ToIndex(v Value) (int, error)                           { panic("pending") } // TypeError, OverflowError
func ToClampedIndex(v Value, fallback int) (int, error)      { panic("pending") } // a slice bound: None or nil gives fallback, huge ints saturate
func ToFloat(v Value) (float64, error)                       { panic("pending") } // int, bool or float: TypeError, OverflowError
func FloatToInt(f float64) (Int, error)                      { panic("pending") } // truncates: ValueError, OverflowError
func FormatInt(n Int) (string, error)                        { panic("pending") } // decimal, with the 4300-digit limit
func Round(v, ndigits Value) (Value, error)                  { panic("pending") } // ndigits may be nil or None
func PowMod(th *Thread, base, exp, mod Value) (Value, error) { panic("pending") }
func StrArg(v Value, what string) (string, error)            { panic("pending") } // TypeError "<what> must be str, not int"

func Binary(th *Thread, op Op, x, y Value) (Value, error)         { panic("pending") }
func InPlace(th *Thread, op Op, x, y Value) (Value, error)        { panic("pending") }
func Unary(th *Thread, op Op, x Value) (Value, error)             { panic("pending") }
func Compare(th *Thread, op Op, x, y Value) (bool, error)         { panic("pending") }
func Equal(th *Thread, x, y Value) (bool, error)                  { panic("pending") }
func Is(x, y Value) bool                                          { panic("pending") }
func ID(v Value) int64                                            { panic("pending") }
func Contains(th *Thread, container, item Value) (bool, error)    { panic("pending") }
func Hash(th *Thread, v Value) (int64, error)                     { panic("pending") }
func Repr(th *Thread, v Value) (string, error)                    { panic("pending") }
func ToStr(th *Thread, v Value) (string, error)                   { panic("pending") } // str(v)
func Len(th *Thread, v Value) (int, error)                        { panic("pending") }
func GetItem(th *Thread, v, key Value) (Value, error)             { panic("pending") }
func SetItem(th *Thread, v, key, value Value) error               { panic("pending") }
func DelItem(th *Thread, v, key Value) error                      { panic("pending") }
func GetAttr(th *Thread, v Value, name string) (Value, error)     { panic("pending") }
func SetAttr(th *Thread, v Value, name string, value Value) error { panic("pending") }
func DelAttr(th *Thread, v Value, name string) error              { panic("pending") }
func CallMethod(th *Thread, v Value, name string, args []Value, kwargs []Kwarg) (Value, error) {
	panic("pending")
}                                                               // makes no bound method
func InstanceOf(th *Thread, v, classes Value) (bool, error)     { panic("pending") } // isinstance, with tuples and unions
func SubclassOf(th *Thread, class, classes Value) (bool, error) { panic("pending") }

func Iter(th *Thread, v Value) (Iterator, error)                             { panic("pending") }
func Reversed(th *Thread, v Value) (Iterator, error)                         { panic("pending") }
func NewIterator(class *Type, next func(th *Thread) (Value, error)) Iterator { panic("pending") } // next returns nil, nil at the end
func ForEach(th *Thread, v Value, visit func(item Value) error) error        { panic("pending") }
func Collect(th *Thread, v Value) ([]Value, error)                           { panic("pending") } // a fresh slice
func Unpack(th *Thread, v Value, n, star int) ([]Value, error)               { panic("pending") } // n targets; star is the starred one's index or -1
func Sort(th *Thread, items []Value, key Value, reverse bool) error          { panic("pending") } // key may be nil or None

// The idioms of .star files: each falls back on Python's operation.
func StarGetAttr(th *Thread, v Value, name string) (Value, error) { panic("pending") } // also finds Builtin rows with Star set
func StarGetItem(th *Thread, v, key Value) (Value, error)         { panic("pending") } // also dict views, zip, enumerate, reversed
func StarLen(th *Thread, v Value) (int, error)                    { panic("pending") }
func StarEqual(th *Thread, x, y Value) (bool, error)              { panic("pending") } // also type(x) == "string"

func FromData(th *Thread, v data.Value) (Value, error) { panic("pending") }
func ToData(th *Thread, v Value) (data.Value, error)   { panic("pending") } // TypeError when v is not plain

type List struct {
	Base
	Items []Value
}

func NewList(items []Value) *List   { return &List{Items: items} }
func StrList(items []string) *List  { panic("pending") }
func AsList(v Value) (*List, bool)  { panic("pending") }
func AsTuple(v Value) (Tuple, bool) { panic("pending") }

type Dict struct{ Base }

func NewDict() *Dict                                         { return &Dict{} }
func AsDict(v Value) (*Dict, bool)                           { panic("pending") }
func (d *Dict) Len() int                                     { panic("pending") }
func (d *Dict) Get(th *Thread, key Value) (Value, error)     { panic("pending") } // nil when absent
func (d *Dict) Set(th *Thread, key, value Value) error       { panic("pending") }
func (d *Dict) Delete(th *Thread, key Value) (Value, error)  { panic("pending") } // the old value, or nil
func (d *Dict) GetStr(key string) Value                      { panic("pending") }
func (d *Dict) SetStr(key string, value Value)               { panic("pending") }
func (d *Dict) Update(th *Thread, from Value) error          { panic("pending") } // a mapping or pairs
func (d *Dict) All() func(yield func(key, value Value) bool) { panic("pending") }

type Set struct{ Base } // set and frozenset

func NewSet() *Set                              { return &Set{} }
func (s *Set) Add(th *Thread, item Value) error { panic("pending") }

type Slice struct {
	Base
	Start, Stop, Step Value // None when absent
}

type Range struct{ Base }
