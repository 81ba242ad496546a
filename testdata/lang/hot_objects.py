# Each loop runs hot under an assumption about objects or calls, which then breaks in the middle.
import sys

N = 2600
TURN = 2400


def case(f):
    try:
        print(f.__name__, f())
    except Exception as e:
        print(f.__name__, "raised", type(e).__name__, e)


class Vector:
    def __init__(self, x, y=0.0):
        self.x = x
        self.y = y

    def __add__(self, other):
        if not isinstance(other, Vector):
            return NotImplemented
        return Vector(self.x + other.x, self.y + other.y)

    def __lt__(self, other):
        return self.x < other.x

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __getitem__(self, i):
        return (self.x, self.y)[i]

    @property
    def size(self):
        return abs(self.x) + abs(self.y)


@case
def unallocated_object_escapes():
    kept, total = [], 0
    for i in range(N):
        v = alias = Vector(i) + Vector(1, 2)
        pair = (v, [alias])
        if i == TURN:
            kept.append(pair)
        alias.x += 1
        total += v.x
    return total, kept[0][0] is kept[0][1][0], kept[0][0].x


@case
def unallocated_cycle_survives_a_guard():
    for i in range(N):
        a, b = Vector(i), Vector(1)
        a.y, b.y = b, a
        step = a.y.y.x + (1 if i != TURN else 0.5)
        if i == TURN:
            seen = a.y is b, b.y is a, step
    return seen


@case
def objects_swap_across_iterations():
    a, b = Vector(0), Vector(1)
    for i in range(N):
        a, b = b, (a if i % 7 else Vector(a.x + 1))
        a.x += 1
        if i == TURN:
            b = a
    return a.x, b.x, a is b


@case
def operator_returns_not_implemented():
    class Right:
        def __radd__(self, other):
            return Vector(-1)

    return sum((Vector(i) + (Right() if i > TURN else Vector(1))).x for i in range(N))


@case
def subclass_takes_the_operator():
    class Left:
        def __add__(self, other):
            return 1

    operand, total = Left(), 0
    for i in range(N):
        if i == TURN:
            operand = type("Sub", (Left,), {"__radd__": lambda self, other: 100})()
        total += Left() + operand
    return total


@case
def comparison_returns_no_bool():
    class Odd:
        def __init__(self, n):
            self.n = n

        def __lt__(self, other):
            return self.n < 5 if self.n < TURN else [1] * (self.n % 2)

    return sum(1 for i in range(N) if Odd(i) < Odd(0))


@case
def init_returns_something():
    class Bad:
        def __init__(self, n):
            self.n = n
            return None if n < TURN else n

    kept = None
    try:
        for i in range(N):
            kept = Bad(i)
    except TypeError as e:
        return kept.n, str(e)


@case
def inlined_frames_are_seen():
    def inner(v, n):
        half = v.x / 2
        if n == TURN:
            f = sys._getframe()
            f.f_back.f_locals["offset"] = 1000
            return sorted(f.f_locals), f.f_back.f_code.co_name, f.f_back.f_back.f_locals["i"]
        return half

    def outer(n):
        offset = 1
        return inner(Vector(n), n), offset

    for i in range(N):
        result = outer(i)
        if i == TURN:
            kept = result
    return kept, result


@case
def method_changes_under_a_polymorphic_site():
    class A:
        def f(self):
            return 1

    class B(A):
        def f(self):
            return 2 + super().f()

    class C(B):
        pass

    things, total = [A(), B(), C()], 0
    for i in range(N):
        total += things[i % 3].f()
        if i == TURN:
            A.f = lambda self: 1000
        if i == TURN + 50:
            things[2].f = lambda: -7
    return total


@case
def one_slot_in_many_shapes():
    classes = [type(name, (Vector,), {}) for name in "ABC"]
    things, total = [c(1) for c in classes], 0
    for i in range(N):
        total += things[i % 3].x
        if i == TURN:
            classes[1].x = property(lambda self: 500)
    return total


@case
def store_through_an_alias():
    a, b = Vector(0), Vector(0)
    xs, ys, total = [0, 0], [0, 0], 0
    for i in range(N):
        before = a.x + xs[0]
        b.x, ys[0] = i, i
        total += a.x + xs[0] - before
        if i == TURN:
            b, ys = a, xs
    return total


