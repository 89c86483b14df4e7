from expect import raises, same

nan, inf = float("nan"), float("inf")

same([7 // -2, 7 % -2, -7 // 2, -7 % 2, divmod(-(10**20), 3)], [-4, -1, -4, 1, (-33333333333333333334, 2)])
same([2**63 - 1 + 1, -(2**63) - 1, 2**32 * 2**32], [9223372036854775808, -9223372036854775809, 18446744073709551616])
same([-(2**63) // -1, 1 << 64, -1 >> 200, ~(2**64) & 0xFF], [9223372036854775808, 18446744073709551616, -1, 255])
same([10**400 / 10**399, (2**53 + 1) / 1, (2**54 + 3) / 2, 1 / 10**400], [10.0, 2.0**53, 2.0**53 + 2, 0.0])
same([2**-1, pow(3, -1, 7), pow(2, 10, -7), 0**0], [0.5, 5, -5, 1])
same([1 // 0.1, 1 % 0.1, -1 % inf, 6.0 % -3], [9.0, 0.09999999999999995, inf, -0.0])
same([True + True, True & False, True | 2, -True, isinstance(True, int)], [2, False, 3, -1, True])
same([round(2.5), round(3.5), round(2.675, 2), round(250, -2), round(350, -2)], [2, 4, 2.67, 200, 400])

assert 2**53 + 1 != 2.0**53 and 2**53 + 1 > 2.0**53 and 10**400 < inf
assert not (nan >= 0.9 or nan < 0.9 or nan == nan) and nan != nan
assert nan in [nan] and float("nan") not in [nan] and len({nan, nan, float("nan")}) == 2
assert hash(1) == hash(1.0) == hash(True) and hash(2.0**80) == hash(2**80)

same([int(" -1_0 "), int("0x_ff", 0), int("١٢"), int(b"z", 36), int(-2.9), int(1e20)], [-10, 255, 12, 35, -2, 10**20])
same([float("1_0.5e1"), float("-Infinity"), float("1e999"), float(" .5\n")], [105.0, -inf, inf, 0.5])
same([(-2).to_bytes(2, "little", signed=True), int.from_bytes(b"\xff\xfe", signed=True)], [b"\xfe\xff", -2])
same([(0.75).as_integer_ratio(), (1.5).hex(), float.fromhex("1.8p1")], [(3, 4), "0x1.8000000000000p+0", 3.0])
same([(255).bit_length(), (-7).bit_count(), (2.0).is_integer()], [8, 3, True])

for text in ["", "1.0", "1__0", "_1", "- 1", "0x1", "²", "9" * 4301]:
    raises(ValueError, lambda: int(text))
for text in ["", ".", "1_.0", "0x1p3", "1e", "1,5"]:
    raises(ValueError, lambda: float(text))
for action in [lambda: 1 / 0, lambda: 1 % 0, lambda: 1.0 // 0, lambda: 0**-1]:
    raises(ZeroDivisionError, action)
for action in [lambda: 10**400 + 0.5, lambda: 10**400 / 3, lambda: 2.0**1024, lambda: int(inf)]:
    raises(OverflowError, action)
for action in [lambda: 1 + "1", lambda: 1.0 << 1, lambda: None < 1, lambda: int(None)]:
    raises(TypeError, action)
for action in [lambda: str(10**4300), lambda: int(nan), lambda: 1 << -1, lambda: int("010", 0)]:
    raises(ValueError, action)
