import marshal
import sys


def refused(f, *args, **kwargs):
    try:
        f(*args, **kwargs)
    except Exception as e:
        print(type(e).__name__, e)
    else:
        print("accepted")


def outer(a, /, b=2, *rest, k: int = 3, **named) -> "r":
    "The docstring."
    c = 1
    return lambda: (a, c)


code = outer.__code__
for name in "argcount posonlyargcount kwonlyargcount nlocals stacksize flags names varnames cellvars freevars qualname code".split():
    print(name, getattr(code, "co_" + name))
print(list(code.co_lines()), list(code.co_positions())[-2:])
print(outer.__doc__, outer.__defaults__, outer.__kwdefaults__, outer.__annotations__, outer.__closure__, outer.__type_params__)

# Equality, and replace.
print(code == code.replace(), hash(code) == hash(code.replace(co_filename="other")), code == code.replace(co_name="other"))
print(compile("0.0", "", "eval") == compile("-0.0", "", "eval"), compile("1", "a", "eval") == compile("1", "b", "eval"))
marker = []
print(eval(compile("1", "", "eval").replace(co_consts=(marker,))) is marker)
refused(code.replace, co_nlocals=1)
refused(code.replace, co_argcount=-1)
refused(code.replace, co_argcount=30)
refused(code.replace, co_name=b"x")
refused(code.replace, co_code=b"x")

# Functions and cells.
inner = outer(7)
Function, Cell = type(outer), type(inner.__closure__[0])
print(Function(inner.__code__, {}, "made", None, (Cell("x"), Cell("y")))())
inner.__closure__[1].cell_contents = 8
print(inner(), Cell(1) < Cell(2), Cell() < Cell(0), Cell() == Cell())
refused(lambda: Cell().cell_contents)
refused(Function, inner.__code__, {})
refused(Function, inner.__code__, {}, None, None, (1, 2))
refused(setattr, inner, "__code__", code)
refused(setattr, outer, "__defaults__", [])
refused(delattr, outer, "__name__")


# A function's code and defaults change under a hot call.
def add(a, b=1):
    return a + b


total = 0
for i in range(3000):
    if i == 2000:
        add.__defaults__ = (5,)
    if i == 2500:
        add.__code__ = (lambda a, b: a - b).__code__
    total += add(i)
print(total)

# eval, exec and compile.
space = {}
exec("x = 1\ndef f(): return x + 1", space)
print(eval(" f()", space), eval("x + y", space, {"y": 5}), sorted(space))
exec(inner.__code__, {}, closure=(Cell(1), Cell(2)))
refused(eval, inner.__code__)
refused(exec, 1)
refused(eval, "1", [])
refused(compile, "1", "", "run")
refused(compile, "1", "", "eval", 1)
print(eval(compile("__debug__", "", "eval", optimize=1)))
try:
    compile("def f():\n  break", "<here>", "exec")
except SyntaxError as e:
    print(e.args)

# marshal.
loop = [1.5, 2**70, "é", b"b", (None, ...), {1: {2}}, frozenset([3])]
loop.append(loop)
print(marshal.loads(marshal.dumps(loop)), marshal.loads(marshal.dumps(code)) == code)
refused(marshal.dumps, sys)
refused(marshal.loads, marshal.dumps(code)[:30])
