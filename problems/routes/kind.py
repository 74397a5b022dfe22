"""The kinds `path` and `longest`."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

from knightboard.problems.board import Board, terrain_costs
from knightboard.problems.kind import Kind, OtherRule
from knightboard.problems.maps.small_boards import (
    awkward_board,
    open_squares,
    repacked,
    simpler_boards,
    stay,
    with_pairs,
)
from knightboard.problems.packed import as_sequence
from knightboard.problems.pieces import as_piece
from knightboard.problems.reading.blocks import Block
from knightboard.problems.reading.notations import (
    FROM_1,
    NO_START,
    ONE_TELEPORT,
    XY,
    Notation,
    only_fits_from_1,
)
from knightboard.problems.routes.checker import check_route, stops_short
from knightboard.problems.routes.formats import find_routes, renotated, write_route
from knightboard.problems.routes.problem import LongestPath, ShortestPath
from knightboard.problems.routes.scenarios import is_scenario_file, load_scenario, scenarios
from knightboard.problems.routes.walk import as_squares, square_at
from knightboard.problems.rules import board_traits, changed_rules
from knightboard.problems.squares import Relocate, Square, parse_size
from knightboard.problems.terms.kind import SETTINGS, ModelledKind
from knightboard.problems.terrain import letter_costs
from knightboard.problems.verdict import Verdict
from knightboard.support.errors import InputError

R = TypeVar("R", ShortestPath, LongestPath)

MAP_SETTINGS = ("shape", "open_squares")
_RULES = ("start", "end", "barrier", "teleport", "piece", "costs", "wrap", "pairs")
_SETTINGS = (*_RULES, *MAP_SETTINGS, "scenario")
_ENDS = ("start", "end")
_REPACKED_SIZES = range(16, 49)  # below there is little to gain, and above too much to try


def load_board(instance: str, settings: dict[str, Any]) -> Board:
    """The empty board that a size names, or the map in a file. It takes its settings out."""
    costs, pairs = settings.pop("costs", None), settings.pop("pairs", None)
    reading = {key: settings.pop(key) for key in MAP_SETTINGS if key in settings}
    shape = parse_size(instance)
    if shape is None:
        return Board.load(instance, costs=costs, teleports=pairs, **reading)
    if reading:
        raise InputError(f"{instance} is a size, and only a map file takes {next(iter(reading))}")
    board = Board.empty(*shape)
    board = Board.from_array(board.costs, teleports=pairs) if pairs else board
    return Board.parse(str(board), costs=costs, teleports=pairs) if costs or pairs else board


class RouteKind(ModelledKind[R]):
    noun = "route"
    notations = (FROM_1, XY, NO_START, ONE_TELEPORT)
    takes_map = True
    size_unit = "squares"

    def check_puzzle(self, problem: R, solution: Any) -> Verdict:
        return check_route(problem, solution)

    def tidy(self, problem: R, solution: Any) -> Any:
        squares = as_squares(solution)
        assert not isinstance(squares, str)
        return as_sequence(squares)

    def describe_puzzle(self, problem: R) -> str:
        goal = {
            ("cost", "None"): "cheapest route",
            ("moves", "None"): "route of fewest moves",
            ("None", "moves"): "longest route",
            ("None", "cost"): "costliest route",
        }.get(
            (str(problem.minimize), str(problem.maximize)),
            "route" if isinstance(problem, ShortestPath) else "route without repeats",
        )
        rows, columns = problem.board.shape
        start, end = ("any square" if x == "any" else x for x in (problem.start, problem.end))
        return ", ".join(
            [f"{goal} from {start} to {end} on {rows}x{columns}", *changed_rules(problem)]
        )

    def size(self, problem: R) -> int:
        return problem.board.shape[0] * problem.board.shape[1]

    def load_puzzle(self, instance: str, **settings: Any) -> R:
        if is_scenario_file(instance):
            chosen = load_scenario(instance, settings)
            return self.problem(**chosen, **settings)
        if "scenario" in settings:
            raise InputError(
                f"{instance}: only a Moving AI .scen file has scenarios to choose from"
            )
        return self.problem(load_board(instance, settings), **settings)

    def parts(self, instance: str, settings: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        if not is_scenario_file(instance) or "scenario" in settings:
            return {}
        return {f"#{at}": {"scenario": at} for at in range(1, len(scenarios(instance)) + 1)}

    def find_solutions(self, problem: R, text: str, source: str) -> list[Block]:
        return find_routes(text, problem, source)

    def renotated(self, problem: R, solution: Any, notation: Notation) -> Any:
        return renotated(problem, solution, notation)

    def counts_from_1(self, problem: R, solution: Any) -> bool:
        """One of its ends must fit too: with both free, it might just have left the board."""
        squares = as_squares(solution)
        if isinstance(squares, str) or not only_fits_from_1(squares, problem.board.shape):
            return False
        ends = squares[[0, -1]] - 1
        return square_at(ends, 0) == problem.start or square_at(ends, 1) == problem.end

    def write_solution(self, problem: R, solution: Any) -> str:
        return write_route(solution)

    def write_puzzle(self, problem: R) -> tuple[str, str] | None:
        """None where letters do not tell the costs of the squares, or how the teleports pair."""
        board = problem.board
        if len(board.pairs) > 1:
            return None
        stored = board.to_dict()
        if isinstance(stored["costs"], list):
            prices = letter_costs(None)
            if stored["costs"] != [[prices.get(x, 0) for x in row] for row in stored["rows"]]:
                return None
        return ".txt", f"{board}\n"

    def placeholders(self, problem: R) -> dict[str, str]:
        ends = {name: getattr(problem, name) for name in _ENDS}
        return {name: x if x == "any" else f"{x[0]},{x[1]}" for name, x in ends.items()}

    def _assumed(self, problem: R, settings: Mapping[str, Any]) -> list[str]:
        if "scenario" in settings:
            return []
        return [x for x in _ENDS if settings.get(x) is None and getattr(problem.board, x) is None]

    def fit(self, problem: R, solution: Any, settings: Mapping[str, Any]) -> R:
        squares = as_squares(solution)
        if isinstance(squares, str):
            return problem
        own = {"start": square_at(squares, 0), "end": square_at(squares, -1)}
        free = [x for x in self._assumed(problem, settings) if problem.board.is_open(own[x])]
        ends: dict[str, Any] = {name: own[name] for name in free}
        return replace(problem, **ends)

    def notes(self, problem: R, settings: Mapping[str, Any]) -> list[str]:
        return [
            f"No {name} was given or marked, so it is the "
            f"{'first' if name == 'start' else 'last'} open square, {getattr(problem, name)}."
            for name in self._assumed(problem, settings)
        ]

    def other_rules(self, problem: R) -> Iterator[OtherRule]:
        from knightboard.problems.routes.readings import route_readings

        return route_readings(problem)

    def misleads(self, problem: R, best: Callable[[R], Any]) -> bool:
        from knightboard.problems.routes.readings import misleads_estimate

        return misleads_estimate(problem, best)

    def rules(self, problem: R) -> dict[str, Any]:
        goals = {name: getattr(problem, name) for name in ("minimize", "maximize")}
        own = {name: goal for name, goal in goals.items() if isinstance(goal, str)}
        return Kind.rules(self, problem) | own | {"costs": terrain_costs(problem.board)}

    def traits(self, problem: R) -> set[str]:
        ends = {problem.start, problem.end}
        corners = {
            "same-ends": len(ends) == 1 and "any" not in ends,
            "twin-ends": any(ends == set(pair) for pair in problem.board.pairs),
        }
        return board_traits(problem.board) | {name for name, holds in corners.items() if holds}

    def is_attempt(self, problem: R, solution: Any) -> bool:
        return stops_short(problem, solution)

    def generate_puzzle(self, random: Random, size: int, **settings: Any) -> R:
        costs, piece = settings.pop("costs", None), as_piece(settings.get("piece", "knight"))
        pairs = settings.pop("pairs", None)
        from knightboard.problems.routes.races import close_race, hidden_short_cut

        make = random.choice((close_race, close_race, hidden_short_cut, None, None, None, None))
        if make and (race := make(random, size, piece, costs)):
            settings = {"start": race[1], "end": race[2], **settings}
            return self.problem(with_pairs(random, race[0], pairs), **settings)
        board = with_pairs(random, awkward_board(random, size, costs), pairs)
        squares = open_squares(board)
        ends = [_awkward_end(random, board, squares) for _ in _ENDS]
        if board.pairs and random.random() < 0.4:
            # A short cut that leads away from the end first is what a naive estimate misses.
            twins = random.sample(board.pairs[0], 2)
            ends = [_near(random, twin, squares) for twin in twins]
        for name, square in zip(_ENDS, ends, strict=True):
            settings.setdefault(name, square)
        return self.problem(board, **settings)

    def shrink_puzzle(self, problem: R) -> Iterator[tuple[R, Relocate]]:
        ends = {name: getattr(problem, name) for name in _ENDS if getattr(problem, name) != "any"}
        for board, relocate in simpler_boards(problem.board):
            moved: dict[str, Any] = {name: relocate(square) for name, square in ends.items()}
            if board.costs.any() and all(x and board.is_open(x) for x in moved.values()):
                yield replace(problem, board=board, **moved), relocate
        for name, end in ends.items():
            for square in open_squares(problem.board):
                if square < end:
                    moved = {name: square}
                    yield replace(problem, **moved), stay
        if self.size(problem) in _REPACKED_SIZES:
            for board, squares, relocate in repacked(problem.board, list(ends.values())):
                moved = dict(zip(ends, squares, strict=True))
                yield replace(problem, board=board, **moved), relocate


def _awkward_end(random: Random, board: Board, squares: list[Square]) -> Square:
    return random.choice(board.teleports if board.teleports and random.random() < 0.2 else squares)


def _near(random: Random, centre: Square, squares: list[Square]) -> Square:
    reach = random.choice((2, 2, 4))
    return random.choice(
        [s for s in squares if max(abs(s[0] - centre[0]), abs(s[1] - centre[1])) <= reach]
    )


class PathKind(RouteKind[ShortestPath]):
    problem = ShortestPath
    settings = (*_SETTINGS, *SETTINGS)
    baseline = "networkx"
    largest = 12


class LongestKind(RouteKind[LongestPath]):
    problem = LongestPath
    settings = (*_SETTINGS, *SETTINGS)
    largest = 6


PATH = PathKind()
LONGEST = LongestKind()
