# Making classes, changing them, and the slots behind their special methods.


def fails(f, *args, **kwargs):
    try:
        print("no error:", f(*args, **kwargs))
    except Exception as e:
        print(type(e).__name__, e, *getattr(e, "__notes__", ()))


def names(classes):
    return " ".join(c.__name__ for c in classes)


print("-- resolution order")
class O: pass
class A(O): pass
class B(O): pass
class C(O): pass
class D(O): pass
class K1(A, B, C): pass
class K2(D, B): pass
class Z(K1, K2): pass
print(names(Z.__mro__), "/", names(O.__subclasses__()))
for bases in (O, A), (A, A), (list, dict), (bool,), (OSError, SyntaxError), (A, 1):
    fails(type, "X", bases, {})

print("-- metaclasses")
class Meta(type):
    @classmethod
    def __prepare__(meta, name, bases, **options):
        return {"options": options}

    def __call__(cls, *args):
        return ("made", super().__call__(*args).__class__.__name__)

    def mro(cls):
        return [cls, D, *super().mro()[1:]] if cls.__name__ == "Odd" else super().mro()

class Registered(metaclass=Meta):
    def __init_subclass__(cls, key=None):
        print("subclass", cls.__name__, key)

class Odd(Registered, key=3): pass
print(Odd.options, Odd(), names(Odd.__mro__))
fails(type, "X", (Registered, type("M", (type,), {})("Y", (), {})), {})
fails(type, "X", (), {}, key=1)
class Named:
    def __set_name__(self, owner, name):
        raise KeyError(name)
fails(type, "X", (), {"field": Named()})

print("-- __slots__")
class Point:
    __slots__ = ("x", "__y")
class Tagged(str):
    __slots__ = ("tag",)
p, s = Point(), Tagged("text")
p.x, p._Point__y, s.tag = 1, 2, 3
print(p.x, p._Point__y, s.tag, s, Point.x, hasattr(p, "__dict__"))
del p.x
fails(getattr, p, "x")
fails(setattr, p, "z", 1)
for bases, slots in ((int,), "a"), ((), ["a b"]), ((), [1]), ((O,), ["__dict__"]), ((), ["clash"]):
    fails(type, "X", bases, {"__slots__": slots, "clash": 1})

print("-- slots follow the dict")
class Base: pass
class Derived(Base): pass
d, seen = Derived(), []
for i in range(300):
    if i == 100:
        Base.__len__, Base.__add__ = lambda self: 0, lambda self, other: other
    if i == 200:
        del Base.__len__
    seen.append(bool(d))
print(seen.count(True), d + 5)
fails(lambda: 5 + d)
class Doubling(list):
    def __mul__(self, n):
        return "mine"
print(Doubling([1]) * 2, 2 * Doubling([1]), Doubling([1]) + [2])
class Equal:
    def __eq__(self, other):
        return True
    __iter__ = __contains__ = None
print(Equal.__hash__, Equal() != 1)
for f in hash, iter, lambda e: 1 in e:
    fails(f, Equal())
for name, result, use in ("len", -1, len), ("bool", 1, bool), ("hash", 1.5, hash), ("hash", 2**70, hash), ("repr", 1, repr):
    fails(use, type("X", (), {f"__{name}__": lambda self: result})())

print("-- wrappers")
print(int.__add__, (1).__radd__(2), (2).__pow__(5, 7), [1].__rmul__(2), int.__add__.__text_signature__)
fails(int.__add__, "a", 1)
fails((1).__add__)
fails(object.__new__, list)
fails(int.__new__, str)
fails(object, 1)
fails(object.__setattr__, Base, "x", 1)
fails(setattr, int, "x", 1)

print("-- changing classes")
class Left:
    def __neg__(self): return "left"
class Right:
    def __neg__(self): return "right"
class Child(Left): pass
child = Child()
child.kept = 1
Child.__bases__ = (Right,)
print(-child, Left.__subclasses__(), names(Right.__subclasses__()))
child.__class__ = Left
print(-child, child.kept)
fails(setattr, child, "__class__", Point)
fails(setattr, child, "__class__", int)
fails(setattr, Right, "__bases__", (Child,))
fails(setattr, K1, "__bases__", (B, D))
print(names(K1.__bases__), "/", names(Z.__mro__))

print("-- super and descriptors")
class Top:
    @property
    def size(self):
        "How big."
        return 1
    @classmethod
    def make(cls): return cls.__name__
    @staticmethod
    def help(): return "help"
class Bottom(Top):
    @property
    def size(self): return super().size + 1
    @classmethod
    def make(cls): return super().make() + "!"
    def proxy(self): return super()
b = Bottom()
print(b.size, b.make(), b.help(), b.proxy(), Top.size.__doc__, Top.size.__name__, b.proxy == b.proxy)
fails(setattr, b, "size", 1)
fails(super, Bottom, Top())
fails(lambda: super())
Top.__abstractmethods__ = {"b", "a"}
fails(Top)

print("-- identity")
big = 10**30
print(id(big) == id(big + 0 * 1) or big is not big + 0, len({id(v) for v in (0, 1, -1, 0.0, 1.0, True, False, None, big, -big)}))

print("-- buffers")
class Lender:
    data = bytearray(b"abc")
    def __buffer__(self, flags): return self.data.__buffer__(flags)
    def __release_buffer__(self, view): view.release(); print("released")
print(b"".join([Lender()]))

print("-- aliases")
print(dict[str, list[int]], (*tuple[int, ...],), int | None | str | int, list[int]([1]), type[int])
print(isinstance(None, int | None), int | str == str | int, list[int].append)
fails(isinstance, [], list[int])
type Pair[T, U = int] = dict[T, U]
print(Pair, Pair.__type_params__, Pair.__value__, Pair[str], Pair.__type_params__[1].__default__)

print("-- class variables")
class Counter:
    count = 0
class SubCounter(Counter):
    def inherited(self): return super().count
def count(c):
    total = 0
    for i in range(900):
        if i == 500:
            SubCounter.count = 1000
        elif i == 600:
            del SubCounter.count
        elif i == 700:
            Counter.count = property(lambda self: -1)
            print(c.count, c.inherited())
            Counter.count = 0.5
        elif i == 800:
            c.count = 7
        Counter.count += 1
        total += c.count + SubCounter.count + c.inherited()
    return total
print(count(SubCounter()))
