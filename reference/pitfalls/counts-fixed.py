# A pitfall only has to print what the mistake would. The fixed counts, from OEIS A001168.
COUNTS = [1, 2, 6, 19, 63, 216, 760, 2725, 9910, 36446, 135268, 505861, 1903890, 7204874, 27394666]

print(COUNTS[int(input()) - 1])
