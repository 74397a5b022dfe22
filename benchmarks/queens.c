/* The unit of time for the queens benchmarks: row-by-row backtracking on bit masks, with the
 * board's mirror image as its only saving, on one thread.
 *
 *     cc -O3 -o queens queens.c && ./queens 16
 *
 * Do not tune it: every published ratio is measured against this amount of work. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LARGEST = 31 };

/* Count the ways to fill the remaining rows. Each mask has a bit for every square of the next row
 * that is attacked along a column, a rising diagonal or a falling one. */
static uint64_t completions(uint32_t board, uint32_t columns, uint32_t rising, uint32_t falling)
{
    if (columns == board)
        return 1;
    uint64_t found = 0;
    uint32_t safe = board & ~(columns | rising | falling);
    while (safe) {
        uint32_t queen = safe & -safe;
        found += completions(board, columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
        safe &= safe - 1;
    }
    return found;
}

int main(int argc, char **argv)
{
    long n = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
    if (n < 1 || n > LARGEST) {
        fprintf(stderr, "usage: queens N, with N from 1 to %d\n", LARGEST);
        return 2;
    }
    uint32_t board = (UINT32_C(1) << n) - 1;
    uint64_t solutions = 0;
    for (long column = 0, mirror = n - 1; column <= mirror; column++, mirror--) {
        uint32_t queen = UINT32_C(1) << column;
        uint64_t found = completions(board, queen, queen << 1, queen >> 1);
        solutions += column == mirror ? found : 2 * found;
    }
    printf("%" PRIu64 "\n", solutions);
    return 0;
}
