# A pattern remembers the matches in a str that it is given again and again.
import re
from string import Template

pattern = re.compile(r"(?P<word>[a-zé]+)(?P<digit>\d)?|$")
text = "ab1 é cd"
seen = []


def keep(m):
    seen.append(m)
    return m.group("word") and m["word"].upper()


results = {pattern.subn(keep, text) for _ in range(2000)}
print(ascii(results), len(set(map(id, seen))) == len(seen))
print(ascii([(m.span(), m.group(2), m.groupdict("-"), m.lastgroup, m.string is text, m.pos, m.endpos) for m in seen[-4:]]))
print(ascii(pattern.sub(keep, text, count=1)))
print(ascii(pattern.sub(lambda m: pattern.sub(keep, text)[:1], text)))
for bad in lambda m: 1, lambda m: b"x", lambda m: m.group("none"), lambda m: m.group(3):
    try:
        pattern.sub(bad, text)
    except (TypeError, IndexError) as e:
        print(type(e).__name__)

crowded = "a " * 500
print({len(pattern.sub(keep, crowded)) for _ in range(4)}, {re.sub("x", keep, text) is text for _ in range(4)})

buffer = bytearray(b"ab")
for byte in b"cde":
    buffer[0] = byte
    print(re.sub(b"[a-d]", lambda m: m.group().upper(), buffer))


class Percent(Template):
    delimiter = "%"


template = Template("$a ${b}$$")
for i in range(3000):
    if i == 2500:
        template.template = "$b $c"
    result = template.safe_substitute({"a": i}, b=i / 2)
    if i in (2499, 2500):
        print(result, Percent("%a $a").substitute(a=i))
