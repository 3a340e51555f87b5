/* A checker in the Kattis protocol: check INPUT ANSWER FEEDBACK_DIR/ < OUTPUT. It works the length out itself. */
#include <ctype.h>

#include "grid.h"

enum { BROKEN = 1, ACCEPT = 42, REJECT = 43 };

/* What is wrong with the route, or NULL. */
static const char *fault(const char *route, size_t length) {
    if (length == 4 && !memcmp(route, "none", 4)) return distance[0][0] < 0 ? NULL : "there is a route";
    int y = 0, x = 0;
    for (size_t step = 0; step < length; step++) {
        const char *move = memchr(MOVE_NAMES, route[step], MOVES);
        if (!move) return "a route is one word of the letters U, D, L and R";
        y += DOWN[move - MOVE_NAMES], x += RIGHT[move - MOVE_NAMES];
        if (!is_open(y, x)) return "the route runs into a wall or off the grid";
    }
    if (distance[y][x]) return "the route does not end in the bottom right cell";
    return (int)length > distance[0][0] ? "there is a shorter route" : NULL;
}

int main(int argc, char **argv) {
    FILE *input = argc > 3 ? fopen(argv[1], "r") : NULL;
    if (!input || !read_grid(input)) return BROKEN;
    measure_distances();
    static char route[1 << 16], path[4096];
    size_t length = fread(route, 1, sizeof route, stdin);
    int is_cut = length == sizeof route;
    while (length && isspace((unsigned char)route[length - 1])) length--;
    const char *message = is_cut ? "the output is far too long" : fault(route, length);
    if (!message) return ACCEPT;
    snprintf(path, sizeof path, "%sjudgemessage.txt", argv[3]);
    FILE *feedback = fopen(path, "w");
    return feedback && fputs(message, feedback) >= 0 ? REJECT : BROKEN;
}
