s={(0,)}
for _ in range(int(input())-1):s={min((*sorted((c*t-m).real+99*(c*t-m).imag for c in q),)for t in(1,1j,-1,-1j)for m in[min((c*t for c in q),key=lambda z:(z.imag,z.real))])for p in s for P in[{(v+49)%99-49+(v+49)//99*1j for v in p}]for e in{c+1j**k for c in P for k in range(4)}-P for q in[P|{e}]}
print(len(s))