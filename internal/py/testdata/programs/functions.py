def raises(kind, action):
    try:
        action()
    except Exception as error:
        return type(error) is kind
    return False


def every_kind(a, /, b, c=3, *rest, d, e=5, **extra):
    """What it says."""
    return a, b, c, rest, d, e, extra


assert every_kind(1, 2, d=4) == (1, 2, 3, (), 4, 5, {})
assert every_kind(1, d=4, b=2, a=9) == (1, 2, 3, (), 4, 5, {"a": 9})
assert every_kind(*"xy", 0, *[7], 8, **{"d": 1}, rest=2, **{"e": 0}) == ("x", "y", 0, (7, 8), 1, 0, {"rest": 2})
assert every_kind(*range(1000), d=0)[3][-1] == 999
for wrong in (
    lambda: every_kind(1, 2),
    lambda: every_kind(1, d=4),
    lambda: every_kind(1, 2, b=2, d=4),
    lambda: every_kind(1, 2, d=4, **{"d": 5}),
    lambda: every_kind(1, 2, d=4, x=1, **{"x": 5}),
    lambda: every_kind(1, 2, d=4, **{1: 5}),
    lambda: every_kind(1, 2, **[("d", 5)]),
    lambda: every_kind(*1),
    lambda: (lambda a, /: a)(a=1),
    lambda: (lambda a: a)(1, 2),
    lambda: (lambda a: a)(1, b=2),
    lambda: (lambda *, a: a)(1),
    lambda: (lambda: 0)(1),
    lambda: [None][0](),
):
    assert raises(TypeError, wrong)


def remembers(item, seen=[]):
    seen.append(item)
    return len(seen)


assert [remembers(1), remembers(2), remembers(3, [])] == [1, 2, 1]

# Attributes.
assert (every_kind.__name__, every_kind.__doc__, remembers.__doc__) == ("every_kind", "What it says.", None)
assert every_kind.__module__ == __name__ and (lambda: 0).__name__ == "<lambda>"
assert (lambda: "text")() == "text" and (lambda: "text").__doc__ is None
remembers.calls = 1
remembers.calls += 1
remembers.__name__ = "other"
assert (remembers.calls, remembers.__name__) == (2, "other")
del remembers.calls
assert not hasattr(remembers, "calls") and not hasattr(remembers, "__wrapped__")


def outer():
    def inner():
        pass

    return inner


assert outer().__qualname__ == "outer.<locals>.inner" and outer()() is None
assert outer() is not outer() and outer == outer and {outer: 1}[outer] == 1

# Decorators are evaluated from the top, then defaults, and are applied from the bottom.
log = []


def decorator(name):
    log.append(name)
    return lambda fn: log.append("apply " + name) or fn


@decorator("a")
@decorator("b")
def decorated(x: "not evaluated" = log.append("default")) -> None:
    pass


assert log == ["a", "b", "default", "apply b", "apply a"]


def depth(n):
    return 0 if n == 0 else 1 + depth(n - 1)


def endless_under_try():
    try:
        return [endless_under_try() for _ in "x"]
    finally:
        pass


assert depth(900) == 900
assert raises(RecursionError, lambda: depth(-1))
assert raises(RecursionError, endless_under_try)
assert depth(900) == 900
