#include "grid.h"

int main(void) {
    if (!read_grid(stdin)) {
        fputs("the input is `R C` and R rows of C dots and walls, with both corners open\n", stderr);
        return 2;
    }
    measure_distances();
    if (distance[0][0] < 0) fputs("none", stdout);
    for (int y = 0, x = 0; distance[y][x] > 0;) {
        int move = 0;
        while (!is_open(y + DOWN[move], x + RIGHT[move]) || distance[y + DOWN[move]][x + RIGHT[move]] != distance[y][x] - 1) move++;
        y += DOWN[move], x += RIGHT[move];
        putchar(MOVE_NAMES[move]);
    }
    putchar('\n');
}
