import bz2

STREAM = bytes.fromhex(
    "425a68393141592653591a437a8400004f9180400020281400200030c002a519a51144608c1144511c2ee48a70a1203486f508"
)
d = bz2.BZ2Decompressor()
print(d.decompress(STREAM + b"rest", 5), d.eof, d.needs_input, len(d.decompress(b"")), d.eof, d.unused_data)
text = b"".join(b"%d," % (i * i) for i in range(3000)) + b"ab" * 500 + bytes(700)
packed = bz2.compress(text)
print(len(packed) < len(text) // 2, bz2.decompress(packed + packed) == text * 2, bz2.decompress(bz2.compress(b"")))
for damaged in (b"not a stream", STREAM[:-3], STREAM[:11] + b"?" + STREAM[12:]):
    try:
        bz2.decompress(damaged)
    except (OSError, ValueError) as e:
        print(repr(e))
