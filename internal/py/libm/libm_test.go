package libm

import (
	"math"
	"testing"
)

// The wanted values are glibc's.
func TestFunctions(t *testing.T) {
	for _, test := range []struct {
		name    string
		fn      func(float64) float64
		x, want float64
	}{
		{"Exp", Exp, 1, 2.718281828459045},
		{"Exp", Exp, -0.3, 0.7408182206817179},
		{"Exp", Exp, 709.7, 1.6549840276802644e+308},
		{"Exp", Exp, -740.5, 2.5e-322},
		{"Exp2", Exp2, 0.5, 1.4142135623730951},
		{"Exp2", Exp2, -1074, 5e-324},
		{"Log", Log, 10, 2.302585092994046},
		{"Log", Log, 1.0000000000000002, 2.2204460492503128e-16},
		{"Log", Log, 5e-324, -744.4400719213812},
		{"Log2", Log2, 10, 3.321928094887362},
		{"Log2", Log2, 536870912, 29.0},
		{"Log10", Log10, 1000, 3.0},
		{"Log10", Log10, 1e-05, -5.0},
		{"Log10", Log10, 0.3, -0.5228787452803376},
		{"Log10", Log10, 1e+23, 23.0},
		{"Sin", Sin, 3.141592653589793, 1.2246467991473532e-16},
		{"Sin", Sin, 1, 0.8414709848078965},
		{"Sin", Sin, 1e+22, -0.8522008497671888},
		{"Sin", Sin, 1.7e+308, -0.5952560848632077},
		{"Cos", Cos, 1.5707963267948966, 6.123233995736766e-17},
		{"Cos", Cos, -3, -0.9899924966004454},
		{"Cos", Cos, 1e+22, 0.523214785395139},
		{"Tan", Tan, 0.7853981633974483, 0.9999999999999999},
		{"Tan", Tan, 1.5707963267948966, 1.633123935319537e+16},
		{"Asin", Asin, 0.5, 0.5235987755982989},
		{"Asin", Asin, -0.999999, -1.5693821131146521},
		{"Acos", Acos, 0.5, 1.0471975511965979},
		{"Acos", Acos, 0.999999, 0.0014142136802445852},
		{"Atan", Atan, 1, 0.7853981633974483},
		{"Atan", Atan, -100000.0, -1.570786326794897},
	} {
		if got := test.fn(test.x); got != test.want {
			t.Errorf("%s(%v) = %v, want %v", test.name, test.x, got, test.want)
		}
		if got := test.fn(math.NaN()); !math.IsNaN(got) {
			t.Errorf("%s(NaN) = %v", test.name, got)
		}
	}
}

func TestPow(t *testing.T) {
	for _, test := range [][3]float64{
		{10, 22, 1e+22},
		{10, 23, 1.0000000000000001e+23},
		{10, 210, 1.0000000000000001e+210},
		{10, -5, 1e-05},
		{1.1, 100, 13780.61233982238},
		{8, 0.3333333333333333, 2.0},
		{1000, 0.3333333333333333, 9.999999999999998},
		{-1.5, 101, -6.098417663028229e+17},
		{0.5, 1074, 5e-324},
		{1.0000001, 1000000000.0, 2.6881038582144647e+43},
		{10, 309, math.Inf(1)},
		{-1, 1e300, 1},
	} {
		if got := Pow(test[0], test[1]); got != test[2] {
			t.Errorf("Pow(%v, %v) = %v, want %v", test[0], test[1], got, test[2])
		}
	}
}

func TestNorm(t *testing.T) {
	for _, scale := range []float64{1, 0x1p1000, 0x1p-1070} {
		if got := Norm([]float64{3 * scale, -4 * scale, 12 * scale}); got != 13*scale {
			t.Errorf("got %v, want %v", got, 13*scale)
		}
	}
}