@case
def special_methods_change():
    class V(Vector):
        pass

    v, total = V(3, 4), 0
    for i in range(N):
        total += (-v).x + v[1] + v.size + (1 if v else 0)
        if i == TURN:
            V.__neg__, V.__getitem__, V.size, V.__len__ = lambda s: s, lambda s, i: 9, 0, lambda s: 0
    return total


@case
def keywords_defaults_and_stars():
    def f(a, b=2, *rest, c=3):
        return a + b + c + len(rest)

    total = 0
    for i in range(N):
        total += f(i) + f(1, 2, 3, 4) + f(c=1, a=i)
        if i == TURN:
            f.__kwdefaults__["c"] = 1000
        if i == TURN + 50:
            f.__defaults__ = (0.5,)
    return total


@case
def closures_of_one_code():
    def adder(n):
        return lambda x: x + n

    fs, total = [adder(n) for n in range(5)], 0
    for i in range(N):
        total += fs[i % 5](1)
        if i == TURN:
            fs[0], fs[1] = (lambda x, y=10: x * y), abs
    return total


@case
def class_check_is_fooled():
    class Mask:
        pass

    thing, hits = Mask(), 0
    for i in range(N):
        hits += isinstance(thing, Vector) + isinstance(Mask(), Vector) + (type(thing) is Mask)
        if i == TURN:
            Mask.__bases__, thing = (object,), Vector(1)
    return hits


@case
def constant_changes_shape():
    marker, same = Vector(0), 0
    for i in range(N):
        v = marker if i > TURN else Vector(1)
        same += v.x + (v is marker)
        if i == TURN:
            marker.z = 1
    return same


@case
def new_returns_something_else():
    class Base(tuple):
        def __new__(cls, n, twice=False):
            if n == TURN:
                cls = type("Sub", (cls,), {"__init__": lambda self, n, twice: log.append((n, twice))})
            return tuple.__new__(cls, (n, 1)) if n != TURN + 9 else (5, 6)

    log, total = [], 0
    for i in range(N):
        a, b = Base(i, twice=True)
        total += a + b
        if i == TURN + 20:
            Base.__iter__ = lambda self: iter((0, 0))
    return total, log


@case
def plain_store_meets_a_descriptor():
    class Frozen:
        def __init__(self, n):
            object.__setattr__(self, "n", n)

        def __setattr__(self, name, value):
            raise AttributeError(name)

    total = 0
    for i in range(N):
        total += Frozen(i).n + (float("inf") > i)
        if i == TURN:
            Frozen.n = property(lambda self: 1, lambda self, value: None)
    return total


@case
def unallocated_closure_escapes():
    kept, total = [], 0
    for i in range(N):
        def scaled(x: int, step=i):
            return x * i + step

        total += (lambda x: x + i)(1) + scaled(2, 1)
        if i == TURN:
            kept.append(scaled)
    return total, kept[0](1), kept[0].__annotations__, kept[0].__module__, kept[0].__qualname__


@case
def wrapper_passes_arguments_on():
    def wrap(f):
        def wrapper(*args, **kwargs):
            if args[0] == TURN:
                kwargs["b"] = sorted(sys._getframe().f_locals["kwargs"])
            return f(*args, **kwargs)

        def swap(g):
            nonlocal f
            f = g

        return wrapper, swap

    global wrapped
    wrapped, swap = wrap(lambda a, b=1, **rest: (a, b, len(rest)))
    seen = []
    for i in range(N):
        results = wrapped(i), wrapped(i, b=0.5, c=1)
        if i in (TURN - 1, TURN, TURN + 1):
            seen.append(results)
            if i == TURN:
                swap(lambda a, **rest: rest)
    return seen


@case
def attributes_come_and_go():
    class Thing:
        pass

    things, total = [Thing(), Vector(2), 5, "s"], 0
    for i in range(N):
        thing = things[i % 4]
        total += hasattr(thing, "x") + getattr(thing, "x", 10) + isinstance(thing, (str, Thing))
        if i == TURN:
            Thing.__getattr__ = lambda self, name: 1000
        if i == TURN + 50:
            things[2] = type("Liar", (), {"__class__": str})()
    return total


@case
def callable_instance_changes():
    class Adder(Vector):
        def __call__(self, n, scale=1):
            return self.x + n * scale

    adders, total = [Adder(1), Adder(2)], 0
    for i in range(N):
        total += adders[i % 2](i, scale=2)
        if i == TURN:
            Adder.__call__ = staticmethod(lambda n, scale: -1)
    return total
