"""Which search answers to each of Klondike's solver names."""

from dataclasses import replace
from functools import partial

from knightboard.problems.budget import Run
from knightboard.problems.klondike.problem import Klondike
from knightboard.problems.results import Answer
from knightboard.search.engine.searches import AStar, BestFirst, BreadthFirst, DepthFirst
from knightboard.search.klondike.game import Game
from knightboard.search.klondike.shortest import ShortestSearch
from knightboard.search.klondike.space import cards_left, moves_left, score, state_space
from knightboard.search.klondike.win import WinSearch
from knightboard.solvers.klondike.weights import WEIGHTS

MIB = 2**20


def auto(problem: Klondike, run: Run, *, memory: int) -> Answer:
    """Depth-first search. It counts no moves, so A* takes over if its win is beyond `max_depth`."""
    if run.record or run.exhaust:
        return bestfirst(problem, run, **{option.name: option.default for option in WEIGHTS})
    game, budget = Game(problem), run.budget
    answer = WinSearch(game, run.seed, memory * MIB).solve(run)
    moves = sum(move != "recycle" for move in answer.solution or ())
    if budget.max_depth is not None and moves > budget.max_depth:
        spent = (answer.stats or {})["expanded"]
        return ShortestSearch(game, True, memory * MIB, expanded=spent).solve(run)
    return replace(answer, bound=moves_left(game, game.start))


def astar(problem: Klondike, run: Run, *, estimate: str, memory: int) -> Answer:
    game, strong = Game(problem), estimate == "strong"
    if run.record or run.exhaust:
        bound = partial(moves_left, game) if strong else cards_left
        return AStar(replace(state_space(game, pruned=True), estimate=bound), run).answer()
    return ShortestSearch(game, strong, memory * MIB).solve(run)


def bestfirst(problem: Klondike, run: Run, **weights: float) -> Answer:
    game = Game(problem)
    space = replace(state_space(game, pruned=True), priority=lambda x: score(game, x, **weights))
    return BestFirst(space, run).answer()


def bfs(problem: Klondike, run: Run, *, prune: bool) -> Answer:
    return BreadthFirst(state_space(Game(problem), pruned=prune), run).answer()


def dfs(problem: Klondike, run: Run, *, prune: bool) -> Answer:
    return DepthFirst(state_space(Game(problem), pruned=prune), run).answer()
