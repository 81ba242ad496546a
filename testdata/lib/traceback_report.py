import linecache
import sys

sys.stderr = sys.stdout


def report(source):
    linecache.cache["<case>"] = (len(source), None, source.splitlines(True), "<case>")
    try:
        exec(compile(source, "<case>", "exec"), {"__name__": "__main__"})
    except BaseException as e:
        e.__traceback__ = e.__traceback__.tb_next
        sys.excepthook(type(e), e, e.__traceback__)
    print("-----")


report("x = 1 + (2) // 0 + 3")
report("def f(a):\n    return a['é']['宽'][0]\ny = f({'é': {}})")
report("def f(*a): raise ValueError\nprint(f(\n    1,\n    2,\n    3,\n    4,\n    5,\n))")
report("x = (1  # one\n     +\n     None)")
report("def f(n):\n\tif n: f(n - 1)\n\tassert n, 'two\\nlines'\nf(9)")
report("try:\n    {}[1]\nexcept KeyError as e:\n    try:\n        raise TypeError from e\n    finally:\n        [].x")
report("e = ValueError(1)\ne.add_note('a\\nb')\nraise ExceptionGroup('g', [e, ExceptionGroup('h', [OSError()] * 17)])")
report("e = ValueError()\ne.__cause__ = ExceptionGroup('c', [KeyError(1)])\nraise ExceptionGroup('g', [e, TypeError()])")
report("class E(Exception):\n    def __str__(self): 1 / 0\nraise E")
report("colour = 1\ncolor")
report("sys.path")
report("class C:\n    size = 1\n    def f(self): size\nC().f()")
report("[].apend")
report("import math\nmath.sqr")
report("if x:\n\tf(a b)")
report("x = 'é' +")
report("if x:\npass")
report("raise SyntaxError('bare')")
sys.tracebacklimit = 1
report("def f(): 1 / 0\nf()")
