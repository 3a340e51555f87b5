/* Redelmeier's method: each shape is met once, and none is kept. */
#include <stdio.h>

enum { SIDE = 128 };
char seen[SIDE * SIDE];
int n, untried[4 * SIDE];

long long grow(int size, int first, int end) {
    if (size == n - 1) return end - first;
    long long count = 0;
    for (; first < end; first++) {
        int more = end, steps[] = {1, -1, SIDE, -SIDE};
        for (int at = 0; at < 4; at++) {
            int next = untried[first] + steps[at];
            if (next > SIDE + SIDE / 2 && !seen[next]) seen[next] = 1, untried[more++] = next;
        }
        count += grow(size + 1, first + 1, more);
        while (more > end) seen[untried[--more]] = 0;
    }
    return count;
}

int main(void) {
    scanf("%d", &n);
    untried[0] = SIDE + SIDE / 2;
    printf("%lld\n", grow(0, 0, 1));
}
