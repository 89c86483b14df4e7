package collections

import (
	"fmt"
	"slices"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// DequeType is deque.
var DequeType = &runtime.Type{
	Name: "deque", Module: "collections", Generic: true,
	New: &runtime.Builtin{Sig: "iterable=(), maxlen=None", Fn: newDeque},
	Methods: []runtime.Builtin{
		{Name: "append", Sig: "item, /", Fn: dequeAppend},
		{Name: "appendleft", Sig: "item, /", Fn: dequeAppendLeft},
		{Name: "clear", Fn: dequeClear},
		{Name: "copy", Fn: dequeCopy},
		{Name: "count", Sig: "value, /", Fn: dequeCount},
		{Name: "extend", Sig: "iterable, /", Fn: dequeExtend},
		{Name: "extendleft", Sig: "iterable, /", Fn: dequeExtendLeft},
		{Name: "index", Sig: "value, start=0, stop=?, /", Fn: dequeIndex},
		{Name: "insert", Sig: "index, value, /", Fn: dequeInsert},
		{Name: "pop", Fn: dequePop},
		{Name: "popleft", Fn: dequePopLeft},
		{Name: "remove", Sig: "value, /", Fn: dequeRemove},
		{Name: "reverse", Fn: dequeReverse},
		{Name: "rotate", Sig: "n=1, /", Fn: dequeRotate},
	},
	Attrs: []runtime.Attr{{Name: "maxlen", Get: dequeMaxLen}},
}

var dequeIteratorType = &runtime.Type{Name: "_deque_iterator", Module: "collections"}

const (
	unbounded = -1
	itemSize  = 16
)

// A deque keeps its items at buffer[head:], with room to grow on both sides.
type deque struct {
	runtime.Base
	buffer  []runtime.Value
	head    int
	maxLen  int
	changes int // by which an iterator notices a mutation
}

func (d *deque) items() []runtime.Value { return d.buffer[d.head:] }

func (d *deque) list() *runtime.List { return runtime.NewList(slices.Clone(d.items())) }

// reset replaces the items with as many of the last of these as fit.
func (d *deque) reset(items []runtime.Value) {
	d.buffer, d.head = items, 0
	if d.maxLen != unbounded {
		d.head = max(0, len(items)-d.maxLen)
	}
	d.changes++
}

func (d *deque) push(item runtime.Value, left bool) error {
	if err := runtime.CheckSize(d.Len(), itemSize); err != nil {
		return err
	}
	if left {
		if d.head == 0 {
			room := d.Len() + 4
			d.buffer, d.head = append(make([]runtime.Value, room), d.buffer...), room
		}
		d.head--
		d.buffer[d.head] = item
	} else {
		if d.head > d.Len() && len(d.buffer) == cap(d.buffer) {
			d.buffer, d.head = d.items(), 0
		}
		d.buffer = append(d.buffer, item)
	}
	d.changes++
	if d.maxLen != unbounded && d.Len() > d.maxLen {
		d.take(!left)
	}
	return nil
}

// take removes an item from a deque that is not empty.
func (d *deque) take(left bool) (item runtime.Value) {
	d.changes++
	if left {
		item, d.buffer[d.head] = d.buffer[d.head], nil
		d.head++
		return item
	}
	last := len(d.buffer) - 1
	item, d.buffer = d.buffer[last], d.buffer[:last]
	return item
}

func (d *deque) pop(left bool) (runtime.Value, error) {
	if d.Len() == 0 {
		return nil, runtime.Errorf(runtime.IndexError, "pop from an empty deque")
	}
	return d.take(left), nil
}

func (d *deque) extend(th *runtime.Thread, iterable runtime.Value, left bool) error {
	if iterable == runtime.Value(d) {
		iterable = d.list()
	}
	return runtime.ForEach(th, iterable, func(item runtime.Value) error { return d.push(item, left) })
}

func (d *deque) clone() *deque { return &deque{buffer: slices.Clone(d.items()), maxLen: d.maxLen} }

// edit changes the items by a method of list.
func (d *deque) edit(th *runtime.Thread, method string, args []runtime.Value) (runtime.Value, error) {
	list := d.list()
	if _, err := runtime.CallMethod(th, list, method, args, nil); err != nil {
		return nil, err
	}
	d.reset(list.Items)
	return nil, nil
}

func newDeque(th *runtime.Thread, _ runtime.Value, args []runtime.Value) (runtime.Value, error) {
	d := &deque{maxLen: unbounded}
	if !runtime.IsNone(args[1]) {
		var err error
		if d.maxLen, err = runtime.ToIndex(args[1]); err != nil {
			return nil, err
		}
		if d.maxLen < 0 {
			return nil, runtime.Errorf(runtime.ValueError, "maxlen must be non-negative")
		}
	}
	return d, d.extend(th, args[0], false)
}

func dequeMaxLen(_ *runtime.Thread, self runtime.Value) (runtime.Value, error) {
	if n := self.(*deque).maxLen; n != unbounded {
		return runtime.MakeInt(n), nil
	}
	return runtime.None, nil
}

func dequeAppend(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return nil, self.(*deque).push(args[0], false)
}

func dequeAppendLeft(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return nil, self.(*deque).push(args[0], true)
}

func dequeClear(th *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	return self.(*deque).edit(th, "clear", nil)
}

func dequeCopy(_ *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	return self.(*deque).clone(), nil
}

func dequeCount(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return runtime.ListType.Method("count").Fn(th, self.(*deque).list(), args)
}

func dequeExtend(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return nil, self.(*deque).extend(th, args[0], false)
}

func dequeExtendLeft(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return nil, self.(*deque).extend(th, args[0], true)
}

func dequeIndex(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return runtime.ListType.Method("index").Fn(th, self.(*deque).list(), args)
}

func dequePop(_ *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	return self.(*deque).pop(false)
}

func dequePopLeft(_ *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	return self.(*deque).pop(true)
}

func dequeRemove(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	return self.(*deque).edit(th, "remove", args)
}

func dequeReverse(th *runtime.Thread, self runtime.Value, _ []runtime.Value) (runtime.Value, error) {
	return self.(*deque).edit(th, "reverse", nil)
}

func dequeInsert(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	d := self.(*deque)
	if d.Len() == d.maxLen {
		return nil, runtime.Errorf(runtime.IndexError, "deque already at its maximum size")
	}
	return d.edit(th, "insert", args)
}

func dequeRotate(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	d := self.(*deque)
	n, err := runtime.ToIndex(args[0])
	if err != nil || d.Len() <= 1 {
		return nil, err
	}
	n %= d.Len()
	for range max(n, -n) {
		if err := d.push(d.take(n < 0), n > 0); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func (*deque) PyType() *runtime.Type { return DequeType }

func (d *deque) Len() int { return len(d.buffer) - d.head }

func (d *deque) Truth() runtime.Bool { return d.Len() > 0 }

func (d *deque) Iter(*runtime.Thread) (runtime.Iterator, error) { return d.iterate(0, 1), nil }

func (d *deque) Reversed(*runtime.Thread) (runtime.Iterator, error) {
	return d.iterate(d.Len()-1, -1), nil
}

func (d *deque) iterate(place, step int) runtime.Iterator {
	changes, left := d.changes, d.Len()
	return runtime.NewIterator(dequeIteratorType, func(*runtime.Thread) (runtime.Value, error) {
		if d.changes != changes && (step > 0 || left > 0) {
			return nil, runtime.Errorf(runtime.RuntimeError, "deque mutated during iteration")
		}
		if left == 0 {
			return nil, nil
		}
		item := d.items()[place]
		place, left = place+step, left-1
		return item, nil
	})
}

func (d *deque) GetItem(_ *runtime.Thread, key runtime.Value) (runtime.Value, error) {
	i, err := runtime.SequenceIndex("deque", key, d.Len())
	if err != nil {
		return nil, err
	}
	return d.items()[i], nil
}

func (d *deque) SetItem(_ *runtime.Thread, key, value runtime.Value) error {
	i, err := runtime.SequenceIndex("deque", key, d.Len())
	if err == nil {
		d.items()[i] = value
	}
	return err
}

func (d *deque) DelItem(_ *runtime.Thread, key runtime.Value) error {
	i, err := runtime.SequenceIndex("deque", key, d.Len())
	if err == nil {
		d.reset(slices.Delete(d.items(), i, i+1))
	}
	return err
}

func (d *deque) Compare(th *runtime.Thread, op runtime.Op, other runtime.Value) (result, ok bool, err error) {
	o, ok := other.(*deque)
	if ok {
		result, err = runtime.Compare(th, op, d.list(), o.list())
	}
	return result, ok, err
}

func (d *deque) BinaryOp(th *runtime.Thread, op runtime.Op, other runtime.Value, _ bool) (runtime.Value, error) {
	if _, ok := other.(*deque); op == runtime.Add && !ok {
		return nil, nil
	}
	return d.clone().InPlaceOp(th, op, other)
}

func (d *deque) InPlaceOp(th *runtime.Thread, op runtime.Op, other runtime.Value) (runtime.Value, error) {
	switch op {
	case runtime.Add:
		return d, d.extend(th, other, false)
	case runtime.Mul:
		list := d.list()
		if _, err := runtime.InPlace(th, op, list, other); err != nil {
			return nil, err
		}
		d.reset(list.Items)
		return d, nil
	}
	return nil, nil
}

func (d *deque) Repr(th *runtime.Thread) (string, error) {
	end := "])"
	if d.maxLen != unbounded {
		end = fmt.Sprintf("], maxlen=%d)", d.maxLen)
	}
	return th.ReprOnce(d, "[...]", func() (string, error) { return runtime.ReprItems(th, "deque([", d.items(), end) })
}
