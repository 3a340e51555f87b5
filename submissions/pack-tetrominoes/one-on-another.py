width, pieces = input().split()
shapes = dict(I="xxxx", O="xx xx", T="xxx .x", S=".xx xx", Z="xx .xx", L="xxx x", J="xxx ..x")
for letter, piece in zip("abcdefghijklmnopqrstuvwxyz", pieces):
    for row in shapes[piece].split():
        print(row.replace("x", letter).ljust(int(width), "."))
