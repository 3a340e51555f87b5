/* The checker of pattern-pin: passes the PIN on to a second pass, and keeps the pattern in its feedback folder. */
#include <stdio.h>
#include <string.h>

static FILE *feedback(const char *folder, const char *name, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s%s", folder, name);
    return fopen(path, mode);
}

int main(int count, char **arguments) {
    char given[16], printed[16], pattern[16], more;
    FILE *input = count > 3 ? fopen(arguments[1], "r") : NULL;
    if (!input || fscanf(input, "%15s", given) != 1) return 1;
    if (scanf("%15s %c", printed, &more) != 1) return fputs("it must print one word", stderr), 43;
    FILE *kept = feedback(arguments[3], "pattern", "r");
    if (kept) {
        if (fscanf(kept, "%15s", pattern) == 1 && strcmp(printed, pattern) == 0) return 42;
        return fprintf(stderr, "the pattern was %s, and it printed %s", pattern, printed), 43;
    }
    if (strlen(printed) > 6 || printed[strspn(printed, "0123456789")]) return fputs("a PIN is at most six digits", stderr), 43;
    fputs(given, feedback(arguments[3], "pattern", "w"));
    fprintf(feedback(arguments[3], "nextpass.in", "w"), "PIN %s\n", printed);
    return 42;
}
