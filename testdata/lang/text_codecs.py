"""The built-in codecs and error handlers, which need no library."""

import _codecs


def show(f, *args):
    try:
        return ascii(f(*args))
    except Exception as e:
        return f"{type(e).__name__}: {ascii(str(e))}"


POLICIES = "strict ignore replace backslashreplace xmlcharrefreplace namereplace surrogateescape surrogatepass other".split()
for name in "UTF8", "ascii", "Latin-1", "utf-16", "utf_32_be", "utf-7", "utf-8-sig":
    print(name, show("aé".encode, name, "replace"))
for errors in POLICIES:
    print(errors, show("a€\udc80".encode, "utf-8", errors), show("aé€".encode, "latin-1", errors))
    print("  ", show(b"a\xed\xa0\x80\xe2\x82".decode, "utf-8", errors), show(b"\xff".decode, "ascii", errors))

for result in ("?", -1), (b"!", 3), ("é", 2), ("", 9), None:
    _codecs.register_error("test", lambda e: result)
    print(show("a€b".encode, "ascii", "test"), show(b"a\xffb".decode, "ascii", "test"))

print(_codecs.lookup_error("backslashreplace")(UnicodeTranslateError("aéb", 1, 2, "no")))
print(_codecs.utf_8_decode(b"a\xe2\x82"), _codecs.utf_16_ex_decode(b"\xfe\xff\0a\0"), _codecs.escape_decode(rb"\x41\101\n"))
print(_codecs.charmap_decode(b"\0\1\2", "ignore", "x\ufffe"), _codecs.charmap_encode("xy", "strict", {120: 1, 121: b"ab"}))
