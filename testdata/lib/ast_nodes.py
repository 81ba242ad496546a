import ast

tree = ast.parse("def f(a, *, b=2):\n    return {**a, 'k': b'' if b else f'{a!r}'}\nprint(f({}))")
print(ast.dump(tree.body[0], include_attributes=True))
tree.body[0].args.kw_defaults[0].value = 0
exec(compile(tree, "<tree>", "exec"))
print(ast.withitem.__doc__, ast.Return._field_types, ast.Return().value, ast.Call(ast.Name("f")).args)

for node in (
    ast.Name("x", ast.Store()), ast.BoolOp(ast.And(), []), ast.Constant([]), ast.Pass(),
    ast.List([None]), ast.Name(1), ast.Name("None"), ast.Await(None),
):
    try:
        compile(ast.fix_missing_locations(ast.Expression(node)), "<tree>", "eval")
    except (TypeError, ValueError) as e:
        print(type(e).__name__, str(e).split(" object at")[0])
