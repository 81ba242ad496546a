import bisect
import contextvars
import functools
import heapq
import operator
import queue
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple

state = 7


def rand(n):
    global state
    state = (state * 1103515245 + 12345) % 2147483648
    return (state >> 8) % n


for spread in (5, 60):
    ordered, digest = OrderedDict(), 0
    for step in range(1500):
        key, op = rand(spread), rand(7)
        if op < 3:
            ordered[key] = step
        elif op < 5 and key in ordered:
            ordered.move_to_end(key, op == 3)
        elif op == 5 and ordered:
            digest += ordered.popitem(rand(2))[1]
        else:
            ordered.pop(key, None)
        digest = hash((digest, tuple(ordered.items()), tuple(reversed(ordered))))
    print(digest)
print(OrderedDict(a=1, b=2), OrderedDict(a=1, b=2) == OrderedDict(b=2, a=1))

d = deque("abc", 5)
d.extendleft("xyz")
d.rotate(2)
del d[1]
d.insert(1, "q")
print(d, d * 2, d.index("q"), d < deque("z"), list(reversed(d)))
groups = defaultdict(list)
groups[1].append(2)
print(groups, groups | {3: 4}, Counter("abracadabra").most_common(3), namedtuple("P", "x y")(1, 2).y)

for make in (lambda: rand(99), lambda: (rand(4), rand(3) / 2), lambda: (1, 1.0, True)[rand(3)]):
    heap, ordered = [make() for _ in range(9)], []
    heapq.heapify(heap)
    for _ in range(9):
        heapq.heappush(heap, make())
        bisect.insort(ordered, heapq.heappushpop(heap, heapq.heappop(heap)))
    print(heap, ordered, bisect.bisect_left(ordered, ordered[4]), bisect.bisect(ordered, ordered[4]))


@functools.lru_cache(20)
def square(n, scale=1):
    return n * n * scale


print(sum(square(rand(30)) + square(rand(3), scale=2) for _ in range(500)), square.cache_info())
print(functools.partial(functools.partial(max, 1), 5, key=abs)(-7), functools.reduce(operator.mul, range(1, 6)))
print(sorted("bca", key=functools.cmp_to_key(lambda a, b: ord(b) - ord(a))), operator.itemgetter(1, 0)("ab"))
print(operator.attrgetter("real.imag")(3), operator.methodcaller("split", sep="b"), operator.indexOf("abc", "c"))

variable = contextvars.ContextVar("variable", default=0)
token = variable.set(1)
snapshot = contextvars.copy_context()
snapshot.run(variable.set, 2)
print(variable.get(), snapshot[variable], variable.reset(token), variable.get(), len(snapshot))

q = queue.SimpleQueue()
q.put(1)
print(q.get(), q.empty())
try:
    q.get(timeout=0.001)
except queue.Empty:
    print("empty")
