/* An input is one line: a pattern of 4 to 9 dots. */
#include "pattern.h"
#include <stdio.h>

int main(void) {
    char pattern[9];
    int length = 0;
    for (int dot; (dot = getchar()) != '\n'; pattern[length++] = dot) {
        if (!may_follow(pattern, length, dot)) return fprintf(stderr, "dot %d is not allowed there\n", length + 1), 43;
    }
    if (length < 4 || getchar() != EOF) return fputs("it is not one pattern of 4 to 9 dots\n", stderr), 43;
    return 42;
}
