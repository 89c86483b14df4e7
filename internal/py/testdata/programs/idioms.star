assert type("a") == "string" and "int" == type(1) and type(1) != "string" and type("a") is str
assert type(1) in ("int", "float") and type([]) not in ["dict"] and type(1) in (int, float)
assert {"a": 1}.keys()[0] == "a" and {"a": 1}.items()[-1] == ("a", 1)
assert zip("ab", "cd")[1] == ("b", "d") and enumerate("a")[0] == (0, "a") and reversed([1, 2])[0] == 2
assert list("aé".codepoints()) == ["a", "é"] and list("ab".elems()) == ["a", "b"]

point = struct(x=1, send=2)
assert point.x == 1 and point.send == 2 and point == struct(send=2, x=1)

assert json.decode(json.encode({"a": [1]})) == {"a": [1]}
assert re.search("b+", "abb").group() == "bb" and math.floor(1.5) == 1
assert Path(__file__).name == "idioms.star"
