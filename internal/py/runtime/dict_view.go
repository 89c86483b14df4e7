package runtime

// A dictPart is what a view or an iterator takes from each entry.
type dictPart uint8

const (
	keysPart dictPart = iota
	valuesPart
	itemsPart
)

var setViewMethods = []Builtin{{Name: "isdisjoint", Sig: "other, /", Fn: setIsDisjoint}}

// The types for each dictPart.
var (
	dictViewTypes = [...]Type{
		{Name: "dict_keys", Methods: setViewMethods, Missing: "mapping"},
		{Name: "dict_values", Missing: "mapping"},
		{Name: "dict_items", Methods: setViewMethods, Missing: "mapping"},
	}
	dictIteratorTypes = [...]Type{{Name: "dict_keyiterator"}, {Name: "dict_valueiterator"}, {Name: "dict_itemiterator"}}
	dictReverseTypes  = [...]Type{{Name: "dict_reversekeyiterator"}, {Name: "dict_reversevalueiterator"}, {Name: "dict_reverseitemiterator"}}
)

func (d *Dict) iterate(part dictPart, backwards bool) Iterator {
	it := d.walk(part, backwards)
	if d.ordered {
		return d.watchOrder(it)
	}
	return it
}

func (d *Dict) walk(part dictPart, backwards bool) Iterator {
	class, place, step := &dictIteratorTypes[part], 0, 1
	if backwards {
		class, place, step = &dictReverseTypes[part], len(d.entries)-1, -1
	}
	size, left := d.used, d.used
	return NewIterator(class, func(*Thread) (Value, error) {
		if d.used != size {
			size = -1
			return nil, Errorf(RuntimeError, "dictionary changed size during iteration")
		}
		for ; 0 <= place && place < len(d.entries); place += step {
			e := &d.entries[place]
			if e.key == nil {
				continue
			}
			if left == 0 {
				return nil, Errorf(RuntimeError, "dictionary keys changed during iteration")
			}
			place, left = place+step, left-1
			switch part {
			case keysPart:
				return e.key, nil
			case valuesPart:
				return e.value, nil
			}
			return Tuple{e.key, e.value}, nil
		}
		return nil, nil
	})
}

// A dictView is the result of values(), and the common part of the other views.
type dictView struct {
	Base
	owner *Dict
	part  dictPart
}

func (v *dictView) PyType() *Type {
	if v.owner.ordered {
		return &orderedViewTypes[v.part]
	}
	return &dictViewTypes[v.part]
}

func (v *dictView) Len() int                           { return v.owner.used }
func (v *dictView) Truth() Bool                        { return v.owner.used > 0 }
func (v *dictView) Iter(*Thread) (Iterator, error)     { return v.owner.iterate(v.part, false), nil }
func (v *dictView) Reversed(*Thread) (Iterator, error) { return v.owner.iterate(v.part, true), nil }

func (v *dictView) Repr(th *Thread) (string, error) {
	return th.ReprOnce(v, "...", func() (string, error) {
		items, err := Collect(th, v)
		if err != nil {
			return "", err
		}
		return ReprItems(th, TypeName(v)+"([", items, "])")
	})
}

// A setView is the result of keys() or items(), which behave as sets.
type setView struct{ dictView }

func (v *setView) Contains(th *Thread, item Value) (bool, error) {
	if v.part == keysPart {
		return v.owner.Contains(th, item)
	}
	pair, _ := AsTuple(item)
	if len(pair) != 2 {
		return false, nil
	}
	value, err := v.owner.Get(th, pair[0])
	if value == nil {
		return false, err
	}
	return Same(th, value, pair[1])
}

func (v *setView) Compare(th *Thread, op Op, other Value) (result, ok bool, err error) {
	switch other := other.(type) {
	case *Set:
		result, err = compareSets(th, op, v, other)
	case *setView:
		result, err = compareSets(th, op, v, other)
	default:
		return false, false, nil
	}
	return result, true, err
}

// BinaryOp takes any iterable as the other operand, and returns a set.
func (v *setView) BinaryOp(th *Thread, op Op, other Value, reflected bool) (Value, error) {
	if !isSetOp(op) {
		return nil, nil
	}
	result := NewSet()
	if op == And {
		return result, v.intersect(th, other, result)
	}
	if o, ok := other.(*setView); ok && op == Xor && v.part == itemsPart && o.part == itemsPart {
		// The items that both have need not be hashable.
		if err := result.addWhere(th, o, v, false); err != nil {
			return nil, err
		}
		return result, result.addWhere(th, v, o, false)
	}
	left, right := Value(v), other
	if reflected {
		left, right = right, left
	}
	if view, ok := left.(*setView); ok && view.part == keysPart {
		left = view.owner
	}
	if err := result.Update(th, left); err != nil {
		return nil, err
	}
	return result, result.apply(th, op, right)
}

// intersect walks the operand that CPython walks, which decides between 1 and
// 1.0, and whether an unhashable item is met.
func (v *setView) intersect(th *Thread, other Value, result *Set) error {
	switch o := other.(type) {
	case *Set:
		if !o.frozen && v.Len() <= o.Len() {
			return result.addWhere(th, v, o, true)
		}
	case *setView:
		if o.Len() > v.Len() {
			return result.addWhere(th, v, o, true)
		}
	}
	return result.addWhere(th, other, v, true)
}
