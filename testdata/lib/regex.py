"""Pattern and match objects, above all on text whose offsets and indices differ."""

import re

words = re.compile(r"(?P<word>\w+)(?:=(\d+))?")
text = "é😀 größe=12 x " * 2
print(words, words.groups, dict(words.groupindex), re.compile(b"a", re.I | re.S))
for m in words.finditer(text, 1, 24):
    print(ascii((m, m.regs, m.groups("-"), m.groupdict(), m.lastgroup, m.pos, m.endpos, m["word"], m.expand(r"\2<\g<word>>"))))
print(ascii((words.findall(text), words.split(text, 2), words.subn(r"[\1]", text, 3), words.sub(lambda m: str(m.end()), text))))
print(re.sub("x*", "-", "axbé").encode(), re.split(r"\b", "a b"), re.findall(r"|a", "aa"), re.fullmatch("a|ab", "ab"))
print(re.compile("(?<=(é))b").search("aébc", 2).span(1), re.compile("^b").search("ab", 1))
print(re.match("(?:a|b)*c", "ab" * 100_000 + "c").end(), re.search(r"\w+!", "a" * 3000))

data = bytearray(b"ab cd")
m = re.search(rb"c.", data)
del data[4:]
print(m.group(), re.sub(b" ", bytearray(rb"\n"), data), re.findall(rb"\w", memoryview(data)))

for mistake in lambda: words.match(b"a"), lambda: words.match(1), lambda: m.group(1), lambda: m.start("x"):
    try:
        mistake()
    except (TypeError, IndexError) as e:
        print(type(e).__name__, e)
