p=eval(input()+",")
print(+all(b not in p[:i]and((a-1)%3+(b-1)%3&1or a+b&1or(a+b)/2in p[:i])for i,(a,b)in enumerate(zip(p,p[1:]),1)))