"""A subscript whose KeyError is ignored skips the exception, unless something could tell."""


class Missing(dict):
    def __missing__(self, key):
        return "missing"


class Item:
    def __getitem__(self, key):
        return {"a": "item"}[key]


class Awkward:
    def __hash__(self):
        raise IndexError("hash")


def first(maps, key):
    for mapping in maps:
        try:
            return mapping[key]
        except KeyError:
            pass
    return "nowhere"


def total(table, keys):
    found, last = 0, None
    for key in keys:
        try:
            last = table[key]
            found += 1 + len([table[key], table["a"]])
        except KeyError:
            continue
        found += 100
    return found, last


def cached(table, key):
    value = "unset"
    try:
        value = table[key]
        table[key + key] += 1
    except KeyError:
        pass
    if value == "unset":
        value = "default"
    return value


def last_resort(table, key):
    try:
        return table[key]
    except KeyError:
        pass


def everything(table, key):
    try:
        return first([{}, table], key), total(table, [key, "a", "z"]), cached(table, key), last_resort(table, key)
    except (LookupError, TypeError) as e:
        return repr(e), repr(e.__context__)


ODD = [(Missing(), "q"), (Item(), "a"), (Item(), "b"), ({}, Awkward()), ({}, []), ([], 0), ({"b": 1, "bb": 2}, "b")]
for n in range(4000):
    odd = n > 2000 and n % 200 == 0
    if n == 3700:
        KeyError = ValueError
    result = everything(*ODD[n // 200 % len(ODD)]) if odd else everything({"a": 1}, "ab"[n & 1])
    if odd or n % 999 == 0:
        print(n, result)
