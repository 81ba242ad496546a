"""Floats and complex numbers."""


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


inf, nan = float("inf"), float("nan")
show(
    "float(' 1_0.5e1 ')", "float('-iNfinity')", "float('1e')", "float(b'2')", "float([])", "float(10**400)", "float(2**53 + 1)",
    "[1e16, 1e15, 1e-4, 1e-5, -0.0, 5e-324, 0.1 + 0.2]", "(0.1).hex()", "float.fromhex('0x1.8p-1')", "float.fromhex('1p2000')",
    "(-7.5 // 2, -7.5 % 2, 7.5 % -2, 1e300 % 7, -1 % inf)", "divmod(0.0, -1)", "1 / 0.0", "1 % 0.0", "1 // 0.0",
    "(-8) ** (1 / 3)", "1e200**2", "0.0**-1", "(-2.0) ** 3", "1.1**100", "nan**0", "2**0.5",
    "(2**53 + 1 > 2.0**53, 2**64 == 2.0**64, 10**400 < inf, nan != nan, nan < 1)", "[hash(x) for x in (0.5, -1.0, 1e300, inf)]",
    "[round(x) for x in (0.5, 1.5, -2.5, 1e20)]", "(round(2.675, 2), round(0.125, 2), round(1250.0, -2), round(1250.1, -2), round(-0.1, 0))",
    "round(nan)", "round(1.7e308, -308)", "round('1')", "(0.75).as_integer_ratio()", "inf.as_integer_ratio()", "inf.is_integer()",
    "sum([0.1] * 10)", "sum(0.1 for _ in range(10))", "sum([1, 1e100, 1.0, -1e100])", "sum([inf, 1.0])", "sum([-0.0], -0.0)", "sum([0.5, 1j])",
    "f'{1234.5678:>12,.2f}|{0.5:.0%}|{-0.001:z.1f}|{1e10:g}|{12.0:.3}'", "format(1.0, 'd')",
    "complex('(1-2j)')", "complex('j')", "complex('1+')", "complex(1j, 1j)", "complex(-0.0, -0.0)", "complex('1', 2)", "complex([])",
    "(1 + 2j) * (3 - 4j)", "(1 + 2j) / (3 - 4j)", "1j / 0", "(1 + 1j) ** 2", "(1 + 1j) ** -2", "1j**1j", "0j**-1", "abs(3 + 4j)", "1j < 2j",
    "(1 + 0j == 1, 2**53 + 1 == complex(2**53))", "hash(1 + 2j)", "format(1.5 - 2j, '>12.1f')",
)
