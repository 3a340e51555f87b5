/* A lock pattern on the 3 x 3 grid, written as its dots from 1 to 9. */
#include <string.h>

/* Whether a stroke to `dot` may follow the first `length` dots: it is new, and it jumps over no unused one. */
static inline int may_follow(const char *pattern, int length, char dot) {
    if (dot < '1' || dot > '9' || memchr(pattern, dot, length)) return 0;
    if (length == 0) return 1;
    int from = pattern[length - 1] - '1', to = dot - '1';
    int has_midpoint = (from / 3 + to / 3) % 2 == 0 && (from % 3 + to % 3) % 2 == 0;
    return !has_midpoint || memchr(pattern, '1' + (from + to) / 2, length);
}
