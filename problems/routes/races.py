"""Boards with two rival routes, where a small fault in a solver picks the wrong one."""

from collections.abc import Mapping
from math import dist
from random import Random

from knightboard.problems.board import Board
from knightboard.problems.pieces import directions, line_directions
from knightboard.problems.squares import Shape, Square
from knightboard.problems.terrain import END, PLAIN, ROCK, START, TELEPORT, letter_costs

_TRIES = 40


def close_race(
    random: Random, size: int, piece: str, costs: Mapping[str, int] | None
) -> tuple[Board, Square, Square] | None:
    """A ring of moves among rock, and two ends on it; None if no ring was found.

    The two ways round differ by as little as a few tries achieve, and by more than nothing.
    """
    shape = _shape(random, size, size)
    ring = _ring(random, shape, piece)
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
    return _board(shape, letters, costs), ring[0], ring[end]


def hidden_short_cut(
    random: Random, size: int, piece: str, costs: Mapping[str, int] | None
) -> tuple[Board, Square, Square] | None:
    """Ends far apart, with a teleport behind the start and its twin by the end.

    An estimate that forgets the teleports sets out for the end, and never finds the short cut.
    """
    shape = _shape(random, size, random.choice((2, 3, 3, size)))
    squares = [(row, column) for row in range(shape[0]) for column in range(shape[1])]
    pairs = (random.choices(squares, k=2) for _ in range(4))
    behind, end = max(pairs, key=lambda pair: dist(*pair))
    ahead = sorted(_onward(behind, shape, piece), key=lambda square: dist(square, end))
    if not ahead:
        return None
    start = random.choice(ahead[:2])
    share = random.choice((0, 0.2, 0.5))
    letters = {x: random.choice("WWL") if random.random() < share else PLAIN for x in squares}
    letters[behind], twins = PLAIN, set()
    for square, length in (
        (behind, random.choice((0, 1, 1, 1, 2))),
        (end, random.choice((0, 0, 1))),
    ):
        for _ in range(length):
            onward = [x for x in _onward(square, shape, piece) if x != start]
            square = random.choice(onward or [square])
            letters[square] = PLAIN
        twins.add(square)
    if len(twins) < 2:
        return None
    return _board(shape, letters | dict.fromkeys(twins, TELEPORT), costs), start, end


def _shape(random: Random, size: int, width: int) -> Shape:
    width = min(width, size)
    rows, columns = random.sample([size, random.randint(min(3, width), width)], 2)
    return rows, columns


def _board(shape: Shape, letters: Mapping[Square, str], costs: Mapping[str, int] | None) -> Board:
    rows = ("".join(letters.get((r, c), ROCK) for c in range(shape[1])) for r in range(shape[0]))
    return Board.parse("\n".join(rows), costs=costs)


def _onward(square: Square, shape: Shape, piece: str) -> list[Square]:
    steps = directions(piece) + line_directions(piece)
    ahead = ((square[0] + down, square[1] + right) for down, right in steps)
    return [x for x in ahead if 0 <= x[0] < shape[0] and 0 <= x[1] < shape[1]]


def _ring(random: Random, shape: Shape, piece: str) -> list[Square] | None:
    """At least four squares, each a move from the next and the last from the first."""
    walk = [(random.randrange(shape[0]), random.randrange(shape[1]))]
    least = random.choice((4, 6, 6, 8))
    while True:
        onward = _onward(walk[-1], shape, piece)
        if closing := [at for at, x in enumerate(walk[: 1 - least]) if x in onward]:
            return walk[closing[-1] :]
        if not (free := [x for x in onward if x not in walk]):
            return None
        walk.append(random.choice(free))
