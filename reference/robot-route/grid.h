/* The grid of robot-route, and each cell's distance from the goal. */
#include <stdio.h>
#include <string.h>

enum { MAX_SIDE = 50, MOVES = 4 };
static const char MOVE_NAMES[] = "DRUL";
static const int DOWN[MOVES] = {1, 0, -1, 0}, RIGHT[MOVES] = {0, 1, 0, -1};

static int rows, columns;
static char grid[MAX_SIDE][MAX_SIDE + 2];
/* -1 where the goal cannot be reached. */
static int distance[MAX_SIDE][MAX_SIDE];

static int is_open(int y, int x) { return y >= 0 && y < rows && x >= 0 && x < columns && grid[y][x] == '.'; }

/* Tells whether the input is valid. */
static int read_grid(FILE *input) {
    if (fscanf(input, "%d %d", &rows, &columns) != 2 || rows < 1 || columns < 2 || rows > MAX_SIDE || columns > MAX_SIDE) return 0;
    for (int y = 0; y < rows; y++)
        if (fscanf(input, "%51s", grid[y]) != 1 || (int)strlen(grid[y]) != columns || (int)strspn(grid[y], ".#") != columns) return 0;
    char extra;
    return fscanf(input, " %c", &extra) != 1 && is_open(0, 0) && is_open(rows - 1, columns - 1);
}

static void measure_distances(void) {
    int queue[MAX_SIDE * MAX_SIDE] = {rows * columns - 1}, queued = 1;
    memset(distance, -1, sizeof distance);
    distance[rows - 1][columns - 1] = 0;
    for (int next = 0; next < queued; next++) {
        int y = queue[next] / columns, x = queue[next] % columns;
        for (int move = 0; move < MOVES; move++) {
            int v = y + DOWN[move], u = x + RIGHT[move];
            if (is_open(v, u) && distance[v][u] < 0) {
                distance[v][u] = distance[y][x] + 1;
                queue[queued++] = v * columns + u;
            }
        }
    }
}
