// Package itertools implements Python's itertools. Each iterator takes items
// from its arguments at the moments when CPython's does.
package itertools

import (
	"math"
	"slices"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

// Module is itertools.
var Module = &runtime.ModuleDef{
	Name: "itertools",
	Types: []*runtime.Type{
		{Name: "accumulate", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, func=None, *, initial=None", Fn: accumulate}},
		{Name: "batched", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, n", Fn: batched}},
		{
			Name: "chain", Module: "itertools", Generic: true, New: &runtime.Builtin{Sig: "*iterables", Fn: chain},
			Methods: []runtime.Builtin{{Name: "from_iterable", Sig: "iterable, /", Fn: chain, Class: true}},
		},
		{Name: "combinations", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, r", Fn: selections}},
		{Name: "combinations_with_replacement", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, r", Fn: selections}},
		{Name: "compress", Module: "itertools", New: &runtime.Builtin{Sig: "data, selectors", Fn: compress}},
		{Name: "count", Module: "itertools", New: &runtime.Builtin{Sig: "start=0, step=1", Fn: count}},
		{Name: "cycle", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, /", Fn: cycle}},
		{Name: "dropwhile", Module: "itertools", New: &runtime.Builtin{Sig: "predicate, iterable, /", Fn: filter}},
		{Name: "filterfalse", Module: "itertools", New: &runtime.Builtin{Sig: "predicate, iterable, /", Fn: filter}},
		{Name: "groupby", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, key=None", Fn: groupBy}},
		{Name: "islice", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, start, stop=?, step=None, /", Fn: islice}},
		{Name: "pairwise", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, /", Fn: pairwise}},
		{Name: "permutations", Module: "itertools", New: &runtime.Builtin{Sig: "iterable, r=None", Fn: selections}},
		{Name: "product", Module: "itertools", New: &runtime.Builtin{Sig: "*iterables, repeat=1", Fn: product}},
		{Name: "repeat", Module: "itertools", New: &runtime.Builtin{Sig: "object, times=?", Fn: repeat}},
		{Name: "starmap", Module: "itertools", New: &runtime.Builtin{Sig: "function, iterable, /", Fn: starMap}},
		{Name: "takewhile", Module: "itertools", New: &runtime.Builtin{Sig: "predicate, iterable, /", Fn: filter}},
		{Name: "zip_longest", Module: "itertools", New: &runtime.Builtin{Sig: "*iterables, fillvalue=None", Fn: zipLongest}},
	},
	Missing: "tee",
}

var grouperType = &runtime.Type{Name: "_grouper", Module: "itertools"}

// iterator returns an instance of class, or err. It can be interrupted, since many never end.
func iterator(class runtime.Value, err error, next func(th *runtime.Thread) (runtime.Value, error)) (runtime.Value, error) {
	if err != nil {
		return nil, err
	}
	return runtime.NewIterator(class.(*runtime.Type), func(th *runtime.Thread) (runtime.Value, error) {
		if err := th.Tick(); err != nil {
			return nil, err
		}
		return next(th)
	}), nil
}

// size reads an argument that is an int, and at least some value.
func size(v runtime.Value, name string, least int) (int, error) {
	n, err := runtime.ToIndex(v)
	if err == nil && n < least {
		err = runtime.Errorf(runtime.ValueError, "%s must be at least %d", name, least)
	}
	return n, err
}

// apply returns fn(item), or item if fn is None.
func apply(th *runtime.Thread, fn, item runtime.Value) (runtime.Value, error) {
	if runtime.IsNone(fn) {
		return item, nil
	}
	return runtime.Call(th, fn, []runtime.Value{item}, nil)
}

func accumulate(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	it, err := runtime.Iter(th, args[0])
	fn, initial := args[1], args[2]
	var total runtime.Value
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		if total == nil && !runtime.IsNone(initial) {
			total = initial
			return total, nil
		}
		item, err := it.Next(th)
		switch {
		case item == nil || total == nil:
		case runtime.IsNone(fn):
			item, err = runtime.Binary(th, runtime.Add, total, item)
		default:
			item, err = runtime.Call(th, fn, []runtime.Value{total, item}, nil)
		}
		if err != nil {
			return nil, err
		}
		total = item
		return item, nil
	})
}

func batched(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	n, err := size(args[1], "n", 1)
	if err != nil {
		return nil, err
	}
	it, err := runtime.Iter(th, args[0])
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		var batch runtime.List
		for batch.Len() < n {
			item, err := runtime.NextItem(th, it)
			if err != nil {
				return nil, err
			}
			if item == nil {
				break
			}
			if err := batch.Append(item); err != nil {
				return nil, err
			}
		}
		if batch.Len() == 0 {
			return nil, nil
		}
		return runtime.Tuple(batch.Items), nil
	})
}

func chain(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	sources, err := runtime.Iter(th, args[0])
	var it runtime.Iterator
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		for {
			if it != nil {
				if item, err := runtime.NextItem(th, it); item != nil || err != nil {
					return item, err
				}
			}
			source, err := sources.Next(th)
			if source == nil {
				return nil, err
			}
			if it, err = runtime.Iter(th, source); err != nil {
				return nil, err
			}
		}
	})
}

func compress(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	it, err := runtime.Iter(th, args[0])
	if err != nil {
		return nil, err
	}
	selectors, err := runtime.Iter(th, args[1])
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		for {
			item, err := it.Next(th)
			if item == nil {
				return nil, err
			}
			selector, err := selectors.Next(th)
			if selector == nil {
				return nil, err
			}
			if runtime.Truth(selector) {
				return item, nil
			}
		}
	})
}

func count(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	for _, arg := range args {
		if _, ok := runtime.AsInt(arg); !ok && !runtime.IsInstance(arg, runtime.FloatType) {
			return nil, runtime.Errorf(runtime.TypeError, "a number is required")
		}
	}
	next, step := args[0], args[1]
	if n, ok := runtime.AsInt(next); ok && runtime.Is(step, runtime.MakeInt(1)) {
		next = n
	}
	return iterator(self, nil, func(th *runtime.Thread) (runtime.Value, error) {
		after, err := runtime.Binary(th, runtime.Add, next, step)
		if err != nil {
			return nil, err
		}
		item := next
		next = after
		return item, nil
	})
}

func cycle(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	it, err := runtime.Iter(th, args[0])
	var saved runtime.List
	place := -1
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		if place < 0 {
			item, err := runtime.NextItem(th, it)
			if err != nil {
				return nil, err
			}
			if item != nil {
				return item, saved.Append(item)
			}
			if saved.Len() == 0 {
				return nil, nil
			}
		}
		place = (place + 1) % saved.Len()
		return saved.Items[place], nil
	})
}

