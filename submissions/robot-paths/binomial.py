import math
r,c=eval(input())
print(math.comb(r+c-2,r-1))