"""Small boards for cross-checks: making awkward ones, and making them simpler."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations, product
from math import dist
from random import Random
from typing import Any, TypeVar

from knightboard.problems.board import Board
from knightboard.problems.squares import Relocate, Square
from knightboard.problems.teleports import MAX_PAIRS, Pair, as_pairs
from knightboard.problems.terrain import BARRIER, PLAIN, ROCK, TELEPORT, letter_costs
from knightboard.support.values import whole

T = TypeVar("T")

_MIXES = ("", "WL", "WLLL", "R", "B", "RB", "WLRB", "WLRB")
_MILDER = {BARRIER: ROCK, "L": "W"}


def awkward_board(random: Random, size: int, costs: Mapping[str, int] | None = None) -> Board:
    """A board whose longer side is `size`, with at least one open square.

    Thin boards, walls, dense terrain and teleports are all far likelier than by chance.
    """
    other = (
        random.randint(1, size) if random.random() < 0.4 else random.randint(-(-size // 2), size)
    )
    rows, columns = random.sample([size, other], 2)
    added = "".join(set(letter_costs(costs)) - set(letter_costs(None)))
    mix = random.choice(_MIXES) + "".join(sorted(added))
    share = random.choice((0.1, 0.25, 0.45)) if mix else 0
    grid = [
        [random.choice(mix) if random.random() < share else PLAIN for _ in range(columns)]
        for _ in range(rows)
    ]
    squares = [(row, column) for row in range(rows) for column in range(columns)]
    if random.random() < 0.25:
        axis, wall = random.randrange(2), random.choice((BARRIER, BARRIER, ROCK))
        line = random.choice(squares)[axis]
        for square in squares:
            if square[axis] == line and random.random() < 0.85:
                grid[square[0]][square[1]] = wall
    row, column = random.choice(squares)
    grid[row][column] = PLAIN
    if len(squares) > 1 and random.random() < 0.55:
        for row, column in random.sample(squares, 2):
            grid[row][column] = TELEPORT
    return Board.parse("\n".join(map("".join, grid)), costs=costs)


def with_pairs(random: Random, board: Board, wanted: Any) -> Board:
    """The board with the pairs of teleports that the setting `pairs` asks of a generator.

    A number asks for that many, or as many as fit: the board's own, and more on its open squares.
    """
    if wanted is None:
        return board
    number = wanted[0] if isinstance(wanted, list | tuple) and len(wanted) == 1 else wanted
    if isinstance(number, str) and number.strip().isdecimal() and len(number) < 20:
        number = int(number)
    if not isinstance(number, int):
        return _with_pairs(board, as_pairs(wanted, board.shape))
    pairs = list(board.pairs[: whole(number, "the number of pairs", 0, MAX_PAIRS)])
    free = [x for x in open_squares(board) if x not in board.teleports]
    chosen = random.sample(free, 2 * min(number - len(pairs), len(free) // 2))
    return _with_pairs(board, pairs + list(zip(chosen[::2], chosen[1::2], strict=True)))


def open_squares(board: Board) -> list[Square]:
    rows, columns = board.costs.nonzero()
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def simpler_boards(board: Board) -> Iterator[tuple[Board, Relocate]]:
    """Boards with fewer squares, then with less terrain, then with a teleport moved earlier."""
    stored = board.to_dict()
    for axis in (0, 1):
        length = board.shape[axis]
        for count in sorted({length // 2, 2, 1}, reverse=True):
            for first in range(length - count + 1) if 0 < count < length else ():
                yield _without_lines(board, axis, range(first, first + count))
    letters = {(r, c): x for r, row in enumerate(stored["rows"]) for c, x in enumerate(row)}
    marked = [square for square, letter in letters.items() if letter not in (PLAIN, TELEPORT)]
    groups = [[s for s in marked if letters[s] == x] for x in sorted({letters[s] for s in marked})]
    yield from ((_with_pairs(board, pairs), stay) for pairs in fewer(board.pairs))
    for group in [*groups, *([square] for square in marked)]:
        yield _relettered(board, dict.fromkeys(group, PLAIN), board.pairs), stay
    for square in marked:
        if letters[square] in _MILDER and not isinstance(stored["costs"], list):
            yield _relettered(board, {square: _MILDER[letters[square]]}, board.pairs), stay
    for teleport in board.teleports:
        for square in (s for s in letters if s < teleport and letters[s] == PLAIN):
            yield _with_pairs(board, _moved(board.pairs, _placed({teleport: square}, stay))), stay


def repacked(board: Board, ends: list[Square]) -> Iterator[tuple[Board, list[Square], Relocate]]:
    """Boards without one outer line, on which the ends and teleports find new places.

    Cropping alone gets stuck where these span the board. Those on the line step inwards, and
    then one or two of them go elsewhere; two only by a step each.
    """
    marks = list(dict.fromkeys([*ends, *board.teleports]))
    bare = _with_pairs(board, ())
    edges = [(axis, x) for axis, side in enumerate(board.shape) if side > 1 for x in (0, side - 1)]
    for axis, line in edges:
        cropped, relocate = _without_lines(bare, axis, range(line, line + 1))
        squares = open_squares(cropped)
        last = cropped.shape[0] - 1, cropped.shape[1] - 1
        home = {x: relocate(x) or (min(x[0], last[0]), min(x[1], last[1])) for x in marks}
        near = {x: [s for s in squares if dist(s, home[x]) == 1] for x in marks}
        changes = [{x: square} for x in marks for square in squares]
        changes += [
            {a: s, b: t} for a, b in combinations(marks, 2) for s, t in product(near[a], near[b])
        ]
        for places in (home | change for change in changes):
            if len(set(places.values()) & set(squares)) == len(marks):
                placed = _placed(places, relocate)
                packed = _with_pairs(cropped, _moved(board.pairs, placed))
                yield packed, [places[x] for x in ends], placed


def _placed(places: Mapping[Square, Square], relocate: Relocate) -> Relocate:
    return lambda square: places.get(square) or relocate(square)


def fewer(items: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
    """The items without a run of them: all, then halves, and so on down to single ones."""
    run = len(items)
    while run:
        for start in range(0, len(items), run):
            yield items[:start] + items[start + run :]
        run //= 2


def stay(square: Square) -> Square:
    return square


def _without_lines(board: Board, axis: int, gone: range) -> tuple[Board, Relocate]:
    def cut(grid: list[Any]) -> list[Any]:
        if axis == 0:
            return grid[: gone.start] + grid[gone.stop :]
        return [row[: gone.start] + row[gone.stop :] for row in grid]

    def relocate(square: Square) -> Square | None:
        if square[axis] in gone:
            return None
        shift = len(gone) if square[axis] >= gone.stop else 0
        return (square[0] - shift, square[1]) if axis == 0 else (square[0], square[1] - shift)

    stored, pairs = board.to_dict(), _moved(board.pairs, relocate)
    rows = [list(row.replace(TELEPORT, PLAIN)) for row in cut(stored["rows"])]
    for row, column in chain(*pairs):
        rows[row][column] = TELEPORT
    costs = cut(stored["costs"]) if isinstance(stored["costs"], list) else stored["costs"]
    return _board(rows, costs, pairs), relocate


def _moved(pairs: Sequence[Pair], relocate: Relocate) -> list[Pair]:
    """A pair that loses one square is lost whole."""
    return [(a, b) for a, b in (map(relocate, pair) for pair in pairs) if a and b]


def _with_pairs(board: Board, pairs: Sequence[Pair]) -> Board:
    old, new = set(board.teleports), set(chain(*pairs))
    changes = dict.fromkeys(old - new, PLAIN) | dict.fromkeys(new - old, TELEPORT)
    return _relettered(board, changes, pairs)


def _relettered(board: Board, changes: Mapping[Square, str], pairs: Sequence[Pair]) -> Board:
    stored = board.to_dict()
    rows, costs = [list(row) for row in stored["rows"]], stored["costs"]
    for (row, column), letter in changes.items():
        rows[row][column] = letter
        if isinstance(costs, list):
            costs[row][column] = 1
    return _board(rows, costs, pairs)


def _board(rows: list[list[str]], costs: Any, pairs: Sequence[Pair]) -> Board:
    return Board.from_dict({"rows": list(map("".join, rows)), "costs": costs, "teleports": pairs})
