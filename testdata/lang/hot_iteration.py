# Each loop runs hot under an assumption about iterators or generators, which then breaks in the middle.
import sys

N = 2600
TURN = 2400


def case(f):
    try:
        print(f.__name__, f())
    except Exception as e:
        print(f.__name__, "raised", type(e).__name__, e)


@case
def zip_meets_one_iterator_twice():
    total = 0
    for i in range(N):
        first = iter([1, 2, 3, 4, 5])
        second = first if i > TURN else iter((1, 2, 3))
        for a, b in zip(first, second):
            total += a * b
        total += sum(first)
    return total


@case
def zip_turns_strict():
    for i in range(N):
        for a, b in zip([1, 2], [1, 2, 3], strict=i > TURN):
            pass


@case
def enumerate_counts_past_a_word():
    for i, x in enumerate([0] * N, 2**63 - TURN):
        last = i + x
    return last


@case
def list_changes_while_walked():
    items, total = list(range(N)), 0
    for i, x in enumerate(items):
        total += x
        if i == TURN:
            items[-1] = 0.5
            items.append(7)
    for x in reversed(items):
        total += x
        if x == 100:
            del items[10:]
    return total


@case
def exhausted_iterator_stays_so():
    total = 0
    for i in range(N):
        items = [i]
        it = iter(items)
        for x in it:
            total += x
        items.append(1)
        for x in it if i > TURN else ():
            total += 10**6
    return total


@case
def drained_generator_changes_type():
    class Absorbing:
        def __radd__(self, other):
            log.append(other)
            return self

        def __add__(self, other):
            log.append(("added", made[0], other))
            return self

    def values(odd):
        for made[0] in range(N):
            yield odd if made[0] == N - 3 else made[0]

    log, made = [], [0]
    sums = [sum(values(odd)) for odd in (1, 0.5, 2**70, True)]
    sum(values(Absorbing()))
    return sums, log, max(values(1e9)), min(values(-0.5)), list(values("x"))[-4:]


@case
def generator_sees_its_sink():
    sink = []
    sink.extend(len(sink) for _ in range(N))
    return sink[-1], sum(sink)


@case
def any_and_all_stop_in_time():
    def flags(usual, odd):
        for seen[0] in range(N):
            yield odd if seen[0] == TURN else usual

    seen, results = [0], []
    for f, usual, odd in (any, False, True), (any, False, "x"), (any, False, 0), (all, True, False), (all, True, []):
        results.append((f(flags(usual, odd)), seen[0]))
    return results


@case
def drained_generator_raises():
    sink = []
    try:
        sink.extend(10 // (TURN - i) for i in range(N))
    except ZeroDivisionError:
        return len(sink)


@case
def consumer_changes_between_resumes():
    g = (i for i in range(4 * N))
    return any(x > N for x in g), next(g), any(g), sum(g)


@case
def suspended_frame_is_up_to_date():
    def count():
        total = 0.5
        for i in range(N):
            dead = i * 2
            total += i
            yield total

    g = count()
    for n, x in enumerate(g):
        if n == TURN:
            seen = dict(g.gi_frame.f_locals)
            g.gi_frame.f_locals["total"] = "s" * 0 or 1
    return seen, x


@case
def generator_yields_in_a_handler():
    def g():
        for i in range(N):
            if i < TURN:
                yield None
                continue
            try:
                raise KeyError(i)
            except KeyError:
                yield sys.exception()
                yield sys.exception()

    return sum(e.args[0] + (sys.exception() is None) for e in g() if e)


@case
def generator_resumes_itself():
    def g():
        for i in range(N):
            if i == TURN:
                for _ in own:
                    pass
            yield i

    own = g()
    for last in own:
        pass


@case
def delegate_changes():
    def inner(i):
        yield i
        return 5

    def outer():
        for i in range(N):
            got = yield from ([i, 1] if i < TURN else inner(i))
            yield got or 0

    return sum(x for x in outer())


@case
def python_iterator_ends_or_fails():
    class Count:
        def __init__(self, n):
            self.n = n

        def __iter__(self):
            return self

        def __next__(self):
            self.n -= 1
            if self.n < 0:
                raise StopIteration
            return 10 // (self.n - TURN * 2)

    total = 0
    for i in range(N):
        for x in Count(2):
            total += x
        total += sys.exception() is None
    try:
        for x in Count(3 * N):
            total += x
    except ZeroDivisionError:
        return total


@case
def finished_frames_are_not_shared():
    async def leaf(i):
        return i if i != TURN else sys._getframe()

    async def root():
        frames = [v for i in range(N) if not isinstance(v := await leaf(i), int)]
        return frames[0].f_locals["i"]

    try:
        root().send(None)
    except StopIteration as e:
        return e.value


@case
def next_and_send_meet_the_end():
    def echo():
        got = 0
        for i in range(2 * TURN):
            got = yield (got or 0) + (sys._getframe(1).f_lineno > 0 if i == TURN else 0)
        return "done"

    g, total = echo(), 0
    try:
        for i in range(N):
            total += next(g) + g.send(i)
    except StopIteration as e:
        return total, e.value


@case
def enumerated_generator_looks_back():
    def g():
        for i in range(N):
            yield i if i != TURN else sys._getframe(1).f_locals["n"]

    total = 0
    for n, x in enumerate(g(), 2**63 - TURN - 100):
        total += n + x
    return total


@case
def whole_sequences_change():
    results = []
    odd = [(1, 0.5), [2**62, 2**62], (True, False), (), [1.5]]
    for i in range(N):
        seq = odd[i - TURN] if 0 <= i - TURN < len(odd) else (i, 1) + (2,) if i % 2 else [3, i]
        result = sum(seq), seq and (min(seq), max(seq)), tuple(seq) + (0,)
        if TURN - 3 < i < TURN + len(odd):
            results.append(result)
    return results
