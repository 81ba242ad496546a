import sys


def refused(f, *args):
    try:
        f(*args)
    except Exception as e:
        print(type(e).__name__, e)


def variables(a):
    shared = 2
    peek = lambda: shared
    proxy = sys._getframe().f_locals
    proxy["a"], proxy["shared"], proxy["extra"] = 10, 20, 30
    print(a, peek(), proxy["extra"], proxy.keys(), "later" in proxy, len(proxy))
    locals()["a"] = "lost"
    print(a, locals()["extra"], dir())
    refused(proxy.__getitem__, "later")
    later = 1
    return sys._getframe()


frame = variables(1)
print(frame.f_lineno, frame.f_back is sys._getframe(), frame.f_locals["later"], frame.f_globals is globals())
frame.clear()
print(frame.f_locals)
refused(sys._getframe().clear)
refused(setattr, frame, "f_lineno", 1)
print(["k" in locals() and "frame" in locals() for k in range(1)], locals() is globals())


class Body:
    x = 1
    locals()["y"] = 2
    print(y, sys._getframe().f_locals is vars())


# A callee changes the type of its caller's variable in the middle of a hot loop.
def meddle():
    sys._getframe(1).f_locals["step"] = 0.5


def hot():
    total, step = 0, 1
    for i in range(3000):
        if i == 2500:
            meddle()
        total += step
    return total


print(hot())


def suspended():
    x = 1
    yield x
    yield x


g = suspended()
next(g)
g.gi_frame.f_locals["x"] = 5
refused(g.gi_frame.clear)
print(next(g), g.gi_frame.f_back)

try:
    (lambda: 1 / 0)()
except ZeroDivisionError as e:
    tb = e.__traceback__
print(tb.tb_lineno, tb.tb_next.tb_frame.f_code.co_name, tb.tb_next.tb_next, dir(tb))
made = type(tb)(tb, frame, 2, 99)
print(made.tb_lineno, made.tb_lasti, made.tb_next is tb)
refused(setattr, tb, "tb_next", made)
refused(setattr, tb, "tb_next", 1)
