// Package statistics is Python's statistics module. Like CPython, it sums in
// exact fractions and rounds once, so that results agree to the last bit.
package statistics

import (
	"slices"

	"github.com/rewardkit/rewardkit/internal/py/lib/math"
	"github.com/rewardkit/rewardkit/internal/py/runtime"
)

type (
	thread = runtime.Thread
	value  = runtime.Value
)

// Module is statistics.
var Module = &runtime.ModuleDef{
	Name: "statistics",
	Funcs: []runtime.Builtin{
		{Name: "correlation", Sig: "x, y, /, *, method=!", Fn: correlation},
		{Name: "covariance", Sig: "x, y, /", Fn: covariance},
		{Name: "fmean", Sig: "data, weights=None", Fn: fmean},
		{Name: "geometric_mean", Sig: "data", Fn: geometricMean},
		{Name: "harmonic_mean", Sig: "data, weights=!", Fn: harmonicMean},
		{Name: "mean", Sig: "data", Fn: mean},
		{Name: "median", Sig: "data", Fn: median},
		{Name: "median_high", Sig: "data", Fn: medianHigh},
		{Name: "median_low", Sig: "data", Fn: medianLow},
		{Name: "mode", Sig: "data", Fn: mode},
		{Name: "multimode", Sig: "data", Fn: multimode},
		{Name: "pstdev", Sig: "data, mu=None", Fn: func(th *thread, _ value, args []value) (value, error) { return deviation(th, args, 0) }},
		{Name: "pvariance", Sig: "data, mu=None", Fn: func(th *thread, _ value, args []value) (value, error) { return variance(th, args, 0) }},
		{Name: "quantiles", Sig: "data, *, n=4, method='exclusive'", Fn: quantiles},
		{Name: "stdev", Sig: "data, xbar=None", Fn: func(th *thread, _ value, args []value) (value, error) { return deviation(th, args, 1) }},
		{Name: "variance", Sig: "data, xbar=None", Fn: func(th *thread, _ value, args []value) (value, error) { return variance(th, args, 1) }},
	},
	Types: []*runtime.Type{errorType},
	Missing: "Counter Decimal Fraction LinearRegression NormalDist bisect_left bisect_right count defaultdict erf exp " +
		"fabs fsum groupby hypot itemgetter linear_regression log math median_grouped namedtuple numbers random reduce repeat sqrt sumprod sys tau",
}

var errorType = &runtime.Type{Name: "StatisticsError", Module: "statistics", Bases: []*runtime.Type{runtime.ValueError}}

// A calculator does Python's arithmetic, and nothing more after its first error.
type calculator struct {
	th  *thread
	err error
}

func (c *calculator) do(x value, op runtime.Op, y value) (result value) {
	if c.err == nil {
		result, c.err = runtime.Binary(c.th, op, x, y)
	}
	return result
}

// call calls a function of the math module.
func (c *calculator) call(name string, x value) (result value) {
	if c.err == nil {
		result, c.err = math.Module.Func(name).Call(c.th, []value{x}, nil)
	}
	return result
}

func (c *calculator) average(items []value) value {
	return c.do(c.call("fsum", runtime.Tuple(items)), runtime.Div, runtime.MakeInt(len(items)))
}

// points returns a copy of the data, which must have some least length.
func points(th *thread, data value, least int) ([]value, error) {
	items, err := runtime.Collect(th, data)
	if err == nil && len(items) < least {
		err = runtime.Errorf(errorType, "%d data points are too few: at least %d are required", len(items), least)
	}
	return slices.Clone(items), err
}

func sortedPoints(th *thread, data value, least int) ([]value, error) {
	items, err := points(th, data, least)
	if err != nil {
		return nil, err
	}
	return items, runtime.Sort(th, items, runtime.None, false)
}

func median(th *thread, _ value, args []value) (value, error) {
	items, err := sortedPoints(th, args[0], 1)
	if err != nil {
		return nil, err
	}
	c, half := calculator{th: th}, len(items)/2
	middle := items[half]
	if len(items)%2 == 0 {
		middle = c.do(c.do(items[half-1], runtime.Add, middle), runtime.Div, runtime.MakeInt(2))
	}
	return middle, c.err
}

func medianLow(th *thread, _ value, args []value) (value, error) {
	items, err := sortedPoints(th, args[0], 1)
	if err != nil {
		return nil, err
	}
	return items[(len(items)-1)/2], nil
}

func medianHigh(th *thread, _ value, args []value) (value, error) {
	items, err := sortedPoints(th, args[0], 1)
	if err != nil {
		return nil, err
	}
	return items[len(items)/2], nil
}

