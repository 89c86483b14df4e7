from expect import raises, same

# Long enough to be indexed through a remembered layout.
for text in ["aé€𝄞\ud800", "aé€𝄞\ud800" * 40, "abcde" * 40]:
    chars = list(text)
    same(len(text) % 5, 0)
    same([text[i] for i in range(len(text))], chars)
    same(list(reversed(text)), chars[::-1])
    for part in [slice(1, -1), slice(None, None, -3), slice(3, 10**30), slice(4, 2)]:
        same(text[part], "".join(chars[part]))
same([b"abc"[1], b"abc"[::-1], 98 in b"abc", 2 * "ab", (1,) * -1], [98, b"cba", True, "abab", ()])

items = alias = list(range(8))
items[1:3] = "xyz"
items[::-4] = [None, None, None]
del items[1::2]
items += (9,)
items.insert(-100, -1)
same(alias, [-1, None, "y", None, 5, None, 9])
same([items.pop(0), items.pop(), items.count(None), items.index(None, 1)], [-1, 9, 3, 2])

growing = [1]
for n in growing:
    if n < 4:
        growing.append(n + 1)
same(growing, [1, 2, 3, 4])

first, *middle, last = "abcd"
same((first, middle, last), ("a", ["b", "c"], "d"))
assert [1, 2] < [1, 2, 0] and (1, "b") > (1, "a") and [1] != (1,) and [1.0] == [True]

same([range(10)[::-3], range(2, 20, 3)[-1], len(range(5, 0, -2))], [range(9, -1, -3), 17, 3])
assert 4.0 in range(0, 10, 2) and 5 not in range(0, 10, 2) and range(0) == range(3, 1)
assert 2**62 in range(2**63 - 1) and isinstance(reversed("ab"), reversed)

same(sorted(["bb", "a", "cc", "d"], key=len, reverse=True), ["bb", "cc", "a", "d"])
keys = [i * 7919 % 101 if i % 400 < 150 else i // 3 for i in range(2000)]
same(sorted(range(2000), key=lambda i: keys[i]), [i for _, i in sorted(zip(keys, range(2000)))])
# NaNs have no order, so these results follow from the exact sequence of comparisons.
nan = float("nan")
same(sorted([3, nan, 1, 2]), [3, nan, 1, 2])
keys[::97] = [nan] * 21
same(hash(tuple(sorted(range(2000), key=lambda i: keys[i]))), 7851919727892441158)

loop, other = [], []
loop.append(loop)
other.append(other)
same(repr(loop), "[[...]]")
raises(RecursionError, lambda: loop == other)
raises(MemoryError, lambda: [0] * 10**15)
raises(OverflowError, lambda: "ab" * 2**62)
raises(IndexError, lambda: [1][10**30])
raises(TypeError, lambda: items[0.0])
raises(TypeError, lambda: sorted([1, "a"]))
raises(ValueError, lambda: [1][::0])
raises(ValueError, lambda: growing.sort(key=lambda n: growing.append(n) or n))
