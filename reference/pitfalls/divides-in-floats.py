from math import factorial

rows, columns = map(int, input().split(","))
print(int(factorial(rows + columns - 2) / (factorial(rows - 1) * factorial(columns - 1))))
