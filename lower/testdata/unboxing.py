# After the peeled iteration, the loop checks no type and loads nothing but the item.
def f(xs):
    total = 0.0
    for i in range(len(xs)):
        total += xs[i] * i
    return total


f([0.5] * 30)
