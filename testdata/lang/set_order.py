"""Sets of ints and tuples iterate in CPython's order after any sequence of operations."""
state = 12345


def rand(n):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % n


def key(spread):
    kind = rand(8)
    if kind == 0:
        return (rand(5), rand(spread))
    if kind == 1:
        return -rand(spread) << rand(70)
    return rand(spread)


def operand(spread):
    items = [key(spread) for _ in range(rand(1 << rand(7)))]
    return (list, set, frozenset, dict.fromkeys, set, iter)[rand(6)](items)


IN_PLACE = "update intersection_update difference_update symmetric_difference_update".split()
FRESH = "union intersection difference symmetric_difference".split()

for spread in (10, 40, 200, 5000):
    s, digest = set(), 0
    for step in range(500):
        op = rand(12)
        if op < 3:
            s.add(key(spread))
        elif op < 5:
            s.discard(key(spread))
        elif op == 5 and s:
            digest += hash(s.pop())
        elif op == 6:
            s = s.copy()
        elif op == 7:
            getattr(s, IN_PLACE[rand(4)])(operand(spread))
        elif op == 8:
            s = getattr(s, FRESH[rand(4)])(operand(spread))
        elif op == 9:
            other = set(operand(spread))
            digest += hash((tuple(s | other), tuple(s & other), tuple(s - other), tuple(s ^ other)))
        elif op == 10:
            keys = dict.fromkeys(operand(spread)).keys()
            digest += hash((tuple(keys | s), tuple(keys & s), tuple(keys - s), tuple(keys ^ s), tuple(s - keys)))
        else:
            s.update(operand(spread))
        digest = hash((digest, tuple(s), frozenset(s)))
    print(spread, len(s), digest)

print({3, 1, 2}, {(1, 2), (0, 0), (2, 1)}, set(range(0, 100, 9)), frozenset([8, 0]), set(), frozenset())
print({1} in {frozenset([1])}, {1, 2} <= {1, 2, 3}, {1} < {1}, {1} != {2}, {1}.isdisjoint([2]), {1, 2}.issubset(range(5)))
s = {1, 2}
try:
    for x in s:
        s.add(x + 10)
except RuntimeError as e:
    print(e)
