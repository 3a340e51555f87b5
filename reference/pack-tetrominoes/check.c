/* Checks a packing, and writes its height as the case's value. */
#include <stdio.h>
#include <string.h>

enum { MOST_ROWS = 120, MOST_COLUMNS = 20 };
static char grid[MOST_ROWS + 1][MOST_COLUMNS + 2];
static const char NAMES[] = "IOTSZLJ";
/* Each shape's squares, as row and column digits. */
static const char *const SHAPES[] = {"00010203", "00011011", "00010211", "01021011", "00011112", "00102021", "01112120"};

static int lies_at(char letter, const char *shape, int turns, int top, int left, int rows, int width) {
    for (; *shape; shape += 2) {
        int row = shape[0] - '0', column = shape[1] - '0';
        for (int turn = 0; turn < turns; turn++) {
            int before = row;
            row = column;
            column = 3 - before;
        }
        row += top;
        column += left;
        if (row < 0 || row >= rows || column < 0 || column >= width || grid[row][column] != letter) return 0;
    }
    return 1;
}

int main(int count, char **arguments) {
    int width, rows = 0, squares = 0;
    char pieces[27], path[4096];
    FILE *input = count > 3 ? fopen(arguments[1], "r") : NULL;
    if (!input || fscanf(input, "%d %26s", &width, pieces) != 2) return 1;
    for (; rows <= MOST_ROWS && scanf("%21s", grid[rows]) == 1; rows++) {
        if ((int)strlen(grid[rows]) != width) return fprintf(stderr, "row %d is not %d wide", rows + 1, width), 43;
        for (int column = 0; column < width; column++) squares += grid[rows][column] != '.';
    }
    if (rows > MOST_ROWS) return fprintf(stderr, "it has more than %d rows", MOST_ROWS), 43;
    for (int piece = 0; pieces[piece]; piece++) {
        const char *shape = SHAPES[strchr(NAMES, pieces[piece]) - NAMES];
        int is_there = 0;
        for (int turns = 0; turns < 4; turns++)
            for (int top = -3; top < rows; top++)
                for (int left = -3; left < width; left++) is_there |= lies_at('a' + piece, shape, turns, top, left, rows, width);
        if (!is_there) return fprintf(stderr, "the squares marked %c do not make the piece %c", 'a' + piece, pieces[piece]), 43;
    }
    if (squares != 4 * (int)strlen(pieces)) return fputs("some squares belong to no piece", stderr), 43;
    snprintf(path, sizeof path, "%sscore.txt", arguments[3]);
    fprintf(fopen(path, "w"), "%d\n", rows);
    return 42;
}
