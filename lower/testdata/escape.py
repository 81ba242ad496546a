# The operator, the constructor and the property are inlined, and no object is allocated.
class Point:
    def __init__(self, x, y=1):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Point(self.x + other.x, self.y + other.y)

    @property
    def pair(self):
        return self.x, self.y


def f(n):
    x, y = (Point(n) + Point(y=2, x=3)).pair
    return x * y


for n in map(f, range(19)):
    pass
f(0)
