# _pickle writes the very bytes that CPython's does, and reads them back.
import io
import pickle
import zlib


class Plain:
    class Nested:
        __slots__ = ("slot",)

    def __init__(self):
        self.first, self.second = 1, [self]


class Keywords(dict):
    def __getnewargs_ex__(self):
        return (), {"key": 1}


nested = Plain.Nested()
nested.slot = "kept"
loop = ([],)
loop[0].append(loop)
samples = [
    [None, True, 0, 255, 256, 65536, -1, 2**31, -(2**63), 2**64, -(2**2400), 1.5, float("inf"), 2j],
    ["", "a\\\n\0", "\xe9\u20ac\U0001f600\udc80", "x" * 70000, b"", b"\xff" * 300, bytearray(b"abc")],
    [(), (1,), (1, 2, 3, 4), loop, {1: 2}, {3, 4}, frozenset({5}), range(3)],
    [list(range(2000)), dict.fromkeys(range(1000)), set(range(1001)), [str(i) for i in range(12000)]],
    [Plain(), Keywords(a=1, b=2), Plain.Nested, zlib.crc32, type(None), Ellipsis, OSError(2, "gone", "name")],
]
for protocol in range(6):
    pickles = [pickle.dumps(sample, protocol) for sample in samples]
    print(protocol, [(len(data), zlib.crc32(data)) for data in pickles])
    file = io.BytesIO(b"".join(pickles))
    copies = [pickle.load(file) for _ in samples]
    print([repr(a) == repr(b) for a, b in zip(samples[:4], copies)], copies[4][0].second[0] is copies[4][0], copies[4][1:])
print(pickle.loads(pickle.dumps(nested)).slot)

buffers = []
data = pickle.dumps(pickle.PickleBuffer(bytearray(b"outside")), 5, buffer_callback=buffers.append)
print(data, bytes(pickle.loads(data, buffers=buffers)))

for bad in b"", b"N(.", b"h\x05.", b"C\x05abc", b"?", b"cos\nmissing\n.":
    try:
        pickle.loads(bad)
    except Exception as e:
        print(type(e).__name__, str(e)[:40])
try:
    pickle.dumps(lambda: 0)
except pickle.PicklingError as e:
    print(str(e).split(": ")[1])
