"""The inline forms of str operations, with operands that change their kind in a hot loop."""


class Sub(str):
    def __radd__(self, other):
        return "radd"

    def __eq__(self, other):
        return other == "!="

    def isalpha(self):
        return "overridden"

    def __str__(self):
        return "sub"


class Two:
    def __index__(self):
        return 2


def classes(s, _):
    return s.isalpha(), s.isalnum(), s.isdigit(), s.isspace(), s.isupper(), s.islower()


def joined(s, _):
    text = "<" + s
    text += s
    return text


def cut(s, i):
    return s[i:], s[:i], s[1:i], s[i:-1]


def item(s, i):
    return ("é€" + s)[i], s[i - 1]


def member(s, _):
    return s in "abc.", "a" in s, s not in ("", "a", "!=", "élan")


def affixes(s, _):
    return s.startswith("él"), s.startswith(""), s.endswith("n"), "élan".startswith(s)


def converted(s, i):
    return str(s), str(i)


ODD = [("", 0), ("7", -1), ("\x1c", 9), ("É", 1), ("élan", -3), ("!=", None), (Sub("a"), 1), ("abc", Two()), ("a", 2**70), (("é",), 1), (b"a", 1)]
for f in classes, joined, cut, item, member, affixes, converted:
    for n in range(len(ODD) * 300):
        odd = n >= len(ODD) * 200 and n % 100 == 99
        s, i = ODD[n // 100 % len(ODD)] if odd else ("abcd"[n & 3], 1)
        try:
            result = f(s, i)
        except (TypeError, IndexError, AttributeError) as e:
            result = type(e).__name__
        if (odd or n == 2000) and not (f is converted and type(i) is Two):
            print(f.__name__, ascii(result))
