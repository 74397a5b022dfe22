"""Routes with limits, waypoints and no revisit: beside cspy, networkx and plain distance fields."""

import importlib.util
import itertools
from collections.abc import Iterator

import networkx as nx
import numpy as np
from harness import Figure, report, seconds

import knightboard as kb
from knightboard.terms import on

WATER = on("W")


def swamp(side: int, water: float = 0.35, lava: float = 0.3) -> kb.Board:
    shares = [1 - water - lava, water, lava]
    letters = np.random.default_rng(1).choice([*".WL"], (side, side), p=shares)
    letters[0, 0] = letters[-1, -1] = "."
    return kb.Board.parse("\n".join(map("".join, letters)))


def with_waypoints(side: int, count: int, seed: int = 1) -> kb.ShortestPath:
    board = kb.terrain_map(side, seed=seed)
    reached = np.argwhere(kb.distances(board, (0, 0)) > 0)
    chosen = np.random.default_rng(seed).choice(reached, count, replace=False)
    return kb.ShortestPath(board).where(kb.Visit(*map(tuple, chosen.tolist())))


def proved(problem: kb.ShortestPath) -> int:
    result = kb.solve(problem)
    assert result.status == "optimal"
    return result.objective


def beside_cspy() -> Iterator[Figure]:
    if not importlib.util.find_spec("cspy"):
        print("Skipped cspy, which has wheels only up to Python 3.11")
        return
    from cspy import BiDirectional

    plain = kb.ShortestPath(swamp(32))
    most = kb.value(plain, WATER, kb.solve(plain).solution) // 3
    problem, graph = plain.where(most >= WATER), nx.DiGraph(n_res=2)
    names = {plain.start: "Source", plain.end: "Sink"}
    for source, target, weight in kb.graph(plain).edges(data="weight"):
        if source != plain.end and target != plain.start:
            used = np.array([1, plain.board.terrain[target] == "W"], float)
            ends = (names.get(x, str(x)) for x in (source, target))
            graph.add_edge(*ends, weight=weight, res_cost=used)
    best = kb.solve(problem)

    def by_cspy() -> None:
        """It needs a cap on moves. It gets the tightest, as one more slows it over tenfold."""
        search = BiDirectional(graph, [len(best.solution) - 1, most], [0, 0])
        search.run()
        assert search.total_cost == best.objective

    ours, theirs = seconds(lambda: proved(problem), 31), seconds(by_cspy, 1, warm=False)
    detail = f"{ours * 1e3:.2f} ms against {theirs:.2f} s"
    yield Figure("Limit on water, 32x32", theirs / ours, "x cspy's speed", 300, 3000, detail=detail)


def in_fields(job: str, problem: kb.ShortestPath, must: int) -> Figure:
    field = seconds(lambda: kb.distances(problem.board, (0, 0)), 31)
    ours = seconds(lambda: proved(problem), 9)
    detail = f"{ours * 1e3:.1f} ms against {field * 1e3:.2f} ms"
    return Figure(job, ours / field, "distance fields", must, 20, False, detail)


def large_boards() -> Iterator[Figure]:
    plain = kb.ShortestPath(swamp(512, water=0.45))
    limited = plain.where(WATER <= 30)
    assert proved(limited) > proved(plain)
    yield in_fields("At most 30 of water, 512x512", limited, 100)
    yield in_fields("15 waypoints, 512x512", with_waypoints(512, 15), 40)


def many_waypoints(maps: int = 5) -> Iterator[Figure]:
    problems = [with_waypoints(64, 100, seed) for seed in range(1, maps + 1)]
    exact = [kb.solve(x, time_limit=60) for x in problems]
    quick = [kb.solve(x, "insertion", time_limit=0.09) for x in problems]
    assert all(x.status == "optimal" for x in exact)
    job, times = f"100 waypoints, 64x64, worst of {maps}", sorted(x.seconds for x in exact)
    yield Figure(job, times[-1], "s to prove", 10, None, False, f"median {times[maps // 2]:.2f} s")
    gaps = [100 * (x.objective / y.objective - 1) for x, y in zip(quick, exact, strict=True)]
    detail = f"in {max(x.seconds for x in quick):.3f} s"
    yield Figure(job, max(gaps), "% over the optimum by insertion", 3, 1, False, detail)


def twenty_best() -> Iterator[Figure]:
    plain = kb.ShortestPath(kb.terrain_map(64, seed=1))
    problem, graph = plain.where(kb.NoRevisit()), kb.graph(plain)
    costs = [x.objective for x in kb.best(problem, 20)]

    def by_networkx() -> None:
        routes = nx.shortest_simple_paths(graph, plain.start, plain.end, "weight")
        assert [nx.path_weight(graph, x, "weight") for x in itertools.islice(routes, 20)] == costs

    ours, theirs = seconds(lambda: kb.best(problem, 20), 9), seconds(by_networkx, 1, warm=False)
    job, detail = "20 best with no revisit, 64x64", f"{ours * 1e3:.1f} ms against {theirs:.1f} s"
    yield Figure(job, theirs / ours, "x networkx's speed", 50, 500, detail=detail)


def figures() -> Iterator[Figure]:
    for part in (beside_cspy, large_boards, many_waypoints, twenty_best):
        yield from part()


if __name__ == "__main__":
    raise SystemExit(report(figures()))
