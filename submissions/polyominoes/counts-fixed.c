/* Wrong: it counts fixed shapes, so each turn of a shape counts again. */
#include <stdio.h>

enum { WIDTH = 64 };
static int n;
static char seen[WIDTH * WIDTH];
static long total;

static void grow(const int *offered, int count, int size) {
    int untried[4 * 32];
    for (int i = 0; i < count; i++) untried[i] = offered[i];
    while (count) {
        int cell = untried[--count], more = count;
        if (size == n) {
            total++;
        } else {
            int near[] = {cell + 1, cell - 1, cell + WIDTH, cell - WIDTH};
            for (int i = 0; i < 4; i++)
                if (!seen[near[i]]) seen[untried[more++] = near[i]] = 1;
            grow(untried, more, size + 1);
            while (more > count) seen[untried[--more]] = 0;
        }
    }
}

int main(void) {
    int first = WIDTH + WIDTH / 2;
    if (scanf("%d", &n) != 1) return 1;
    for (int cell = 0; cell <= first; cell++) seen[cell] = 1;
    grow(&first, 1, 1);
    printf("%ld\n", total);
}
