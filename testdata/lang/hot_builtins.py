# Built-ins that native code calls directly, slices, and containers that learn their size.
import math
import sys

N = 3000


def attempt(f, *args):
    try:
        return f(*args)
    except Exception as e:
        return type(e).__name__, str(e)


def heated(f, usual, *upsets):
    """Calls f on each upset in the middle of a run of usual calls."""
    results = []
    for i in range(N + len(upsets)):
        result = attempt(f, *(usual if i < N else upsets[i - N]))
        if i >= N - 1:
            results.append(result)
    print(ascii(results))


class Loud(str):
    def strip(self, chars=None):
        return "loud"


class Index:
    def __index__(self):
        return 1


heated(lambda s: s.strip(), (" a b ",), ("\u2003é\n",), (Loud(" x"),), (b" x ",), ("",), ("x" * 90 + " ",))
heated(lambda s, c: s.strip(c), ("..a.", ".,"), ("éaé", "é"), (" a", None), ("a", 1), (Loud("a"), "a"), ("abc", "0123456789abc"))
heated(lambda s: (s.lower(), s.upper(), s.title()), ("aB c",), ("ß",), ("İΣ",), ("",), ("q",), (b"aB",))
heated(lambda s, sep: s.split(sep), ("a,b,,c", ","), ("a", ""), ("é,ü", ","), ("a b", None), (",".join("x" * 40), ","))
heated(lambda s, n: s.split("=", n), ("a=b=c", 1), ("a=b=c", -1), ("a=b", 0), ("a=b", 2**70), ("a=b=c", Index()))
heated(lambda l: "-".join(l), (["a", "b"],), ([1, 2],), (["a", 2],), ([],), ([Loud("x")],), (("a", "é"),), ("xyz",))
heated(lambda s, i: (s.find("b", i), s.startswith("b", i), s.find("", i)), ("abc", 1), ("abc", 3), ("abc", 4), ("abc", -2), ("ééb", 1), ("abc", None))
heated(lambda s, a: s.replace(a, "yy"), ("axb", "x"), ("ab", ""), ("é", "é"), ("a", None))
heated(lambda s: s.isdigit(), ("12",), ("",), ("1a",), ("٣٣",))
heated(lambda s: int(s), ("12",), ("x",), (" -1_0 ",), ("9" * 30,), ("9" * 5000,), (2.5,))
heated(lambda x: str(x), (1.5,), (math.inf,), (math.nan,), (7,), (True,), ("s",))
heated(lambda x: round(x), (2.5,), (1e300,), (math.inf,), (math.nan,), (-0.5,), (3,))
heated(lambda x, n: round(x, n), (2.675, 2), (1.7e308, -308), (math.inf, 1), (math.nan, 1), (5.5, None))
heated(lambda v: (list(v), tuple(v)), ([1, 2],), ([],), ([1.5],), (("a",),), ("é",), (3,))

heated(lambda l, i: l[i:], ([1, 2, 3], 1), ([1, 2, 3], -9), (["a", 2], None), ([1, 2], Index()), ([1], 2**70), ([1], 1.0), ("abc", 1))
heated(lambda l, i: (l[i::-1], l[:i:2]), ([1, 2, 3, 4], 2), ([1, 2, 3], -9), (["a", 2], 9), ([], 0), ([1, 2], None), ((1, 2), 1), ({}, 1))


def splice(l, lo, hi, items):
    l = l[:]
    first = l[0]
    l[lo:hi] = l if items is None else items
    return first, l[0], len(l), l


heated(splice, ([1, 2, 3], 0, 2, [8, 9]), ([1, 2, 3], 0, 2, ["a", 9]), ([1, 2, 3], 0, 2, [7]), ([1, 2], 0, 1, [5, 6, 7]),
       ([1, 2], 0, 2, None), ([1, 2], 0, 1, None), ([1, 2], 0, 1, "ab"), ([1, 2], 2, 0, [3]), ([1, 2], 0, 1, 4))


def gather(items):
    made, seen = [], {}
    for item in items:
        made.append(item)
        seen[item] = len(made)
    return made, seen, made == list(items), [] == made, {**seen, **{"z": 0}}


heated(gather, (range(12),), ((),), ((0.5, 1),), ("ab",), ((True, 1, None),), (range(20),))


def group(groups, key):
    groups.setdefault(key, []).append(key)
    missing = groups.get("missing", {})
    missing[key] = 1
    return len(groups[key]) > 1, missing, groups.get("missing", [])


