package runtime

// SetType is set.
var SetType = &Type{
	Name:    "set",
	Generic: true,
	New:     &Builtin{Sig: "iterable=(), /", Fn: setNew},
	Methods: setMethods[:],
}

// FrozenSetType is frozenset.
var FrozenSetType = &Type{
	Name:    "frozenset",
	Generic: true,
	New:     &Builtin{Sig: "iterable=(), /", Fn: frozenSetNew},
	Methods: setMethods[:readOnlySetMethods],
}

// readOnlySetMethods counts the rows at the start of setMethods that change nothing.
const readOnlySetMethods = 8

var setMethods = [...]Builtin{
	{Name: "copy", Fn: setCopy},
	{Name: "difference", Sig: "*others", Fn: setDifference},
	{Name: "intersection", Sig: "*others", Fn: setIntersection},
	{Name: "isdisjoint", Sig: "other, /", Fn: setIsDisjoint},
	{Name: "issubset", Sig: "other, /", Fn: setIsSubset},
	{Name: "issuperset", Sig: "other, /", Fn: setIsSuperset},
	{Name: "symmetric_difference", Sig: "other, /", Fn: setSymmetricDifference},
	{Name: "union", Sig: "*others", Fn: setUnion},

	{Name: "add", Sig: "element, /", Fn: setAdd},
	{Name: "clear", Fn: setClear},
	{Name: "difference_update", Sig: "*others", Fn: setDifferenceUpdate},
	{Name: "discard", Sig: "element, /", Fn: setDiscard},
	{Name: "intersection_update", Sig: "*others", Fn: setIntersectionUpdate},
	{Name: "pop", Fn: setPop},
	{Name: "remove", Sig: "element, /", Fn: setRemove},
	{Name: "symmetric_difference_update", Sig: "other, /", Fn: setSymmetricUpdate},
	{Name: "update", Sig: "*others", Fn: setUpdate},
}

func isSetOp(op Op) bool { return op == Or || op == And || op == Sub || op == Xor }

// BinaryOp implements |, &, - and ^ between sets.
func (s *Set) BinaryOp(th *Thread, op Op, other Value, reflected bool) (Value, error) {
	if _, ok := other.(*Set); !ok || reflected || !isSetOp(op) {
		return nil, nil
	}
	return s.combine(th, op, other)
}

// InPlaceOp implements |=, &=, -= and ^= between sets.
func (s *Set) InPlaceOp(th *Thread, op Op, other Value) (Value, error) {
	if _, ok := other.(*Set); !ok || s.frozen || !isSetOp(op) {
		return nil, nil
	}
	return s, s.apply(th, op, other)
}

// like returns a set of s's type with the items of an iterable.
func (s *Set) like(th *Thread, iterable Value) (*Set, error) {
	result := &Set{frozen: s.frozen}
	return result, result.Update(th, iterable)
}

// combine returns s op other, where other is any iterable.
func (s *Set) combine(th *Thread, op Op, other Value) (*Set, error) {
	result, first := &Set{frozen: s.frozen}, Value(s)
	o, otherIsSet := other.(*Set)
	switch {
	case op == And && otherIsSet && o.used > s.used:
		return result, result.addWhere(th, s, o, true)
	case op == And && o != s:
		return result, result.addWhere(th, other, s, true)
	case op == And:
		return s.like(th, s)
	case op == Sub && otherIsSet && s.used>>2 <= o.used:
		return result, result.addWhere(th, s, o, false)
	case op == Xor:
		first, other = other, first
	}
	if err := result.Update(th, first); err != nil {
		return nil, err
	}
	return result, result.apply(th, op, other)
}

