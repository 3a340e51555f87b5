/* Again and again, places whichever piece can lie earliest in reading order. */
#include <stdio.h>
#include <string.h>

const char *shapes[] = {"00010203", "00011011", "00010211", "01021011", "00011112", "00102021", "01112120"};
char grid[120][21], pieces[27];
int width, rows;

/* Gives the sum of its squares' places, or 0 if it does not fit. Marks them if `letter` is given. */
int place(const char *shape, int turns, int top, int left, char letter) {
    int sum = 1;
    for (; *shape; shape += 2) {
        int row = shape[0] - '0', column = shape[1] - '0';
        for (int turn = 0, before; turn < turns; turn++) before = row, row = column, column = 3 - before;
        row += top, column += left;
        if (row < 0 || column < 0 || column >= width || grid[row][column]) return 0;
        sum += row * width + column;
        if (letter) grid[row][column] = letter, rows = row >= rows ? row + 1 : rows;
    }
    return sum;
}

int main(void) {
    const char *names = "IOTSZLJ";
    scanf("%d %26s", &width, pieces);
    for (int left_over = strlen(pieces); left_over--;) {
        int best[5] = {1 << 30};
        for (int piece = 0; pieces[piece]; piece++)
            for (int turns = 0; pieces[piece] != '-' && turns < 4; turns++)
                for (int top = -3; top <= rows; top++)
                    for (int left = -3; left < width; left++) {
                        int sum = place(shapes[strchr(names, pieces[piece]) - names], turns, top, left, 0);
                        if (sum && sum < best[0]) memcpy(best, (int[]){sum, piece, turns, top, left}, sizeof best);
                    }
        place(shapes[strchr(names, pieces[best[1]]) - names], best[2], best[3], best[4], 'a' + best[1]);
        pieces[best[1]] = '-';
    }
    for (int row = 0; row < rows; row++, puts(""))
        for (int column = 0; column < width; column++) putchar(grid[row][column] ? grid[row][column] : '.');
}
