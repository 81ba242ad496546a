def attempt(f):
    try:
        print(repr(f()))
    except Exception as e:
        print(type(e).__name__, e)


BOUNDS = (None, -9, -2, 0, 3, 9)
digest = []
for start in BOUNDS:
    for stop in BOUNDS:
        for step in (None, 1, 2, -1, -3, 10**30):
            cut = slice(start, stop, step)
            a, b = list(range(7)), list("abcdefg")
            assert a[cut] == list(range(7)[cut]) == list(tuple(a)[cut]) == list(range(*cut.indices(7)))
            b[cut] = a[cut]
            del a[cut]
            digest.append((tuple(a), tuple(x if isinstance(x, int) else -5 for x in b)))
print(hash(tuple(digest)))

a = [1, 2, 3]
a[1:2] = a
a += a[:1]
a *= 2
a.insert(-100, 0.5)
print(a, a.index(3, -5), a.count(1), a.pop(0), a.pop(), [0] * 3 + [True] + ["x"], 1.0 in a, -0.0 in [0.0])
a.append(a)
print(a, (a,), [1, 2] < [1, 3], (1, 2) >= (1,), hash(()), hash((1, (2.5, -1))), hash(slice(1, 2, 3)))

d = dict([(1, 2)], b=3) | {"c": 4}
d |= [("d", d)]
print(d, d.popitem()[0], d.setdefault(1, 9), d.pop(5, None), list(reversed(d.items())), d.keys() & {1}, d.values())
print(d.items() == d.copy().items(), d.keys().mapping, {1: []}.items() ^ {1: []}.items(), dict.fromkeys("ab"))

big = range(-(2**70), 2**70, 3**30)
print(big[5], big[-1], len(big), big[::-7], big[9] in big, big.index(big[77]), next(reversed(big)), range(5)[::-1])
print(range(0) == range(3, 3), list(range(2**63 - 2, 2**63 + 1)), 2.0 in range(3), list(enumerate("ab", 2**63 - 1)))
print(list(zip("ab", range(5))), list(map(pow, [2, 3], [3, 2])), list(filter(None, [0, 1, ""])), list(reversed((1, 2))))
print(list(iter([1, 2, 0, 3].pop, 0)), any([]), all([]), next(iter(()), "none"))

for f in (
    lambda: [][0], lambda: tuple()["a"], lambda: [].pop(), lambda: [1].remove(2), lambda: [1].index(2), lambda: [] + (),
    lambda: [0] * 10**15, lambda: [1][::0], lambda: {}[(1, 2)], lambda: {[]: 1}, lambda: dict([1]), lambda: dict(["abc"]),
    lambda: {}.popitem(), lambda: set().pop(), lambda: set().remove(1), lambda: range(1, 2, 0), lambda: range(1.5),
    lambda: range(3)[3], lambda: list(zip("ab", "a", strict=True)), lambda: list(zip("a", "a", "ab", strict=True)),
    lambda: reversed({1}), lambda: max([]), lambda: min(), lambda: len(1), lambda: next([]), lambda: list(1, 2),
    lambda: [d.pop(k) for k in d], lambda: [*1], lambda: {**1}, lambda: print(**{"a": 1}, a=2),
):
    attempt(f)


def unpack(v):
    a, *b, c = v
    x, y = v
    return a, b, c, x, y


for v in ([1, 2], "ab", (1,), [1, 2, 3], None, {1: 2, 3: 4}):
    attempt(lambda: unpack(v))

renamed = {}
renamed[0] = 0
try:
    for key in renamed:
        renamed[key + 1] = renamed.pop(key)
except RuntimeError as e:
    print(e, renamed)
