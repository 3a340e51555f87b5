from math import gcd

from patterns import count

print(count(lambda path, dot: gcd(dot[0] - path[-1][0], dot[1] - path[-1][1]) == 1))
