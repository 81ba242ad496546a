"""The module cmath."""
from cmath import *


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


def rounded(f, z):
    try:
        return f"{f(z):.12g}"
    except (ValueError, OverflowError) as e:
        return str(e)[5]


parts = -inf, -2.0, -0.0, 1.0, inf, nan
for f in acos, acosh, asin, asinh, atan, atanh, cos, cosh, sin, sinh, tan, tanh, exp, log, sqrt:
    print(f.__name__, *(rounded(f, complex(x, y)) for x in parts for y in parts))
show("polar(1j)", "rect(2, 0)", "log(8, 2)", "exp(1000)", "isclose(1j, 1j + 1e-12)", "sqrt('1')")
