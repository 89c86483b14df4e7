"""The start of each batch of generated programs, on both interpreters."""


def show(value):
    """Returns repr(value), but with sets in order."""
    kind = type(value).__name__
    if isinstance(value, (set, frozenset)):
        return kind + "(" + ", ".join(sorted(map(show, value))) + ")"
    if isinstance(value, (list, tuple)):
        return kind + "(" + ", ".join(map(show, value)) + ")"
    return repr(value)


def observe(case):
    """Returns how a program ends and what it logs, as one line."""
    log = []
    try:
        outcome = "returns " + ascii(show(case(log)))
    except Exception as error:
        outcome = "raises " + type(error).__name__
    return outcome + " after " + ascii(show(log))


def note(log, value):
    log.append(value)
    return value
