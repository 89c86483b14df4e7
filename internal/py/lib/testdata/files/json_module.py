import json

from report import outcome, show

for source in ["[1, 1.0, -0, 1e999, 123456789012345678901]", '{"a": 1, "b": 2, "a": 3}', "9" * 4301, "[" * 20000, None, b"\xff"]:
    show(json.loads, source)
for codec in ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "utf-32-be", "utf-32-le"]:
    print(codec, json.loads('["é"]'.encode(codec)), json.loads("1".encode(codec)))
show(json.loads, '[1, 2.50, NaN, {"a": {}}]', parse_int=str, parse_float=str, parse_constant=len, object_hook=list)
show(json.loads, '{"a": 1, "a": 2}', object_pairs_hook=tuple, object_hook=len)
show(json.loads, "{}", object_hook=lambda d: d["missing"])
show(json.loads, '"a\tb"', strict=False)
print(json.loads("[NaN]") == json.loads("[NaN]"), json.loads("NaN") == json.loads("NaN"))
print(len(json.loads("[" * 1500 + "]" * 1500)))
for index in [0, 2, 50, -1]:
    show(json.JSONDecoder().raw_decode, 'é {"é": 1} rest', index)
try:
    json.loads('{"é": 1,\n "b": }')
except json.decoder.JSONDecodeError as error:
    print(error.msg, error.pos, error.lineno, error.colno, len(error.doc), error, isinstance(error, ValueError))
print(json.JSONDecodeError("bad", "a\nbc", 3))

loop = []
loop.append(loop)
shared = [1]
values = [{"z": (1, 2e6, None), "é": "<😀\x7f\x01\n>", "a": {}, "e": []}, {3: True, None: float("nan"), 1.5: 0}, {(): 1, "a": 2}, {1}, loop, [shared, shared]]
for options in [
    {},
    {"indent": 1, "sort_keys": True},
    {"indent": 0, "ensure_ascii": False},
    {"indent": "\t", "separators": (";", "=")},
    {"skipkeys": True, "allow_nan": False, "default": list},
    {"check_circular": False},
    {"default": lambda v: v},
]:
    print(options.keys(), *[outcome(json.dumps, value, **options) for value in values], sep="\n  ")
with open("a.json", "w") as f:
    show(json.dump, {"a": [1, b""]}, f)
print(open("a.json").read())
json.dump({"a": "é"}, open("a.json", "w"))
print(json.load(open("a.json")), json.load(open("a.json", "rb")))
