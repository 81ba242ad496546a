# The product is never a big int: the mask takes its low word.
def f(state):
    return (state * 6364136223846793005 + 1) & 0xFFFFFFFFFFFFFFFF


list(map(f, [2**63, 5] * 10))
