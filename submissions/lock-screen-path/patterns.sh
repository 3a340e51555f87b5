read -r path
path=${path//,}
twice='(.).*\1'
[[ $path =~ $twice ]] && valid=0 || valid=1
for line in 123 456 789 147 258 369 159 357; do
  a=${line:0:1} middle=${line:1:1} b=${line:2:1}
  [[ ${path%%$middle*} =~ $a$b|$b$a ]] && valid=0
done
echo $valid
