package runtime

import (
	"slices"
)

// The views of an ordered dict, for each dictPart.
var orderedViewTypes = [...]Type{
	{Name: "odict_keys", Bases: []*Type{&dictViewTypes[keysPart]}},
	{Name: "odict_values", Bases: []*Type{&dictViewTypes[valuesPart]}},
	{Name: "odict_items", Bases: []*Type{&dictViewTypes[itemsPart]}},
}

var orderedIteratorType = &Type{Name: "odict_iterator"}

// NewOrderedDict returns an empty dict with the views and iterators of an OrderedDict.
func NewOrderedDict() *Dict { return &Dict{ordered: true} }

// watchOrder makes an iterator behave as an OrderedDict's, which notices every
// change of order, but none after its last item.
func (d *Dict) watchOrder(it Iterator) Iterator {
	left, insertions := d.used, d.insertions
	return NewIterator(orderedIteratorType, func(th *Thread) (Value, error) {
		if left == 0 {
			return nil, nil
		}
		if d.insertions != insertions {
			left = 0
			return nil, Errorf(RuntimeError, "OrderedDict mutated during iteration")
		}
		left--
		return it.Next(th)
	})
}

// MoveToEnd makes a key the last one, or else the first. It reports whether d has the key.
func (d *Dict) MoveToEnd(th *Thread, key Value, last bool) (bool, error) {
	e, err := d.lookup(th, key)
	if e == nil || err != nil {
		return false, err
	}
	end, step := 0, 1
	if last {
		end, step = len(d.entries)-1, -1
	}
	for d.entries[end].key == nil {
		end += step
	}
	if e == &d.entries[end] {
		return true, nil
	}
	moved := *e
	*e = dictEntry{}
	if last {
		d.used--
		d.add(moved)
	} else {
		d.entries = slices.Insert(d.entries, 0, moved)
		d.insertions++
		d.rebuild(3 * d.used)
	}
	return true, nil
}
