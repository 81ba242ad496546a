"""The module time."""
import time


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


moment = time.gmtime(1234567890)
before = time.monotonic()
time.sleep(0.001)
show(
    "time.monotonic() > before", "moment", "(moment.tm_zone, moment.tm_gmtoff)", "time.gmtime(-0.5)[:6]", "time.asctime(moment)",
    "time.strftime('%a %B %-d %I:%M %p|%j %U %W %G-%V|%e|%5Y|%^b|%z %Z|%%|%q|é', moment)", "time.strftime('%c', (2000, 0, 0, 0, 0, 0, 0, 0, 0))",
    "time.mktime(time.localtime(1e9))", "time.strftime('', (2000, 13, 1, 0, 0, 0, 0, 1, 0))", "time.asctime((1, 2))",
    "time.gmtime(1e200)", "time.sleep(-1)", "time.sleep('1')",
)
