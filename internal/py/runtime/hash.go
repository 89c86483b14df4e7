package runtime

import (
	"math"
	"math/big"
	"math/bits"

	"go.starlark.net/starlark"
)

// hashModulus is the prime by which numbers are hashed, so that equal numbers
// hash alike whatever their types.
const hashModulus = 1<<61 - 1

// Hash returns hash(v). Numbers, None and tuples of them hash as in CPython,
// which gives sets of them CPython's order. Strings hash alike in every run.
func Hash(th *Thread, v Value) (int64, error) {
	switch x := v.(type) {
	case Str:
		return hashString(string(x)), nil
	case Int:
		return hashInt(x), nil
	case Bool:
		n, _ := AsInt(x)
		return hashInt(n), nil
	case Float:
		if math.IsNaN(float64(x)) {
			return ID(v) >> 3, nil
		}
		return hashFloat(float64(x)), nil
	case Bytes:
		return hashString(string(x)), nil
	case starlark.NoneType:
		return 0xfca86420, nil
	case Tuple:
		return hashTuple(th, x)
	case Hasher:
		return x.PyHash(th)
	case Comparer, lister:
		return 0, errUnhashable(v)
	}
	return ID(v) >> 3, nil
}

func errUnhashable(v Value) error { return Errorf(TypeError, "unhashable type: '%s'", TypeName(v)) }

// hashString is FNV-1a, with its high bits folded into the low ones that tables use.
func hashString(s string) int64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return int64(h ^ h>>32)
}

// avoidMinusOne follows CPython, where a hash of -1 means failure.
func avoidMinusOne(h int64) int64 {
	if h == -1 {
		return -2
	}
	return h
}

func hashInt(n Int) int64 {
	if small, ok := n.Int64(); ok {
		return avoidMinusOne(small % hashModulus)
	}
	large := n.BigInt()
	return avoidMinusOne(large.Rem(large, big.NewInt(hashModulus)).Int64())
}

func hashFloat(f float64) int64 {
	h := int64(314159)
	if isFinite(f) {
		// To multiply by a power of two, modulo 2**61 - 1, is to rotate 61 bits.
		fraction, exponent := math.Frexp(math.Abs(f))
		mantissa, turn := uint64(fraction*(1<<53)), ((exponent-53)%61+61)%61
		h = int64(mantissa<<turn&hashModulus | mantissa>>(61-turn))
	}
	if f < 0 {
		h = -h
	}
	return avoidMinusOne(h)
}

// hashTuple is the variant of xxHash that CPython uses.
func hashTuple(th *Thread, items []Value) (int64, error) {
	const prime1, prime2, prime5 = 11400714785074694791, 14029467366897019727, 2870177450012600261
	if err := th.Nest(); err != nil {
		return 0, err
	}
	defer th.Unnest()
	sum := uint64(prime5)
	for _, item := range items {
		h, err := Hash(th, item)
		if err != nil {
			return 0, err
		}
		sum = bits.RotateLeft64(sum+uint64(h)*prime2, 31) * prime1
	}
	return avoidMinusOne(int64(sum + (uint64(len(items)) ^ prime5 ^ 3527539))), nil
}
