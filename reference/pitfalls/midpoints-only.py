from patterns import Dot, count


def allows(path: list[Dot], dot: Dot) -> bool:
    y, x = dot[0] + path[-1][0], dot[1] + path[-1][1]
    return y % 2 == 1 or x % 2 == 1 or (y // 2, x // 2) in path


print(count(allows))
