def raises(kind, action):
    try:
        action()
    except Exception as error:
        return type(error) is kind
    return False


def find(items, wanted):
    for item in items:
        if item == wanted:
            break
    else:
        return "none"
    return item


def count_down(n, stop):
    while n:
        n -= 1
        if n == stop:
            break
        continue
    else:
        return "ended"
    return n


assert [find([1, 2], 2), find([1, 2], 3), find([], 0)] == [2, "none", "none"]
assert [count_down(3, 1), count_down(3, 9), count_down(0, 0)] == [1, "ended", "ended"]

# A break in else belongs to the loop around.
log = []
for i in range(3):
    for j in ():
        pass
    else:
        if i == 1:
            break
        log.append(i)
assert log == [0] and i == 1


def through_blocks(action):
    log = []
    for n in range(2):
        try:
            try:
                for _ in range(2):
                    try:
                        break
                    finally:
                        log.append("own loop")
                if action == "break":
                    break
                if action == "continue":
                    continue
                if action == "return":
                    return log
                if action == "raise":
                    raise KeyError
            except ValueError:
                log.append("wrong handler")
            else:
                log.append("else")
            finally:
                log.append("finally")
        except (IndexError, KeyError):
            log.append("handler")
            break
        log.append(n)
    return log + ["end"]


assert through_blocks("") == ["own loop", "else", "finally", 0, "own loop", "else", "finally", 1, "end"]
assert through_blocks("break") == ["own loop", "finally", "end"]
assert through_blocks("continue") == ["own loop", "finally"] * 2 + ["end"]
assert through_blocks("return") == ["own loop", "finally"]
assert through_blocks("raise") == ["own loop", "finally", "handler", "end"]


def finally_swallows():
    for _ in range(2):
        try:
            raise KeyError
        finally:
            continue
    try:
        raise KeyError
    finally:
        return None


def returns_before_finally():
    x = 1
    try:
        return x
    finally:
        x = 2


assert finally_swallows() is None and returns_before_finally() == 1


class Base(Exception):
    """A docstring."""


class Derived(Base, ValueError): ...


def caught(action):
    try:
        action()
    except BaseException as error:
        return error


def throw(error):
    raise error


def chained(cause):
    try:
        {}["k"]
    except KeyError as error:
        if cause == "implicit":
            [][0]
        raise Derived("new") from (error if cause == "explicit" else None)


def fails_in_finally():
    try:
        raise KeyError
    finally:
        1 / 0


def reraise():
    raise


def reraises_after_inner_handler():
    try:
        raise Base("outer")
    except Base:
        caught(lambda: 1 / 0)
        reraise()


def bad_handler():
    try:
        raise KeyError
    except (KeyError, "text"):
        pass


error = caught(lambda: chained("implicit"))
assert type(error) is IndexError and type(error.__context__) is KeyError and error.__cause__ is None
error = caught(lambda: chained("explicit"))
assert isinstance(error, ValueError) and isinstance(error, Base) and error.__cause__ is error.__context__
error = caught(lambda: chained("none"))
assert error.__cause__ is None and error.__suppress_context__ and type(error.__context__) is KeyError
assert type(caught(fails_in_finally).__context__) is KeyError
assert caught(lambda: 1 / 0).__context__ is None
assert caught(reraises_after_inner_handler).args == ("outer",)
assert caught(lambda: throw(Base)).args == ()
assert raises(RuntimeError, reraise)
assert raises(TypeError, lambda: throw("text")) and raises(TypeError, lambda: throw(int))
assert raises(TypeError, bad_handler)


def asserts(message):
    assert True, 1 / 0
    assert [], message


def not_a_manager():
    with 1:
        pass


assert caught(lambda: asserts((1, 2))).args == ((1, 2),)
assert raises(TypeError, not_a_manager)
