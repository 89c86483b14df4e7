"""Assertions that hold on CPython 3.12 as well."""

import re


def raises(kind, fn, *args, **kwargs):
    try:
        fn(*args, **kwargs)
    except kind:
        return True
    return False


# Matches count in characters.
m = re.search(r"(?P<key>\w+)=(\d+)(?P<unit>ms)?", "🚀 clé=30 x")
assert m.group() == m[0] == "clé=30" and m["key"] == m.group(True) == "clé"
assert m.group(2, "key", 3) == ("30", "clé", None)
assert m.groups() == ("clé", "30", None) and m.groups(default="") == ("clé", "30", "")
assert m.groupdict() == {"key": "clé", "unit": None} and m.groupdict(0)["unit"] == 0
assert (m.span(), m.start(2), m.end("key"), m.span(3)) == ((2, 8), 6, 5, (-1, -1))
assert m.regs == ((2, 8), (2, 5), (6, 8), (-1, -1))
assert (m.pos, m.endpos, m.lastindex, m.lastgroup) == (0, 10, 2, None)
assert m.string == "🚀 clé=30 x" and m.re.groups == 3
assert m.expand(r"\2:\g<key>\g<unit>") == "30:clé"
assert repr(m) == "<re.Match object; span=(2, 8), match='clé=30'>"
assert isinstance(m, re.Match) and isinstance(m.re, re.Pattern)
assert all(raises(IndexError, m.group, key) for key in (4, -1, "", "x", 1.0, None, 10**30))
assert raises(TypeError, m.group, []) and raises(TypeError, list, m)
assert re.match("(?P<a>(x))", "x").lastgroup == "a" and re.match("x", "x").lastindex is None
assert re.match("b", "ab") is None and re.fullmatch("a|ab", "ab")[0] == "ab"

# Patterns, with pos and endpos.
p = re.compile(r"(?P<n>\d)$", re.M)
assert (p.pattern, p.flags, p.groups) == (r"(?P<n>\d)$", 40, 1)
assert p.groupindex == {"n": 1} == dict(p.groupindex) == {**p.groupindex}
assert "n" in p.groupindex and list(p.groupindex.items()) == [("n", 1)]
assert repr(p) == r"re.compile('(?P<n>\\d)$', re.MULTILINE)"
assert re.compile(p) is p and raises(ValueError, re.compile, p, re.I)
assert re.compile("a") is re.compile("a") and re.compile("a") in {re.compile("a", re.U)}
assert re.compile("a") != re.compile(b"a") and re.purge() is None
assert p.search("é1é2é3", 2, 4).span() == (3, 4) and p.findall("é1é2é3", -5, 99) == ["3"]
assert p.match("é1", pos=1).pos == 1 and p.search("é1", 2, 1) is None
assert re.compile("^a").search("aa", 1) is None and raises(TypeError, p.search, "a", None)
text = "é1" * 400
digit = re.compile(r"\d")
assert [m.start() for m in reversed(list(digit.finditer(text)))] == list(range(799, 0, -2))
assert [digit.search(text, pos).end() for pos in (700, 3, 500, 0)] == [702, 4, 502, 2]

# Lists of matches.
assert re.findall(r"\d*", "a12") == ["", "12", ""] and re.findall(r"(a)|b", "ab") == ["a", ""]
assert re.findall(r"(a)(b)?", "aba") == [("a", "b"), ("a", "")]
matches = re.finditer("a", "aa")
assert next(matches).span() == (0, 1) and len(list(matches)) == 1 and next(matches, None) is None
assert re.split(r"(,)|;", "a,b;") == ["a", ",", "b", None, ""]
assert re.split(r"\b", "a b") == ["", "a", " ", "b", ""]
assert re.split(",", "a,b,c", maxsplit=1) == ["a", "b,c"] and re.split(",", "a,b", -1) == ["a,b"]

# Substitution.
assert re.sub("x*", "-", "axb") == "-a--b-" and re.sub(r"(a)|b", r"[\1]", "ab") == "[a][]"
assert re.subn("a", "-", "aAa", count=2, flags=re.I) == ("--a", 2)
assert re.sub(r"\d", lambda m: m[0] * m.start(), "é12") == "é122"
assert re.sub("a", lambda m: None, "bab") == "bb" and re.sub("a", lambda m: r"\1", "a") == r"\1"
assert re.sub("a", b"x", "b") == "b" and raises(TypeError, re.sub, "a", b"x", "a")
assert raises(TypeError, re.sub, "a", lambda m: 1, "a") and raises(TypeError, re.sub, "a", 1, "b")
assert raises(ZeroDivisionError, re.sub, "a", lambda m: 1 / 0, "a")
assert raises(re.error, re.sub, "a", r"\1", "b") and raises(IndexError, re.sub, "a", r"\g<x>", "b")
assert re.escape("a.b-c d_é/") == r"a\.b\-c\ d_é/" and re.escape(b"\xff+") == b"\xff\\+"

# Bytes.
assert re.search(rb"(\d+)ms", "é 12ms".encode()).span(1) == (3, 5)
assert re.sub(b"(.)", rb"\1\377", b"a") == b"a\xff" and re.split(b",", b"a,b") == [b"a", b"b"]
assert raises(TypeError, re.search, "a", b"a") and raises(TypeError, re.search, b"a", "a")
assert raises(TypeError, re.search, "a", None) and raises(TypeError, re.compile, None)

# Flags are ints with names.
assert re.I == 2 == re.I.value and re.I is re.IGNORECASE and isinstance(re.I, int) and not re.NOFLAG
assert repr(re.M | re.A | re.I) == "re.ASCII|re.IGNORECASE|re.MULTILINE"
assert str(0 | re.S) == f"{re.S}" == "re.DOTALL" and f"{re.S:d}" == "16" and int(re.S) == 16
assert (re.I | re.S) & ~re.I is re.S and re.I in re.I | re.S and re.I + re.M == 10
assert {2: "i"}[re.I] == "i" and float(re.I) == 2.0 and 1 < re.I < 2.5 and re.I.bit_length() == 2
assert (-re.I, True | re.I, "ab" * re.I, 1.5 * re.I, re.M / re.I) == (-2, 3, "abab", 3.0, 4.0)
assert re.sub("a", "-", "aaaA", re.I) == "--aA"  # it is taken as the count

# Errors.
try:
    re.compile("é\n(a")
except re.error as e:
    assert (e.pattern, e.pos, e.lineno, e.colno) == ("é\n(a", 2, 2, 1)
    assert str(e) == e.msg + " at position 2 (line 2, column 1)"
else:
    raise AssertionError("compiled")
assert raises(ValueError, re.compile, "a", re.A | re.U) and raises(TypeError, re.compile, "a", None)
assert raises(OverflowError, re.compile, "a{9999999999}")
assert re.error("x").args == ("x",) and re.error("x").pos is None and not issubclass(re.error, ValueError)
