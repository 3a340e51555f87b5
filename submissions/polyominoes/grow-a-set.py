# Grows every shape by a square, and keeps the least of each shape's four turns.
def least_turn(shape):
    turns = []
    for _ in range(4):
        shape = sorted([(y, -x) for x, y in shape])
        left, top = shape[0]
        turns.append([(x - left, y - top) for x, y in shape])
    return tuple(min(turns))


shapes = {((0, 0),)}
for _ in range(int(input()) - 1):
    shapes = {
        least_turn((*shape, cell))
        for shape in shapes
        for cell in {near for x, y in shape for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))} - {*shape}
    }
print(len(shapes))
