def raises(kind, action):
    try:
        action()
    except Exception as error:
        return type(error) is kind
    return False


# None of Starlark's idioms works in a .py file.
assert type("a") != "string" and type(1) not in ("int", "float")
assert raises(TypeError, lambda: {1: 2}.keys()[0]) and raises(TypeError, lambda: zip("a", "b")[0])
assert raises(AttributeError, lambda: "a".elems())
for undefined in (lambda: fail, lambda: struct, lambda: Path, lambda: json, lambda: load):
    assert raises(NameError, undefined)
