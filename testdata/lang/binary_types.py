"""Constructing and changing bytes and bytearrays, and looking at them through memoryviews."""


def show(f, *args):
    try:
        return ascii(f(*args))
    except Exception as e:
        return f"{type(e).__name__}: {e}"


for kind in bytes, bytearray:
    for args in (), (2,), (-1,), ([1, 256],), ("é",), ("é", "utf-16"), (b"a", "ascii"), (1.5,), (range(3),), (memoryview(b"abc")[::2],):
        print(show(kind, *args))
    print(*(show(kind.fromhex, s) for s in ("0a ff\n", "0 a", "0g", "é")))
    data = kind(b"\x01'\xfe\\z")
    print(repr(data), data.hex(), data.hex(":", 2), data.hex("-", -2), data.translate(kind.maketrans(b"z", b"Z"), b"'"))
    print(kind(b"%s|%5b|%r|%c|%04x|%.1f") % (b"a", bytearray(b"b"), "é", 65, 255, 0.25), show(data.__mod__, 1))

b = bytearray(b"0123456789")
b[1:3] = b"abc"
b[::4] = [65, 66, 67]
del b[::-3]
del b[:1]
b.insert(-1, 33)
b.extend(b[:2])
b.remove(33)
b *= 2
b += b"!"
b[2:2] = b
print(b, b.pop(), b.pop(0), show(b.__setitem__, slice(0, 4, 2), b"x"), show(b.append, 256), show(b.extend, "a"))

b = bytearray(range(24))
with memoryview(b) as m:
    print(show(b.append, 0), m[3], m[-1], m[20:].tobytes(), m[::-8].tolist(), m[::2].contiguous, m == b, m[1:] == b)
    m[0:6:2] = b"abc"
    m[6:12] = m[4:10]
    print(m.hex(), m.cast("i")[1], m.cast("H", (2, 6)).tolist(), m.cast("B", (2, 3, 4))[1, 2, 3], m.cast("e")[0])
    print(m.cast("B", (4, 6))[1::2].tobytes("F"), m.cast("d", (3, 1)).strides)
    print(show(m.__setitem__, 0, 256), show(m.__setitem__, 0, "a"), show(m.toreadonly().__setitem__, 0, 1), show(hash, m))
# The slices and casts above are gone, although nothing released them.
b.append(0)
print(len(b), show(len, m), hash(memoryview(b"abc")) == hash(b"abc"))
