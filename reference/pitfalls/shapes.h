/* Counts polyominoes up to a group of symmetries: Redelmeier's method lists each fixed shape once, and
   by Burnside's lemma the count is the number of (shape, symmetry that keeps it) pairs over the group's size. */
#include <stdio.h>

enum { MAX_CELLS = 20, WIDTH = 64, FIRST = WIDTH + WIDTH / 2, AREA = WIDTH * (MAX_CELLS + 2) };

/* (x, y) goes to (ax + by, cx + dy). The identity comes first. */
static const struct { int a, b, c, d; } SYMMETRIES[8] = {
    {1, 0, 0, 1}, {0, -1, 1, 0}, {-1, 0, 0, -1}, {0, 1, -1, 0}, {-1, 0, 0, 1}, {1, 0, 0, -1}, {0, 1, 1, 0}, {0, -1, -1, 0},
};

static int cells, shape[MAX_CELLS];
static char seen[AREA], filled[AREA];
/* By the sums of a shape's coordinates: the symmetries about its centre of mass that map cells to cells. */
static unsigned char possible[WIDTH * MAX_CELLS][MAX_CELLS * MAX_CELLS];

static int shift_x(int s, int x_sum, int y_sum) { return x_sum - SYMMETRIES[s].a * x_sum - SYMMETRIES[s].b * y_sum; }
static int shift_y(int s, int x_sum, int y_sum) { return y_sum - SYMMETRIES[s].c * x_sum - SYMMETRIES[s].d * y_sum; }

static int keeps_shape(int s, int x_sum, int y_sum) {
    int dx = shift_x(s, x_sum, y_sum) / cells, dy = shift_y(s, x_sum, y_sum) / cells;
    for (int i = 0; i < cells; i++) {
        int x = shape[i] % WIDTH, y = shape[i] / WIDTH;
        int image = (SYMMETRIES[s].c * x + SYMMETRIES[s].d * y + dy) * WIDTH + SYMMETRIES[s].a * x + SYMMETRIES[s].b * y + dx;
        if (image < 0 || image >= AREA || !filled[image]) return 0;
    }
    return 1;
}

static long grow(const int *offered, int count, int size, int x_sum, int y_sum) {
    int untried[4 * MAX_CELLS];
    long pairs = 0;
    for (int i = 0; i < count; i++) untried[i] = offered[i];
    while (count) {
        int cell = shape[size] = untried[--count], more = count, x = x_sum + cell % WIDTH, y = y_sum + cell / WIDTH;
        filled[cell] = 1;
        if (size + 1 == cells) {
            pairs++;
            for (int s = 1; possible[x][y] >> s; s++) pairs += (possible[x][y] >> s & 1) && keeps_shape(s, x, y);
        } else {
            int near[] = {cell + 1, cell - 1, cell + WIDTH, cell - WIDTH};
            for (int i = 0; i < 4; i++)
                if (near[i] > FIRST && !seen[near[i]]) seen[untried[more++] = near[i]] = 1;
            pairs += grow(untried, more, size + 1, x, y);
            while (more > count) seen[untried[--more]] = 0;
        }
        filled[cell] = 0;
    }
    return pairs;
}

/* The group is the first 1 (fixed), 4 (one-sided) or 8 (free) of the symmetries. */
static int print_count(int group) {
    if (scanf("%d", &cells) != 1 || cells < 1 || cells > MAX_CELLS) return 2;
    for (int x = 0; x < WIDTH * cells; x++)
        for (int y = 0; y < MAX_CELLS * MAX_CELLS; y++)
            for (int s = 1; s < group; s++) possible[x][y] |= (shift_x(s, x, y) % cells == 0 && shift_y(s, x, y) % cells == 0) << s;
    int first = FIRST;
    printf("%ld\n", grow(&first, 1, 0, 0, 0) / group);
    return 0;
}
