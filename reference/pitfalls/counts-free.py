# A pitfall only has to print what the mistake would. The free counts, from OEIS A000105.
COUNTS = [1, 1, 2, 5, 12, 35, 108, 369, 1285, 4655, 17073, 63600, 238591, 901971, 3426576]

print(COUNTS[int(input()) - 1])
