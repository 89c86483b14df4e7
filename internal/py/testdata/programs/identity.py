def found(sentinel):
    return {}.get("key", sentinel) is sentinel and [sentinel][0] is sentinel


for sentinel in [None, True, object(), "missing", "", b"none", -1, 256, 10**30, 1.5, float("nan"), (), (1, 2), []]:
    assert found(sentinel), sentinel

for a, b in [(1, True), (1, 1.0), (1000, 1001), ("a", "b"), ("", b""), ((1,), (2,)), ((), []), ([], []), (0, None)]:
    assert a is not b and b is not a, (a, b)

# More long strings than a thread remembers, each indexed in turn.
texts = ["é" * n + "!" for n in range(100, 200)]
for _ in range(2):
    assert all(text[n] == "!" and len(text) == n + 1 for n, text in enumerate(texts, 100))
