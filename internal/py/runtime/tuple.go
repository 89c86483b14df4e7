package runtime

// TupleType is tuple.
var TupleType = &Type{
	Name:    "tuple",
	Generic: true,
	New:     &Builtin{Sig: "iterable=(), /", Fn: tupleNew},
	Methods: []Builtin{
		{Name: "count", Sig: "value, /", Fn: sequenceCount},
		{Name: "index", Sig: "value, start=0, stop=?, /", Fn: sequenceFind},
	},
}

// A TupleObject is embedded to make a subclass of tuple, such as a named
// tuple. The subclass adds PyType, and its Type has TupleType as a base.
type TupleObject struct {
	Base
	Items Tuple
}

// AsTuple returns the items of a tuple or of an instance of a subclass.
func AsTuple(v Value) (Tuple, bool) {
	switch v := v.(type) {
	case Tuple:
		return v, true
	case interface{ tuple() Tuple }:
		return v.tuple(), true
	}
	return nil, false
}

func (t *TupleObject) tuple() Tuple { return t.Items }

// Len returns len(t).
func (t *TupleObject) Len() int { return len(t.Items) }

// Truth returns bool(t).
func (t *TupleObject) Truth() Bool { return len(t.Items) > 0 }

// Iter returns iter(t).
func (t *TupleObject) Iter(th *Thread) (Iterator, error) { return Iter(th, t.Items) }

// Reversed returns reversed(t).
func (t *TupleObject) Reversed(th *Thread) (Iterator, error) { return Reversed(th, t.Items) }

// GetItem returns t[key].
func (t *TupleObject) GetItem(_ *Thread, key Value) (Value, error) { return tupleItem(t.Items, key) }

// PyHash returns hash(t).
func (t *TupleObject) PyHash(th *Thread) (int64, error) { return hashTuple(th, t.Items) }

// Repr returns repr(t).
func (t *TupleObject) Repr(th *Thread) (string, error) { return Repr(th, t.Items) }

func tupleNew(th *Thread, _ Value, args []Value) (Value, error) {
	if _, ok := args[0].(Tuple); ok {
		return args[0], nil
	}
	items, err := Collect(th, args[0])
	return Tuple(items), err
}

func tupleItem(t Tuple, key Value) (Value, error) {
	if slice, ok := key.(*Slice); ok {
		span, err := slice.Span(len(t))
		if span.Step == 1 && span.Len == len(t) {
			return t, nil
		}
		return Tuple(span.ofItems(t)), err
	}
	i, err := SequenceIndex("tuple", key, len(t))
	if err != nil {
		return nil, err
	}
	return t[i], nil
}

// itemsOf returns the items of a list or a tuple.
func itemsOf(sequence Value) []Value {
	if list, ok := AsList(sequence); ok {
		return list.Items
	}
	tuple, _ := AsTuple(sequence)
	return tuple
}

func sequenceCount(th *Thread, self Value, args []Value) (Value, error) {
	items := itemsOf(self)
	for count := 0; ; count++ {
		i, err := indexOf(th, items, args[0])
		if i < 0 {
			return MakeInt(count), err
		}
		items = items[i+1:]
	}
}

func sequenceFind(th *Thread, self Value, args []Value) (Value, error) {
	if args[1] == Value(None) || args[2] == Value(None) {
		return nil, Errorf(TypeError, "slice indices must be integers or have an __index__ method")
	}
	items := itemsOf(self)
	span, err := (&Slice{Start: args[1], Stop: args[2]}).Span(len(items))
	if err != nil {
		return nil, err
	}
	i, err := indexOf(th, items[span.Start:span.Start+span.Len], args[0])
	if i < 0 && err == nil {
		err = Errorf(ValueError, "%s is not in %s", describe(th, args[0]), TypeName(self))
	}
	return MakeInt(span.Start + i), err
}