shared = {}
heated(group, (shared, "a"), (shared, "b"), (shared, 1), (shared, []), ({"missing": {0: 0}}, "c"))
heated(lambda s, table: (s[1:] in table, table.get(s[1:]) if type(table) is dict else 0), ("xab", {"ab": 1}),
       ("xab", {Loud("ab"): 2}), ("xab", {Loud("ab")}), ("xcd", {"ab"}), ((1, 2), {(2,): 3}))


# Sums of products of big ints reuse the products' memory, unless something else may have seen them.
class Keeper:
    kept = []

    def __radd__(self, other):
        self.kept.append(other)
        return other

    def __mul__(self, other):
        return other


BIG = 7**200


def products(a, b, c):
    total = a * b + c * b
    both = (first := a * b) + first
    return total % 1009, (a * b - c * b) // b % 1009, both % 1009, first % 1009


heated(products, (BIG, BIG + 1, 3), (2, 3, 4), (BIG, 0, 1), (-BIG, BIG, BIG), (1.5, 2, 3))
heated(lambda a, k: (a * a + k) * a % 1009, (BIG, BIG), (BIG, Keeper()), (BIG + 1, BIG), (BIG, True))
heated(lambda k, b: (k * b + b * b) % 1009, (BIG, BIG), (Keeper(), BIG), (BIG, BIG))
print(Keeper.kept == [7**400], BIG == 7**200)


# Context managers are inlined.
class Manager:
    def __enter__(self):
        return "in"

    def __exit__(self, kind, value, traceback):
        self.last = kind
        return kind is KeyError


def managed(manager, table):
    with manager as token:
        token = table[token]
    return token, manager.last


def swap(manager, table):
    if table is None:
        Manager.__enter__ = lambda self: sys._getframe(1).f_code.co_name
    return managed(manager, table or {})


heated(swap, (Manager(), {"in": 1}), (Manager(), {}), (Manager(), [1]), (3, {}), (Manager(), None))


# A set made of a generator takes plain items late, and the others at once.
class Noisy:
    def __hash__(self):
        return 5

    def __eq__(self, other):
        order.append("eq")
        return False


def items(values):
    for value in values:
        order.append("yield")
        yield value


def distinct(values):
    order.clear()
    return len(set(items(values))), order[:]


order = []
heated(distinct, ((1, 2, 2),), ((Noisy(), 5, 6),), ((1, 5, Noisy(), 1),), ((1, 1.0, True),), ((1, [], 2),))

heated(lambda a, b: "%(x)s %(y)5.1f %(x)r%%" % {"x": a, "y": b, "z": 0}, ("s", 1.5), ((1, 2), 1), ("s", "t"))
heated(lambda a: "%(x)s" % {"x": a}, (1,), ((1, 2),), ({},))
heated(lambda a: "%(y)s" % {"x": a}, (1,))
heated(lambda a: "%(x)s %s" % {"x": a}, (1,))


# Built-in methods that are bound first and called later.
class Logged(list):
    def append(self, item):
        super().append(("logged", item))


def via_bound(container, key):
    get, add = container.get if isinstance(container, dict) else container.count, getattr(container, "append", str)
    return get(key), add(key), len(container) > 0


def keep_bound(items, look):
    add = items.append
    add(1)
    return (add.__self__ is items, add.__name__, items.pop()) if look else items.pop()


heated(via_bound, ({1: 2}, 1), ([1], 1), (Logged(), 1), ({}, []), ("aa", "a"), ("aa", 1))
heated(keep_bound, ([], False), ([], True), (Logged(), True), (bytearray(), False))
heated(lambda f, x: f(x), ({1: 2}.get, 1), ({3: 4}.get, 3), ([1].count, 1), (type("D", (dict,), {})(a=1).get, "a"), (dict.fromkeys, "a"), (len, "a"))
heated(lambda kind, x: kind.fromkeys(x), (dict, "a"), (type("D", (dict,), {}), "b"), (list, "c"))
heated(lambda kind: kind.from_bytes is kind.from_bytes, (int,))
heated(lambda x, kind: (isinstance(x, kind), x.__class__.__name__), (1, int), (True, int), ("a", int), (1, (str, int)), (1, 2), (Logged(), Logged))
heated(lambda x: hash(x) == hash(x), ("a",), (-1,), ([],))
heated(lambda a, b: __import__("math").gcd(a, b), (4, 6), (-2**63, 0), (0, 0), (2**70, 8), (1.0, 2))
heated(lambda s: s.encode(), ("a",), ("é",), ("\ud800",))


