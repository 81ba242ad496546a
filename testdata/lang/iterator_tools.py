from itertools import *


def show(*iterables):
    print(*(list(islice(it, 14)) for it in iterables))


show(count(2**63 - 2), count(0.5, 2), cycle("abc"), cycle(""), repeat(1, 2), repeat(1, -1))
show(chain("ab", [], "c"), chain.from_iterable(["ab", "c"]), accumulate([1, 2, 3]), accumulate([2, 3], pow, initial=2))
show(compress("abc", [1, 0, 1]), dropwhile(bool, [1, 0, 1]), takewhile(bool, [1, 0, 1]), filterfalse(None, [1, 0]))
show(islice(range(20), 2, 11, 3), islice("abc", 5, 2), starmap(pow, [(2, 3)]), zip_longest("ab", "c", fillvalue=0))
show(batched("abcde", 2), pairwise("abc"), ((k, list(g)) for k, g in groupby("aAbcC", str.lower)))
for n in range(5):
    for r in range(4):
        print(n, r, *(hash(tuple(f(range(n), r))) for f in (combinations, combinations_with_replacement, permutations)))
show(product("ab", repeat=2), product(), product("a", ""), permutations("abc"))
a, b = tee(range(200))
print(sum(a), next(b), sum(b.__copy__()), sum(b), count(1, 2), repeat("x", 3))
source = iter(range(9))
print(list(islice(source, 1, 6, 3)), next(source))
for f in (lambda: islice("", -1), lambda: list(batched("abc", 2, strict=True)), lambda: combinations("", -1), lambda: count("")):
    try:
        f()
    except (TypeError, ValueError) as e:
        print(e)
