"""How route programs go wrong: other readings of the rules, and a common bug."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from knightboard.problems.board import Board, has_letter, terrain_costs
from knightboard.problems.kind import OtherRule
from knightboard.problems.routes.checker import check_route
from knightboard.problems.routes.problem import RouteProblem, ShortestPath
from knightboard.problems.terrain import BARRIER, LAVA, NAMES, PLAIN, ROCK, TELEPORT, WATER

_BARRIERS = {
    "either": "one of a move's two ways must be free of barriers",
    "long-first": "a move goes its long leg first, which must be free of barriers",
    "both": "both of a move's ways must be free of barriers",
}
_TELEPORTS = {"forced": "a teleport must be crossed", "optional": "crossing a teleport is optional"}
_COSTS = (*range(1, 11), 15, 20, 50, 100)


def route_readings(problem: RouteProblem) -> Iterator[OtherRule]:
    """Of two that explain as much, the earlier is the likelier."""
    for setting, letter, rules, instead in (
        ("barrier", BARRIER, _BARRIERS, (ROCK, "a barrier can be jumped over")),
        ("teleport", TELEPORT, _TELEPORTS, (PLAIN, "teleports are ignored")),
    ):
        for rule, words in rules.items():
            if rule != getattr(problem, setting):
                change = partial(replace, **{setting: rule})
                yield OtherRule(setting, {setting: rule}, words, _where(letter, change))
        change = partial(_relettered, letter, instead[0])
        yield OtherRule(setting, {setting: "ignored"}, instead[1], _where(letter, change))
    sense = "minimize" if isinstance(problem, ShortestPath) else "maximize"
    if (goal := getattr(problem, sense)) in ("cost", "moves"):
        other = "moves" if goal == "cost" else "cost"
        words = {
            ("minimize", "moves"): "fewest moves count, not least cost",
            ("minimize", "cost"): "least cost counts, not fewest moves",
            ("maximize", "moves"): "most moves count, not highest cost",
            ("maximize", "cost"): "highest cost counts, not most moves",
        }[sense, other]
        yield OtherRule(sense, {sense: other}, words, partial(replace, **{sense: other}))
    if goal == "cost":
        yield from _other_costs(problem)
        words = "the start is paid for"
        yield OtherRule("start", {"pay_start": True}, words, lambda x: x, _start_cost, probed=False)


def misleads_estimate(problem: RouteProblem, best: Callable[[Any], Any]) -> bool:
    """Whether A* misses the best route if its estimate, however timid, forgets the teleports."""
    if not isinstance(problem, ShortestPath) or not (teleports := problem.board.teleports):
        return False
    route = best(problem)
    around = best(plain := _relettered(TELEPORT, PLAIN, problem))
    if route is None or around is None:
        return False
    rival, paid = check_route(plain, around).objective or 0, -problem.board.cost(route[0])
    for row, column in takewhile(lambda square: tuple(square) not in teleports, route):
        paid += problem.board.cost((row, column)) if problem.minimize == "cost" else 1
        down, right = abs(row - problem.end[0]), abs(column - problem.end[1])
        if paid + min((down + right) // 3, max(down, right) // 2) > rival:
            return rival > (check_route(problem, route).objective or 0)
    return False


def _other_costs(problem: RouteProblem) -> Iterator[OtherRule]:
    for letter, cost in terrain_costs(problem.board).items():
        if letter in (WATER, LAVA):
            for other in sorted({*_COSTS, cost - 1, cost + 1} - {0, cost}, key=_away_from(cost)):
                words = f"{NAMES[letter]} costs {other}"
                change = _where(letter, partial(_repriced, letter, other))
                is_near = abs(other - cost) == 1
                yield OtherRule(letter, {"costs": {letter: other}}, words, change, probed=is_near)


def _away_from(cost: int) -> Callable[[int], tuple[int, int]]:
    return lambda other: (abs(other - cost), other)


def _where(letter: str, change: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """A problem that the change cannot touch stays itself, and so is not solved again."""
    return lambda problem: change(problem) if has_letter(problem.board, letter) else problem


def _relettered(old: str, new: str, problem: RouteProblem) -> RouteProblem:
    stored = problem.board.to_dict()
    stored["rows"] = [row.replace(old, new) for row in stored["rows"]]
    if old == TELEPORT:
        stored.pop("teleports", None)
    return replace(problem, board=Board.from_dict(stored))


def _repriced(letter: str, cost: int, problem: RouteProblem) -> RouteProblem:
    stored = problem.board.to_dict()
    stored["costs"][letter] = cost
    return replace(problem, board=Board.from_dict(stored))


def _start_cost(problem: RouteProblem, solution: Any) -> int:
    return problem.board.cost(solution[0])
