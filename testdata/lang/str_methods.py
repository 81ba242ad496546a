"""The methods that str, bytes and bytearray share, and those of str alone."""


def show(f, *args, **kwargs):
    try:
        return ascii(f(*args, **kwargs))
    except Exception as e:
        return f"{type(e).__name__}: {ascii(str(e))}"


CALLS = [
    ("split",), ("split", None, 1), ("rsplit", None, 1), ("split", "a"), ("rsplit", "aa"), ("rsplit", "a", 1), ("split", ""),
    ("splitlines",), ("splitlines", True), ("partition", "a"), ("rpartition", "a"), ("partition", "zz"), ("rpartition", "zz"),
    ("strip",), ("lstrip",), ("rstrip",), ("strip", " aé"), ("removeprefix", " "), ("removesuffix", "a"),
    ("find", "a"), ("rfind", "a", 0, -1), ("index", "zz"), ("find", "", 100), ("find", "", 3), ("count", "a", 2), ("count", ""),
    ("startswith", "a", 1), ("endswith", ("x", "a")), ("startswith", "", 100),
    ("replace", "a", "éé"), ("replace", "", "-"), ("replace", "", "-", 2), ("replace", "a", "", 1),
    ("center", 16), ("center", 17, "*"), ("ljust", 16), ("rjust", 16), ("zfill", 16), ("expandtabs", 4),
    ("lower",), ("upper",), ("title",), ("capitalize",), ("swapcase",),
    ("isalpha",), ("isalnum",), ("isdigit",), ("isspace",), ("islower",), ("isupper",), ("istitle",), ("isascii",),
    ("split", 1), ("find", 1.5), ("find", "a", "b"), ("startswith", 1), ("endswith", (1,)), ("strip", 1), ("center", 20, "ab"),
    ("join", 1), ("join", [1]), ("replace", "a", 1),
]
SUBJECTS = ["", " a\tB aaa\x1c\r\nc a", "-12", "éa Σ\u2028\xa0ǅßΑΣ a"]


def encoded(arg):
    if isinstance(arg, tuple):
        return tuple(map(encoded, arg))
    return arg.encode() if isinstance(arg, str) else arg


for name, *args in CALLS:
    print(name, ascii(args))
    print("  ", *(show(getattr(s, name), *args) for s in SUBJECTS))
    print("  ", *(show(getattr(s.encode(), name), *map(encoded, args)) for s in SUBJECTS[1:]))
    print("  ", show(getattr(bytearray(b" a b"), name), *map(encoded, args)))

for s in "abcdef", "aé€😀\ud800z", b"abcdef", bytearray(b"abcdef"):
    print(ascii([s[1], s[-1], s[1:4], s[::2], s[::-1], s[4:1], s[-2::-3], s * 2, s * -1, s + s, list(s)]))
    print(show(lambda: s[6]), show(lambda: s["x"]), show(lambda: s + 1), show(lambda: s * 10**13), show(lambda: 1.5 in s))
    it = iter(s)
    next(it), next(it)
    print(it.__length_hint__(), it.__reduce__()[2], it.__setstate__(4), ascii(list(it)), it.__reduce__()[1])

print(ascii([repr(s) for s in ("'", '"', "'\"", "\x7f\xa0é\u200b😀\U000e0001\ud800\\\n")]))
print(ascii(["ßİﬃ".casefold(), "ßİﬃ".upper(), "İ".lower(), "ΑΣ.Σ ΑΣ'Α".lower(), "ǆx".title()]))
print([(s.isdecimal(), s.isdigit(), s.isnumeric(), s.isidentifier(), s.isprintable()) for s in ("٣", "²", "½", "_é", "\n", "")])
print(show("abcé".translate, str.maketrans("ab", "x€", "c")), show("ab".translate, {97: "long"}), show("a".translate, {97: 1.0}))
print(show(str.maketrans, "a", "bc"), show(str.maketrans, {"ab": 1}), show(chr, 0x110000), show(ord, "ab"), show(ord, 1))
print(show(str, b"\xff", "latin-1"), show(str, "a", "ascii"), show(str, 1, "ascii"), show(str, errors="x"))


class Sub(str):
    pass


s = Sub("ab")
print({type(r).__name__ for r in (s.strip(), s[:], s * 1, s + "", s.replace("x", "y"), "".join([s]), s.split()[0], str(s))})
