# Each loop runs hot under an assumption about numbers, which then breaks in the middle.
import math

N = 2600
TURN = 2400
MASK = (1 << 64) - 1


def sweep(f, usual, *odd):
    results = []
    for i in range(N):
        args = usual(i) if i < TURN or i - TURN >= len(odd) else odd[i - TURN]
        try:
            result = f(*args)
        except (ArithmeticError, ValueError, TypeError) as e:
            result = type(e).__name__
        if TURN - 2 <= i < TURN + len(odd):
            results.append(result)
    print(results)


def big(i):
    return (i * 0x9E3779B97F4A7C15) & MASK


EDGES = [(-1, 5), (MASK, MASK), (1 << 63, 1), (-(1 << 63), -1), (1 << 64, 3), (5, 0), (True, True), (2.5, 2), (7, 64), (7, -3)]
for expression in (
    "(a * b + 1) & MASK",
    "(a * b) % 1000000007",
    "(a + b) % 2**64",
    "(a - b) % 2**32",
    "-a & MASK",
    "a & (-1 - b)",
    "(a << 13 | a >> 51) & MASK",
    "a ^ b",
    "a >> (b & 127)",
    "a // b",
    "a % b",
    "a < b",
    "a * b",
    "(a * b, a + b)[0] - a",
):
    sweep(eval("lambda a, b: " + expression), lambda i: (big(i), big(i + 1) | 1), *EDGES)

for expression in (
    "a // b", "a % b", "a / b", "a << (b % 70)", "a >> b", "a ** 3", "a // 8 + a % 8", "-a", "abs(a)", "divmod(a, b)",
    "min(a, b)", "max(a, b, 3)", "len(range(a % 50, b % 90, b % 5 - 2))", "a == 2.0 ** 63", "chr(a & 511)",
):
    sweep(eval("lambda a, b: " + expression), lambda i: (i - 900, i % 5 * 5 + 1), *EDGES, ((1 << 53) + 1, 1), ((1 << 63) - 1, 2))

inf = math.inf
for expression in (
    "a / b", "a % b", "a // b", "a ** 2", "a ** b", "a / 4", "int(a)", "math.floor(a)", "math.sqrt(a)", "math.log(a)", "math.exp(a)",
    "min(a, b)", "max(a, b)", "a - b", "not a - b", "(lambda x: x in [x])(a - b)", "(lambda x: (x,) == (x,))(a * b)",
):
    sweep(eval("lambda a, b: " + expression), lambda i: (i / 70 + 1, 1.5),
          (inf, inf), (inf, 0.0), (-1.5, 0.5), (0.0, -0.0), (1e200, 2.0), (math.nan, 1.0), (1.0, math.nan), (3, 2), (-1e19, 1.0))


def accumulate(start):
    total = start
    for i in range(N):
        total += i if i != TURN else 0.5
        total = total if i != TURN + 9 else 2**63 - 9000
    return total


print(accumulate(0), accumulate(0.0), accumulate(True))
