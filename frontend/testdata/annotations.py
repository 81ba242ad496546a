from __future__ import annotations

a: (1 + 2) * -3 ** (4 ** 5) ** 6
b: lambda x, /, y=1, *z, k, j=2, **kw: (x if y else z) if (p or q) and not r else ...
c: x[1:2, ::3, *Ts][()][1,].y(*a, k=1, **kw)
d: f"{x!r:>{width}} {{}} { {1: 2} }" + u"s" + b'\xff"' + 1e999j
e: [{k: v for k, v in d if k}, {*s}, {**m, 1: (2,)}, f(i for i in j), 1 .real, (a < b) < c is not d]
