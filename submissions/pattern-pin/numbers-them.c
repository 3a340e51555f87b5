/* Numbers all 986,409 sequences of different dots, in the order of a depth-first walk. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char line[32], path[10];
int number;

void walk(int length) {
    path[length] = 0;
    if (line[0] == 'P' ? number == atoi(line + 4) : strcmp(path, line) == 0) {
        line[0] == 'P' ? puts(path) : printf("%d\n", number);
        exit(0);
    }
    number++;
    for (char dot = '1'; dot <= '9'; dot++) {
        if (!memchr(path, dot, length)) path[length] = dot, walk(length + 1);
    }
}

int main(void) {
    scanf("%31[^\n]", line);
    walk(0);
}
