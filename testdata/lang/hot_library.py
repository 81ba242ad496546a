"""In a program with very many functions, a new one is profiled only once it is hot."""
for i in range(2500):
    exec(f"def f(): return {i}\nf()", {})


def scale(x, rare):
    if rare:
        return f"{x:>6}"
    return x * 2


def pairs(n):
    for i in range(n):
        yield i, scale(i, False)


def run(n):
    total, seen = 0, [scale(1.5, True)]
    for i, doubled in pairs(n):
        total += doubled if i != n - 9 else 0.5
        if i % 20000 == 19999:
            seen.append(scale(total, True))
    return total, seen, sum(scale(k, False) for k in range(n))


print(run(60000))
