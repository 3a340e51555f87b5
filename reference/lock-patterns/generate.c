/* generate SEED SIZE: a pattern of SIZE dots. */
#include "pattern.h"
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count != 3) return 1;
    uint64_t state = strtoull(arguments[1], NULL, 10);
    char pattern[10] = "";
    for (int length = 0, size = atoi(arguments[2]); length < size;) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        char dot = '1' + (state >> 33) % 9;
        if (may_follow(pattern, length, dot)) pattern[length++] = dot;
    }
    puts(pattern);
}
