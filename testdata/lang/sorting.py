state = 99


def rand(n):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % n


def word():
    return "shared prefix " * rand(3) + "".join("ab\0é𝄞"[rand(5)] for _ in range(rand(10)))


class Compared:
    def __init__(self, key):
        self.key = key

    def __lt__(self, other):
        return self.key < other.key


MAKERS = {
    "ints": lambda: rand(50) - 25,
    "wide": lambda: (rand(2000) - 1000) << rand(54),
    "big": lambda: (rand(20) - 10) << rand(80),
    "floats": lambda: (rand(9) - 4) * (0.0, -0.0, 1e-300, 2.5, 1e300)[rand(5)],
    "mixed": lambda: (rand(5), rand(5) / 2, rand(2) == 1)[rand(3)],
    "strs": word,
    "tuples": lambda: (rand(3), word()[:2], rand(4) / 2)[: rand(4)],
    "nested": lambda: (rand(2), (rand(2), rand(3)), None),
}
for name, make in MAKERS.items():
    for n in (0, 1, 7, 30, 150):
        keys = [make() for _ in range(n)]
        for reverse in (False, True):
            ranked = sorted(range(n), key=keys.__getitem__, reverse=reverse)
            assert ranked == sorted(range(n), key=lambda i: Compared(keys[i]), reverse=reverse)
            assert repr(sorted(keys, reverse=reverse)) == repr([keys[i] for i in ranked])
    print(name, hash(tuple(ranked)))

# Orders that are not total give CPython's results.
nan = float("nan")
for _ in range(6):
    print(sorted((nan, 1.0, 2.0, 3.0, 4.0)[rand(5)] for _ in range(12)), sorted({rand(3), rand(3)} for _ in range(6)))

items = [3, 1, 2]
try:
    items.sort(key=lambda x: items.append(x) or x)
except ValueError as e:
    print(e, items)
try:
    sorted([(1, "a"), (1, 2)])
except TypeError as e:
    print(e)
print(min([], default=7), max(3, 9, 4, key=lambda x: -x), max(1, 1.0), min(0.0, -0.0), max("ab", "b"))
for items in ([3, -9, 7], [0.0, -0.0], [-0.0, 0.0], [-1.5, 2.5, -3.0], [True, False], [-(2**63)], [2**63 - 1]):
    print(min(items), max(items), any(items), all(items))
