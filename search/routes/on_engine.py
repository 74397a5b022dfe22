"""Routes on the general search engine."""

from collections.abc import Iterator
from itertools import chain

from knightboard.graphs.grid import move_grid
from knightboard.graphs.shortest.estimate import estimate, guide_for
from knightboard.problems import board
from knightboard.problems.budget import Budget, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath, unreachable
from knightboard.problems.squares import Square
from knightboard.search.engine.searches import AStar, BestFirst, BreadthFirst, DepthFirst
from knightboard.search.engine.space import Space

Step = tuple[tuple[Square, ...], Square, int]


def bfs(problem: ShortestPath, run: Run) -> Answer:
    return BreadthFirst(route_space(problem, run.budget), run).answer()


def dfs(problem: ShortestPath, run: Run) -> Answer:
    return DepthFirst(route_space(problem, run.budget), run).answer()


def bestfirst(problem: ShortestPath, run: Run) -> Answer:
    return BestFirst(route_space(problem, run.budget), run).answer()


def astar(problem: ShortestPath, run: Run) -> Answer:
    return AStar(route_space(problem, run.budget), run).answer()


def route_space(problem: ShortestPath, budget: Budget) -> Space:
    """A state is the square that the piece moves from next, and a step lists the squares it adds.

    A crossing belongs to the move before it or, from the start, to the move after it. So depth
    counts moves, and a route may land again on a teleport that it has left, as it sometimes must.
    """
    grid, guide = move_grid(problem, budget), guide_for(problem)
    start, end, twins = problem.start, problem.end, board.twins(problem.board)
    columns, costs = grid.shape[1], grid.cost.data
    by_cost, may_stay = problem.minimize == "cost", problem.teleport == "optional"

    def moves(square: Square) -> Iterator[Step]:
        for index in grid.moves(square[0] * columns + square[1]):
            target, cost = divmod(index, columns), costs[index] if by_cost else 1
            twin = twins.get(target)
            if twin is None or may_stay or target == end:
                yield (target,), target, cost
            if twin is not None:
                yield (target, twin), twin, cost

    def openings(twin: Square) -> Iterator[Step]:
        if twin == end:
            yield (twin,), twin, 0
        yield from moves(start)
        yield from (((twin, *squares), target, cost) for squares, target, cost in moves(twin))

    def successors(square: Square) -> Iterator[Step]:
        return openings(twins[start]) if square == start and start in twins else moves(square)

    def priority(square: Square) -> float:
        """The estimate is flat over wide areas; straight distance to the end breaks its ties."""
        down, across = abs(square[0] - end[0]), abs(square[1] - end[1])
        away = min(down, guide.row_period - down) + min(across, guide.column_period - across)
        return estimate(guide, *square) + away / (away + 1)

    return Space(
        start=start,
        successors=successors,
        is_goal=end.__eq__,
        estimate=lambda square: estimate(guide, *square),
        priority=priority,
        floor=estimate(guide, *start),
        spell=lambda steps: [start, *chain.from_iterable(steps)],
        no_goal=unreachable(problem),
    )
