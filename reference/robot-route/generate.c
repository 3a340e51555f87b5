/* generate SEED SIZE: a square grid in which about a quarter of the cells are walls. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    /* Not rand(), whose numbers differ between C libraries. The constants are Knuth's, from MMIX. */
    uint64_t state = strtoull(argv[1], NULL, 10);
    int side = atoi(argv[2]);
    printf("%d %d\n", side, side);
    for (int cell = 0; cell < side * side; cell++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        putchar(state >> 62 == 0 && cell > 0 && cell < side * side - 1 ? '#' : '.');
        if (cell % side == side - 1) putchar('\n');
    }
}
