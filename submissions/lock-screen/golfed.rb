M,N,D=eval"[#{gets}]"
f=->*s{a,=s;s[D-1]?1:([*0...M*N]-s).sum{|b|a&&[*a.step(b,(b-a)/(a/N-b/N).gcd(a%N-b%N))]-s!=[b]?0:f[b,*s]}}
p f[]