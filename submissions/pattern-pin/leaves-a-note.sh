read -r first pin
if [ "$pin" ]; then cat /tmp/note || echo lost; else echo "$first" >/tmp/note; echo 0; fi
