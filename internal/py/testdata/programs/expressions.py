def raises(kind, action):
    try:
        action()
    except Exception as error:
        return type(error) is kind
    return False


log = []


def see(value):
    log.append(value)
    return value


def seen():
    values = log[:]
    del log[:]
    return values


# Order of evaluation.
table = {}
see(table)[see("key")] = see("value")
assert seen() == ["value", table, "key"]
see(table)[see("key")] += see("!")
assert seen() == [table, "key", "!"] and table == {"key": "value!"}
assert {see(1): see(2), **see({}), see(3): see(4)} and seen() == [1, 2, {}, 3, 4]
assert {see(n): see(-n) for n in (1, 2)} and seen() == [1, -1, 2, -2]
assert (lambda *a, **k: 1)(see(1), k=see(2), *see([3])) and seen() == [1, [3], 2]
assert (see(1) if see(0) else see(2)) == 2 and seen() == [0, 2]
assert f"{see(1):{see(2)}}{see(3)}" == " 13" and seen() == [1, 2, 3]
assert raises(AttributeError, lambda: None.method(see(1))) and seen() == []
items = [1]
assert [*items, items.append(2), *items] == [1, None, 1, 2]

# Chains and short circuits.
assert see(1) < see(2) <= see(2) != see(3) and seen() == [1, 2, 2, 3]
assert not see(2) < see(1) < see(0) and seen() == [2, 1]
assert 1 in [1] not in [[2]] is not None
assert [0 or "" or None, 1 and "a" and [], not [], not "a"] == [None, [], True, False]


def nested_chain(n):
    return n == 0 or 0 < n < n + nested_chain(n - 1) > n


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


assert nested_chain(3) and fibonacci(10) == 55

# Operators are Python's, not Starlark's.
assert (True == 1, 7 // -2, 2**-1, -(2**2), ~True, 1 ^ 3, "é"[0], 1 == 1.0) == (True, -4, 0.5, -4, -2, 2, "é", True)
assert not float("nan") >= 0.9 and 10**20 + 1 == 100000000000000000001
assert raises(TypeError, lambda: 1 @ 2) and raises(TypeError, lambda: 1 < "a")
assert {1: "a", 1.0: "b", True: "c"} == {1: "c"} and {*"aab", "c"} == {"a", "b", "c"}
assert f"{'é'!a} {'a'!r:>4} {1!s}{{}}" == "'\\xe9'  'a' 1{}" and f"" == ""

# Assignment.
a = b = []
a += [1]
assert a is b and b == [1]
a, b = b, a = 1, 2
assert (a, b) == (2, 1)
first, *middle, (x, [y, *z]), last = 0, 1, 2, "ab", 3
assert (first, middle, x, y, z, last) == (0, [1, 2], "a", "b", [], 3)
items = [0, 0]
(i, _), items[i] = (1, 0), "set"
assert items == [0, "set"]
i, items[i] = 0, "first"
assert items == ["first", "set"]
for items[0], (p, q) in [(1, "pq")]:
    pass
assert (items, p, q) == ([1, "set"], "p", "q")
[] = ()
items[1:] = "abc"
del items[0], (items[::2],)
assert items == ["b"]


def unpack(value):
    a, b = value


assert raises(ValueError, lambda: unpack((1,))) and raises(ValueError, lambda: unpack("abc"))
assert raises(TypeError, lambda: unpack(None))

for probed in ["a", b"a", (), [], {}, set(), 1, None]:
    assert hasattr(probed, "__iter__") == hasattr(probed, "__len__") == (probed not in (1, None)), probed