// filter makes dropwhile, filterfalse and takewhile.
func filter(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	it, err := runtime.Iter(th, args[1])
	kind, predicate, dropped := self.(*runtime.Type).Name, args[0], false
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		for {
			item, err := it.Next(th)
			if item == nil || dropped {
				return item, err
			}
			verdict := item
			if kind != "filterfalse" || !runtime.IsNone(predicate) {
				if verdict, err = runtime.Call(th, predicate, []runtime.Value{item}, nil); err != nil {
					return nil, err
				}
			}
			if takes := kind == "takewhile"; runtime.Truth(verdict) == takes {
				dropped = kind == "dropwhile"
				return item, nil
			} else if takes {
				return nil, nil
			}
		}
	})
}

// A grouping is the state that groupby shares with its groups.
type grouping struct {
	source     runtime.Iterator
	keyFunc    runtime.Value
	item, key  runtime.Value // read ahead, or nil
	target     runtime.Value // the key of the newest group
	generation int           // only the newest group yields items
}

func (g *grouping) step(th *runtime.Thread) (bool, error) {
	item, err := runtime.NextItem(th, g.source)
	if item == nil {
		return false, err
	}
	key, err := apply(th, g.keyFunc, item)
	if err == nil {
		g.item, g.key = item, key
	}
	return err == nil, err
}

