s=input();d=[*"123456789"]
if s>"A":
 n=int(s[4:])
 while n:n-=1;k=len(d);print(end=d.pop(n%k));n//=k
else:
 n=0;w=1
 for c in s:n+=w*-~d.index(c);w*=len(d);d.remove(c)
 print(n)