"""The search engine beside simpleai, and the cost of writing a search graph."""

import runpy
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random

from harness import ROOT, Figure, report, seconds
from simpleai.search import SearchProblem, astar

import knightboard as kb

TILES = runpy.run_path(str(ROOT / "examples" / "sliding_tiles.py"))
PUZZLES = 10


class Peer(SearchProblem):
    """The example's own functions. An action is a whole step, so no move is worked out twice."""

    def actions(self, state):
        return list(TILES["slides"](state))

    def result(self, state, action):
        return action[1]

    def is_goal(self, state):
        return state == TILES["GOAL"]

    def heuristic(self, state):
        return TILES["manhattan"](state)


def shuffled(seed: int) -> tuple[int, ...]:
    """A uniformly random 8-puzzle among the half that can be solved."""
    random = Random(seed)
    while True:
        tiles = random.sample(range(9), 9)
        if sum(0 < b < a for at, a in enumerate(tiles) for b in tiles[at:]) % 2 == 0:
            return tuple(tiles)


def against_simpleai() -> Figure:
    starts = [shuffled(seed) for seed in range(PUZZLES)]
    began = time.perf_counter()
    lengths = [astar(Peer(start), graph_search=True).cost for start in starts]
    theirs = time.perf_counter() - began

    def solve_all() -> None:
        results = [kb.solve(TILES["puzzle"](start), "astar") for start in starts]
        if [(x.status, x.objective) for x in results] != [("optimal", n) for n in lengths]:
            raise RuntimeError("the engine and simpleai disagree on the fewest moves")

    ours = seconds(solve_all)
    detail = f"{ours:.3f} s against {theirs:.2f} s; {min(lengths)} to {max(lengths)} moves"
    job = f"A* on {PUZZLES} random 8-puzzles"
    return Figure(job, theirs / ours, "x faster than simpleai", must=10, detail=detail)


def writing(name: str, problem: kb.Problem, solver: str, max_nodes: int) -> Figure:
    result = kb.solve(problem, solver, max_nodes=max_nodes, exhaust=True, record=True)
    plain = kb.solve(problem, solver, max_nodes=max_nodes, exhaust=True)
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"graph.{suffix}") for suffix in ("html", "json", "graphml")]
        times = {x.suffix: seconds(lambda x=x: kb.write_graph(x, result), 3, False) for x in paths}
    detail = ", ".join(f"{suffix} {taken:.2f} s" for suffix, taken in times.items())
    return Figure(
        f"Writing the graph of {name}, {len(result.graph):,} states, slowest format",
        max(times.values()) / result.seconds,
        "of the recorded search's time",
        must=1,
        higher=False,
        detail=f"{detail}; search {result.seconds:.2f} s, unrecorded {plain.seconds:.2f} s",
    )


def figures() -> Iterator[Figure]:
    yield against_simpleai()
    yield writing("a route", kb.ShortestPath(kb.Board.empty(142, 142)), "bfs", 20_000)
    yield writing("Klondike", kb.Klondike.from_number(1), "bestfirst", 20_000)


if __name__ == "__main__":
    raise SystemExit(report(figures()))
