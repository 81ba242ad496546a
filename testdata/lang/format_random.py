"""Seeded random templates and values under % and str.format, in batches that are each summed up."""

state = 7


def pick(choices):
    global state
    state = state * 48271 % 2147483647
    return choices[state % len(choices)]


calls = []


class Noted:
    def __str__(self):
        calls.append("str")
        return "ß"

    def __repr__(self):
        calls.append("repr")
        return "<é>"

    def __format__(self, spec):
        calls.append("format " + spec)
        return spec

    def __index__(self):
        calls.append("index")
        return 66


VALUES = [0, 7, -42, 65, 2**63, -(10**25), True, 0.0, -0.0, 2.5, -1e-7, 1e22, float("inf"), float("nan"), 1 - 2j, "", "a", "é€x", b"b", None, Noted()]
PERCENT = [["%"] * 9 + ["é%%%", "%(k)"], ["", "", "-", "+", " ", "#", "0", "-0", "+#0"], ["", "", "1", "9"], ["", "", ".", ".0", ".3", ".3l"], "sssradddiuoxXeEfFgGcby"]
SPEC = [["", "", "", "<", "*^", "é>", "=", "0="], ["", "", "", "+", " ", "-z"], ["", "", "", "#", "0"], ["", "9", "12", "{2}"], ["", "", "", ",", "_"], ["", "", ".0", ".2"], [""] * 6 + list("sddbxXcefgn%")]
FIELD = [["{0", "{1", "{0", "é{{{1", "{k", "{0.real", "{0[0]", "{", "{3"], [""] * 9 + ["!r", "!s", "!a", "!x"]]


def outcome(f):
    calls.clear()
    try:
        return ascii((f(), calls))
    except Exception as e:
        return ascii((type(e).__name__, str(e), calls))


def compose(parts):
    return "".join(map(pick, parts))


def trial():
    a, b = pick(VALUES), pick(VALUES)
    one = compose(PERCENT)
    two = one + "|" + compose(PERCENT)
    braces = compose(FIELD) + pick([":" + compose(SPEC)] * 3 + [""]) + pick(["}"] * 9 + ["", "}}", "}{1}"])
    yield one + outcome(lambda: one % ({"k": a} if "(" in one else a))
    yield two + outcome(lambda: two % (a, b))
    yield one + outcome(lambda: (one[:1] + "*" + one[-1]) % (pick([-6, 6, "x"]), a))
    yield one + outcome(lambda: one.encode() % (b,))
    yield braces + outcome(lambda: braces.format(a, b, 5, k=b))


def main(batches, verbose):
    for _ in range(batches):
        lines = [line for _ in range(20) for line in trial()]
        if verbose:
            print(*map(ascii, lines), sep="\n")
        print(int.from_bytes("".join(lines).encode()) % (2**61 - 1), ascii(lines[-1]))


main(40, verbose=False)
