import csv
import io

row = ["a,b", 'q"', "", None, 1.5, "x\ny", "é\\"]
for options in (
    {}, {"quoting": csv.QUOTE_NONNUMERIC}, {"quoting": csv.QUOTE_STRINGS}, {"quoting": csv.QUOTE_NONE},
    {"quoting": csv.QUOTE_NONE, "escapechar": "\\"}, {"delimiter": "é", "doublequote": False, "escapechar": "\\"},
):
    out = io.StringIO(newline="")
    try:
        csv.writer(out, **options).writerows([row, [], [""]])
    except csv.Error as e:
        print(e)
    print(repr(out.getvalue()), list(csv.reader(io.StringIO(out.getvalue(), newline=""), **options)))

for lines in ['"a"b'], ['"a'], ["a\nb"], [b"a"], ["x" * 200000]:
    try:
        print(list(csv.reader(lines, strict=True)))
    except csv.Error as e:
        print(e)
