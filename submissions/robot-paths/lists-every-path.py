# Too slow: it walks every path.
def paths(rows, columns):
    return 1 if rows == 1 or columns == 1 else paths(rows - 1, columns) + paths(rows, columns - 1)


print(paths(*map(int, input().split(","))))
