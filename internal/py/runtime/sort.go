package runtime

import (
	"math/bits"
	"slices"
)

// Sort sorts items in place, stably. key may be None or nil.
//
// It makes the comparisons that CPython 3.12 makes, in the same order: natural
// runs, extended by binary insertion, then merged with galloping in powersort's
// order. Any stable sort would do for a total order, but NaNs and sets have
// none, and then the result depends on every comparison.
func Sort(th *Thread, items []Value, key Value, reverse bool) error {
	s := sorter{th: th, all: make([]keyed, len(items)), minGallop: gallopAfter}
	for i, item := range items {
		s.all[i] = keyed{item, item}
		if !IsNone(key) {
			var err error
			if s.all[i].key, err = Call(th, key, items[i:i+1:i+1], nil); err != nil {
				return err
			}
		}
	}
	if reverse {
		slices.Reverse(s.all)
	}
	if s.sort(); s.err != nil {
		return s.err
	}
	if reverse {
		slices.Reverse(s.all)
	}
	for i := range items {
		items[i] = s.all[i].item
	}
	return nil
}

// gallopAfter is how often one run wins in a row before a merge starts to leap.
const gallopAfter = 7

type keyed struct{ key, item Value }

type sortedRun struct{ start, end, power int }

type sorter struct {
	th        *Thread
	all       []keyed
	spare     []keyed
	runs      []sortedRun
	minGallop int
	err       error // the first failure; no comparison is made after it
}

func (s *sorter) less(a, b keyed) (less bool) {
	if s.err == nil {
		s.err = s.th.Tick()
	}
	if s.err == nil {
		less, s.err = Compare(s.th, Lt, a.key, b.key)
	}
	return less
}

func (s *sorter) sort() {
	total := len(s.all)
	shift := max(bits.Len(uint(total))-6, 0)
	minRun := (total + 1<<shift - 1) >> shift
	for start := 0; start < total && s.err == nil; {
		rest := s.all[start:]
		n := s.naturalRun(rest)
		for ; n < min(minRun, len(rest)); n++ {
			s.insert(rest[:n+1])
		}
		run := sortedRun{start: start, end: start + n}
		if len(s.runs) > 0 {
			power := boundaryPower(s.runs[len(s.runs)-1], run, total)
			for len(s.runs) > 1 && s.runs[len(s.runs)-2].power > power {
				s.mergeAt(len(s.runs) - 2)
			}
			s.runs[len(s.runs)-1].power = power
		}
		s.runs = append(s.runs, run)
		start = run.end
	}
	for len(s.runs) > 1 && s.err == nil {
		i := len(s.runs) - 2
		if i > 0 && s.runs[i-1].end-s.runs[i-1].start < s.runs[i+1].end-s.runs[i+1].start {
			i--
		}
		s.mergeAt(i)
	}
}

// naturalRun returns the length of the run that starts items, and makes it ascend.
func (s *sorter) naturalRun(items []keyed) int {
	if len(items) == 1 {
		return 1
	}
	n, descending := 2, s.less(items[1], items[0])
	for n < len(items) && s.less(items[n], items[n-1]) == descending {
		n++
	}
	if descending {
		slices.Reverse(items[:n])
	}
	return n
}

// insert moves the last item to its place among the others, which are sorted.
func (s *sorter) insert(items []keyed) {
	low, high := 0, len(items)-1
	last := items[high]
	for low < high {
		if middle := (low + high) / 2; s.less(last, items[middle]) {
			high = middle
		} else {
			low = middle + 1
		}
	}
	copy(items[low+1:], items[low:])
	items[low] = last
}

// boundaryPower returns the first binary place in which the midpoints of two
// runs differ, as fractions of the total.
func boundaryPower(left, right sortedRun, total int) int {
	a, b := left.start+left.end, right.start+right.end
	for power := 1; ; power++ {
		if a >= total {
			a, b = a-total, b-total
		} else if b >= total {
			return power
		}
		a, b = 2*a, 2*b
	}
}

