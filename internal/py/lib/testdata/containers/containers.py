from __future__ import annotations

import copy
import functools
import itertools as it
import json
import operator
import string
import typing
from collections import Counter, OrderedDict, abc, defaultdict, deque, namedtuple
from contextlib import nullcontext, suppress

a, b = Counter("abracadabra"), Counter(a=1, z=-2, b=4)
print(a, a + b, a - b, a | b, a & b, -b, +b, a <= b, a.total(), a.most_common(2), list(b.elements()))
d = defaultdict(list, x=[1])
d["y"].append(2)
print(d, d | {"z": 1}, json.dumps(d), dict(**d))
o = OrderedDict(a=1, b=2, c=3)
o.move_to_end("c", last=False)
print(o, o.keys(), o == OrderedDict(a=1, b=2, c=3), o.popitem(last=False), o.pop("q", default=0))
with suppress(RuntimeError), nullcontext(1) as one:
    for key in o:
        print(key, one)
        o.move_to_end(key)
q = deque(range(5), maxlen=4)
q.rotate(-1)
q.extendleft("ab")
print(q, q * 2, q.index("a"), q.count(2), list(reversed(q)), 2 in q)
Point = namedtuple("Point", "x y", defaults=[[]])
p = Point(1)
print(p, p._replace(x=2), p._asdict(), Point._make("ab"), Point._fields, json.dumps(p), p + (1,))
nested = [p, d, q, a, o, {1}]
nested.append(nested)
clone = copy.deepcopy(nested)
print(clone, clone[0].y is p.y, clone[-1] is clone, copy.copy(d)["x"] is d["x"])
for value in ("", [], {}, d.keys(), q, p, 1):
    print([isinstance(value, c) for c in (abc.Mapping, abc.Sequence, abc.Set, abc.Hashable, typing.Iterable)])
print(typing.cast(dict[str, typing.Any], 1), isinstance(None, typing.Any.__name__.__class__ | None))
double = functools.lru_cache(2)(lambda n: n * 2)
print([double(n) for n in (1, 1.0, 1, 2, 1.0)], double.cache_info(), double.__name__)
print(functools.reduce(operator.mul, [2, 3]), functools.partial(int, base=2)("11"), operator.attrgetter("x", "y")(p))
for r in range(5):
    print([list(f("abc", r)) for f in (it.combinations, it.permutations, it.combinations_with_replacement)])
    print(list(it.product("ab", repeat=r)), list(it.islice(it.count(), r, 7, 2)), list(it.batched("abcde", r + 1)))
print([(k, list(g)) for k, g in it.groupby("aabca")], list(it.accumulate([1, 2], initial=5)), list(it.pairwise("abc")))
print([list(f(bool, [1, 0, 2, 0])) for f in (it.takewhile, it.dropwhile, it.filterfalse)])
print(list(it.zip_longest("ab", it.chain("c", "de"))), list(it.compress("abc", it.cycle([1, 0]))))
print(string.capwords(" a  bC"), repr(string.printable))
