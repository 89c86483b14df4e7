from expect import raises, same

same({1: "a", 1.0: "b", True: "c"}, {1: "c"})
same(dict([("a", 1)], b=2) | {"a": 3}, {"a": 3, "b": 2})
same(dict.fromkeys("ab", 0), {"a": 0, "b": 0})
assert {1: 2, 3: 4} == {3: 4, 1: 2.0} and {1: 2} != {1: 3}

squares = {n: n * n for n in range(1000)}
for n in range(0, 1000, 2):
    del squares[n]
squares.update((n, 0) for n in range(0, 1000, 2))
same(list(squares), [*range(1, 1000, 2), *range(0, 1000, 2)])
same([squares.popitem(), squares.get(998), squares.setdefault(998, 5)], [(998, 0), None, 5])
same([squares.pop(31), squares.pop(31, "gone"), next(reversed(squares))], [961, "gone", 998])

d = {1: [1]}
keys = d.keys()
d[2] = d
same(repr(d), "{1: [1], 2: {...}}")
same([keys & [2, 3], keys - {1}, [5] | keys, keys == {1, 2}], [{2}, {2}, set([5, 1, 2]), True])
assert (1, [1]) in d.items() and [1] in d.values() and keys.isdisjoint([7])
same(raises(KeyError, lambda: d[(1, 2)]).args, ((1, 2),))
raises(RuntimeError, lambda: [d.pop(key) for key in d])
raises(TypeError, lambda: {(1, []): 1})
raises(ValueError, lambda: dict(["abc"]))

a = alias = set([3, 1, 2])
same(list(a), [1, 2, 3])
same([a | {4}, a & {2.0}, a - {1}, a ^ {3, 4}], [{1, 2, 3, 4}, {2.0}, {2, 3}, {1, 2, 4}])
same([frozenset(a) - a, a.intersection([1, 2], (2, 3))], [frozenset(), {2}])
assert {1} < a <= a and not a < a and a.issubset(range(5)) and a == frozenset(a)
assert {1} in {frozenset([1])} and hash(frozenset([1, 9])) == hash(frozenset([9, 1]))
a -= {1}
a ^= {2, 5}
same(alias, {3, 5})
raises(KeyError, lambda: a.remove(1))
raises(TypeError, lambda: a | [1])
raises(TypeError, lambda: {a})
raises(AttributeError, lambda: frozenset().add)
raises(RuntimeError, lambda: [a.add(n + 100) for n in a])
