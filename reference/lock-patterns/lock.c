/* The interactor of guess-pattern: answers each guess with how many of its first dots are right. */
#include <stdio.h>
#include <string.h>

enum { MOST_GUESSES = 45 };

int main(int count, char **arguments) {
    char secret[16], guess[16];
    FILE *input = count > 1 ? fopen(arguments[1], "r") : NULL;
    if (!input || fscanf(input, "%15s", secret) != 1) return 1;
    for (int guesses = 0; guesses < MOST_GUESSES; guesses++) {
        if (scanf("%15s", guess) != 1) return fputs("it ended before the lock was open", stderr), 43;
        if (strcmp(guess, secret) == 0) return puts("open"), 42;
        int right = 0;
        while (guess[right] == secret[right]) right++;
        printf("%d\n", right);
        fflush(stdout);
    }
    return fprintf(stderr, "the lock is still shut after %d guesses", MOST_GUESSES), 43;
}
