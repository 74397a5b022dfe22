/* A solver of your own, as a program: queens by backtracking. It needs no JSON.
 *
 *     cc -O2 -o own_solver examples/own_solver.c
 *     knightboard compare queens 2..20 --solver "c=cmd:./own_solver {n}" --solver cpsat
 *
 * It prints each row's column, from 0, or -1 if there is no solution.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_N = 64 };

static int n, column_of[MAX_N];
static bool column_used[MAX_N], rising_used[2 * MAX_N], falling_used[2 * MAX_N];

static void mark(int row, int column, bool used) {
    column_used[column] = rising_used[row + column] = falling_used[row - column + n] = used;
}

/* True if the rows from `row` on can be filled. */
static bool fill(int row) {
    if (row == n) return true;
    for (int column = 0; column < n; column++) {
        if (column_used[column] || rising_used[row + column] || falling_used[row - column + n])
            continue;
        column_of[row] = column;
        mark(row, column, true);
        if (fill(row + 1)) return true;
        mark(row, column, false);
    }
    return false;
}

int main(int argc, char **argv) {
    n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1 || n > MAX_N) {
        fprintf(stderr, "usage: %s N, with N from 1 to %d\n", argv[0], MAX_N);
        return 2;
    }
    if (!fill(0)) {
        puts("-1");
        return 0;
    }
    for (int row = 0; row < n; row++) printf("%d%c", column_of[row], row + 1 < n ? ' ' : '\n');
    return 0;
}
