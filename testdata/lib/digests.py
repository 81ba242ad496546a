"""The modules hashlib, hmac and zlib."""
import hashlib
import hmac
import zlib


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


data = b"".join(b"%d bottles, " % n for n in range(300))
for name in sorted(hashlib.algorithms_guaranteed):
    h = hashlib.new(name, data[:128])
    h.copy().update(b"not the original's")
    h.update(data)
    print(h.name, h.block_size, h.hexdigest() if h.digest_size else h.hexdigest(5))
packed = zlib.compress(data)
stream = zlib.decompressobj()
show(
    "hashlib.blake2s(data, key=b'k', salt=b's', person=b'p', digest_size=9, node_offset=2**40, inner_size=3, last_node=True).hexdigest()",
    "hashlib.blake2b(key=b'k', digest_size=9, fanout=2, leaf_size=7, node_depth=1).hexdigest()", "hashlib.blake2b(digest_size=65)",
    "hashlib.md5('text')", "hmac.new(b'key', data, 'sha1').hexdigest()", "hmac.compare_digest('a', 'a')",
    "hashlib.pbkdf2_hmac('sha256', b'word', b'salt', 3, 8)", "hashlib.scrypt(b'word', salt=b'salt', n=4, r=1, p=1, dklen=8)",
    "(len(packed), zlib.crc32(packed), zlib.adler32(data, -1))", "zlib.decompress(zlib.compress(data, 1, 31), 47) == data",
    "stream.decompress(packed + b'after', 9)", "stream.decompress(stream.unconsumed_tail) == data[9:]", "(stream.eof, stream.unused_data)",
    "zlib.decompress(packed[:-1])", "zlib.decompress(packed[:-1] + b'?')", "zlib.decompress(data)",
)