// commonest returns the most frequent items, in the order of their first appearance.
func commonest(th *thread, data value) (modes []value, err error) {
	counts, most := runtime.NewDict(), 0
	err = runtime.ForEach(th, data, func(item value) error {
		seen, err := counts.Get(th, item)
		count := 0
		if seen != nil {
			count, err = runtime.ToIndex(seen)
		}
		if err != nil {
			return err
		}
		most = max(most, count+1)
		return counts.Set(th, item, runtime.MakeInt(count+1))
	})
	for item, seen := range counts.All() {
		if count, _ := runtime.ToIndex(seen); count == most {
			modes = append(modes, item)
		}
	}
	return modes, err
}

func mode(th *thread, _ value, args []value) (value, error) {
	modes, err := commonest(th, args[0])
	if err != nil {
		return nil, err
	}
	if len(modes) == 0 {
		return nil, runtime.Errorf(errorType, "no mode for empty data")
	}
	return modes[0], nil
}

func multimode(th *thread, _ value, args []value) (value, error) {
	modes, err := commonest(th, args[0])
	return runtime.NewList(modes), err
}

func quantiles(th *thread, _ value, args []value) (value, error) {
	n, err := runtime.ToIndex(args[1])
	if err != nil {
		return nil, runtime.Unsupported("quantiles() with this n")
	}
	if n < 1 {
		return nil, runtime.Errorf(errorType, "n must be at least 1")
	}
	items, err := sortedPoints(th, args[0], 2)
	if err != nil {
		return nil, err
	}
	method, _ := args[2].(runtime.Str)
	if method != "inclusive" && method != "exclusive" {
		return nil, runtime.Errorf(runtime.ValueError, "Unknown method: '%s'", string(method))
	}
	c := calculator{th: th, err: runtime.CheckSize(n, 32)}
	var cuts []value
	for i := 1; i < n && c.err == nil; i++ {
		below, delta := i*(len(items)-1)/n, i*(len(items)-1)%n
		if method == "exclusive" {
			above := min(max(i*(len(items)+1)/n, 1), len(items)-1)
			below, delta = above-1, i*(len(items)+1)-above*n
		}
		low, high := c.do(items[below], runtime.Mul, runtime.MakeInt(n-delta)), c.do(items[below+1], runtime.Mul, runtime.MakeInt(delta))
		cuts = append(cuts, c.do(c.do(low, runtime.Add, high), runtime.Div, args[1]))
	}
	return runtime.NewList(cuts), c.err
}

func fmean(th *thread, _ value, args []value) (value, error) {
	items, err := points(th, args[0], 1)
	if err != nil {
		return nil, err
	}
	c := calculator{th: th}
	if runtime.IsNone(args[1]) {
		result := c.average(items)
		return result, c.err
	}
	weights, err := points(th, args[1], 0)
	if err != nil {
		return nil, err
	}
	if len(weights) != len(items) {
		return nil, runtime.Errorf(errorType, "data and weights must be the same length")
	}
	return c.ratio(c.sumProducts(items, weights), c.call("fsum", runtime.Tuple(weights)), "sum of weights must be non-zero")
}

// ratio divides, with a StatisticsError for a zero divisor.
func (c *calculator) ratio(x, y value, ifZero string) (value, error) {
	if c.err == nil && !runtime.Truth(y) {
		return nil, runtime.Errorf(errorType, "%s", ifZero)
	}
	result := c.do(x, runtime.Div, y)
	return result, c.err
}

func geometricMean(th *thread, _ value, args []value) (value, error) {
	items, err := points(th, args[0], 1)
	c := calculator{th: th, err: err}
	for i, item := range items {
		items[i] = c.call("log", item)
	}
	result := c.call("exp", c.average(items))
	if runtime.Raised(c.err, runtime.ValueError) {
		return nil, runtime.Errorf(errorType, "geometric mean requires a non-empty dataset containing positive numbers")
	}
	return result, c.err
}

// deviations returns two series of one length, each less its mean.
func deviations(c *calculator, args []value) (x, y []value, err error) {
	var series [2][]value
	for i := range series {
		if _, err = runtime.Len(c.th, args[i]); err == nil {
			series[i], err = points(c.th, args[i], 2)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if len(series[0]) != len(series[1]) {
		return nil, nil, runtime.Errorf(errorType, "both inputs must have the same number of data points")
	}
	for _, items := range series {
		center := c.average(items)
		for i, item := range items {
			items[i] = c.do(item, runtime.Sub, center)
		}
	}
	return series[0], series[1], nil
}

func correlation(th *thread, _ value, args []value) (value, error) {
	c := calculator{th: th}
	x, y, err := deviations(&c, args)
	if err != nil {
		return nil, err
	}
	spread := c.call("sqrt", c.do(c.sumProducts(x, x), runtime.Mul, c.sumProducts(y, y)))
	return c.ratio(c.sumProducts(x, y), spread, "at least one of the inputs is constant")
}

func covariance(th *thread, _ value, args []value) (value, error) {
	c := calculator{th: th}
	x, y, err := deviations(&c, args)
	if err != nil {
		return nil, err
	}
	return c.ratio(c.sumProducts(x, y), runtime.MakeInt(len(x)-1), "covariance requires at least two data points")
}
