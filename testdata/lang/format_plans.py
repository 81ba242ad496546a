"""Constant templates become plans. The kinds of their values change while the loop is hot."""

log = []


class Loud:
    def __format__(self, spec):
        log.append("format " + spec)
        return Sub("é") if spec else "loud"

    def __repr__(self):
        log.append("repr")
        return "Loud"


class Sub(str):
    def __format__(self, spec):
        return "sub"

    def __rmod__(self, template):
        return "rmod"


def noted(value):
    log.append("evaluate")
    return value


def shown(v, items):
    results = []
    for way in range(8):
        try:
            if way == 0:
                results.append(f"{v}|{noted(v):>6}|{v!r}|{v!s:.2}")
            elif way == 1:
                results.append(f"é{v:08.2f}{noted(1)}{v:+,.1e}")
            elif way == 2:
                results.append(f"{v:<#6x}{v:04X}{1 if v else 2}{v:{noted(5)}}")
            elif way == 3:
                results.append(f"{items}{items.append(1)}{items.pop()}")
            elif way == 4:
                results.append("%5s|%-4d|%.3f" % (v, v, v))
            elif way == 5:
                results.append("%s" % v)
            elif way == 6:
                results.append("{1}{0:^7}{k!a}{0:{w}}".format(v, noted(2), k=v, w=3))
            else:
                results.append("{}{missing}".format(v))
        except (TypeError, ValueError, KeyError, OverflowError) as e:
            results.append(f"{type(e).__name__}: {e}")
    return results


ODD = [-7, 2**63 - 1, -(2**63), 10**30, True, -0.004, 1e300, float("nan"), "ü", "x" * 2000, Sub("s"), Loud(), (1,), (1, 2), None]
for i in range(3000):
    log.clear()
    odd = i % 200 == 199
    results = shown(ODD[i // 200] if odd else i, [])
    if odd or i == 0:
        print(ascii([(len(r), r[:100]) for r in results]), log)

for power in range(19):
    for n in 10**power - 1, 10**power, -(10**power):
        assert f"{n}|{n:021}" == repr(n) + "|" + repr(n).zfill(21) and int(f"{n:x}", 16) == n
        assert f"{n:8}|{n:03}|{n:1}" == "|".join([repr(n).rjust(8), repr(n).zfill(3), repr(n)])
print("%d" % 10**18, f"{0:#x}{0.5:.1f}{0.05:.3f}{123456789.125:.10f}")
