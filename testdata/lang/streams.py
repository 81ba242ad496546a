import _io
import sys


def attempt(f, *args):
    try:
        return f(*args)
    except Exception as e:
        return f"{type(e).__name__}: {e}"


def numbers(seed):
    while True:
        seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
        yield seed >> 33


# A buffer gives what the stream under it would give, whatever its size.
for size in 1, 3, 16, 100:
    random = numbers(size)
    plain, under = _io.BytesIO(), _io.BytesIO()
    buffered = _io.BufferedRandom(under, size)
    for step in range(500):
        n = next(random) % 40
        name, *args = [("write", b"ab\ncdefg" * (n % 7)), ("read", n), ("readline",), ("readline", n), ("seek", n * 3), ("seek", 0, 1), ("tell",)][next(random) % 7]
        assert getattr(plain, name)(*args) == getattr(buffered, name)(*args), (size, step, name)
    buffered.flush()
    print(size, plain.getvalue() == under.getvalue(), len(under.getvalue()))

# Every position that tell gives leads back to the same text.
data = "a\r\né\r€\n😀\r\n\rend".encode()
for newline in None, "", "\n", "\r", "\r\n":
    for chunk in 1, 2, 5, 100:
        f = _io.TextIOWrapper(_io.BytesIO(data), "utf-8", newline=newline)
        f._CHUNK_SIZE = chunk
        marks = [f.tell()]
        text = ""
        while c := f.read(1):
            text += c
            marks.append(f.tell())
        for i, mark in enumerate(marks):
            f.seek(mark)
            assert f.read() == text[i:]
        f.seek(0)
        print(ascii(list(f)), ascii(f.newlines))

s = _io.StringIO("añb€c")
s.seek(1)
s.write("😀x")
s.seek(7)
s.write("z")
s.seek(2)
print(ascii((s.read(2), s.tell(), s.truncate(6), s.getvalue())))

b = _io.BytesIO(b"abc")
before = b.getvalue()
with b.getbuffer() as view:
    view[0] = 65
    print(attempt(b.write, b"x"))
print(before, b.getvalue(), b.close(), attempt(b.read))

print(attempt(open, "no/such/file"), attempt(open, "x", "rw"), attempt(open, "x", "rb", -1, "utf-8"), attempt(open, "a\0"), sep="\n")
print(attempt(_io.TextIOWrapper(_io.BytesIO(b"a\xff"), "utf-8").read))
print(ascii(_io.TextIOWrapper(_io.BytesIO(b"a\xff\xc3"), "utf-8", "surrogateescape").read()))


# What precedes an argument is written before that argument's __str__ runs.
class Loud:
    def __str__(self):
        print("<inner>", end="")
        return "loud"


print(1, 2.5, Loud(), None, "é" == "e", sep="-", end="!\n")
print(attempt(lambda: print(sep=1)))

# A write method put on the stream itself is used, even from a hot loop.
pieces = []
target = _io.TextIOWrapper(_io.BytesIO(), "ascii")
for i in range(3000):
    if i == 2998:
        target.write = pieces.append
    print(i, "x", file=target)
target.flush()
print(pieces, target.buffer.getvalue()[-7:], sys.stdout.name)
