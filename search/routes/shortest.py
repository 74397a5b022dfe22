"""Exact searches for the cheapest route, on the array form of the board."""

from knightboard.graphs.grid import NO_SQUARE
from knightboard.graphs.shortest.distances import settle
from knightboard.graphs.shortest.estimate import guide_for
from knightboard.graphs.shortest.field import Field
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.results import Answer
from knightboard.problems.routes.problem import ShortestPath, measure, unreachable
from knightboard.problems.rules import geometry_of
from knightboard.support.clock import off_clock


def dijkstra(problem: ShortestPath, run: Run) -> Answer:
    with off_clock():
        from knightboard.graphs.shortest.dijkstra import settle_compiled
    field = _blank(problem, run)
    settle_compiled(field, run.budget)
    return _answer(problem, field, run)


def astar(problem: ShortestPath, run: Run) -> Answer:
    if _needs_engine(run) or geometry_of(problem):
        return _on_engine(problem, run)
    with off_clock():
        from knightboard.graphs.shortest.astar import settle_by_heap
    field = _blank(problem, run)
    settle_by_heap(field, guide_for(problem), run.budget)
    return _answer(problem, field, run)


def auto(problem: ShortestPath, run: Run) -> Answer:
    """Dijkstra's search: in plain Python on a small board, compiled on a large one."""
    if _needs_engine(run):
        return _on_engine(problem, run)
    field = _blank(problem, run)
    settle(field, run.budget)
    return _answer(problem, field, run)


def _needs_engine(run: Run) -> bool:
    return run.record or run.exhaust or run.budget.max_depth is not None


def _on_engine(problem: ShortestPath, run: Run) -> Answer:
    with off_clock():
        from knightboard.search.routes import on_engine as routes
    return routes.astar(problem, run)


def _blank(problem: ShortestPath, run: Run) -> Field:
    return Field.blank(problem, problem.start, problem.end, measure(problem), run.budget)


def _answer(problem: ShortestPath, field: Field, run: Run) -> Answer:
    stats = {"expanded": field.expanded}
    if field.reached != NO_SQUARE:
        cost = int(field.cost[field.reached])
        try:
            return Answer(field.route(run.budget), bound=cost, stats=stats)
        except OutOfTime:
            return Answer(bound=cost, reason="stopped by the time limit", stats=stats)
    if field.bound is not None:
        why = run.budget.why_stopped() if run.budget.steps.is_spent else "stopped by its limit"
        return Answer(bound=field.bound, reason=why, stats=stats)
    return Answer(status="infeasible", reason=unreachable(problem), stats=stats)
