"""Generator expressions that run inside their consumers, with assumptions broken in the middle of hot loops."""
import sys

N = 3000


def frames(e):
    tb, names = e.__traceback__, []
    while tb:
        names.append((tb.tb_frame.f_code.co_name, tb.tb_lineno - tb.tb_frame.f_code.co_firstlineno))
        tb = tb.tb_next
    return names[1:]


def attempt(f, *args):
    try:
        return f(*args)
    except Exception as e:
        return type(e).__name__, str(e), frames(e)


class Odd:
    def __init__(self, fault): self.fault = fault
    def fail(self, *_): raise self.fault
    __bool__ = __hash__ = __lt__ = __gt__ = __radd__ = fail
    def __repr__(self): return "Odd"


class Whole(int):
    def __radd__(self, other): return "added"


consumers = [
    lambda xs: sum(x for x in xs), lambda xs: sum(x for x in xs if x != 2), lambda xs: any(x for x in xs),
    lambda xs: all(x for x in xs), lambda xs: min(x for x in xs), lambda xs: max(x for x in xs),
    lambda xs: list(x for x in xs), lambda xs: tuple(x for x in xs), lambda xs: len(set(x for x in xs)),
    lambda xs: sorted(x for x in xs), lambda xs: "-".join(x if x == 0 else str(x) for x in xs),
    lambda xs: sum(
        1 // x
        for x in xs),
]
inf = float("inf")
late = [
    [], [0], [True, True], [0.1] * 10, [1, 0.1, 2, 0.2, True], [1e100, 1.0, -1e100], [-0.0], [inf, 1.0], [inf, -inf, 1],
    [1e308, 1e308, -1e308], [2**63 - 1, 1, -5, 0.1, 0.2, 0.3], [0.5, 2**70, 0.1], [2**53 + 1, 0.5], [1, 1.0, True], ["a", "b"],
    [1, Odd(KeyError(1))], [0, Odd(StopIteration())], [1, Whole(1)], [1j, 2], (3, 1, 2), range(4), None,
]
for consumer in consumers:
    for usual in [1, 2, 3], [0.1, 2, 0.7]:
        def run():
            for i in range(N + len(late)):
                result = attempt(consumer, usual if i < N else late[i - N])
                if i >= N - 1:
                    yield result
        print(*run())


def stops(xs):
    return list(next(iter(x)) for x in xs)


print([attempt(stops, [[1], [2] * (i < N)]) for i in range(N + 1)][-2:])


def rebound():
    global sum
    for i in range(N + 2):
        if i == N:
            sum = lambda g: (type(g).__name__, next(g))
        result = sum(x + i for x in (1, 2))
    del sum
    return result


print(rebound())


def chosen():
    class Joiner:
        def join(self, g): return type(g).__name__
    out = []
    for f, s in [(sum, ",")] * N + [(max, b","), (next, Joiner()), (list, ";")]:
        out.append((f(x for x in (4, 5)), s.join(s for _ in "ab")))
    return out[-4:]


print(chosen())


def lazy():
    for i in range(N):
        it = iter([0, 0, i, 7, 8])
        found = any(x for x in it), all((last := x) < 8 for x in it)
    return found, last, list(it)


print(lazy())


def seen_from_inside():
    for i in range(N + 1):
        got = list(i == N and (sys._getframe().f_code, sorted(sys._getframe().f_locals), sys._getframe(1).f_code.co_name) for _ in "a")
    code, names, caller = got[0]
    return any(c is code for c in seen_from_inside.__code__.co_consts), names, caller


print(seen_from_inside())


def leaves(tree):
    return sum(leaves(branch) for branch in tree) if isinstance(tree, list) else 1


tree = []
for _ in range(12):
    tree = [tree, 1, tree]
print(leaves(tree))
tree.append(tree)
tree.reverse()
print(attempt(leaves, tree)[0])


def traced():
    events = []
    for i in range(N + 1):
        if i == N:
            sys.setprofile(lambda frame, event, arg: events.append((frame.f_code.co_name, event)))
        total = sum(x for x in (1, 2))
    sys.setprofile(None)
    return total, events


print(traced())


def traced_from_inside():
    def watch(x):
        sys.setprofile(lambda frame, event, arg: frame.f_code.co_name == "<genexpr>" and events.append(event))
        return x
    events = []
    least = min(watch(x) for x in (3, 1, 2))
    sys.setprofile(None)
    return least, events


print(traced_from_inside())
