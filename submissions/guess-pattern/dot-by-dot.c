#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    char guess[11] = "", answer[8];
    for (int known = 0;;) {
        do guess[known] = guess[known] ? guess[known] + 1 : '1';
        while (memchr(guess, guess[known], known));
        puts(guess);
        fflush(stdout);
        if (scanf("%7s", answer) != 1 || answer[0] == 'o') return 0;
        known = atoi(answer);
    }
}