// gallop returns the place for key in a sorted run, searching outward from
// hint: after the items that equal it if afterEqual, else before them.
func (s *sorter) gallop(key keyed, run []keyed, hint int, afterEqual bool) int {
	goesAfter := func(i int) bool {
		if afterEqual {
			return !s.less(key, run[i])
		}
		return s.less(run[i], key)
	}
	var low, high int
	near, far := 0, 1
	if goesAfter(hint) {
		for hint+far < len(run) && goesAfter(hint+far) {
			near, far = far, 2*far+1
		}
		low, high = hint+near+1, min(hint+far, len(run))
	} else {
		for far <= hint && !goesAfter(hint-far) {
			near, far = far, 2*far+1
		}
		low, high = max(hint-far+1, 0), hint-near
	}
	for low < high {
		if middle := (low + high) / 2; goesAfter(middle) {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return high
}

func (s *sorter) mergeAt(i int) {
	start, middle, end := s.runs[i].start, s.runs[i].end, s.runs[i+1].end
	s.runs[i].end = end
	s.runs = slices.Delete(s.runs, i+1, i+2)
	if start += s.gallop(s.all[middle], s.all[start:middle], 0, true); start == middle {
		return
	}
	if end = middle + s.gallop(s.all[middle-1], s.all[middle:end], end-middle-1, false); end == middle {
		return
	}
	if middle-start <= end-middle {
		s.mergeForward(s.all[start:end], middle-start)
	} else {
		s.mergeBackward(s.all[start:end], middle-start)
	}
}

// mergeForward merges out[:split] and out[split:], given that the second
// starts the result and the first ends it.
func (s *sorter) mergeForward(out []keyed, split int) {
	s.spare = append(s.spare[:0], out[:split]...)
	a, b := s.spare, out[split:]
	// take moves n items to the result, and reports whether the rest is decided.
	take := func(from *[]keyed, n int) bool {
		out = out[copy(out, (*from)[:n]):]
		*from = (*from)[n:]
		return len(a) <= 1 || len(b) == 0
	}
	for done := take(&b, 1); !done; {
		for winsA, winsB := 0, 0; !done && max(winsA, winsB) < s.minGallop; {
			if s.less(b[0], a[0]) {
				winsA, winsB, done = 0, winsB+1, take(&b, 1)
			} else {
				winsA, winsB, done = winsA+1, 0, take(&a, 1)
			}
		}
		done = done || s.leap(func() (won int, done bool) {
			winsA := s.gallop(b[0], a, 0, true)
			if take(&a, winsA) || take(&b, 1) {
				return 0, true
			}
			winsB := s.gallop(a[0], b, 0, false)
			return max(winsA, winsB), take(&b, winsB) || take(&a, 1)
		})
	}
	take(&b, len(b))
	take(&a, len(a))
}

// mergeBackward is mergeForward from the other end, for a shorter second run.
func (s *sorter) mergeBackward(out []keyed, split int) {
	s.spare = append(s.spare[:0], out[split:]...)
	a, b := out[:split], s.spare
	take := func(from *[]keyed, n int) bool {
		copy(out[len(out)-n:], (*from)[len(*from)-n:])
		out, *from = out[:len(out)-n], (*from)[:len(*from)-n]
		return len(a) == 0 || len(b) <= 1
	}
	for done := take(&a, 1); !done; {
		for winsA, winsB := 0, 0; !done && max(winsA, winsB) < s.minGallop; {
			if s.less(b[len(b)-1], a[len(a)-1]) {
				winsA, winsB, done = winsA+1, 0, take(&a, 1)
			} else {
				winsA, winsB, done = 0, winsB+1, take(&b, 1)
			}
		}
		done = done || s.leap(func() (won int, done bool) {
			winsA := len(a) - s.gallop(b[len(b)-1], a, len(a)-1, true)
			if take(&a, winsA) || take(&b, 1) {
				return 0, true
			}
			winsB := len(b) - s.gallop(a[len(a)-1], b, len(b)-1, false)
			return max(winsA, winsB), take(&b, winsB) || take(&a, 1)
		})
	}
	take(&a, len(a))
	take(&b, len(b))
}

// leap gallops for as long as that pays, and reports whether the merge is decided.
func (s *sorter) leap(round func() (won int, done bool)) bool {
	for s.minGallop++; ; {
		s.minGallop = max(s.minGallop-1, 1)
		won, done := round()
		if done {
			return true
		}
		if won < gallopAfter {
			s.minGallop++
			return false
		}
	}
}
