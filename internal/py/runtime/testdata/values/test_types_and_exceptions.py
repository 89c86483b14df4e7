from expect import raises, same

same([type(None).__name__, type(type), str.upper("a")], ["NoneType", type, "A"])
same([repr(dict[str, list[int]]), repr(int | None)], ["dict[str, list[int]]", "int | None"])
assert isinstance(None, int | None) and isinstance(1.5, (str, (int | float,))) and issubclass(bool, int)
assert hasattr([], "append") and not hasattr([], "get") and not hasattr(1, "__len__")
assert object() is not object()
raises(TypeError, lambda: isinstance([], list[int]))
raises(TypeError, lambda: str.upper(1))
raises(TypeError, lambda: {}.get("a", default=1))
raises(TypeError, lambda: [].append())
raises(AttributeError, lambda: None.get)


class Missing(ValueError, KeyError):
    pass


same([str(Missing("k")), repr(Missing(1, 2)), str(ValueError())], ["'k'", "Missing(1, 2)", ""])
assert isinstance(Missing(), LookupError) and not isinstance(SystemExit(), Exception)

error = OSError(2, "gone", "a.txt")
same([type(error), error.errno, error.filename, error.args], [FileNotFoundError, 2, "a.txt", (2, "gone")])
same([str(error), OSError("text").errno], ["[Errno 2] gone: 'a.txt'", None])
error.detail = 7
error.add_note("note")
same([error.detail, error.__notes__, error.__cause__], [7, ["note"], None])

error = UnicodeDecodeError("utf-8", b"a\xff", 1, 2, "invalid start byte")
same([str(error), error.start], ["'utf-8' codec can't decode byte 0xff in position 1: invalid start byte", 1])
same([StopIteration(3).value, SystemExit().code], [3, None])