func (g *grouping) nextGroup(th *runtime.Thread) (runtime.Value, error) {
	g.generation++
	for {
		if g.key != nil {
			if g.target == nil {
				break
			}
			same, err := runtime.Same(th, g.target, g.key)
			if err != nil {
				return nil, err
			}
			if !same {
				break
			}
		}
		if more, err := g.step(th); !more {
			return nil, err
		}
	}
	g.target = g.key
	generation := g.generation
	group, err := iterator(grouperType, nil, func(th *runtime.Thread) (runtime.Value, error) {
		if generation != g.generation {
			return nil, nil
		}
		if g.item == nil {
			if more, err := g.step(th); !more {
				return nil, err
			}
		}
		if same, err := runtime.Same(th, g.target, g.key); !same || err != nil {
			return nil, err
		}
		item := g.item
		g.item, g.key = nil, nil
		return item, nil
	})
	return runtime.Tuple{g.key, group}, err
}

func groupBy(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	it, err := runtime.Iter(th, args[0])
	return iterator(self, err, (&grouping{source: it, keyFunc: args[1]}).nextGroup)
}

func islice(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	given, bounds := args[1:], [3]int{0, math.MaxInt, 1}
	if args[2] == nil {
		given = []runtime.Value{nil, args[1]}
	}
	for i, bound := range given {
		if runtime.IsNone(bound) {
			continue
		}
		n, err := runtime.ToIndex(bound)
		if err != nil || n < 0 || i == 2 && n == 0 {
			return nil, runtime.Errorf(runtime.ValueError, "Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
		}
		bounds[i] = n
	}
	next, stop, step, taken := bounds[0], bounds[1], bounds[2], 0
	it, err := runtime.Iter(th, args[0])
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		for ; taken < next; taken++ {
			if item, err := it.Next(th); item == nil {
				return nil, err
			}
		}
		if taken >= stop {
			return nil, nil
		}
		taken, next = taken+1, next+min(step, stop-next)
		return it.Next(th)
	})
}

func pairwise(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	it, err := runtime.Iter(th, args[0])
	var previous runtime.Value
	return iterator(self, err, func(th *runtime.Thread) (item runtime.Value, err error) {
		if previous == nil {
			if previous, err = it.Next(th); previous == nil {
				return nil, err
			}
		}
		if item, err = it.Next(th); item == nil {
			return nil, err
		}
		pair := runtime.Tuple{previous, item}
		previous = item
		return pair, nil
	})
}

func repeat(_ *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	item, left := args[0], math.MaxInt
	var err error
	if args[1] != nil {
		left, err = runtime.ToIndex(args[1])
	}
	return iterator(self, err, func(*runtime.Thread) (runtime.Value, error) {
		if left <= 0 {
			return nil, nil
		}
		left--
		return item, nil
	})
}

func starMap(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	it, err := runtime.Iter(th, args[1])
	fn := args[0]
	return iterator(self, err, func(th *runtime.Thread) (runtime.Value, error) {
		item, err := it.Next(th)
		if item == nil {
			return nil, err
		}
		spread, err := runtime.Collect(th, item)
		if err != nil {
			return nil, err
		}
		return runtime.Call(th, fn, spread, nil)
	})
}

func zipLongest(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	var sources []runtime.Iterator
	for _, iterable := range args[0].(runtime.Tuple) {
		it, err := runtime.Iter(th, iterable)
		if err != nil {
			return nil, err
		}
		sources = append(sources, it)
	}
	fill, active := args[1], len(sources)
	return iterator(self, nil, func(th *runtime.Thread) (runtime.Value, error) {
		row := slices.Repeat(runtime.Tuple{fill}, len(sources))
		for i, it := range sources {
			if it == nil {
				continue
			}
			item, err := runtime.NextItem(th, it)
			if err != nil {
				return nil, err
			}
			if item == nil {
				sources[i], active = nil, active-1
			} else {
				row[i] = item
			}
		}
		if active == 0 {
			return nil, nil
		}
		return row, nil
	})
}
