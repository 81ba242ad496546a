"""Describes how CPython parses each [mode, source] of a JSON list on standard input."""

import ast
import json
import struct
import sys
import warnings


def dump(v):
    if isinstance(v, (ast.expr_context, ast.operator, ast.unaryop, ast.boolop, ast.cmpop)):
        return type(v).__name__
    if isinstance(v, ast.AST):
        span = "@%d:%d-%d:%d" % tuple(getattr(v, a) for a in v._attributes) if v._attributes else ""
        return "%s%s(%s)" % (type(v).__name__, span, " ".join(dump(getattr(v, f)) for f in v._fields))
    if isinstance(v, list):
        return "[%s]" % " ".join(map(dump, v))
    if isinstance(v, str):
        return "'%s'" % quote(v.encode("utf-8", "surrogatepass"))
    if isinstance(v, bytes):
        return "b'%s'" % quote(v)
    if isinstance(v, float):
        return "f" + struct.pack(">d", v).hex()
    if isinstance(v, complex):
        return "j" + struct.pack(">d", v.imag).hex()
    return str(v)


def quote(data):
    return "".join(chr(b) if 32 <= b < 127 else "\\x%02x" % b for b in data)


def describe(mode, source):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            tree = dump(ast.parse(source, mode=mode.removesuffix("+types"), type_comments=mode.endswith("+types")))
        except SyntaxError as e:
            return "%s %s:%s-%s:%s %s" % (type(e).__name__, e.lineno, e.offset, e.end_lineno, e.end_offset, e.msg)
    return tree + "".join(" warning %d: %s" % (w.lineno, w.message) for w in caught)


sys.setrecursionlimit(10000)
json.dump([describe(*case) for case in json.load(sys.stdin)], sys.stdout)
