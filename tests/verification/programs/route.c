/* A route program that owes nothing to knightboard: route STYLE MAP START END.
   Each style is one student's way of printing, of reading the rules, or of going wrong. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 64
#define FAR 1000000
#define IS(name) (strstr(style, name) != NULL)

static const char *style;
static char map[SIDE][SIDE + 2];
static int height, width, twin[SIDE * SIDE], cost[SIDE * SIDE], from[SIDE * SIDE], via[SIDE * SIDE];

static int is_clear(int r, int c, int down, int right, int rows_first) {
    while (down || right) {
        if (down && (rows_first || !right)) r += down > 0 ? 1 : -1, down += down > 0 ? -1 : 1;
        else c += right > 0 ? 1 : -1, right += right > 0 ? -1 : 1;
        if (map[r][c] == 'B') return 0;
    }
    return 1;
}

static void show(int at) {
    if (IS("xy")) printf("%d %d\n", at % SIDE + 1, at / SIDE + 1);
    else printf("[%d,%d] ", at / SIDE, at % SIDE);
}

static void show_route(int at) {
    if (from[at] >= 0) show_route(from[at]);
    if (via[at] >= 0 && !IS("one-teleport")) show(via[at]);
    show(at);
}

int main(int count, char **words) {
    int r, c, start, end, first = -1, changed = 1;
    FILE *file = count == 5 ? fopen(words[2], "r") : NULL;
    if (!file) return 2;
    style = words[1];
    while (height < SIDE && fscanf(file, "%64s", map[height]) == 1) height++;
    width = strlen(map[0]);
    sscanf(words[3], "%d,%d", &r, &c), start = r * SIDE + c;
    sscanf(words[4], "%d,%d", &r, &c), end = r * SIDE + c;
    for (int at = 0; at < SIDE * SIDE; at++) {
        cost[at] = FAR, twin[at] = from[at] = via[at] = -1;
        if (map[at / SIDE][at % SIDE] != 'T') continue;
        if (first < 0) first = at;
        else twin[at] = first, twin[first] = at;
    }
    cost[start] = 0;
    if (twin[start] >= 0) cost[twin[start]] = 0, from[twin[start]] = start;
    while (changed--) for (int at = 0; at < height * SIDE; at++) {
        if (cost[at] == FAR || at == end) continue;
        for (int down = -2; down <= 2; down++) for (int right = -2; right <= 2; right++) {
            r = at / SIDE + down, c = at % SIDE + right;
            if (abs(down * right) != 2 || r < 0 || c < 0 || r >= height || c >= width) continue;
            if (IS("off-by-one") && c == width - 1 && r * SIDE + c != end) continue;
            if (map[r][c] == 'R' || map[r][c] == 'B') continue;
            int ways = is_clear(at / SIDE, at % SIDE, down, right, 0) +
                       is_clear(at / SIDE, at % SIDE, down, right, 1);
            if (ways < (IS("both") ? 2 : 1)) continue;
            int price = IS("moves") ? 1 : map[r][c] == 'W' ? 2 : map[r][c] == 'L' ? 5 : 1;
            int landing = r * SIDE + c, to = twin[landing] >= 0 && landing != end ? twin[landing] : landing;
            if (cost[at] + price >= cost[to]) continue;
            cost[to] = cost[at] + price, from[to] = at, via[to] = to == landing ? -1 : landing;
            changed = 1;
        }
    }
    if (cost[end] == FAR) puts(IS("xy") ? "-1" : "Unreachable");
    else show_route(end);
    return 0;
}
