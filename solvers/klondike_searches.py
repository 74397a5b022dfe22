"""Which search answers to each of Klondike's solver names."""

from dataclasses import replace

from knightboard.problems.budget import Run
from knightboard.problems.errors import InputError
from knightboard.problems.klondike.problem import Klondike
from knightboard.problems.results import Answer
from knightboard.search.klondike import space
from knightboard.search.klondike.game import Game
from knightboard.search.klondike.shortest import ShortestSearch
from knightboard.search.klondike.win import WinSearch

MIB = 2**20


def auto(problem: Klondike, run: Run, *, memory: int) -> Answer:
    """Depth-first search. It counts no moves, so A* takes over if its win is beyond `max_depth`."""
    _refuse_graph(run)
    game, budget = Game(problem), run.budget
    answer = WinSearch(game, run.seed, memory * MIB).solve(run)
    moves = sum(move != "recycle" for move in answer.solution or ())
    if budget.max_depth is not None and moves > budget.max_depth:
        spent = (answer.stats or {})["expanded"]
        return ShortestSearch(game, True, memory * MIB, expanded=spent).solve(run)
    return replace(answer, bound=space.moves_left(game, game.start))


def astar(problem: Klondike, run: Run, *, estimate: str, memory: int) -> Answer:
    _refuse_graph(run)
    return ShortestSearch(Game(problem), estimate == "strong", memory * MIB).solve(run)


def _refuse_graph(run: Run) -> None:
    if run.record or run.exhaust:
        raise InputError("the compiled searches keep no graph")
