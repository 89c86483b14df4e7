def raises(kind, action):
    try:
        action()
    except Exception as error:
        return type(error) is kind
    return False


# Functions read and change the module's variables.
count = 0


def bump():
    global count, made_later
    count += 1
    made_later = "yes"


bump()
bump()
assert (count, made_later) == (2, "yes")
del made_later
assert raises(NameError, lambda: made_later)

# A built-in shows again once the global that hid it is gone.
assert len("ab") == 2
len = None
assert len is None
del len
assert len("abc") == 3


def unassigned(flag):
    if flag:
        x = 1
    return x


def deleted():
    x = 1
    del x
    return x


def deleted_twice():
    x = 1
    del x
    del x


def only_annotated():
    count: int
    return count


def free_and_unassigned():
    def inner():
        return x

    inner()
    x = 1


def augmented_global():
    count += 1


def unassigned_under_try():
    try:
        return x
    except UnboundLocalError:
        pass
    x = "caught"
    return x


assert unassigned(True) == 1
assert raises(UnboundLocalError, lambda: unassigned(False))
assert raises(UnboundLocalError, deleted)
assert raises(UnboundLocalError, deleted_twice)
assert raises(UnboundLocalError, only_annotated)
assert raises(NameError, free_and_unassigned)
assert raises(UnboundLocalError, augmented_global)
assert unassigned_under_try() == "caught"


def counter(total):
    def middle():
        def add(n):
            nonlocal total
            total += n
            return total

        return add

    return middle()


first, second = counter(0), counter(10)
assert [first(1), first(2), second(1)] == [1, 3, 11]


def global_skips_the_enclosing_function():
    count = "local"

    def inner():
        global count
        return (lambda: count)()

    return inner(), count


assert global_skips_the_enclosing_function() == (2, "local")

# Closures bind late, and each run of a comprehension has its own variables.
assert [f() for f in [lambda: n for n in range(3)]] == [2, 2, 2]
assert [f() for f in [lambda n=n: n for n in range(3)]] == [0, 1, 2]
assert [row[0]() for row in [[lambda: n for n in range(k)] for k in (1, 2)]] == [0, 1]


def comprehension_scope():
    n = [1, 2]
    return [n for n in n], {n: n for n in n}, {n for n in n}, list(n for n in n), n


assert comprehension_scope() == ([1, 2], {1: 1, 2: 2}, {1, 2}, [1, 2], [1, 2])


def walrus():
    total = 0
    sums = [[(total := total + n) for n in row] for row in ([1, 2], [3])]
    lazy = (last := n for n in "ab")
    next(lazy)
    return sums, total, last, (lambda: (total := "own"))(), total


assert walrus() == ([[1, 3], [6]], 6, "a", "own", 6)
assert [(top := n) for n in (1, 2)] == [1, 2] and top == 2


def handler_name_is_unbound(leave):
    error = "before"
    for _ in range(1):
        try:
            raise KeyError
        except KeyError as error:
            if leave:
                break
    return error


assert raises(UnboundLocalError, lambda: handler_name_is_unbound(True))
assert raises(UnboundLocalError, lambda: handler_name_is_unbound(False))


# Starlark's own words are ordinary names.
def load(fail, struct=1):
    return fail + struct


assert load(1) == 2
assert __name__ != "__main__" or __package__ is None
