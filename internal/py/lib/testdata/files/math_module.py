import math

from report import outcome, show

edges = [0, -0.0, 1, -1, True, math.inf, -math.inf, math.nan, 10**400, "1"]
for fn in [
    math.acos, math.asin, math.atan, math.cos,
    math.degrees, math.exp, math.exp2, math.fabs, math.frexp, math.isfinite,
    math.isinf, math.isnan, math.log, math.log10, math.log2, math.modf, math.radians,
    math.sin, math.sqrt, math.tan, math.ulp,
]:
    print(fn.__name__, *[outcome(fn, x) for x in edges])
for fn in [math.ceil, math.floor, math.trunc, math.factorial, math.isqrt]:
    print(fn.__name__, *[outcome(fn, x) for x in [0, True, 25, -1, -2.5, 1e20, math.inf, math.nan, None]])
pairs = [(0, -1), (-8, 0.5), (7, -2), (-0.0, 0), (1, math.inf), (-math.inf, 3), (math.nan, 0), (1e308, 2), (8, 2), (5, 1)]
for fn in [math.atan2, math.copysign, math.fmod, math.hypot, math.ldexp, math.log, math.nextafter, math.pow, math.remainder]:
    print(fn.__name__, *[outcome(fn, *pair) for pair in pairs])
for fn in [math.comb, math.perm, math.gcd, math.lcm]:
    print(fn.__name__, *[outcome(fn, *args) for args in [(), (6,), (0, 0), (30, 12), (3, 5), (-4, 6), (2.0, 1), (10**20, 2)]])
for numbers in [[], [0.1] * 10, [1e100, 1, -1e100], [1e308, 1e308], [math.inf, -math.inf], [math.nan, 1], [-0.0], [1e16, 1, 1e-16]]:
    print(outcome(math.fsum, numbers), outcome(math.prod, numbers), outcome(math.dist, numbers, [0] * len(numbers)))
print(outcome(math.exp, 710), outcome(math.exp2, 1024), math.degrees(1e308), math.tau, math.e)
print(math.isclose(0.1 + 0.2, 0.3), math.isclose(1e-12, 0), math.isclose(1e-12, 0, abs_tol=1e-9), math.isclose(math.inf, 1e308, rel_tol=9))
show(math.isclose, 1, 1, rel_tol=-1)
show(math.dist, [1], [1, 2])