# A small dict grows inline until it needs more room or an index.
def filled(keys, dropped):
    d = {}
    for key in keys:
        d[key] = len(d)
        if key in dropped:
            del d[key]
    return d, len(d), [d.get(key) for key in keys]


heated(filled, ("abc", ""), ("abcdefghijklmnopqrstu", ""), ("abcdefghijkl", "bcdj"), ((1, 1.0, "a", (1,)), ()))
heated(lambda a, v: {**a, "k": v, **a, "x": 1, "k": 2, "x": v}, ({"a": 1}, 0), ({"x": 5, "k": 6}, 1), (dict.fromkeys(range(9)), 2), (None, 0))
heated(lambda a, b: dict(zip(a, b)), ("ab", [1, 2]), ("aba", range(9)), ([[]], [1]), (range(100), "ab"))


# Short results are drafted in a list that is used again, also by work that nests.
def drafted(n):
    nested = list(map(lambda i: tuple(map(str, sorted(range(i), key=lambda j: "".join(map(str, (-j, i)))))), range(n % 5)))
    items = list(map(abs, range(n)))
    return nested, len(items), sum(items), len("".join(map(str, items))), sorted(items, key=str, reverse=True)[:3], sorted(items[:9], reverse=True)


heated(drafted, (3,), *((n,) for n in (0, 127, 128, 129, 255, 256, 257, 1004)))
heated(lambda x: list(map(int, x)), ("12",), ("1x",), ("34",))


# Real tuples as keys.
table = {(1, 2): "ints", ("a", 2): "mixed", (1, 2, 3): "three", (-1, 2**62): "far", (1.5, 0): "float", (): "none"}
heated(lambda key: (table.get(key), key in set(table)), ((1, 2),), ((1.0, 2),), (("".join("a"), 2),), ((1, 2, 3),), ((-1, 2**62),), ((-2, 2**62),),
       ((1.5, False),), ((),), (([], 1),), (5,), (type("T", (tuple,), {"__hash__": lambda self: 1})((1, 2)),))
heated(lambda a, b: (a < b, max(a, b)), ((1, 2), (1, 3)), ((1, 2), (1, 2, 0)), (("a", 1), ("a", 0)), ((1, "a"), (1, 2)), ((1.0, 5), (1, 2)))
heated(lambda s: sorted(s), ("bca",), ("",), ("éa",), ("ba" * 100,), (Loud("ba"),))


# Attributes beyond an instance's own room.
class Wide:
    def __init__(self):
        for i in range(40):
            setattr(self, f"a{i}", i)


def widened(first, second, change):
    first.a39 = first.a38 + 1
    second.a38 = 5
    change(first)
    return first.a39, first.a38


wide, other = Wide(), Wide()
heated(widened, (wide, other, id), (wide, wide, id), (wide, other, lambda o: [setattr(o, f"b{i}", i) for i in range(99)]),
       (other, wide, lambda o: vars(o).update(a39=0)), (Wide(), Wide(), lambda o: delattr(o, "a38")))


# super() in __new__ and in class methods.
class Made:
    def __new__(cls, x):
        self = super().__new__(cls)
        self.x = x
        return self

    @classmethod
    def named(cls):
        return cls.__name__

    @staticmethod
    def plain():
        return "plain"


class Remade(Made):
    def __new__(cls, x):
        return super().__new__(cls, x + 1)

    @classmethod
    def named(cls):
        return super().named() + super().plain()


class Mixin:
    def __new__(cls):
        return object.__new__(Mixin)


def remake(kind, change=None):
    if change:
        change()
    made = kind(1)
    return type(made).__name__, made.x, kind.named()


heated(remake, (Remade,), (type("Sub", (Remade,), {}),), (type("Mixed", (Remade, Mixin), {}),), (type("Listed", (Remade, list), {}),),
       (Remade, lambda: setattr(Made, "plain", lambda: "changed")), (Remade, lambda: setattr(Remade, "__abstractmethods__", frozenset("f"))))

heated(lambda x, n, order: x.to_bytes(n, order), (258, 2, "big"), (258, 8, "little"), (2**63 - 1, 8, "big"), (256, 1, "big"), (-1, 2, "big"), (0, 0, "big"), (1, 9, "big"), (1, 1, "x"), (2**63, 8, "big"))
heated(lambda kind, data, order: kind.from_bytes(data, order), (int, b"ab", "big"), (int, b"\xff" * 8, "little"), (int, b"a" * 9, "big"), (int, b"", "big"), (int, b"a", ""), (bool, b"a", "big"), (int, [1], "big"))
