#include <stdio.h>
#include <stdlib.h>

static int rows, columns;
static char used[256];

static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

static int is_clear(int from, int to) {
    int step = (to - from) / gcd(abs(from / columns - to / columns), abs(from % columns - to % columns));
    for (int dot = from + step; dot != to; dot += step)
        if (!used[dot]) return 0;
    return 1;
}

static long extend(int last, int left) {
    long patterns = !left;
    for (int next = 0; left && next < rows * columns; next++)
        if (!used[next] && (last < 0 || is_clear(last, next))) {
            used[next] = 1;
            patterns += extend(next, left - 1);
            used[next] = 0;
        }
    return patterns;
}

int main(void) {
    int dots;
    if (scanf("%d,%d,%d", &rows, &columns, &dots) != 3) return 1;
    printf("%ld\n", extend(-1, dots));
}
