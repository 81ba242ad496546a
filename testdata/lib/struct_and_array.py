"""The modules struct and array."""
import pickle
from array import array
from struct import *


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


a = array("h", range(8))
del a[1::3]
a[::-2] = array("h", [-1, -2, -3])
a.insert(-1, 9)
target = bytearray(6)
Struct(">H").pack_into(target, -3, 258)
show(
    "pack('<bHiq?', -1, 2, -3, 4, [1])", "pack('>3sx4pc', b'abcd', b'xyzzy', b'!')", "calcsize('bq0i')", "target",
    "unpack('>efd', pack('>efd', 0.1, 0.1, 0.1))", "[pack('<e', x) for x in (0.0, 6e-8, 2049, 65519, -1e999)]", "pack('<e', 65520.0)",
    "unpack_from('<Q', b'.' + b'\\xff' * 8, 1)", "list(iter_unpack('!h', b'\\1\\2\\xff\\xfe'))",
    "pack('B', 256)", "pack('i', 1.0)", "pack('ii', 1)", "unpack('i', b'')", "calcsize('3')", "calcsize('<P')", "unpack_from('i', b'abcd', 1)",
    "a", "(a[::-1], a * 2 > a, a.index(9), 9.0 in a, a.tobytes())", "array('w', 'aé😀')", "array('f', [0.1]).tolist()",
    "[pickle.loads(pickle.dumps(a, protocol)) == a for protocol in (2, 4)]", "memoryview(a).tolist()", "[memoryview(a), a.append(1)]",
    "array('B', [256])", "array('i', b'abc')", "array('x')", "a + array('i')",
)
