R,C,*g=open(0).read().split()
q=[(0,0,"")];s={}
for y,x,p in q:
 if int(R)>y>-1<x<int(C)and"#"<g[y][x]and(y,x)not in s:s[y,x]=p;q+=(y,x+1,p+"R"),(y+1,x,p+"D"),(y,x-1,p+"L"),(y-1,x,p+"U")
print(s.get((int(R)-1,int(C)-1),"none"))