"""Searches of dicts and sets in hot loops, whose assumptions break halfway."""
N = 3000


def late(usual, *odd):
    """Yield usual(i), with the odd keys mixed into the second half."""
    return [odd[i // 7 % len(odd)] if i > N // 2 and i % 7 == 0 else usual(i) for i in range(N)]


def digest(items):
    total = 0
    for c in repr(items):
        total = (total * 31 + ord(c)) % 1000003
    return total


class Twin:
    """Equal to what it wraps, by Python code that counts."""
    compared = 0

    def __init__(self, like):
        self.like = like

    def __hash__(self):
        return hash(self.like)

    def __eq__(self, other):
        Twin.compared += 1
        return self.like == getattr(other, "like", other)

    def __repr__(self):
        return f"Twin({self.like!r})"


class Name(str):
    pass


class Node:
    def __repr__(self):
        return "node"


NODES = [Node() for _ in range(20)]
KEYS = {
    "ints": late(lambda i: i * 37 % 101 * 64, -1, -2, True, 64.0, 2**61 - 1, 2**61 + 63, -2**63, 2**64, Twin(128), None),
    "few ints": late(lambda i: i % 5, -1, -2, 1.0),
    "strs": late(lambda i: str(i % 97), "", Name("5"), Twin("6"), "\u00e9", b"7", 7),
    "same strs": late(lambda i: ("a", "bb", "ccc")[i % 3], "".join(["b", "b"]), Twin("a")),
    "tuples": late(lambda i: (i % 9, str(i % 4)), (1.0, "1"), (), ((((((1,),),),),),), (Twin(2), "2")),
    "nodes": late(lambda i: NODES[i % 20], Twin(1), 1),
}

SOURCE = """
def count(keys):
    counts, groups, seen, news = {}, {}, set(), 0
    for i, key in enumerate(keys):
        counts[key] = counts.get(key, 0) + 1
        counts[key] += len(counts)
        groups.setdefault(key, []).append(i)
        if key not in seen:
            news += len(seen)
            seen.add(key)
            news += len(seen) + (key in seen)
        if i % 11 == 0 and key in counts:
            del counts[key]
            seen.discard(key)
            news += key in counts
    return counts, groups, news, len({key for key in keys}), {key: i for i, key in enumerate(keys)}
"""
for name, keys in KEYS.items():
    exec(SOURCE)
    print(name, digest(count(keys)))


def grid(coordinates):
    cells, visits, near = set(), {}, 0
    for i, x in enumerate(coordinates):
        y = i % 13 - 3
        near += ((x, y + 1) in cells) + ((x, y, 0) in cells) + ((x,) in cells)
        cells.add((x, y))
        visits[x, y] = visits.get((x, y), 0) + 1
        visits[-1, x] = i
        visits[-2, x] = visits[-1, x] + 1
    return near, len(cells), visits


print(digest(grid(late(lambda i: i % 17 - 4, 2.0, "x", 2**62, None, (1, 2), Twin(3)))))


def records():
    total = 0
    for i in range(N):
        record = {"a": i, "b": 0.5, "c": "x"}
        if i > N // 2 and i % 3 == 0:
            record = {"c": "yy", "a": 1} if i % 2 else {str(n): n for n in range(12)} | record
        if i > N // 2 and i % 5 == 0:
            del record["a"]
        try:
            total += record["a"] + len(record["c"]) + record.get("b", 100)
        except KeyError as error:
            total += len(error.args[0])
        total += len({"a": 1, "a": i})
    return total


print(records())


class Zeros(dict):
    def __missing__(self, key):
        return 0


def subclass():
    d = Zeros()
    for i in range(N):
        d[i % 50] += 1 + (i % 60 in d)
        if i == 2000:
            Zeros.__getitem__ = lambda self, key: 7
        elif i == 2300:
            Zeros.__contains__ = lambda self, key: False
        elif i == 2600:
            Zeros.__setitem__ = lambda self, key, value: None
    return sum(d.values())


print(subclass())
level = 0


def through_globals():
    total, target = 0, {"level": 0}
    for i in range(N):
        if i == 2000:
            target = globals()
        target["level"] = i
        total += level
    return total


print(through_globals())


def aliases():
    a, b, total = {1: 0}, {1: 0}, 0
    for i in range(N):
        if i == 2000:
            b = a
        total += i in a
        b[i] = a[1] + 1
        b[1] += 1
        total += (i in a) + a[1] + len(a)
    return total


print(aliases())


def unhashable():
    d, s, errors = {}, {1}, 0
    for key in late(lambda i: (i % 3, 1), [1], (1, []), {1}):
        try:
            errors += key in s
            d[key] = 1
        except TypeError:
            errors += 1
    return errors


print(unhashable())


def walk(change):
    d, total = {i: -i for i in range(N)}, 0
    for i in range(0, N, 3):
        del d[i]
    try:
        for key, value in d.items():
            total += key * 3 + value
            if key == 2500:
                change(d)
    except RuntimeError as error:
        return total, str(error)
    for i, (key, value) in enumerate(zip(d, d.values())):
        total += i * key - value
    return total, sum([key for key in d.keys()])


print(walk(lambda d: None))
print(walk(lambda d: d.update({2501: 9})))
print(walk(lambda d: d.pop(2900)))
print(walk(lambda d: d.update(new=d.pop(1))))
print(walk(dict.clear))


def escaping_views():
    kept, d = [], {"a": 1, "b": 2}
    for i in range(N):
        view = d.items()
        pairs = zip(view, d)
        for pair, key in pairs:
            if i == 2500:
                kept += [view, pair, list(pairs)]
    return kept


print(escaping_views())


def constants(keys):
    found = 0
    for key in keys:
        found += (key in (1, 5, -3)) + 2 * (key in {2, 3}) + 4 * (key in ("if", "in", "else", "")) + 8 * (key in {"a", "while"})
    return found


print(constants(late(lambda i: i % 9 - 4, 5.0, True, "if", Twin(3))))
exec("def words(keys): return sum([(k in ('if', 'in', 'else', '')) + 2 * (k in {'a', 'while'}) for k in keys])")
print(words(late(lambda i: "if in it else elsa a b while".split()[i % 8], "", Name("in"), Twin("a"), 1)))


def substrings(parts, sets):
    found = 0
    for i, part in enumerate(parts):
        try:
            found += (part in "+-\u00e9ab") + 2 * ("a" in part) + 4 * (part in sets[i * 2 // N])
        except TypeError:
            found += 100
    return found


print(substrings(late(lambda i: "a+z-"[i % 4], "", "ab", "ba", "\u00e9", "\u00c3", 1), [{"a"}, frozenset("z+")]))
print(Twin.compared > 0)
