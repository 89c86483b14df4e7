package libm

import (
	"math"
	"math/big"
)

// halfPi is π/2 as the sum of three floats.
var halfPi = [...]float64{0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54, -0x1.f1976b7ed8fbcp-110}

// halfPiDigits is π/2 with enough digits to reduce the largest float.
const halfPiDigits = "" +
	"1.570796326794896619231321691639751442098584699687552910487472296153908203143104" +
	"49931401741267105853399107404325664115332354692230477529111586267970406424055872" +
	"51420513509692605527798223114744774651909822144054878329667230642378241168933915" +
	"82635600954572824283461730174305227163324106696803630124570636862293503303157794" +
	"087440760460481414627045857682183946295180005665265274410233260692073475"

// reduce returns x less the nearest multiple of π/2, and that multiple modulo 4.
func reduce(x float64) (rest wide, quadrant int64) {
	if math.Abs(x) < 1<<30 {
		turns := math.Round(x / halfPi[0])
		rest = widen(x)
		for _, part := range halfPi {
			rest = rest.sub(product(turns, part))
		}
		return rest, int64(turns) & 3
	}
	const bits = 1280
	unit, _ := new(big.Float).SetPrec(bits).SetString(halfPiDigits)
	exact := big.NewFloat(x).SetPrec(bits)
	ratio := new(big.Float).Quo(exact, unit)
	turns, _ := ratio.Add(ratio, big.NewFloat(math.Copysign(0.5, x))).Int(nil)
	exact.Sub(exact, unit.Mul(unit, new(big.Float).SetInt(turns)))
	rest.hi, _ = exact.Float64()
	rest.lo, _ = exact.Sub(exact, big.NewFloat(rest.hi)).Float64()
	return rest, turns.And(turns, big.NewInt(3)).Int64()
}

// sine returns sin(x + quadrant*π/2) for |x| up to π/4.
func sine(x wide, quadrant int64) wide {
	last, series := 25.0, widen(1)
	if quadrant&1 != 0 {
		last = 26
	}
	square := x.mul(x).neg()
	for n := last; n > 1; n -= 2 {
		series = series.mul(square).mul(reciprocal(n * (n - 1))).plus(1)
	}
	if quadrant&1 == 0 {
		series = series.mul(x)
	}
	if quadrant&2 != 0 {
		return series.neg()
	}
	return series
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !ordinary(x) {
		return math.Sin(x)
	}
	return sine(reduce(x)).hi
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !ordinary(x) {
		return math.Cos(x)
	}
	rest, quadrant := reduce(x)
	return sine(rest, quadrant+1).hi
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !ordinary(x) {
		return math.Tan(x)
	}
	rest, quadrant := reduce(x)
	return sine(rest, quadrant).div(sine(rest, quadrant+1)).hi
}

// angle corrects Go's atan2 by the small turn that is left between the two directions.
func angle(y, x wide) float64 {
	guess := math.Atan2(y.hi, x.hi)
	rest, quadrant := reduce(guess)
	sin, cos := sine(rest, quadrant), sine(rest, quadrant+1)
	return guess + y.mul(cos).sub(x.mul(sin)).hi/x.mul(cos).add(y.mul(sin)).hi
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if !ordinary(x) || !ordinary(y) || math.Abs(y/x) < 0x1p-100 {
		return math.Copysign(math.Atan2(y, x), y)
	}
	_, k := math.Frexp(max(math.Abs(x), math.Abs(y)))
	return angle(widen(y).scale(-k), widen(x).scale(-k))
}

// Atan returns the arc tangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin returns the arc sine of x.
func Asin(x float64) float64 {
	if size := math.Abs(x); size < tiny || !(size < 1) {
		return math.Asin(x)
	}
	return angle(widen(x), product(x, -x).plus(1).sqrt())
}

// Acos returns the arc cosine of x.
func Acos(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Acos(x)
	}
	return angle(product(x, -x).plus(1).sqrt(), widen(x))
}
