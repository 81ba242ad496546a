# The constructors and members of the built-in exception classes.


def show(make, *members):
    try:
        e = make()
        print(repr(e), "|", e, "|", *(repr(getattr(e, m, "absent")) for m in members))
    except Exception as failure:
        print("refused:", type(failure).__name__, failure)


def caught(f, *args):
    try:
        f(*args)
    except BaseException as e:
        return e


show(lambda: KeyError("k"))
show(lambda: ValueError(1, 2), "args")
show(lambda: ValueError(x=1))
show(lambda: StopIteration(1, 2), "value")
show(lambda: SystemExit(1, 2), "code")
show(lambda: ImportError("m", name="n", path="p"), "msg", "name", "path")
show(lambda: ImportError(other=1))
show(lambda: caught(getattr, 1, "nothing"), "name", "obj")
show(lambda: SyntaxError("bad", ("dir/f.py", 3, 4, "text")), "lineno", "offset", "end_lineno")
show(lambda: SyntaxError("bad", ("f.py", 3)))
show(lambda: OSError(2, "gone", "a", None, "b"), "errno", "filename", "filename2", "args")
show(lambda: BlockingIOError(1, "wait", 5), "characters_written", "filename")
show(lambda: OSError("plain"), "errno", "characters_written")
show(lambda: caught("\u20ac".encode, "ascii"), "start", "end", "reason")
show(lambda: caught(b"\xff".decode), "object", "encoding")
show(lambda: UnicodeTranslateError("abc", 0, 2, "why"))
show(lambda: UnicodeEncodeError("ascii", b"", 0, 1, "why"))


class Custom(OSError):
    def __init__(self, where):
        super().__init__(13, "denied", where)


show(lambda: Custom("here"), "errno")
print(OSError(2, "gone", "a").__reduce__(), ImportError("m", name="n").__reduce__())

e = ValueError()
e.add_note("first")
e.__cause__ = None
print(e.__notes__, e.__suppress_context__, e.__reduce__())
show(lambda: setattr(e, "__context__", 1))
show(lambda: delattr(e, "args"))

group = ExceptionGroup("outer", [ValueError(1), ExceptionGroup("inner", [KeyError(2), ValueError(3)])])
group.add_note("kept")
match, rest = group.split(ValueError)
print(repr(match), repr(rest), match.__notes__, group.subgroup(OSError), group.subgroup(Exception) is group)
show(lambda: BaseExceptionGroup("m", [ValueError()]), "message", "exceptions")
show(lambda: BaseExceptionGroup("m", [SystemExit()]))
show(lambda: ExceptionGroup("m", [SystemExit()]))
show(lambda: ExceptionGroup("m", []))
show(lambda: group.split(3))
