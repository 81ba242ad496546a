import io
import tokenize

for source in (
    "if é:  # c\r\n\n\tx = (1,\n 0_7) + '''a\nb'''", "f'a{{{b!r:>{c}}' $", "# only", "a\n  ",
    "(1,\n", "'a", "if a:\n    b\n  c\n", "a \\ b",
):
    try:
        for token in tokenize.generate_tokens(io.StringIO(source, newline="").readline):
            print(tokenize.tok_name[token.type], *map(repr, token[1:]))
    except (SyntaxError, tokenize.TokenError) as e:
        print(type(e).__name__, e.args)
