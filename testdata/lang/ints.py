"""Ints of every size, around the edges of their representations."""


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


edges = [0, 1, 3, 2**31, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1, 2**64, 2**64 + 1, 2**128, 3**90, 7**400]
edges += [-n for n in edges[1:]] + [True]
for op in "+ - * // % / & | ^ < == >=".split() + ["<< 1 & -", ">> 3 |", "<< 64 |", ">> 64 ^", "** 3 -"]:
    f, digest = eval(f"lambda a, b: a {op} b"), 0
    for a in edges:
        for b in edges:
            try:
                digest = (digest * 31 + hash(f(a, b))) % 1000000007
            except ArithmeticError as e:
                digest += len(str(e))
    print(op, digest)
for a in edges:
    assert int(str(a + 0)) == int(hex(a), 0) == int(oct(a), 8) == -~(a + 0) - 1
    size = a.bit_length() // 8 + 1
    for order in "little", "big":
        assert int.from_bytes(a.to_bytes(size, order, signed=True), order, signed=True) == a
    for b in edges[1:]:
        q, r = divmod(a, b)
        assert q * b + r == a and (a * b) // b == a and (a * abs(b) - 1) // abs(b) == a - 1
print([pow(a, 65537, m) for a in (-5, 3**90) for m in (1, -7, 2**64 - 59, 2**89 - 1)])


class Indexed:
    def __index__(self):
        return 12


class Sub(int):
    pass


show(
    "int(' -1_000 ')", "int('٤٢')", "int(b'ff', 16)", "int('0b11', 0)", "int('010', 0)", "int('1__0')", "int('', 2)",
    "int('1', 37)", "int(1, 10)", "int(base=2)", "int(None)", "int(Indexed())", "int(-2.9)", "int(1e30)", "int(1e999)",
    "int('1' * 4301)", "str(10**4300)", "len(hex(10**5000))", "Sub(2**70) + 1", "type(+Sub(1))", "type(Sub.from_bytes(b'a'))",
    "1 << 10**14", "1 << 2**70", "0 << 2**70", "-5 >> 2**70", "1 << -1", "(-1) ** (2**70 + 1)", "2**-2", "0**-1",
    "pow(3, -1, 7)", "pow(2, -1, 4)", "pow(2, 3, 0)", "pow(2.0, 3, 5)", "pow(2, 3, 'x')", "10**400 / 10**399", "10**400 / 3",
    "round(25, -1)", "round(-35, -1)", "round(7, -10**30 // 10**28)", "(255).to_bytes(1, signed=True)", "(-128).to_bytes(1, signed=True)",
    "(-1).to_bytes(1)", "int.from_bytes([1, 2])", "int.from_bytes(3)", "(2**70 - 1).bit_count()", "bin(-5)", "hex(Indexed())",
    "True & True", "True | 2", "bool([])", "format(True)", "format(True, '3')", "format(2**70, ',')", "format(255, '#010_b')",
    "format(1, '.2')", "format(1, 's')", "sum(range(5), 2**63 - 3)", "sum([2**62] * 4)", "sum([True, True])", "sum([[1]], [])", "sum('a', '')",
)
