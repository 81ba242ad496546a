"""Writes data/, the Unicode 15.1 tables, from the copy of the database in CPython 3.13.

Run it with `go generate`. The layouts are described where ucd.go, names.go and
normalize.go read them.
"""

import ctypes
import struct
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

BLOCK = 128
CODE_POINTS = range(0x110000)
CATEGORIES = "Cn Lu Ll Lt Lm Lo Mn Mc Me Nd Nl No Pc Pd Ps Pe Pi Pf Po Sm Sc Sk So Zs Zl Zp Cc Cf Cs Co".split()
BIDI = ",L,LRE,LRO,R,AL,RLE,RLO,PDF,EN,ES,ET,AN,CS,B,S,WS,ON,NSM,BN,LRI,RLI,FSI,PDI".split(",")
WIDTHS = "N Na A H F W".split()
EXPANDS = 1 << 30
# CPython files aliases and named sequences under these private-use code points.
ALIASES = range(0xF0000, 0xF0400)


def is_case_ignorable(c: str) -> bool:
    """Only the rule for final sigma, which looks through such characters, shows this."""
    return ("A" + c + "Σ").lower()[-1] == "ς" and (c + "Σ").lower()[-1] == "σ"


def canonical_pairs() -> Iterator[tuple[str, str]]:
    """Yields each primary composite, Hangul aside, with the pair that makes it."""
    for c in map(chr, CODE_POINTS):
        parts = unicodedata.decomposition(c).split()
        if len(parts) == 2 and parts[0][0] != "<" and unicodedata.is_normalized("NFC", c):
            yield c, "".join(chr(int(part, 16)) for part in parts)


class Tables:
    """Gathers the distinct records, blocks, numbers and case expansions."""

    def __init__(self) -> None:
        self.records: dict[bytes, int] = {}
        self.blocks: dict[bytes, int] = {}
        self.numbers: dict[float, int] = {}
        self.expansions: dict[str, int] = {}
        self.seconds = {pair[1] for _, pair in canonical_pairs()}
        self.seconds.update(map(chr, [*range(0x1161, 0x1176), *range(0x11A8, 0x11C3)]))

    def case(self, c: str, mapped: str) -> int:
        if len(mapped) == 1:
            return ord(mapped) - ord(c)
        return EXPANDS + self.expansions.setdefault(mapped, len(self.expansions))

    def record(self, db: Any, c: str) -> int:
        number = db.numeric(c, None)
        flags = [
            c.isalpha(),
            db.decimal(c, None) is not None,
            c.isdigit(),
            number is not None,
            c.islower(),
            c.isupper(),
            unicodedata.category(c) == "Lt",
            is_case_ignorable(c),
            c.isspace(),
            c.isprintable(),
            c.isidentifier() and c != "_",
            ("a" + c).isidentifier(),
            db.mirrored(c),
            unicodedata.normalize("NFKD", c) != c and db.category(c) != "Cn",
            c in self.seconds,
        ]
        packed = struct.pack(
            "<H6B4i",
            sum(flag << bit for bit, flag in enumerate(flags)),
            CATEGORIES.index(db.category(c)),
            BIDI.index(db.bidirectional(c)),
            WIDTHS.index(db.east_asian_width(c)),
            db.combining(c),
            db.decimal(c, db.digit(c, 0)),
            0 if number is None else self.numbers.setdefault(number, len(self.numbers)),
            *(self.case(c, mapped) for mapped in (c.upper(), c.lower(), c.title(), c.casefold())),
        )
        return self.records.setdefault(packed, len(self.records))

    def index(self, db: Any) -> bytes:
        out = b""
        for start in CODE_POINTS[::BLOCK]:
            block = struct.pack(f"<{BLOCK}H", *(self.record(db, chr(start + i)) for i in range(BLOCK)))
            out += struct.pack("<H", self.blocks.setdefault(block, len(self.blocks)))
        return out


def alias_reader() -> Callable[[int], str]:
    """Aliases cannot be listed from Python, so this asks unicodedata's C interface."""
    pointer = ctypes.pythonapi.PyCapsule_GetPointer
    pointer.restype, pointer.argtypes = ctypes.c_void_p, [ctypes.py_object, ctypes.c_char_p]
    api = pointer(vars(unicodedata)["_ucnhash_CAPI"], b"unicodedata._ucnhash_CAPI")
    signature = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_uint32, ctypes.c_char_p, ctypes.c_int, ctypes.c_int)
    get_name = signature(ctypes.c_void_p.from_address(api).value or 0)
    buffer = ctypes.create_string_buffer(256)
    return lambda code: buffer.value.decode() if get_name(code, buffer, len(buffer), 1) else ""


def name_lines() -> Iterator[str]:
    for c in map(chr, CODE_POINTS):
        name = unicodedata.name(c, "")
        if name and not name.startswith(("CJK UNIFIED IDEOGRAPH-", "HANGUL SYLLABLE ")):
            yield f"{name}\0{c}\0"
    yield "\1"
    for name in filter(None, map(alias_reader(), ALIASES)):
        yield f"{name}\0{unicodedata.lookup(name).replace(chr(0), '')}\0"


def decomposition_lines() -> Iterator[str]:
    composites = {c for c, _ in canonical_pairs()}
    for c in map(chr, CODE_POINTS):
        if mapping := unicodedata.decomposition(c):
            yield f"{ord(c):X} {'+' if c in composites else '-'}{mapping}\n"


def main() -> None:
    assert unicodedata.unidata_version == "15.1.0"
    tables = Tables()
    files = {
        "index": tables.index(unicodedata),
        "index_3_2": tables.index(unicodedata.ucd_3_2_0),
        "blocks": b"".join(tables.blocks),
        "records": b"".join(tables.records),
        "numbers": b"".join(struct.pack("<d", number) for number in tables.numbers),
        "expansions": b"".join(text.ljust(3, "\0").encode("utf-16-le") for text in tables.expansions),
        "names": zlib.compress("".join(name_lines()).encode(), 9),
        "decompositions": zlib.compress("".join(decomposition_lines()).encode(), 9),
    }
    for name, data in files.items():
        (Path(__file__).parent / "data" / f"{name}.bin").write_bytes(data)


if __name__ == "__main__":
    main()
