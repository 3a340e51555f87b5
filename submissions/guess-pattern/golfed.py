p=""
while 1:
 for d in{*"123456789"}-{*p}:
  r=input(p+d+"\n");r>"9"==exit()
  if int(r)>len(p):p+=d;break