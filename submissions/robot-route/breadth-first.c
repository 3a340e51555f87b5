#include <stdio.h>

static char grid[52][64], came_by[52 * 64];
static const int steps[] = {1, 64, -1, -64};

static void print_route(int cell) {
    if (cell == 65) return;
    print_route(cell - steps[(int)came_by[cell]]);
    putchar("RDLU"[(int)came_by[cell]]);
}

int main(void) {
    int rows, columns, queue[2500] = {65}, queued = 1;
    char *cells = (char *)grid;
    if (scanf("%d %d", &rows, &columns) != 2) return 1;
    for (int y = 1; y <= rows; y++)
        if (scanf("%50s", grid[y] + 1) != 1) return 1;
    cells[65] = 'x';
    for (int next = 0; next < queued; next++)
        for (int move = 0; move < 4; move++) {
            int cell = queue[next] + steps[move];
            if (cells[cell] == '.') cells[queue[queued++] = cell] = 'x', came_by[cell] = move;
        }
    if (grid[rows][columns] == 'x') print_route(rows * 64 + columns);
    else puts("none");
}
