import math

rows, columns = map(int, input().split(","))
print(math.comb(rows + columns, rows))
