"""Objects that hot code allocates are distinct, start blank and outlive collections."""
import gc


class Point:
    def __init__(self, x):
        self.x = x


def make(items):
    kept = []
    for i, item in enumerate(items):
        point = Point(i)
        if i % 2:
            point.odd = True
        kept.append(((i, 0.5, None, True), (i, item), point, [], [i], {}, {"k": i}))
        kept[-1][3].append(i)
        kept[-1][5][i] = kept[-1][6]["k"]
        if i % 1000 == 999:
            gc.collect()
    return kept


# Halfway, a tuple that has held only numbers gets objects that nothing else keeps alive.
kept = make(i if i < 2000 else [str(i)] * 2 if i % 2 else 2**70 + i for i in range(4000))
gc.collect()
garbage = [[str(-i)] * 2 for i in range(20000)]
print(len({id(part) for row in kept for part in row}))
print(all(row[0] == (i, 0.5, None, True) and row[3] == row[4] == [i] and row[5] == {i: i} for i, row in enumerate(kept)))
print(sum(hasattr(row[2], "odd") + row[2].x for row in kept))
print(sum(int(row[1][1][1]) for row in kept[2001::2]), sum(row[1][1] for row in kept[::2]))
