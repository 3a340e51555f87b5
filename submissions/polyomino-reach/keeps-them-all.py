n = int(input().split()[0])
shapes = {frozenset([(0, 0)])}
for _ in range(n - 1):
    grown = set()
    for shape in shapes:
        for cell in {(x + dx, y + dy) for x, y in shape for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))} - shape:
            x0, y0 = min(shape | {cell})
            grown.add(frozenset((x - x0, y - y0) for x, y in shape | {cell}))
    shapes = grown
print(len(shapes))
