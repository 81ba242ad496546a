"""The module math."""
from math import *


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


show(
    "[f(0.7) for f in (sin, cos, tan, asin, acos, atan, exp, log, log2, sqrt)]", "(sin(1e22), cos(pi / 2), atan2(-0.0, -1))",
    "(log(8, 2), log10(1000), log(10**400), log2(2**2000), cbrt(-8), gamma(6), lgamma(1))",
    "sqrt(-1)", "log(0)", "log(2, 1)", "exp(1000)", "atanh(1)", "gamma(0)", "gamma(200)", "pow(0, -1)", "pow(10, 400)", "sin(inf)", "sin('1')",
    "(floor(-0.5), ceil(0.5), trunc(-1.5), floor(1e20), floor(True))", "floor(nan)", "(frexp(12), ldexp(3, -1075), modf(-inf))", "ldexp(1, 10**30)",
    "(fmod(-7, 2), remainder(5, 2), remainder(7, 2), remainder(-4, 2), remainder(1, inf))", "fmod(1, 0)",
    "(nextafter(0, 1), nextafter(-5e-324, 1), nextafter(1, 0, steps=3), nextafter(1, 2, steps=10**30), ulp(1), ulp(0))",
    "(hypot(), hypot(3, 4, 12), hypot(1e308, 1e308), hypot(nan, inf), dist((0, 0), [1, 1]))", "(degrees(1), radians(33))",
    "(fsum([0.1] * 10), fsum([1e100, 1, -1e100, 1e-100]), fsum([2.0**53, 1, 2.0**-100]), fsum([]))", "fsum([inf, -inf])", "fsum([1e308] * 2)",
    "(prod(range(1, 25)), prod([0.5, 3]), sumprod([0.1] * 10, [1] * 10), sumprod([2**70], [2]))", "sumprod([1], [])",
    "(gcd(), gcd(-12), gcd(12, -18, 2**80), gcd(6**50, 15**40), lcm(4, -6), lcm(0, 0), gcd(-2**63, 0))",
    "[isqrt(n * n + d) - n for n in (2**26 + 1, 2**32 - 1, 2**32, 3**200) for d in (-1, 0, 2 * n)]",
    "(factorial(0), factorial(20), factorial(30), comb(67, 33), comb(100, 50), comb(2**70, 2), comb(3, 4), perm(25, 20))",
    "factorial(-1)", "factorial(2.0)", "comb(-1, 1)", "(isclose(1, 1 + 1e-10), isclose(0, 1e-10), isclose(inf, inf), fma(0.1, 10, -1))",
)
