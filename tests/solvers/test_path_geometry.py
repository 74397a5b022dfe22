"""Cheapest routes of riders, on boards that wrap, and with several pairs of teleports."""

from random import Random

import networkx as nx
import numpy as np
import pytest
from variations import random_variation, require_counted, require_true

import knightboard as kb
from knightboard.graphs.grid import move_grid
from knightboard.graphs.shortest.estimate import estimate, guide_for
from knightboard.problems.board import twins
from knightboard.solvers.catalogue import able
from knightboard.terms import moves, on, turns

QUICK, BATCH, BATCHES = 16, 250, 10
SECONDS, MODEL_SECONDS = 60, 5
PIECES = ["knight", "king", "rook", "bishop", "queen", "amaze", "pawn", "wazir", "1,7+0,12"]


def agree(seeds):
    """A rider has so many moves that CP-SAT may be stopped. What it claims must still be true."""
    stopped = 0
    for seed in seeds:
        case = random_variation(seed, "path", geometry=True)
        solvers, results = able(case.problem), []
        assert {"auto", "cpsat", "labels"} <= {x.name for x in solvers}, case.problem
        # Where brute force found no route, a solver may search without end for a long one.
        is_known = bool(case.ranking) or case.horizon == float("inf")
        for solver in solvers:
            limit = 0.1 if not is_known else MODEL_SECONDS if solver.name == "cpsat" else SECONDS
            results.append(kb.solve(case.problem, solver.name, seed=seed, time_limit=limit))
            is_stopped = limit == MODEL_SECONDS and results[-1].status in ("feasible", "unknown")
            require_true(case, results[-1], solver.exact and not is_stopped)
            stopped += is_stopped
        proved = {x.objective for x in results if x.status in ("optimal", "infeasible")}
        assert len(proved) <= 1, results
        assert not any(results) or all(x.status != "infeasible" for x in results), results
        for name in ("auto", "labels"):
            require_counted(case, name, SECONDS)
        # CP-SAT's lists take longer than all the rest.
        if is_known and seed % 7 == 0 and kb.count(case.problem, "cpsat", time_limit=1).complete:
            require_counted(case, "cpsat", SECONDS)
    assert stopped <= len(seeds) // 50


def test_solvers_agree_with_brute_force():
    agree(range(QUICK))


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(BATCHES))
def test_solvers_agree_with_brute_force_at_length(batch):
    agree(range(batch * BATCH, (batch + 1) * BATCH))


