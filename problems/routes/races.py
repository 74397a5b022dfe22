"""Boards on which two routes cost nearly the same, so that one wrong price picks the wrong one."""

from collections.abc import Mapping
from random import Random

from knightboard.problems.board import Board
from knightboard.problems.pieces import leaps
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terrain import END, PLAIN, ROCK, START, TELEPORT, letter_costs

_TRIES = 60


def close_race(
    random: Random, size: int, piece: str, costs: Mapping[str, int] | None
) -> tuple[Board, Square, Square] | None:
    """A ring of moves among rock, and two ends on it; None if no ring was found.

    The two ways round differ by as little as a few tries achieve, and by more than nothing.
    """
    rows, columns = random.sample([size, random.randint(min(3, size), size)], 2)
    ring = _ring(random, (rows, columns), piece)
    if ring is None:
        return None
    prices = {x: n for x, n in letter_costs(costs).items() if x not in (START, END, TELEPORT)}
    end = random.randint(2, len(ring) - 2)

    def terrain() -> list[str]:
        # Each way has its own few letters, or the same wrong price would be paid on both.
        one, other = (random.choices(list(prices), k=2) for _ in range(2))
        return [random.choice(one if at < end else other) for at in range(len(ring))]

    def margin(letters: list[str]) -> float:
        one, other = (sum(prices[x] for x in way) for way in (letters[1:end], letters[end + 1 :]))
        return abs(one - other) or float("inf")

    letters = dict(zip(ring, min((terrain() for _ in range(_TRIES)), key=margin), strict=True))
    letters[ring[0]] = letters[ring[end]] = PLAIN
    lines = ("".join(letters.get((r, c), ROCK) for c in range(columns)) for r in range(rows))
    return Board.parse("\n".join(lines), costs=costs), ring[0], ring[end]


def _ring(random: Random, shape: Shape, piece: str) -> list[Square] | None:
    """At least four squares, each a move from the next and the last from the first."""
    steps = [(a, b) for x in leaps(piece) for a, b in (x, x[::-1])]
    steps = sorted({(a * p, b * q) for a, b in steps for p in (1, -1) for q in (1, -1)})
    walk = [(random.randrange(shape[0]), random.randrange(shape[1]))]
    least = random.choice((4, 6, 6, 8))
    for _ in range(_TRIES):
        onward = [(walk[-1][0] + down, walk[-1][1] + across) for down, across in steps]
        if closing := [at for at, x in enumerate(walk[: 1 - least]) if x in onward]:
            return walk[closing[-1] :]
        free = [
            x for x in onward if 0 <= x[0] < shape[0] and 0 <= x[1] < shape[1] and x not in walk
        ]
        if not free:
            break
        walk.append(random.choice(free))
    return None
