"""A seed gives the sequence that it gives in CPython."""
import random
import statistics


def show(*sources):
    for source in sources:
        try:
            result = repr(eval(source))
        except Exception as e:
            result = f"{type(e).__name__}: {e}"
        print(source, "->", result)


for seed in 0, -7, 2**100, "text", 1.5:
    random.seed(seed)
    print(random.random(), random.getrandbits(5), random.getrandbits(40), random.getrandbits(130), random.sample(range(99), 3))
state = random.getstate()
first = [random.random() for _ in range(700)]
random.setstate(state)
show("first[-1]", "first[0] == random.random()", "random.getrandbits(-1)", "[statistics.NormalDist(1, 2).inv_cdf(p) for p in (1e-20, 0.01, 0.6)]")