def larger_problem(seed):
    """Too large for brute force, with walls enough that a rider needs many moves."""
    random, rng = Random(seed), np.random.default_rng(seed)
    shape = random.randint(1, 12), random.randint(2, 12)
    costs = rng.integers(1, random.choice([2, 6, 5000]), shape) * (rng.random(shape) > 0.2)
    barriers = rng.random(shape) < random.choice([0, 0.2, 0.4])
    costs[0, 0], barriers[0, 0] = 1, False
    squares = list(map(tuple, np.argwhere(costs * ~barriers).tolist()))
    marked = random.sample(squares, min(random.choice([0, 2, 4, 12]), len(squares) // 2 * 2))
    pairs = list(zip(marked[::2], marked[1::2], strict=True))
    return kb.ShortestPath(
        kb.Board.from_array(costs, barriers=barriers, teleports=pairs),
        *random.choices(squares, k=2),
        piece=random.choice(PIECES),
        wrap=random.choice(["none", "columns", "rows", "both"]),
        barrier=random.choice(["either", "long-first", "both"]),
        teleport=random.choice(["forced", "optional"]),
    )


def fields_agree(seeds):
    for problem in map(larger_problem, seeds):
        rules = {x: getattr(problem, x) for x in ("piece", "wrap", "barrier", "teleport")}
        field = kb.distances(problem.board, problem.start, **rules)
        # The graph lets a route stop on a T that is its end, so this one ends where it starts.
        graph = kb.graph(kb.ShortestPath(problem.board, problem.start, problem.start, **rules))
        known = nx.single_source_dijkstra_path_length(graph, problem.start)
        twin = twins(problem.board)
        for square in np.ndindex(field.shape):
            ways = [known[x] for x in (square, twin.get(square)) if x in known]
            assert field[square] == min(ways, default=-1), (problem.to_json(), square)
        for solver in ("auto", "dijkstra", "astar", "labels"):
            result = kb.solve(problem, solver)
            assert (result.objective if result else -1) == field[problem.end], problem.to_json()
            assert result.status in ("optimal", "infeasible")
        guide, grid = guide_for(problem), move_grid(problem)
        assert estimate(guide, *problem.end) == 0
        for here, there in twin.items():
            assert estimate(guide, *here) == estimate(guide, *there)
        for here in np.flatnonzero(grid.cost).tolist():
            left = estimate(guide, *grid.square(here))
            for there in grid.moves(here):
                assert left <= grid.cost[there] + estimate(guide, *grid.square(there))


def test_fields_agree_with_networkx_and_the_estimate_is_consistent():
    fields_agree(range(60))


@pytest.mark.slow
def test_fields_agree_at_length():
    fields_agree(range(60, 3000))


@pytest.mark.parametrize("wrap", ["none", "columns"])
def test_a_teleport_reached_by_crossing_can_still_be_landed_on(wrap):
    # The rook may leave the lower T for the end only after a return through the upper one.
    board = kb.Board.parse("T.R\nBBB\nSBB\nTEB")
    result = kb.solve(kb.ShortestPath(board, piece="rook", wrap=wrap))
    assert result.solution == [(2, 0), (3, 0), (0, 0), (0, 1), (0, 0), (3, 0), (3, 1)]


def test_a_rook_crosses_a_map_of_many_slices():
    rows = np.ones((600, 600), int)
    barriers = np.zeros_like(rows)
    barriers[1::4, :-1] = barriers[3::4, 1:] = 1  # a winding corridor
    board = kb.Board.from_array(rows, barriers=barriers)
    problem = kb.ShortestPath(board, (0, 0), (598, 0), piece="rook")
    assert kb.solve(problem).objective == 599
    stopped = kb.solve(problem, max_nodes=5000)
    assert (stopped.status, stopped.stats["expanded"]) == ("unknown", 5000)
    assert 0 < stopped.bound < 599


def test_going_on_over_the_edge_is_no_turn():
    problem = kb.ShortestPath(kb.Board.parse("..B..\nRRRRR"), (0, 3), (0, 1), piece="wazir")
    assert kb.solve(problem).status == "infeasible"
    problem = kb.ShortestPath(problem.board, (0, 3), (0, 1), piece="wazir", wrap="columns")
    for solver in ("labels", "cpsat"):
        assert kb.solve(problem.where(turns == 0), solver).objective == 3


def test_a_model_takes_a_hint_that_lands_on_one_pair_straight_after_another():
    board = kb.Board.parse(".TBTTBT.", teleports=[((0, 1), (0, 3)), ((0, 4), (0, 6))])
    model = kb.model(kb.ShortestPath(board, piece="rook"))
    route = [(0, 0), (0, 1), (0, 3), (0, 4), (0, 6), (0, 7)]
    model.hint(route)
    assert model.solve(parameters={"fix_variables_to_their_hinted_value": True}).solution == route
    model.cp.add(model.term(on("T")) >= 5)
    assert model.solve().objective == 9  # there, back and there again


def test_limits_are_named():
    rook = kb.ShortestPath(kb.Board.empty(500), piece="rook")
    for refused in (
        lambda: kb.solve(rook.where(moves >= 3)),
        lambda: kb.count(rook),
        lambda: kb.solve(rook, "bfs"),
        # Each diagonal of this torus holds every square.
        lambda: kb.graph(kb.ShortestPath(kb.Board.empty(100, 101), piece="bishop", wrap="both")),
    ):
        with pytest.raises(kb.InputError, match=r"(up|limited) to [\d,]+ squares"):
            refused()


def test_many_waypoints_on_teleports_are_not_ordered_by_matrices():
    pairs = [((0, x), (7, x)) for x in range(8)]
    board = kb.Board.from_array(np.ones((8, 8), int), teleports=pairs)
    problem = kb.ShortestPath(board, (3, 0), (3, 7), piece="rook").where(
        kb.Visit(*board.teleports[:8])
    )
    with pytest.raises(kb.InputError, match="6 waypoints on teleports"):
        kb.solve(problem, "insertion")
    assert kb.solve(problem).objective == 9  # a landing for each pair, and the end
