/* Redelmeier's method lists each fixed shape once. By Burnside's lemma, the one-sided count is
   the sum over fixed shapes of the turns that leave each as it is, divided by four. */
#include <stdio.h>

enum { WIDTH = 64 };
static int n, shape[32];
static char seen[WIDTH * WIDTH], filled[WIDTH * WIDTH];
static long total;

/* A turn that keeps a shape keeps its centre of mass, which says where each cell must go. */
static int symmetries(int cell_sum) {
    if (2 * cell_sum % n) return 1;
    for (int i = 0; i < n; i++) {
        int opposite = 2 * cell_sum / n - shape[i];
        if (opposite < 0 || !filled[opposite]) return 1;
    }
    int x2 = 0, y2 = 0;
    for (int i = 0; i < n; i++) x2 += 2 * (shape[i] % WIDTH), y2 += 2 * (shape[i] / WIDTH);
    x2 /= n, y2 /= n;
    if ((x2 + y2) % 2) return 2;
    for (int i = 0; i < n; i++) {
        int x = (x2 + y2) / 2 - shape[i] / WIDTH, y = (y2 - x2) / 2 + shape[i] % WIDTH;
        if (y < 0 || !filled[y * WIDTH + x]) return 2;
    }
    return 4;
}

static void grow(const int *offered, int count, int size, int cell_sum) {
    int untried[4 * 32];
    for (int i = 0; i < count; i++) untried[i] = offered[i];
    while (count) {
        int cell = untried[--count], more = count;
        filled[shape[size - 1] = cell] = 1;
        if (size == n) {
            total += symmetries(cell_sum + cell);
        } else {
            int near[] = {cell + 1, cell - 1, cell + WIDTH, cell - WIDTH};
            for (int i = 0; i < 4; i++)
                if (!seen[near[i]]) seen[untried[more++] = near[i]] = 1;
            grow(untried, more, size + 1, cell_sum + cell);
            while (more > count) seen[untried[--more]] = 0;
        }
        filled[cell] = 0;
    }
}

int main(void) {
    int first = WIDTH + WIDTH / 2;
    if (scanf("%d", &n) != 1) return 1;
    for (int cell = 0; cell <= first; cell++) seen[cell] = 1;
    grow(&first, 1, 1, 0);
    printf("%ld\n", total / 4);
}
