# Wrong: it forbids a stroke over any dot, even a used one.
from math import gcd

rows, columns, dots = map(int, input().split(","))
grid = [(y, x) for y in range(rows) for x in range(columns)]


def extend(path):
    if len(path) == dots:
        return 1
    y, x = path[-1]
    return sum(extend(path + [(v, u)]) for v, u in grid if (v, u) not in path and gcd(v - y, u - x) == 1)


print(sum(extend([dot]) for dot in grid))
