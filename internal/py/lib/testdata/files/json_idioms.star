print(json.encode({"b": [1, 2.5], "a": struct(y=None, x="é")}))
print(json.decode('{"a": [1]}'), json.decode("{", default="malformed"))
