"""binascii, unicodedata, _string and the codecs that the library supplies."""

import binascii
import codecs
import string
import unicodedata


def show(f, *args, **kwargs):
    try:
        return ascii(f(*args, **kwargs))
    except Exception as e:
        return f"{type(e).__name__}: {e}"


data = b"caf\xc3\xa9 = _\t \r\n.\r\n" + bytes(range(60, 85))
for name in "base64", "uu", "qp", "hex":
    text = getattr(binascii, "b2a_" + name)(data)
    print(text, getattr(binascii, "a2b_" + name)(text) == data)
for text in "YQ==", "Y Q=\n=YQ", "YQ=", "Y", "=YQ==", "YWFh=", "YQ=a":
    print(show(binascii.a2b_base64, text), show(binascii.a2b_base64, text, strict_mode=True))
print(binascii.crc32(data, -1), binascii.crc_hqx(data, 1), binascii.b2a_qp(b"a b" * 30, quotetabs=True))

for c in "é½٣각\U0002ebf0":
    print(unicodedata.name(c), unicodedata.numeric(c, None), unicodedata.decomposition(c), unicodedata.ucd_3_2_0.category(c))
print(show(unicodedata.normalize, "NFKC", "ﬁe\u0301"), show(unicodedata.lookup, "nothing"), show(unicodedata.digit, "a"))

print(list(string.Formatter().parse("a{{{0.x!r:>{w}}b")), string.Formatter().format("{0[k]}{1.real}", {"k": 1}, 2))
for name in "cp1252", "koi8-r", "idna", "unicode-escape", "rot13", "nonesuch":
    print(show("é.ж".encode, name), show(b"\x81a".decode, name))
print(codecs.encode(b"a", "hex"), codecs.lookup("UTF 8").name)
