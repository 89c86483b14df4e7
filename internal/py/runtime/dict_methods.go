package runtime

// DictType is dict.
var DictType = &Type{
	Name:    "dict",
	Generic: true,
	New:     &Builtin{Sig: "source=?, /, **entries", Fn: dictNew},
	Methods: []Builtin{
		{Name: "get", Sig: "key, default=?, /", Fn: dictGet}, // first, as the most used
		{Name: "clear", Fn: dictClear},
		{Name: "copy", Fn: dictCopy},
		{Name: "fromkeys", Sig: "iterable, value=None, /", Fn: dictFromKeys, Class: true},
		{Name: "items", Fn: dictItems},
		{Name: "keys", Fn: dictKeys},
		{Name: "pop", Sig: "key, default=?, /", Fn: dictPop},
		{Name: "popitem", Fn: dictPopItem},
		{Name: "setdefault", Sig: "key, default=None, /", Fn: dictSetDefault},
		{Name: "update", Sig: "source=?, /, **entries", Fn: dictUpdate},
		{Name: "values", Fn: dictValues},
	},
}

func dictSelf(self Value) *Dict { return self.(dicter).dict() }

func dictNew(th *Thread, _ Value, args []Value) (Value, error) {
	d := NewDict()
	_, err := dictUpdate(th, d, args)
	return d, err
}

func dictUpdate(th *Thread, self Value, args []Value) (Value, error) {
	d := dictSelf(self)
	if args[0] != nil {
		if err := d.Update(th, args[0]); err != nil {
			return nil, err
		}
	}
	return nil, d.Update(th, args[1])
}

func dictClear(_ *Thread, self Value, _ []Value) (Value, error) {
	d := dictSelf(self)
	*d = Dict{ordered: d.ordered}
	return nil, nil
}

func dictCopy(_ *Thread, self Value, _ []Value) (Value, error) { return dictSelf(self).Copy(), nil }

func dictFromKeys(th *Thread, class Value, args []Value) (Value, error) {
	d, err := Call(th, class, nil, nil)
	if err != nil {
		return nil, err
	}
	return d, ForEach(th, args[0], func(key Value) error { return SetItem(th, d, key, args[1]) })
}

func dictGet(th *Thread, self Value, args []Value) (Value, error) {
	value, err := dictSelf(self).Get(th, args[0])
	if value == nil {
		return args[1], err
	}
	return value, nil
}

func dictItems(_ *Thread, self Value, _ []Value) (Value, error) {
	return &setView{dictView{owner: dictSelf(self), part: itemsPart}}, nil
}

func dictKeys(_ *Thread, self Value, _ []Value) (Value, error) {
	return &setView{dictView{owner: dictSelf(self), part: keysPart}}, nil
}

func dictValues(_ *Thread, self Value, _ []Value) (Value, error) {
	return &dictView{owner: dictSelf(self), part: valuesPart}, nil
}

func dictPop(th *Thread, self Value, args []Value) (value Value, err error) {
	// CPython does not hash the key when the dict is empty.
	if d := dictSelf(self); d.used > 0 {
		if value, err = d.Delete(th, args[0]); value != nil || err != nil {
			return value, err
		}
	}
	if args[1] == nil {
		return nil, NewException(KeyError, args[0])
	}
	return args[1], nil
}

func dictPopItem(_ *Thread, self Value, _ []Value) (Value, error) {
	d := dictSelf(self)
	for i := len(d.entries) - 1; i >= 0; i-- {
		if e := d.entries[i]; e.key != nil {
			d.entries[i] = dictEntry{}
			d.entries = d.entries[:i]
			d.used--
			return Tuple{e.key, e.value}, nil
		}
	}
	return nil, Errorf(KeyError, "popitem(): dictionary is empty")
}

func dictSetDefault(th *Thread, self Value, args []Value) (Value, error) {
	d := dictSelf(self)
	if value, err := d.Get(th, args[0]); value != nil || err != nil {
		return value, err
	}
	return args[1], d.Set(th, args[0], args[1])
}
