package itertools

import (
	"slices"

	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

const itemSize = 16

// tuples yields, in lexical order, one item of each pool. seek returns the
// first index, from some index on, that may follow those chosen so far.
func tuples(class runtime.Value, pools [][]runtime.Value, seek func(chosen []int, from int) int) (runtime.Value, error) {
	var chosen []int
	from := 0
	return iterator(class, nil, func(*runtime.Thread) (runtime.Value, error) {
		for from >= 0 {
			depth := len(chosen)
			var found runtime.Tuple
			if depth == len(pools) {
				found = make(runtime.Tuple, depth)
				for i, index := range chosen {
					found[i] = pools[i][index]
				}
			} else if index := seek(chosen, from); index < len(pools[depth]) {
				chosen, from = append(chosen, index), 0
				continue
			}
			if from = -1; depth > 0 {
				chosen, from = chosen[:depth-1], chosen[depth-1]+1
			}
			if found != nil {
				return found, nil
			}
		}
		return nil, nil
	})
}

func product(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	times, err := size(args[1], "repeat", 0)
	if err != nil {
		return nil, err
	}
	var pools [][]runtime.Value
	for _, iterable := range args[0].(runtime.Tuple) {
		if times == 0 {
			break
		}
		pool, err := runtime.Collect(th, iterable)
		if err != nil {
			return nil, err
		}
		pools = append(pools, pool)
	}
	if slices.ContainsFunc(pools, func(pool []runtime.Value) bool { return len(pool) == 0 }) {
		pools, times = [][]runtime.Value{nil}, 1
	}
	if err := runtime.CheckSize(times, max(1, len(pools))*itemSize); err != nil {
		return nil, err
	}
	return tuples(self, slices.Repeat(pools, times), func(_ []int, from int) int { return from })
}

// selections makes permutations and the two kinds of combinations.
func selections(th *runtime.Thread, self runtime.Value, args []runtime.Value) (runtime.Value, error) {
	pool, err := runtime.Collect(th, args[0])
	if err != nil {
		return nil, err
	}
	kind, r := self.(*runtime.Type).Name, len(pool)
	if kind != "permutations" || !runtime.IsNone(args[1]) {
		if r, err = size(args[1], "r", 0); err != nil {
			return nil, err
		}
	}
	if err := runtime.CheckSize(r, itemSize); err != nil {
		return nil, err
	}
	return tuples(self, slices.Repeat([][]runtime.Value{pool}, r), func(chosen []int, from int) int {
		depth := len(chosen)
		switch {
		case kind == "permutations":
			for slices.Contains(chosen, from) {
				from++
			}
			if r > len(pool) {
				return len(pool)
			}
		case kind == "combinations":
			if depth > 0 {
				from = max(from, chosen[depth-1]+1)
			}
			if from+r-depth > len(pool) {
				return len(pool)
			}
		case depth > 0:
			from = max(from, chosen[depth-1])
		}
		return from
	})
}
