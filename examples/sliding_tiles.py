"""The 8-puzzle as a state space: slide the tiles until they are in order."""

import knightboard as kb

SIDE = 3
GOAL = (*range(1, SIDE * SIDE), 0)  # row by row; 0 is the gap
MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}


def slides(tiles):
    """Each way that the gap can move, with the tiles afterwards and a cost of 1."""
    gap = tiles.index(0)
    row, column = divmod(gap, SIDE)
    for move, (down, right) in MOVES.items():
        if 0 <= row + down < SIDE and 0 <= column + right < SIDE:
            after, other = list(tiles), gap + down * SIDE + right
            after[gap], after[other] = after[other], 0
            yield move, tuple(after), 1


def manhattan(tiles):
    """How far all tiles are from home. A move brings one tile one step closer at best."""
    return sum(
        abs(at // SIDE - (tile - 1) // SIDE) + abs(at % SIDE - (tile - 1) % SIDE)
        for at, tile in enumerate(tiles)
        if tile
    )


def picture(tiles):
    rows = (tiles[at : at + SIDE] for at in range(0, len(tiles), SIDE))
    return "\n".join(" ".join(str(tile or ".") for tile in row) for row in rows)


def puzzle(tiles):
    return kb.StateSpace(
        tiles, slides, lambda now: now == GOAL, estimate=manhattan, text=picture, name="8-puzzle"
    )


if __name__ == "__main__":
    problem = puzzle((7, 2, 4, 5, 0, 6, 8, 3, 1))
    print(picture(problem.start))
    for solver in ("astar", "bestfirst", "bfs"):
        result = kb.solve(problem, solver)
        work = result.stats["expanded"]
        print(f"{solver}: {result.objective} moves, {result.status}, {work:,} states expanded")
