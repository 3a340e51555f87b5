# Wrong: it lets a dot come twice.
BEGIN { FS = "," }
{
    valid = 1
    for (i = 2; i <= NF; i++) {
        a = $(i - 1) - 1; b = $i - 1; used[a] = 1
        if ((a + b) % 2 == 0 && (a % 3 + b % 3) % 2 == 0 && !used[(a + b) / 2]) valid = 0
    }
    print valid
}
