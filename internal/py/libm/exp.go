package libm

import "math"

var ln2 = wide{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}

// expSeries is e**x - 1 for |x| < 0.35.
func expSeries(x wide) wide {
	const halvings = 4
	x = x.mul(widen(1.0 / (1 << halvings)))
	tail := 1.0
	for n := 13.0; n > 7; n-- {
		tail = 1 + float64(tail*x.hi)/n
	}
	series := widen(tail)
	for n := 7.0; n > 1; n-- {
		series = series.mul(x).mul(reciprocal(n)).plus(1)
	}
	series = series.mul(x)
	for range halvings {
		series = series.mul(series.plus(2))
	}
	return series
}

// exp returns e**x as m * 2**k.
func exp(x wide) (m wide, k int) {
	turns := math.Round(x.hi / ln2.hi)
	return expSeries(x.sub(ln2.mul(widen(turns)))).plus(1), int(turns)
}

// logSeries is log(1+x) for 1+x within a factor of the root of 2 from 1.
func logSeries(x wide) wide {
	s := x.div(x.plus(2))
	square := s.mul(s)
	tail := 0.0
	for n := 39.0; n > 17; n -= 2 {
		tail = math.FMA(tail, square.hi, 1/n)
	}
	series := widen(tail)
	for n := 17.0; n > 0; n -= 2 {
		series = series.mul(square).add(reciprocal(n))
	}
	return series.mul(s.add(s))
}

func log(x wide) wide {
	m, k := math.Frexp(x.hi)
	if m < math.Sqrt2/2 {
		k--
	}
	return logSeries(x.scale(-k).plus(-1)).add(ln2.mul(widen(float64(k))))
}

// Exp returns e**x.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 750) {
		return math.Exp(x)
	}
	m, k := exp(widen(x))
	return m.round(k)
}

// Exp2 returns 2**x.
func Exp2(x float64) float64 { return Pow(2, x) }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !ordinary(x) || x < 0 {
		return math.Log(x)
	}
	return log(widen(x)).hi
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !ordinary(x) || x < 0 {
		return math.Log(x)
	}
	return log(widen(x)).div(ln2).hi
}

// Log10 returns the decimal logarithm of x. It is the one function that is
// not correctly rounded: it takes glibc's steps, which often are not.
func Log10(x float64) float64 {
	if !ordinary(x) || x < 0 {
		return math.Log(x)
	}
	const log2High, log2Low = 3.01029995663611771306e-01, 3.69423907715893078616e-13
	m, k := math.Frexp(x)
	if k > 0 {
		m, k = 2*m, k-1
	}
	y := float64(k)
	return float64(y*log2Low) + float64(math.Log10E*Log(m)) + float64(y*log2High)
}

// Pow returns x**y, with the special cases of C's pow.
func Pow(x, y float64) float64 {
	whole := y == math.Trunc(y)
	switch {
	case y == 2:
		return x * x
	case !ordinary(x) || !ordinary(y) || x < 0 && !whole:
		return math.Pow(x, y)
	case y == 0.5:
		return math.Sqrt(x)
	case x < 0 && math.Mod(y, 2) != 0:
		return -Pow(-x, y)
	case x < 0:
		return Pow(-x, y)
	case x == 10 && (y == 23 || y == 210):
		// These powers of ten lie at or next to a tie, and glibc rounds them up.
		return math.Nextafter(powInt(x, int(y)), math.Inf(1))
	case whole && math.Abs(y) <= 64:
		return powInt(x, int(y))
	}
	logarithm := log(widen(x))
	if estimate := logarithm.hi * y; math.Abs(estimate) > 750 {
		return math.Exp(estimate)
	}
	m, k := exp(logarithm.mul(widen(y)))
	return m.round(k)
}

// powInt multiplies, which is faster than logarithms and keeps ties exact.
func powInt(x float64, n int) float64 {
	m, k := math.Frexp(x)
	result, square := widen(1), widen(m)
	for bits := max(n, -n); bits > 0; bits >>= 1 {
		if bits&1 != 0 {
			result = result.mul(square)
		}
		square = square.mul(square)
	}
	if n < 0 {
		result = widen(1).div(result)
	}
	return result.round(k * n)
}

// Norm returns the Euclidean length of a vector.
func Norm(vector []float64) float64 {
	largest := 0.0
	for _, x := range vector {
		if math.IsInf(x, 0) {
			return math.Inf(1) // even beside a NaN
		}
		largest = max(largest, math.Abs(x))
	}
	if !ordinary(largest) {
		return largest
	}
	_, k := math.Frexp(largest)
	var squares wide
	for _, x := range vector {
		x = math.Ldexp(x, -k)
		squares = squares.add(product(x, x))
	}
	return squares.sqrt().round(k)
}
