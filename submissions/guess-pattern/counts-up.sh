for guess in $(seq 1234 9876); do
    echo "$guess"
    read -r answer
    [ "$answer" = open ] && break
done
