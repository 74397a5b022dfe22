"""Distance fields and single routes, beside scipy, rustworkx and networkx."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import networkx as nx
import numpy as np
import rustworkx
from harness import Figure, report, seconds
from scipy.sparse import csgraph, csr_array

import knightboard as kb
from knightboard.graphs.grid import forget_grids, move_grid


def distance_field(side: int, repeats: int) -> Iterator[Figure]:
    board = kb.terrain_map(side, seed=1)
    grid = move_grid(kb.ShortestPath(board))
    first, targets = grid.adjacency()
    matrix = csr_array(
        (grid.cost[targets].astype(float), targets, first.astype(np.int32)), (side**2,) * 2
    )
    expected = np.nan_to_num(csgraph.dijkstra(matrix, indices=0), posinf=-1)
    assert np.array_equal(kb.distances(board, (0, 0)).ravel(), expected)

    def from_nothing() -> None:
        forget_grids()
        kb.distances(board, (0, 0))

    peer = seconds(lambda: csgraph.dijkstra(matrix, indices=0), repeats, warm=False)
    ours = seconds(lambda: kb.distances(board, (0, 0)), 3 * repeats)
    cold = seconds(from_nothing, 3 * repeats)
    detail = f"{ours * 1e3:.1f} ms against {peer * 1e3:.0f} ms"
    detail += f"; {peer / cold:.1f}x if our move masks are built each time"
    yield Figure(
        f"Distance field, {side}x{side}", peer / ours, "x scipy's speed", 8, 15, detail=detail
    )


def rook_route(side: int, repeats: int) -> Iterator[Figure]:
    """To the square that is dearest to reach, so that the search settles nearly the whole map."""
    board = kb.terrain_map(side, seed=1)
    field = kb.distances(board, (0, 0), piece="rook")
    require_best(board, field)
    end = np.unravel_index(field.argmax(), field.shape)
    problem = kb.ShortestPath(board, (0, 0), end, piece="rook")
    assert kb.solve(problem).objective == field.max()

    def from_nothing() -> None:
        forget_grids()
        kb.solve(problem)

    knight = seconds(lambda: kb.distances(board, (0, 0)), 3 * repeats)
    rook = seconds(from_nothing, repeats)
    yield Figure(
        f"Rook's cheapest route, {side}x{side}",
        rook / knight,
        "knight's distance fields",
        20,
        higher=False,
        detail=f"{rook * 1e3:.1f} ms against {knight * 1e3:.1f} ms",
    )


def require_best(board: kb.Board, field: np.ndarray) -> None:
    """Bellman's equations, for a rook on a map without teleports."""
    assert not board.pairs
    far, least = 2**40, []
    known = np.where(field < 0, far, field)
    for turned in (np.asarray, np.transpose):
        walls = turned(board.terrain == "B")
        lines = np.cumsum(np.pad(walls, ((0, 0), (1, 0)), constant_values=True))
        lines = lines.reshape(len(walls), -1)[:, 1:]
        best = np.full(lines.max() + 1, far)
        np.minimum.at(best, lines, turned(known))
        least.append(turned(best[lines]))
    expected = np.where(board.costs > 0, np.minimum(np.minimum(*least) + board.costs, far), far)
    expected[0, 0] = 0
    assert np.array_equal(known, expected)


def one_route(path: Path) -> Iterator[Figure]:
    path.write_text(str(kb.terrain_map(512, seed=1)))
    costs = []

    def native() -> None:
        costs.append(kb.solve(kb.ShortestPath(kb.Board.load(path))).objective)

    def by_networkx() -> None:
        """What a user would write: the edges, and nothing that the search does not need."""
        problem = kb.ShortestPath(kb.Board.load(path))
        graph = nx.DiGraph()
        graph.add_weighted_edges_from(edges(problem))
        costs.append(nx.dijkstra_path_length(graph, 0, 512 * 512 - 1))

    def by_rustworkx() -> None:
        graph = rustworkx.PyDiGraph()
        graph.extend_from_weighted_edge_list(list(edges(kb.ShortestPath(kb.Board.load(path)))))
        goal = 512 * 512 - 1
        costs.append(rustworkx.dijkstra_shortest_path_lengths(graph, 0, float, goal)[goal])

    ours = seconds(native, 15)
    for name, peer, must, aim in (
        ("networkx", by_networkx, 100, 300),
        ("rustworkx", by_rustworkx, None, None),
    ):
        theirs = seconds(peer, 1, warm=False)
        detail = f"{ours * 1e3:.1f} ms against {theirs:.2f} s"
        yield Figure(
            "One route, 512x512 file to answer",
            theirs / ours,
            f"x {name}'s speed",
            must,
            aim,
            detail=detail,
        )
    assert len(set(costs)) == 1


def edges(problem: kb.ShortestPath) -> Iterator[tuple[int, int, int]]:
    """The peers get their edges from our arrays, which is the quickest way that they could."""
    grid = move_grid(problem)
    first, targets = grid.adjacency()
    sources = np.repeat(np.arange(len(grid.cost)), np.diff(first))
    return zip(sources.tolist(), targets.tolist(), grid.cost[targets].tolist(), strict=True)


def figures() -> Iterator[Figure]:
    yield from distance_field(512, 7)
    yield from distance_field(2048, 3)
    yield from rook_route(1024, 5)
    with tempfile.TemporaryDirectory() as folder:
        yield from one_route(Path(folder) / "map.txt")


if __name__ == "__main__":
    raise SystemExit(report(figures()))
