package libm

import "math"

var (
	ln2           = wide{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56}
	twoOverRootPi = wide{0x1.20dd750429b6dp+0, 0x1.1ae3a914fed80p-56}
)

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

func expm1(x float64) wide {
	if math.Abs(x) < 0.35 {
		return expSeries(widen(x))
	}
	m, k := exp(widen(x))
	return m.scale(k).plus(-1)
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

func log1p(x wide) wide {
	if math.Abs(x.hi) < 0.25 {
		return logSeries(x)
	}
	return log(x.plus(1))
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

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 {
	switch {
	case x > 100:
		return Exp(x)
	case !(x > -100) || math.Abs(x) < tiny*tiny:
		return math.Expm1(x)
	}
	return expm1(x).hi
}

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

// Log1p returns log(1+x).
func Log1p(x float64) float64 {
	if !ordinary(x) || x <= -1 || math.Abs(x) < tiny*tiny {
		return math.Log1p(x)
	}
	return log1p(widen(x)).hi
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

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 {
	if !ordinary(x) {
		return x
	}
	m, k := exp(log(widen(math.Abs(x))).mul(reciprocal(3)))
	return math.Copysign(m.round(k), x)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < tiny:
		return x
	case !(size < 40):
		return math.Copysign(Cosh(x), x)
	}
	e := expm1(size)
	return math.Copysign(e.add(e.div(e.plus(1))).hi/2, x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	if !(math.Abs(x) < 750) {
		return math.Cosh(x)
	}
	m, k := exp(widen(math.Abs(x)))
	return m.add(widen(1).div(m).scale(-2 * k)).round(k - 1)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	if size := math.Abs(x); size < tiny || !(size < 40) {
		return math.Tanh(x)
	}
	e := expm1(2 * math.Abs(x))
	return math.Copysign(e.div(e.plus(2)).hi, x)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case !ordinary(x) || size < tiny:
		return x
	case size > 0x1p60:
		return math.Copysign(Acosh(size), x)
	}
	return math.Copysign(log(product(x, x).plus(1).sqrt().plus(size)).hi, x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	switch {
	case !ordinary(x) || x <= 1:
		return math.Acosh(x)
	case x > 0x1p60:
		return log(widen(x)).add(ln2).hi
	}
	return log(product(x, x).plus(-1).sqrt().plus(x)).hi
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 {
	if size := math.Abs(x); size < tiny || !(size < 1) {
		return math.Atanh(x)
	}
	return log(sum(1, x).div(sum(1, -x))).hi / 2
}

// Erf returns the error function of x.
func Erf(x float64) float64 {
	if size := math.Abs(x); size < 0x1p-900 || !(size < 6) {
		return math.Erf(x)
	}
	return erf(x).hi
}

func erf(x float64) wide {
	square := product(x, x)
	term, series := widen(x), widen(x)
	for n := 1.5; math.Abs(term.hi) > math.Abs(series.hi)*0x1p-106; n++ {
		term = term.mul(square).mul(reciprocal(n))
		series = series.add(term)
	}
	m, k := exp(square.neg())
	return series.mul(m).mul(twoOverRootPi).scale(k)
}

// Erfc returns 1 - Erf(x).
func Erfc(x float64) float64 {
	switch {
	case !(-6 < x && x < 28):
		return math.Erfc(x)
	case x < 4:
		return erf(x).neg().plus(1).hi
	}
	fraction := widen(x)
	for n := 50.0; n > 0; n -= 0.5 {
		fraction = widen(n).div(fraction).plus(x)
	}
	m, k := exp(product(x, -x))
	return m.mul(twoOverRootPi).div(fraction).round(k - 1)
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
