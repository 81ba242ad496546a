import _warnings
import sys

sys.stderr = sys.stdout
registry = {}
for _ in range(2):
    _warnings.warn_explicit("shown once", UserWarning, "nowhere.py", 3, registry=registry)
_warnings.warn_explicit("ignored", DeprecationWarning, "nowhere.py", 3)

import warnings


def inner():
    warnings.warn("up", FutureWarning, stacklevel=2)


for action in "default", "always", "once", "ignore":
    with warnings.catch_warnings(record=True, action=action) as caught:
        for _ in range(2):
            inner()
            inner()
    print(action, [(w.category.__name__, w.lineno) for w in caught])

with warnings.catch_warnings(action="error"):
    for attempt in inner, lambda: compile(r"'\d'", "<s>", "eval"), lambda: warnings.warn("x", int):
        try:
            attempt()
        except Exception as e:
            print(type(e).__name__, e)
