def attempt(f, *args):
    try:
        print(repr(f(*args)))
    except BaseException as e:
        print(repr(e), repr(e.__context__))


def inner():
    try:
        while True:
            try:
                print("got", (yield "inner"))
            except KeyError:
                yield "caught"
            except ValueError:
                return "result"
    finally:
        print("inner ends")


def outer():
    try:
        yield (yield from inner())
    except GeneratorExit:
        return "closed"


g = outer()
attempt(g.send, 1)
attempt(next, g)
attempt(g.send, 2)
print(g.gi_yieldfrom.__name__, g.gi_suspended, g.gi_running, g.gi_frame.f_lineno)
attempt(g.throw, KeyError)
attempt(next, g)
attempt(g.throw, ValueError("x"))
attempt(g.throw, 3)
attempt(g.close)
attempt(next, g)
print(g.gi_frame)
g = outer()
next(g)
attempt(g.close)


def stubborn():
    try:
        yield
    except GeneratorExit:
        yield
    raise StopIteration


g = stubborn()
next(g)
attempt(g.close)
attempt(next, g)


class Pause:
    def __await__(self):
        return (yield "paused")


async def ticks():
    try:
        print("sent", (yield await Pause()))
        yield 2
    except KeyError:
        yield "caught"
    finally:
        await Pause()


async def main():
    print([x async for x in ticks()])
    a = ticks()
    print(await a.asend(None), await a.asend("v"), await a.athrow(KeyError()), await a.aclose(), await anext(a, "end"))
    await 1


c = main()
for _ in range(6):
    attempt(c.send, None)
a = ticks()
first = a.asend(None)
attempt(first.send, None)
attempt(a.asend(None).send, None)
attempt(first.send, "resumed")
attempt(first.send, None)
closing = a.aclose()
attempt(closing.send, None)
attempt(closing.send, None)
