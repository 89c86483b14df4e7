from collections import Counter

scores = {"a": 1, "b": 3}
assert max(scores, key=scores.__getitem__) == "b"
assert sorted(range(3), key=[5, 4, 6].__getitem__) == [1, 0, 2]
assert list(filter({1, 3}.__contains__, range(3))) == [1]
assert list(map("abc".__contains__, ["bc", "ac"])) == [True, False]
assert Counter("aa").__getitem__("z") == 0
