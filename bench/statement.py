"""Times one statement: statement.py SETUP INPUTS STATEMENT FILE.

It prints the strings that the statement gave, and writes to FILE the seconds that one run of it
takes, followed on krait by its allocations.

No optimiser can drop or hoist the work. Each iteration loads the statement's variables from a row
of a list, and stores its results in a slot of another. INPUTS runs once for each row, with the
row's number in i.
"""

import sys
import time

TYPE_CHECKING = False  # importing typing would need the standard library
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

ROWS = 256
SLICES = 5
SLICE_SECONDS = 0.004
WARM_UP_SECONDS = 0.03


class Discard:
    """Stands in for standard output, as the number of iterations varies."""

    def write(self, text: str) -> int:
        return len(text)

    def flush(self) -> None:
        pass


def names_in(code: "Any") -> set[str]:
    return set(code.co_names).union(*(names_in(c) for c in code.co_consts if hasattr(c, "co_names")))


def build(setup: str, inputs: str, statement: str, kept: "list[Any]") -> "Callable[[int], None]":
    space: dict[str, Any] = {"__name__": "__statement__"}
    exec(setup, space)
    compile(statement, "<statement>", "exec")  # which refuses a return or a break
    try:
        compile(statement, "<statement>", "eval")
        statement = f"_result = (\n{statement}\n)"
    except SyntaxError:
        pass
    probe: dict[str, Any] = {}
    exec("def probe():\n pass\n " + statement.replace("\n", "\n "), probe)
    code = probe["probe"].__code__
    written = sorted({*code.co_varnames, *code.co_cellvars})

    rows, read = [], []
    for i in range(ROWS):
        if inputs:
            space["i"] = i
            exec(inputs, space)
        read = sorted(names_in(code).intersection(space).difference(written))
        rows.append((i, *(space[name] for name in read)))
    body = [*statement.split("\n"), *(f"_kept[_slot + {n * ROWS}] = {name}" for n, name in enumerate(written))]
    kept += [None] * (ROWS * len(written))
    source = f"def measured({', '.join(['_passes', '_rows', '_kept', *written])}):\n for _pass in range(_passes):\n"
    source += f"  for {', '.join(['_slot', *read])}, in _rows:\n   pass\n   " + "\n   ".join(body)
    exec(source, space)
    initial = [space.get(name) for name in written]
    measured = space["measured"]

    def repeat(count: int) -> None:
        measured(max(count // ROWS, 1), rows[:count], kept, *initial)

    return repeat


def main() -> None:
    setup, inputs, statement, file = sys.argv[1:]
    kept: list[Any] = []
    output, sys.stdout = sys.stdout, Discard()
    repeat = build(setup, inputs, statement, kept)
    repeat(ROWS if inputs else 1)
    print(*(ascii(result) for result in kept if type(result) is str), sep="\n", file=output)

    def timed(count: int) -> float:
        start = time.perf_counter()
        repeat(count)
        return time.perf_counter() - start

    count = 1
    warm = time.perf_counter() + WARM_UP_SECONDS
    while True:
        if timed(count) < SLICE_SECONDS or timed(count) < SLICE_SECONDS:  # one long time may be chance
            count *= 2
        elif time.perf_counter() > warm:
            break
    allocations = getattr(sys, "_allocations", None)
    before = allocations() if allocations else 0
    # The median leaves out a slice in which the process was set aside. A slow statement needs only one.
    times = sorted(timed(count) for _ in range(SLICES if count > 1 else 1))
    figures = [times[len(times) // 2] / count]
    if allocations:
        figures.append((allocations() - before) / count / len(times))
    with open(file, "w") as results:
        print(*figures, file=results)


main()
