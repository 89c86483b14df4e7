// Package libm has the C library's elementary functions, correctly rounded.
//
// CPython calls the C library, and glibc and musl nearly always round these
// functions correctly, while Go's math is often a bit or two away: enough to
// turn math.log(8, 2) == 3 or a floor. So each function here computes about
// 100 bits, as the sum of two floats, and rounds once. Arguments outside a
// function's domain, zeros, infinities and NaN are left to package math.
//
// Conversions such as float64(a*b) keep the compiler from fusing a product
// with a sum, so that every processor gives the same result.
package libm

import (
	"math"
	"math/big"
)

// A wide is the number hi+lo, where hi is the float nearest to it.
type wide struct{ hi, lo float64 }

func widen(x float64) wide { return wide{x, 0} }

// sum is a+b exactly.
func sum(a, b float64) wide {
	hi := a + b
	part := hi - a
	return wide{hi, (a - (hi - part)) + (b - part)}
}

// product is a*b exactly.
func product(a, b float64) wide {
	hi := float64(a * b)
	return wide{hi, math.FMA(a, b, -hi)}
}

// reciprocal is 1/n.
func reciprocal(n float64) wide {
	hi := 1 / n
	return wide{hi, float64(math.FMA(-hi, n, 1) * hi)}
}

// normal is hi+lo exactly, for a lo no larger than hi.
func normal(hi, lo float64) wide {
	total := hi + lo
	return wide{total, lo - (total - hi)}
}

func (a wide) neg() wide           { return wide{-a.hi, -a.lo} }
func (a wide) sub(b wide) wide     { return a.add(b.neg()) }
func (a wide) scale(exp int) wide  { return wide{math.Ldexp(a.hi, exp), math.Ldexp(a.lo, exp)} }
func (a wide) plus(b float64) wide { s := sum(a.hi, b); return normal(s.hi, s.lo+a.lo) }

func (a wide) add(b wide) wide {
	high, low := sum(a.hi, b.hi), sum(a.lo, b.lo)
	high = normal(high.hi, high.lo+low.hi)
	return normal(high.hi, high.lo+low.lo)
}

func (a wide) mul(b wide) wide {
	p := product(a.hi, b.hi)
	return normal(p.hi, math.FMA(a.hi, b.lo, math.FMA(a.lo, b.hi, p.lo)))
}

func (a wide) div(b wide) wide {
	q := a.hi / b.hi
	return normal(q, a.sub(b.mul(widen(q))).hi/b.hi)
}

func (a wide) sqrt() wide {
	if a.hi == 0 {
		return a
	}
	root := math.Sqrt(a.hi)
	return normal(root, a.sub(product(root, root)).hi/(2*root))
}

// round returns the float nearest to a * 2**exp.
func (a wide) round(exp int) float64 {
	if x := math.Ldexp(a.hi, exp); math.Abs(x) > 0x1p-1022 {
		return x
	}
	// A subnormal has fewer bits than hi, and rounding hi would round twice.
	exact := big.NewFloat(a.hi).SetPrec(256)
	x, _ := exact.SetMantExp(exact.Add(exact, big.NewFloat(a.lo)), exp).Float64()
	return x
}

// ordinary reports whether x is finite and not zero.
func ordinary(x float64) bool {
	return x != 0 && math.Abs(x) <= math.MaxFloat64
}

// tiny is the size below which an odd function with slope 1 at 0 rounds to its argument.
const tiny = 0x1p-28
