"""Records the mappings of CPython 3.13's stateless East Asian codecs, one file each.

A file is a zlib stream of entries, sorted by bytes. An entry is two varints: how much its bytes,
read as a big-endian number, exceed the last entry's; and the signed step from the last code
point, times four, plus 1 if it decodes and 2 if it encodes. ASCII maps to itself and is left out,
as are GB 18030's supplementary planes, which follow a formula.
"""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

CODECS = "big5 cp932 cp949 cp950 euc_jp euc_kr gb18030 gb2312 gbk johab shift_jis".split()
DECODES, ENCODES = 1, 2


def varint(n: int) -> Iterator[int]:
    while n >= 0x80:
        yield n & 0x7F | 0x80
        n >>= 7
    yield n


def entries(codec: str) -> dict[tuple[int, int], int]:
    found: dict[tuple[int, int], int] = {}
    high = range(0x80, 0x100)
    candidates = {bytes(s) for s in (*product(high), *product(high, range(0x100)), *product([0x8F], high, high))}
    for point in range(0x80, 0x10000):
        with suppress(UnicodeError):
            data = chr(point).encode(codec)
            found[int.from_bytes(data), point] = ENCODES
            candidates.add(data)
    for data in candidates:
        with suppress(UnicodeError):
            if len(text := data.decode(codec)) == 1 and not data.isascii():
                key = int.from_bytes(data), ord(text)
                found[key] = found.get(key, 0) | DECODES
    return found


def main() -> None:
    for codec in CODECS:
        out = bytearray()
        last_sequence = last_point = 0
        for (sequence, point), directions in sorted(entries(codec).items()):
            step = (point - last_point) * 4 + directions
            out.extend(varint(sequence - last_sequence))
            out.extend(varint(2 * step if step >= 0 else -2 * step - 1))
            last_sequence, last_point = sequence, point
        Path(__file__).with_name(f"{codec}.bin").write_bytes(zlib.compress(out, 9))


if __name__ == "__main__":
    main()
