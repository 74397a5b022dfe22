"""A route program that owes nothing to knightboard: route.py STYLE MAP START END.

Each style is one student's way of printing, of reading the rules, or of going wrong.
"""

import sys
from heapq import heappop, heappush

style, path, *ends = sys.argv[1:]
with open(path) as file:
    rows = file.read().split()
start, end = (tuple(map(int, text.split(","))) for text in ends)
prices = {"W": 2, "L": 4 if "lava-4" in style else 5}
letters = {(r, c): x for r, row in enumerate(rows) for c, x in enumerate(row)}
teleports = [square for square, letter in letters.items() if letter == "T"]
twin = dict(zip(teleports, teleports[::-1], strict=True))
LEAPS = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]


def is_free(r, c, down, right):
    down_first = [(r + a, c) for a in {down, down // 2 if down % 2 == 0 else down}]
    right_first = [(r, c + b) for b in {right, right // 2 if right % 2 == 0 else right}]
    if abs(down) == 2:
        right_first.append((r + down // 2, c + right))
    else:
        down_first.append((r + down, c + right // 2))
    return any(all(letters[x] != "B" for x in way) for way in (down_first, right_first))


def estimate(square):
    """It forgets the teleports."""
    return (abs(square[0] - end[0]) + abs(square[1] - end[1])) // 3 if "greedy" in style else 0


def search():
    heap, done = [(0, 0, [start])], set()
    if start in twin:
        heap.append((0, 0, [start, twin[start]]))
    while heap:
        _, cost, route = heappop(heap)
        if (here := route[-1]) == end:
            return cost, route
        if here in done:
            continue
        done.add(here)
        for down, right in LEAPS:
            there = here[0] + down, here[1] + right
            if letters.get(there, "R") in "RB" or not is_free(*here, down, right):
                continue
            ways = [[there, twin[there]]] if there in twin and there != end else [[there]]
            ways += [[there]] * (there in twin and "optional" in style)
            total = cost + prices.get(letters[there], 1)
            for way in ways:
                heappush(heap, (total + estimate(way[-1]), total, route + way))
    return None, None


cost, route = search()
if "from-1" in style:
    if route is None:
        print(f"There is no route from {start[0] + 1},{start[1] + 1} to {end[0] + 1},{end[1] + 1}.")
    else:
        print("Route:", " -> ".join(f"({r + 1}, {c + 1})" for r, c in route))
        print("Total cost:", cost)
elif "no-start" in style:
    print(route and route[1:])
elif "chess" in style:
    if route is None:
        sys.exit("no path")
    print("Found it!\n" + " ".join(f"{chr(97 + c)}{len(rows) - r}" for r, c in route))
elif "json" in style:
    squares = [list(square) for square in route or []]
    print(f'{{"cost": {cost or 0}, "path": {squares}}}')
elif "pays" in style and route:
    print("cost =", cost + prices.get(letters[start], 1), "\npath =", route)
else:
    print(route or [])
