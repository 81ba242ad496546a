# A frame that has caught an exception outlives its call only if someone may have kept that.
import sys

N = 3000
kept = []


def describe(e):
    frame = e.__traceback__.tb_frame
    return frame.f_code.co_name, frame.f_locals["key"], frame.f_back.f_code.co_name


def peek():
    kept.append(sys.exception())


class Manager:
    def __enter__(self):
        pass

    def __exit__(self, kind, value, traceback):
        kept.append(value)


def plain(table, key, upset):
    try:
        return table[key]
    except KeyError:
        if upset:
            peek()
        return 0


def named(table, key, upset):
    try:
        return table[key]
    except IndexError:
        return 1
    except KeyError as e:
        if upset:
            kept.append(e)


def chained(table, key, upset):
    try:
        return table[key]
    except KeyError:
        try:
            1 // (not upset)
        except ZeroDivisionError as e:
            kept.append(e.__context__)


def managed(table, key, upset):
    try:
        if upset:
            with Manager():
                table[key]
        table[key]
    except KeyError:
        return 0


def prepared(table, key, upset):
    e = KeyError(key)
    try:
        raise e
    except KeyError:
        if upset:
            kept.append(e)


def twice(table, key, upset):
    if upset:
        named(table, key, False)
        try:
            table[key]
        except KeyError as e:
            kept.append(e)
    try:
        table[key]
    except KeyError:
        return 0


def run(f):
    for i in range(N):
        f({}, i, i == N - 500)
    print(f.__name__, [describe(e) for e in kept])
    kept.clear()


for f in plain, named, chained, managed, prepared, twice:
    run(f)


def own_frame(table, key, upset):
    try:
        table[key]
    except KeyError:
        frame = sys._getframe() if upset else None
    return frame


frames = [own_frame({}, i, i == N - 500) for i in range(N)]
print([(f.f_locals["key"], f.f_back.f_code.co_name) for f in frames if f])


# Generators that end in native code.
def counter(n):
    for i in range(n):
        yield i
    return n, "done"


def delegator(n, seen):
    inner = counter(n)
    result = yield from inner
    seen.append((result, inner.gi_frame, inner.gi_running, next(inner, "ended")))


def drain():
    for i in range(N):
        seen, outer = [], counter(2)
        total = sum([x for x in delegator(i % 3, seen)])
        frame = outer.gi_frame if i == N - 2 else None
        for j, x in enumerate(outer):
            total += j * x
        ended = counter(0)
        try:
            next(ended)
        except StopIteration as e:
            seen.append(e.value)
        if i >= N - 3:
            print(total, seen, frame and frame.f_locals, list(outer), list(ended))


drain()
