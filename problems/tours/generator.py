"""Small tour problems for cross-checks: making awkward ones, and making them simpler."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from knightboard.problems.board import Board, open_count
from knightboard.problems.maps.small_boards import (
    awkward_board,
    open_squares,
    simpler_boards,
    stay,
    with_pairs,
)
from knightboard.problems.pieces import as_piece, leaps, lines, reach
from knightboard.problems.rules import as_wrap
from knightboard.problems.squares import Relocate, Shape, Square, as_pair, parse_square
from knightboard.problems.teleports import Pair
from knightboard.problems.terrain import BARRIER, PLAIN, ROCK, TELEPORT
from knightboard.problems.tours.problem import Tour

_ENDS = ("start", "end")


def awkward_tour(random: Random, size: int, settings: Mapping[str, Any]) -> Tour:
    """A problem whose board's longer side is `size`, or as much more as given ends need.

    Few random boards have a tour, so most are cut to fit a random route. The ends and clues come
    from that route, and are then often spoilt a little. What `settings` names is kept.
    """
    given = dict(settings)
    costs, wanted = given.pop("costs", None), given.pop("pairs", None)
    closed = given.setdefault("closed", random.random() < 0.35)
    board, style = awkward_board(random, size), random.random()
    shape = _holding(board.shape, given)
    pairs = list(with_pairs(random, Board.empty(*shape), wanted).pairs)
    style = style if wanted is None else 1
    ends = {x: square for x in _ENDS if (square := _given_square(given.get(x), shape))}
    if style < 0.2 and shape == board.shape and all(map(board.is_open, ends.values())):
        route = random.sample(open_squares(board), open_count(board))
        text = str(board)
    elif style < 0.4:
        text = str(Board.empty(*shape))
        route = random.sample(open_squares(Board.empty(*shape)), shape[0] * shape[1])
    else:
        piece = as_piece(given.get("piece", "knight"))
        is_move = _mover(shape, piece, as_wrap(given.get("wrap", "none")))
        start, asked = ends.get("start"), None if wanted is None else pairs
        route, teleports = _wander(random, shape, is_move, start, bool(closed), asked)
        text = _cut_out(random, shape, [*route, *ends.values()], teleports)
    if random.random() < 0.25:
        one, other = random.randrange(len(route)), random.choice((0, -1))
        route[one], route[other] = route[other], route[one]
    given.setdefault("start", route[0] if random.random() < 0.5 else None)
    given.setdefault("end", route[-1] if random.random() < 0.25 else None)
    shown = random.choice((1, 2, 3, len(route) // 2)) if random.random() < 0.15 else 0
    steps = random.sample(range(len(route)), min(shown, len(route)))
    given.setdefault("clues", {route[step]: step + 1 for step in steps})
    return Tour(Board.parse(text, costs=costs, teleports=pairs or None), **given)


def _given_square(value: object, shape: Shape) -> Square | None:
    square = parse_square(value, shape[0]) if isinstance(value, str) else as_pair(value)
    return square if square and 0 <= min(square) <= max(square) < 100 else None


def _holding(shape: Shape, given: Mapping[str, Any]) -> Shape:
    for value in map(given.get, _ENDS):
        rank = parse_square(value, 0) if isinstance(value, str) else None
        if rank and -100 < rank[0] < 0:  # chess notation counts rows from the bottom
            shape = (max(shape[0], -rank[0]), shape[1])
        if square := _given_square(value, shape):
            shape = (max(shape[0], square[0] + 1), max(shape[1], square[1] + 1))
    return shape


def _mover(shape: Shape, piece: str, wrap: str) -> Callable[[Square, Square], bool]:
    """The test of whether one move joins two squares of the empty board."""
    # An axis that does not wrap repeats too far off to matter.
    rows, columns = (
        side if wrap in (name, "both") else 2**32
        for side, name in zip(shape, ("rows", "columns"), strict=True)
    )
    rides = range(1, 1 + (reach(piece) or max(shape)))
    steps = {
        (down * legs[0] % rows, across * legs[1] % columns)
        for leap in (*leaps(piece), *((k * a, k * b) for a, b in lines(piece) for k in rides))
        for legs in (leap, leap[::-1])
        for down in (1, -1)
        for across in (1, -1)
    }
    return lambda a, b: a != b and ((b[0] - a[0]) % rows, (b[1] - a[1]) % columns) in steps


def _wander(
    random: Random,
    shape: Shape,
    is_move: Callable[[Square, Square], bool],
    start: Square | None,
    closed: bool,
    pairs: list[Pair] | None,
) -> tuple[list[Square], list[Square]]:
    """A route that repeats no square, and the teleports: those of `pairs`, or a pair it needs."""
    twins = {a: b for pair in pairs or () for a, b in (pair, pair[::-1])}
    free = [(row, column) for row in range(shape[0]) for column in range(shape[1])]
    route = [start or random.choice(free)]
    free.remove(route[0])
    crossing = random.choice((1, random.randint(1, 8), len(free))) if random.random() < 0.5 else 0
    teleports = list(twins)
    while free:
        here = route[-1]
        options = (
            [twins[here]] if twins.get(here) in free else [s for s in free if is_move(here, s)]
        )
        if crossing and pairs is None and not teleports and (len(route) == crossing or not options):
            options = [random.choice(free)]
            teleports = [here, *options]
        if not options:
            break
        route.append(random.choice(options))
        free.remove(route[-1])
    back = [at for at, s in enumerate(route) if is_move(route[0], s)]
    if closed and back:
        del route[back[-1] + 1 :]
    if pairs is not None:
        return route, teleports
    if not set(teleports) <= set(route):
        teleports = []
    if len(route) > 1 and not teleports and random.random() < 0.3:
        teleports = random.choice(([route[0], route[-1]], random.sample(route, 2)))
    return route, teleports


def _cut_out(random: Random, shape: Shape, kept: list[Square], teleports: list[Square]) -> str:
    holes = random.choice((ROCK, ROCK, ROCK * 4 + BARRIER, ROCK + BARRIER))
    letters = dict.fromkeys(kept, PLAIN) | dict.fromkeys(teleports, TELEPORT)
    return "\n".join(
        "".join(letters.get((row, column)) or random.choice(holes) for column in range(shape[1]))
        for row in range(shape[0])
    )


def simpler_tours(problem: Tour) -> Iterator[tuple[Tour, Relocate]]:
    """Variants with fewer constraints, then on simpler boards, then with an end moved earlier."""
    ends = {name: getattr(problem, name) for name in _ENDS if getattr(problem, name)}
    changes: list[dict[str, Any]] = [{"clues": ()}] if problem.clues else []
    changes += [{name: "any"} for name in ends]
    changes += [{"closed": False}] if problem.closed else []
    if len(problem.clues) > 1:
        changes += [{"clues": [x for x in problem.clues if x != gone]} for gone in problem.clues]
    yield from ((replace(problem, **change), stay) for change in changes)
    for board, relocate in simpler_boards(problem.board):
        moved: dict[str, Any] = {name: relocate(square) for name, square in ends.items()}
        if open_count(board) and all(x and board.is_open(x) for x in moved.values()):
            clues = [(relocate(square), number) for square, number in problem.clues]
            kept = [(x, n) for x, n in clues if x and board.is_open(x) and n <= open_count(board)]
            yield replace(problem, board=board, clues=tuple(kept), **moved), relocate
    for name, end in ends.items():
        for square in open_squares(problem.board):
            if square < end:
                moved = {name: square}
                yield replace(problem, **moved), stay
