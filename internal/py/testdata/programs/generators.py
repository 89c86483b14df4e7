def raises(kind, action):
    try:
        action()
    except Exception as error:
        return type(error) is kind
    return False


def broken():
    return (1 // n for n in (1, 0, 1))


def loop():
    for _ in broken():
        pass
    else:
        raise KeyError


def unpack():
    a, b, c = broken()


# Whatever consumes a generator passes its error on.
for consume in (
    loop,
    unpack,
    lambda: all(broken()),
    lambda: [n for n in broken()],
    lambda: {n for _ in "a" for n in broken()},
    lambda: list(n for n in broken()),
    lambda: [*broken()],
    lambda: max(*broken()),
    lambda: 2 in broken(),
):
    assert raises(ZeroDivisionError, consume)

# It runs as far as it is asked, once, and ends at an error.
assert any(broken())
pending = broken()
assert next(pending) == 1 and raises(ZeroDivisionError, lambda: next(pending)) and list(pending) == []
assert iter(pending) is pending and pending

# The first iterable is evaluated at once, and the rest late.
assert raises(TypeError, lambda: (n for n in None))
rows, floor = [1, 2], 0
pairs = ((a, b) for a in rows if a > floor for b in rows if b != a)
rows, floor = [1, 2, 3], 1
assert list(pairs) == [(2, 1), (2, 3)]

# Each generator has its own variables.
one, two = [((a, b) for a in word for b in (0, 1)) for word in ("xy", "pq")]
assert [next(one), next(two), next(one), next(two)] == [("x", 0), ("p", 0), ("x", 1), ("p", 1)]
assert [f() for f in list(lambda: n for n in range(2))] == [1, 1]
assert list([n * k for k in (1, 2)] for n, _ in ((1, 0), (2, 0))) == [[1, 2], [2, 4]]

selfish = (next(selfish) for _ in "a")
assert raises(ValueError, lambda: next(selfish))
assert raises(RuntimeError, lambda: list(next(iter(())) for _ in "a"))
assert [n for n in map(next, [iter("a"), iter(""), iter("b")])] == ["a"]

chain = iter("a")
for _ in range(5000):
    chain = (n for n in chain)
assert raises(RecursionError, lambda: next(chain))
