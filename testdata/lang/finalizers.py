# Objects are finalised, and weak references die, by the time gc.collect() returns.
import gc
import sys
from _weakref import getweakrefcount, proxy, ref


class Noisy:
    def __init__(self, name, child=None):
        self.name, self.child = name, child

    def __del__(self):
        print("del", self.name)


def owners_go_first():
    Noisy("outer", Noisy("middle", Noisy("inner")))
    gc.collect()


def cycles():
    a = Noisy("cycle")
    a.child = [{"key": (a,)}]
    del a
    gc.collect()


def holders():
    def closure(kept):
        return lambda: kept

    def suspended(kept):
        yield

    def with_default(kept=Noisy("default")):
        pass

    class Slotted:
        __slots__ = ("kept",)

    slotted = Slotted()
    slotted.kept = Noisy("slot")
    held = [
        closure(Noisy("closure")), suspended(Noisy("generator")), with_default, slotted,
        iter([Noisy("iterator")]), {Noisy("set")}, ValueError(Noisy("exception")),
        Noisy("method").__init__, slice(Noisy("slice")), type("C", (), {"kept": Noisy("class")}),
    ]
    del with_default, slotted
    gc.collect()
    print("all held")
    while held:
        held.pop()
        gc.collect()


def generators():
    def guarded():
        try:
            yield
        finally:
            print("finally")

    g = guarded()
    next(g)
    gc.collect()
    print("still suspended")
    del g
    gc.collect()


def revival():
    saved = []

    class Phoenix:
        def __del__(self):
            saved.append(self)

    Phoenix()
    gc.collect()
    print(len(saved), gc.is_finalized(saved[0]))
    saved.clear()
    gc.collect()
    print(saved)


def weak_references():
    class Target:
        value = 7

    target = Target()
    plain, stand_in = ref(target), proxy(target)
    first, second = ref(target, lambda r: print("first", r())), ref(target, lambda r: print("second", r()))
    gc.collect()
    print(plain is ref(target), plain() is target, stand_in.value, getweakrefcount(target), first == second)
    del target
    gc.collect()
    print(plain(), first == second)
    try:
        stand_in.value
    except ReferenceError as e:
        print(e)


def dead_classes():
    class Base:
        pass

    class Derived(Base):
        pass

    Derived().__class__
    del Derived
    gc.collect()
    print(Base.__subclasses__())


def failures():
    class Faulty:
        def __del__(self):
            raise KeyError("late")

    sys.unraisablehook = lambda info: print("ignored", repr(info.exc_value), info.object.__qualname__)
    Faulty()
    gc.collect()
    sys.unraisablehook = sys.__unraisablehook__


def unasked():
    class Counted:
        dead = 0

        def __init__(self, rank):
            self.rank, self.alive = rank, True

        def __lt__(self, other):
            return self.rank < other.rank

        def __del__(self):
            self.alive = False
            Counted.dead += 1

    for i in range(10000):
        Counted(i)
    print(Counted.dead > 5000)
    # Built-in functions hold these on their own meanwhile.
    print(min(Counted(i) for i in range(6000)).alive)
    print(all(c.alive for c in sorted(Counted(i) for i in range(6000))))
    print(all(c.alive for c in tuple(map(Counted, range(6000)))))
    print(all(c.alive for c in set(map(Counted, range(6000)))))
    print(all(c.alive for c in dict((i, Counted(i)) for i in range(6000)).values()))


for test in owners_go_first, cycles, holders, generators, revival, weak_references, dead_classes, failures, unasked:
    print("--", test.__name__)
    test()

at_exit = Noisy("at exit", Noisy("its child"))
