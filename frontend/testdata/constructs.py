"""Constructs that the standard library has few of."""
import os

folded = (2**64, -(2**63), 7 // -2, 7 % -2, 1 / 3, 2**-1, 1 << 127, 1 << 128, 2**200, True & True, True + True, 1j * 1j, 1 / 2j)
kept = (1 / 0, 1 << -1, "ab" * 3000, (1,) * 300, "abc"[5], 0.0**-1, "%d" % 1)
text = ("ab" * 3, b"a" + b"b", "h\xe9"[-1], b"ab"[0], (1, 2)[True], not "", -0.0, 0.0, "%s, %5r %-3.2a %%" % (a, b, c))
cells = [lambda: x for x in os.listdir() if x in {1, 1.0, 2} for y in [x]]


class Private[__T: (int, str), *Ts = *tuple[int], **P = [int]](__Base[__T]):
    """	Tabs
		and margins
    """

    type Alias[U] = [U for _ in __hidden]
    names = [(n, lambda: n, __class__) for n in range(3)]

    def method[V: __T](self, a=1, /, *rest: *Ts, __key=2) -> V:
        self.b = self.__a = super().method(__key=__key)
        return (self
                .first()
                .second(k=1))


async def tangle(xs):
    async for x in xs:
        try:
            async with x as y, y:
                if 0 < y <= 9:
                    continue
                yield [z async for z in y if await z]
        except* (OSError, KeyError) as e:
            del e
        finally:
            x = lambda: y
            if x:
                break


def patterns(subject):
    match subject:
        case [a, b, c] | {"k": c, 1: [b, *_], **a} | os.stat_result(b, st_mode=(1 | None) as a, st_ino=c) if a:
            a, b, c = c, a, b
        case [_, *_, last]:
            return last
        case _:
            assert subject, "no match"
    return a
