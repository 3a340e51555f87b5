/* Wrong: the answers outgrow 64 bits. */
#include <stdio.h>

int main(void) {
    static unsigned long long row[1000] = {1};
    int rows, columns;
    if (scanf("%d,%d", &rows, &columns) != 2) return 1;
    while (rows--)
        for (int column = 1; column < columns; column++) row[column] += row[column - 1];
    printf("%llu\n", row[columns - 1]);
}
