"""Assertions for the scripts in this folder, which also pass on CPython 3.12."""


def same(got, want):
    assert repr(got) == repr(want), f"got {got!r}, want {want!r}"


def raises(kind, action):
    try:
        action()
    except Exception as error:
        same(type(error), kind)
        return error
    raise AssertionError(f"no {kind.__name__}")
