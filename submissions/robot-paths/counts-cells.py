# Wrong: an R x C grid takes R-1 and C-1 moves, not R and C.
import math

rows, columns = map(int, input().split(","))
print(math.comb(rows + columns, rows))
