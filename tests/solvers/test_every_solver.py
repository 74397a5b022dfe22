"""What every solver in the catalogue must do. A new solver joins without an edit here."""

import gc
import os
import pickle
import signal
import threading
import time
from functools import cache
from random import Random
from types import GeneratorType

import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.grid import forget_grids
from knightboard.problems.judge import beats
from knightboard.problems.kinds import KINDS, kind_named
from knightboard.solvers.catalogue import catalogue
from knightboard.solvers.takes import NOTHING
from knightboard.support.clock import thread_clock
from knightboard.terms import cost, intersections, moves, on, turns

PROMISED_SECONDS = 1  # after the time limit, or after Ctrl-C
LIMIT = 0.15
MAX_NODES = 1500  # unpruned search can take long even on a small game

SOLVERS = [
    pytest.param(name, solver, id=f"{name}-{solver.name}")
    for name in KINDS
    for solver in catalogue(kind_named(name).problem.kind).values()
    if "solve" in solver.jobs
]

# Problems that keep a solver busy, the largest first. Each solver gets the first that it takes.
HARD = {
    "path": lambda: (kb.ShortestPath(kb.terrain_map(n, seed=1)) for n in (1500, 500, 100)),
    "longest": lambda: (kb.LongestPath(kb.terrain_map(n, seed=1)) for n in (400, 100)),
    "tour": lambda: (
        kb.Tour(kb.Board.empty(n), piece=piece) for n in (300, 60) for piece in ("zebra", "knight")
    ),
    "queens": lambda: (kb.Queens(n) for n in (3_000_000, 3000, 200, 60, 31)),
    "amazes": lambda: (kb.Queens(n, piece="amaze") for n in (3_000_000, 3000, 200, 60, 31)),
    "pack": lambda: (
        kb.Packing(kb.terrain_map(n, seed=1), piece)
        for n in (1000, 200, 32)
        for piece in ("amaze", "knight")
    ),
    "cover": lambda: (kb.Covering(kb.Board.empty(n), "knight") for n in (1000, 200, 30)),
    "klondike": lambda: (kind_named("klondike").load(number) for number in ("54",)),
}


def waypoints(n, number):
    squares = np.random.default_rng(0).integers(n, size=(number, 2))
    return kb.ShortestPath(kb.Board.empty(n)).where(kb.Visit(*squares.tolist()))


def weights(n):
    return on(np.random.default_rng(0).integers(1, 100, (n, n)))


def varied_queens(piece):
    yield kb.Queens(120, piece=piece, maximize=weights(120)).where(weights(120) != 7)
    yield kb.Queens(31, piece=piece).where(kb.Avoid(np.eye(31, dtype=bool)))


# Likewise with constraints or an objective.
VARIED = {
    "path": lambda: (
        waypoints(40, 30).where(weights(40) == 4000, kb.NoRevisit()).minimizing(cost + turns),
        waypoints(300, 400),
    ),
    "longest": lambda: (
        kb.LongestPath(kb.Board.empty(16), "any", "any").where(intersections == 0),
        kb.LongestPath(kb.Board.empty(100), maximize=moves).where(kb.Avoid((5, 5))),
    ),
    "tour": lambda: (
        kb.Tour(kb.Board.empty(20), closed=True, minimize=intersections),
        kb.Tour(kb.Board.empty(60), piece="zebra").where(kb.Visit((5, 5))),
    ),
    "queens": lambda: varied_queens("queen"),
    "amazes": lambda: varied_queens("amaze"),
    "pack": lambda: (
        *(kb.Packing(kb.Board.empty(n), "amaze", maximize=weights(n)) for n in (60, 30)),
        kb.Packing(kb.terrain_map(500, seed=1)).where(kb.Avoid("W")),
    ),
    "cover": lambda: (
        kb.Covering(kb.Board.empty(n), "knight", minimize=weights(n)) for n in (40, 30)
    ),
}
VARIED_SOLVERS = [x for x in SOLVERS if x.values[1].takes != NOTHING]
PLAIN_AND_VARIED = [
    *(pytest.param(*x.values, False, id=x.id) for x in SOLVERS),
    *(pytest.param(*x.values, True, id=f"{x.id}-varied") for x in VARIED_SOLVERS),
]


@cache
def easy(name):
    """Small problems, each with its proved answer."""
    kind, random = kind_named(name), Random(0)
    problems = [kind.generate(random, 1 + index % kind.largest) for index in range(24)]
    return [(problem, kb.solve(problem, kind.baseline)) for problem in problems]


@cache
def hard(name, is_varied):
    return list((VARIED if is_varied else HARD)[name]())


def hardest(name, solver, is_varied):
    problem = next(
        (problem for problem in hard(name, is_varied) if not solver.why_not(problem)), None
    )
    assert problem or not is_varied, f"add a problem that {solver.name} takes to VARIED"
    if problem is None:
        pytest.skip(f"{solver.name} takes no {name}")
    return problem


