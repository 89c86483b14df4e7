"""Turns calls into text that does not depend on the wording of exceptions."""


def outcome(fn, *args, **kwargs):
    try:
        return repr(fn(*args, **kwargs))
    except OSError as error:
        return f"{type(error).__name__}({error.filename or ''})"
    except Exception as error:
        return type(error).__name__


def show(fn, *args, **kwargs):
    print(outcome(fn, *args, **kwargs))
