"""Counts lock screen patterns under whichever rule a pitfall gives."""

from collections.abc import Callable

Dot = tuple[int, int]


def count(allows: Callable[[list[Dot], Dot], bool]) -> int:
    rows, columns, dots = map(int, input().split(","))
    grid = [(y, x) for y in range(rows) for x in range(columns)]

    def extend(path: list[Dot]) -> int:
        if len(path) == dots:
            return 1
        return sum(extend([*path, dot]) for dot in grid if dot not in path and allows(path, dot))

    return sum(extend([dot]) for dot in grid)
