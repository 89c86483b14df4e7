"""Runs the modules on seeded inputs."""

import csv
import io
import statistics as st
import textwrap
import unicodedata as ud

ROUNDS = 60
state = [1]


def pick(items):
    state[0] = (state[0] * 1103515245 + 12345) % 2**31
    return items[(state[0] >> 8) % len(items)]


def some(items, most=9):
    return [pick(items) for _ in range(pick(range(most)))]


def attempt(fn, *args, **options):
    try:
        return fn(*args, **options)
    except Exception as error:
        return type(error).__name__


def read(kind, text, options):
    reader = kind(io.StringIO(text, newline=""), **options)
    return attempt(list, reader), reader.line_num


def write(row, options):
    out = io.StringIO()
    csv.writer(out, **options).writerow(row)
    writer = csv.DictWriter(out, ["a", "b"], **options)
    writer.writeheader()
    writer.writerows([{"b": row}])
    return out.getvalue(), attempt(writer.writerow, {"c": 1})


def tables():
    options = dict(some([("delimiter", " "), ("quotechar", None), ("escapechar", "\\"), ("doublequote", False), ("strict", True), ("skipinitialspace", True), ("quoting", pick(range(6))), ("dialect", pick(["unix", csv.excel_tab, "no"]))], 4))
    text = "".join(some(["a,b\n", "1,2\n", *'é1,," \\\n\r'], 14))
    csv.field_size_limit(pick([2, 99, 99]))
    print("csv", ascii([text, attempt(read, csv.reader, text, options), attempt(read, csv.DictReader, text, options)]))
    print("write", ascii(attempt(write, some([None, "", 1.5, True, text, "a b"], 4), options)))


def memory():
    text = "".join(some("aé\r\n"))
    for f, content in (io.StringIO(text, pick([None, "", "\n", "\r", "\r\n"])), text), (io.BytesIO(text.encode()), text.encode()):
        n = pick(range(-1, 7))
        steps = some([(f.read, n), (f.readline, n), (f.readline,), (f.readlines, n), (f.write, content), (f.seek, n, pick(range(3))), (f.truncate, n), (f.tell,), (list, f), pick([(f.close,), (f.flush,)])])
        print("io", ascii([attempt(*step) for step in steps]), ascii(attempt(f.getvalue)))


def numbers():
    pool = pick([range(1, 9), [0.1, 2.5, 1e-9, 7, 1 / 3, 1e15], [0, -1, True, 3.3, 1e300, float("inf")]])
    data = some(pool)
    other = [pick(pool) for _ in data]
    for fn in st.mean, st.fmean, st.median, st.median_low, st.median_high, st.mode, st.multimode, st.variance, st.pvariance, st.stdev, st.pstdev, st.geometric_mean, st.harmonic_mean, st.quantiles:
        print(attempt(fn, data), end=" ")
    print(attempt(st.fmean, data, other), attempt(st.correlation, data, other), attempt(st.stdev, data, 2.1), attempt(st.quantiles, data, n=3, method="inclusive"))


def strings():
    text = "".join(some("  \ta\n\r", 16))
    print("wrap", ascii([textwrap.dedent(text), textwrap.indent(text, ">")]))
    text = "".join(some("eé\u0301\u0323\ufb01\u1100\u1161\u11a8\uac00\u212b²½\u4e09\ud800"))
    print("norm", ascii([(ud.normalize(form, text), ud.is_normalized(form, text)) for form in ("NFC", "NFD", "NFKC", "NFKD")]))
    print([(ud.category(c), ud.combining(c), ud.name(c, 0), ud.digit(c, None), attempt(ud.numeric, c), ud.east_asian_width(c)) for c in text[:2]])


print(ascii(ud.lookup("en dash")))
for _ in range(ROUNDS):
    tables()
    memory()
    numbers()
    strings()
