from math import*
M,N,d=eval(input())
f=lambda*p:len(p)==d or sum(f(b,*p)for b in range(M*N)if b not in p and(p==()or{*range(a:=p[0],b,(b-a)//gcd(a//N-b//N,a%N-b%N))}<={*p}))
print(+f())