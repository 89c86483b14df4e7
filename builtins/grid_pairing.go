package builtins

import (
	"cmp"
	"context"
	"hash/maphash"
	"math"
	"slices"
	"sort"
)

// A pairing gives each row of one table an equal row of the other.
//
// Under a tolerance equality is not transitive, so neither sorting nor taking
// the first row that fits is enough: this is a bipartite matching. A walk over
// both tables in sorted order pairs most rows. For each row that is left,
// augment looks for a chain of pairs that can shift to make room. Where there
// is no such chain, no pairing of all rows exists.
type pairing struct {
	*gridPair
	sketchesA              []sketch // by row
	sortedB                []sketch
	partnerOfA, partnerOfB []int // by row; -1 for none

	// By row of b: the search that last reached it, and from which row of a.
	reachedIn, reachedFrom []int
}

// A sketch narrows the search for a row's equals, which have its hash and a pivot near its own.
type sketch struct {
	row     int
	hash    uint64    // of all but the numbers
	numbers []float64 // by column, with 0 for what is no number
	pivot   float64   // the number in the column that best tells rows apart
}

func (s sketch) compare(other sketch) int {
	if order := cmp.Or(cmp.Compare(s.hash, other.hash), cmp.Compare(s.pivot, other.pivot)); order != 0 {
		return order
	}
	return slices.Compare(s.numbers, other.numbers)
}

func newPairing(ctx context.Context, p *gridPair) (*pairing, error) {
	if max(len(p.a.rows), len(p.b.rows))*len(p.columns) > maxGridCells {
		return nil, missf("%s and %s have more than the limit of 5 million cells each, with the blank ones", p.a.path, p.b.path)
	}
	seed := maphash.MakeSeed()
	m := &pairing{
		gridPair:    p,
		sketchesA:   p.sketch(seed, p.a.rows, func(c column) int { return c.a }),
		sortedB:     p.sketch(seed, p.b.rows, func(c column) int { return c.b }),
		partnerOfA:  slices.Repeat([]int{-1}, len(p.a.rows)),
		partnerOfB:  slices.Repeat([]int{-1}, len(p.b.rows)),
		reachedIn:   slices.Repeat([]int{-1}, len(p.b.rows)),
		reachedFrom: make([]int, len(p.b.rows)),
	}
	m.setPivots()
	sortedA := slices.Clone(m.sketchesA)
	slices.SortStableFunc(sortedA, sketch.compare)
	slices.SortStableFunc(m.sortedB, sketch.compare)
	for as, bs := sortedA, m.sortedB; len(as) > 0 && len(bs) > 0 && ctx.Err() == nil; {
		switch a, b := as[0], bs[0]; {
		case m.fits(a.row, b.row):
			m.partnerOfA[a.row], m.partnerOfB[b.row] = b.row, a.row
			as, bs = as[1:], bs[1:]
		case a.compare(b) < 0:
			as = as[1:]
		default:
			bs = bs[1:]
		}
	}
	return m, ctx.Err()
}

func (p *gridPair) sketch(seed maphash.Seed, rows []row, index func(column) int) []sketch {
	sketches := make([]sketch, len(rows))
	var hash maphash.Hash
	for i, r := range rows {
		hash.SetSeed(seed)
		numbers := make([]float64, len(p.columns))
		for k, column := range p.columns {
			switch c := r.at(index(column)); {
			case isNumber(c.value):
				x, _ := toFloat(c.value)
				numbers[k] = max(-math.MaxFloat64, min(x, math.MaxFloat64))
			case c.value != nil:
				maphash.WriteComparable(&hash, c.value)
			default:
				_, _ = hash.WriteString(c.text)
			}
			_ = hash.WriteByte(0)
		}
		sketches[i] = sketch{row: i, hash: hash.Sum64(), numbers: numbers}
	}
	return sketches
}

// setPivots picks the column whose numbers fall into the most groups that are further apart than the tolerance.
func (m *pairing) setPivots() {
	pivot, most := 0, 0
	numbers := make([]float64, len(m.sortedB))
	for k := range m.columns {
		for j, s := range m.sortedB {
			numbers[j] = s.numbers[k]
		}
		slices.Sort(numbers)
		groups, start := 0, math.Inf(-1)
		for _, x := range numbers {
			if x-start > 2*m.tolerance.rough {
				groups, start = groups+1, x
			}
		}
		if groups > most {
			pivot, most = k, groups
		}
	}
	for _, sketches := range [][]sketch{m.sketchesA, m.sortedB} {
		for i := range sketches {
			sketches[i].pivot = sketches[i].numbers[pivot]
		}
	}
}

func (m *pairing) fits(i, j int) bool { return m.differsAt(m.a.rows[i], m.b.rows[j]) < 0 }

// candidates returns rows of b, among which are all that equal a row of a.
func (m *pairing) candidates(i int) []sketch {
	s := m.sketchesA[i]
	reach := m.tolerance.rough + rounding(math.Abs(s.pivot)+m.tolerance.rough)
	against := func(j int, pivot float64) int {
		return cmp.Or(cmp.Compare(m.sortedB[j].hash, s.hash), cmp.Compare(m.sortedB[j].pivot, pivot))
	}
	from := sort.Search(len(m.sortedB), func(j int) bool { return against(j, s.pivot-reach) >= 0 })
	to := sort.Search(len(m.sortedB), func(j int) bool { return against(j, s.pivot+reach) > 0 })
	return m.sortedB[from:to]
}

// augment finds a partner for a row of a, breadth first, and keeps every paired row paired.
func (m *pairing) augment(ctx context.Context, start int) bool {
	for queue := []int{start}; len(queue) > 0 && ctx.Err() == nil; queue = queue[1:] {
		i := queue[0]
		for _, candidate := range m.candidates(i) {
			j := candidate.row
			if m.reachedIn[j] == start || !m.fits(i, j) {
				continue
			}
			m.reachedIn[j], m.reachedFrom[j] = start, i
			if m.partnerOfB[j] >= 0 {
				queue = append(queue, m.partnerOfB[j])
				continue
			}
			for j >= 0 {
				i = m.reachedFrom[j]
				m.partnerOfB[j] = i
				j, m.partnerOfA[i] = m.partnerOfA[i], j
			}
			return true
		}
	}
	return false
}