@pytest.mark.parametrize("name", KINDS)
def test_generated_problems_are_values(name):
    for problem, truth in easy(name):
        assert truth.status != "unknown"
        assert kb.Problem.from_json(problem.to_json()) == problem
        assert hash(pickle.loads(pickle.dumps(problem))) == hash(problem)
        assert kb.Result.from_json(truth.to_json()).solution == truth.solution


@pytest.mark.parametrize(("name", "solver"), SOLVERS)
def test_answers_are_valid_honest_and_repeatable(name, solver):
    cases = [(problem, truth) for problem, truth in easy(name) if not solver.why_not(problem)]
    if not cases:
        pytest.skip(f"{solver.name} takes none of these")
    limits = {"max_nodes": MAX_NODES} if solver.searches else {}
    for problem, truth in cases:
        result = kb.solve(problem, solver.name, seed=3, **limits)
        sense = kind_named(name).sense(problem)
        story = (problem.to_json(), result, truth)
        if result.solution is not None:
            assert kb.check(problem, result.solution).objective == result.objective
            assert truth.status != "infeasible", story
        if result.status == "infeasible":
            assert truth.status == "infeasible" and result.reason, story
        if truth.status == "optimal" and result.bound is not None:
            assert not beats(sense, truth.objective, result.bound), story
        if truth.status == "optimal" and result.objective is not None:
            assert not beats(sense, result.objective, truth.objective), story
        if solver.exact and not (limits and result.stats["expanded"] >= MAX_NODES):
            assert (result.status, result.objective) == (truth.status, truth.objective), story
        again = kb.solve(problem, solver.name, seed=3 if solver.seeded else 4, **limits)
        assert (again.status, again.solution) == (result.status, result.solution), story


def delay_after_the_time_limit(problem, solver):
    result = kb.solve(problem, solver, time_limit=LIMIT)
    assert result.status != "infeasible"
    return result.seconds - LIMIT


def delay_after_ctrl_c(problem, solver):
    clock, over, sent = thread_clock(), threading.Event(), []
    started = clock.now()

    def press():
        while not over.wait(0.005):
            if clock.now() - started > LIMIT:  # the clock stands still while numba compiles
                sent.append(time.monotonic())
                os.kill(os.getpid(), signal.SIGINT)
                return

    presser = threading.Thread(target=press)
    gc.freeze()  # a finalizer of an earlier test's garbage could swallow it too
    try:
        presser.start()
        kb.solve(problem, solver, time_limit=30)
        over.set()
        presser.join()
    except KeyboardInterrupt:
        return time.monotonic() - sent[0]
    finally:
        over.set()
        gc.unfreeze()
    assert not sent, "the solver swallowed Ctrl-C"
    return 0


@pytest.mark.parametrize("delay", [delay_after_the_time_limit, delay_after_ctrl_c])
@pytest.mark.parametrize(("name", "solver", "is_varied"), PLAIN_AND_VARIED)
def test_a_solver_stops_within_a_second(name, solver, is_varied, delay):
    """A busy machine can hold up one run, but a solver that does not look is late every time."""
    problem, delays = hardest(name, solver, is_varied), []
    while min(delays, default=PROMISED_SECONDS) >= PROMISED_SECONDS:
        assert len(delays) < 3, f"late by {delays} seconds"
        if delays:
            forget_grids()  # or the next run would be spared the work that was late
        delays.append(delay(problem, solver.name))


@pytest.mark.parametrize(("name", "solver", "is_varied"), PLAIN_AND_VARIED)
def test_a_search_is_not_left_to_the_garbage_collector(name, solver, is_varied):
    """It would hold its memory until then, and closing it could swallow a later Ctrl-C."""
    problems = [hardest(name, solver, is_varied)]
    problems += [] if is_varied else [problem for problem, _ in easy(name)[4:8]]
    gc.collect(0)
    gc.disable()
    try:
        for problem in problems:
            if not solver.why_not(problem):
                kb.solve(problem, solver.name, time_limit=LIMIT)
        young = [x for x in gc.get_objects(0) if type(x) is GeneratorType]
    finally:
        gc.enable()
    ours = [
        x
        for x in young
        if x.gi_suspended and x.gi_frame.f_globals["__name__"].startswith(kb.__name__)
    ]
    assert not ours


def test_options_that_make_a_solver_deterministic_spare_its_reruns():
    solvers = ["warnsdorff,ties=roth", "warnsdorff"]
    runs = kb.compare(kb.Tour(kb.Board.empty(5)), solvers, seeds=3).runs
    assert [run["solver"] for run in runs] == solvers[:1] + solvers[1:] * 3