// apply does s op= other for each of others, which are any iterables.
func (s *Set) apply(th *Thread, op Op, others ...Value) (err error) {
	for _, other := range others {
		switch {
		case op == Or:
			err = s.Update(th, other)
		case op == And:
			var common *Set
			if common, err = s.combine(th, And, other); err == nil {
				*s = *common
			}
		case other == Value(s):
			*s = Set{frozen: s.frozen}
		case op == Sub:
			err = s.subtract(th, other)
		default:
			err = s.toggle(th, other)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) subtract(th *Thread, other Value) error {
	err := ForEach(th, other, func(item Value) error {
		_, err := s.discard(th, item, false)
		return err
	})
	if s.filled-s.used > max(len(s.table)-1, 0)/4 {
		s.resize(s.used * 4)
	}
	return err
}

func (s *Set) toggle(th *Thread, other Value) (err error) {
	if _, ok := other.(*Set); !ok {
		if other, err = s.like(th, other); err != nil {
			return err
		}
	}
	return ForEach(th, other, func(item Value) error {
		if found, err := s.discard(th, item, false); found || err != nil {
			return err
		}
		return s.Add(th, item)
	})
}

// combineAll returns a new set: s op others[0] op others[1] and so on.
func (s *Set) combineAll(th *Thread, op Op, others Tuple) (Value, error) {
	if len(others) == 0 {
		return s.like(th, s)
	}
	result, err := s.combine(th, op, others[0])
	if err != nil {
		return nil, err
	}
	return result, result.apply(th, op, others[1:]...)
}

func setNew(th *Thread, _ Value, args []Value) (Value, error) { return NewSet().like(th, args[0]) }

func frozenSetNew(th *Thread, _ Value, args []Value) (Value, error) {
	if s, ok := args[0].(*Set); ok && s.frozen {
		return s, nil
	}
	return (&Set{frozen: true}).like(th, args[0])
}

func setCopy(th *Thread, self Value, _ []Value) (Value, error) {
	if s := self.(*Set); !s.frozen {
		return s.like(th, s)
	}
	return self, nil
}

func setDifference(th *Thread, self Value, args []Value) (Value, error) {
	return self.(*Set).combineAll(th, Sub, args[0].(Tuple))
}

func setIntersection(th *Thread, self Value, args []Value) (Value, error) {
	return self.(*Set).combineAll(th, And, args[0].(Tuple))
}

func setUnion(th *Thread, self Value, args []Value) (Value, error) {
	return self.(*Set).combineAll(th, Or, args[0].(Tuple))
}

func setSymmetricDifference(th *Thread, self Value, args []Value) (Value, error) {
	return self.(*Set).combine(th, Xor, args[0])
}

func setIsDisjoint(th *Thread, self Value, args []Value) (Value, error) {
	items, container := args[0], self.(setLike)
	if _, isView := self.(*setView); isView {
		// CPython walks the smaller, which decides whether an unhashable item is met.
		switch other := items.(type) {
		case *Set, *setView:
			if larger := other.(setLike); larger.Len() > container.Len() {
				items, container = container, larger
			}
		}
	}
	disjoint, err := allWhere(th, items, container, false)
	return Bool(disjoint), err
}

func setIsSubset(th *Thread, self Value, args []Value) (Value, error) {
	s := self.(*Set)
	common, err := s.combine(th, And, args[0])
	if err != nil {
		return nil, err
	}
	return Bool(common.used == s.used), nil
}

func setIsSuperset(th *Thread, self Value, args []Value) (Value, error) {
	superset, err := allWhere(th, args[0], self.(*Set), true)
	return Bool(superset), err
}

func setAdd(th *Thread, self Value, args []Value) (Value, error) {
	return nil, self.(*Set).Add(th, args[0])
}

func setClear(_ *Thread, self Value, _ []Value) (Value, error) {
	*self.(*Set) = Set{}
	return nil, nil
}

func setDiscard(th *Thread, self Value, args []Value) (Value, error) {
	_, err := self.(*Set).discard(th, args[0], true)
	return nil, err
}

func setRemove(th *Thread, self Value, args []Value) (Value, error) {
	found, err := self.(*Set).discard(th, args[0], true)
	if !found && err == nil {
		err = NewException(KeyError, args[0])
	}
	return nil, err
}

func setPop(_ *Thread, self Value, _ []Value) (Value, error) {
	s := self.(*Set)
	if s.used == 0 {
		return nil, Errorf(KeyError, "pop from an empty set")
	}
	for {
		entry := &s.table[s.finger%len(s.table)]
		s.finger = s.finger%len(s.table) + 1
		if key := entry.key; key != nil {
			*entry = setEntry{hash: deletedHash}
			s.used--
			return key, nil
		}
	}
}

func setUpdate(th *Thread, self Value, args []Value) (Value, error) {
	return nil, self.(*Set).apply(th, Or, args[0].(Tuple)...)
}

func setDifferenceUpdate(th *Thread, self Value, args []Value) (Value, error) {
	return nil, self.(*Set).apply(th, Sub, args[0].(Tuple)...)
}

func setIntersectionUpdate(th *Thread, self Value, args []Value) (Value, error) {
	return nil, self.(*Set).apply(th, And, args[0].(Tuple)...)
}

func setSymmetricUpdate(th *Thread, self Value, args []Value) (Value, error) {
	return nil, self.(*Set).apply(th, Xor, args[0])
}
