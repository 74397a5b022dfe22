"""Steps are those of the run that `solve` makes, whatever the length of its slices."""

import itertools
import pickle
import threading
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import knightboard as kb
from knightboard.problems.judge import beats
from knightboard.problems.kinds import kind_named, kind_of
from knightboard.solvers.catalogue import catalogue, listed_kinds
from knightboard.solvers.choice import built_in
from knightboard.terms import on, turns


def queens(seed):
    piece, n = ("amaze", 10) if seed % 5 == 4 else ("queen", 6 + seed % 3)
    return kb.Queens(n, piece=piece, blocked=[(seed % 3, seed % 4)] * (seed % 2))


def terrain(seed, side=6):
    random = Random(seed)
    letters = [random.choice("......WLR") for _ in range(side * side)]
    marks = "SETT" if seed % 2 else "SE"
    for at, letter in zip(random.sample(range(side * side), 4), marks, strict=False):
        letters[at] = letter
    rows = ("".join(letters[at : at + side]) for at in range(0, side * side, side))
    return kb.Board.parse("\n".join(rows))


def path(seed):
    return kb.ShortestPath(terrain(seed), piece="rook" if seed % 5 == 4 else "knight")


def tour(seed):
    board = kb.Board.empty(*[(5, 5), (3, 7), (5, 6), (4, 4)][seed % 4])
    return kb.Tour(board, start=None if seed % 3 else (0, 0), closed=seed % 8 == 2)


def space(seed):
    def successors(n):
        return [(name, m, 1) for name, m in (("+3", n + 3), ("*2", 2 * n)) if m < 200]

    return kb.StateSpace(1, successors, lambda n: n == 20 + seed)


def placing(kind):
    return lambda seed: kind(terrain(seed, 5), ("queen", "knight", "king")[seed % 3])


MAKERS = {
    "queens": queens,
    "path": path,
    "longest": lambda seed: kb.LongestPath(terrain(seed, 5)),
    "tour": tour,
    "pack": placing(kb.Packing),
    "cover": placing(kb.Covering),
    "klondike": lambda seed: kind_named("klondike").generate(Random(seed), 1),
    "space": space,
}
OPTIONS = {
    ("tour", "local-search"): ",steps=3000",
    ("longest", "local-search"): ",steps=3000",
    ("tour", "warnsdorff"): ",restarts=2",
    ("pack", "local-search"): ",patience=50",
    ("cover", "local-search"): ",patience=50",
}
CASES = [
    (kind, name + OPTIONS.get((kind, name), ""))
    for kind in listed_kinds(None)
    for name, entry in catalogue(kind).items()
    if entry.steps and entry.steps.shown
]


def timeless(result):
    return replace(result, seconds=0)


def require_the_same_run(problem, solver, seed):
    result, steps = kb.solve(problem, solver, seed=seed), list(kb.steps(problem, solver, seed=seed))
    stepping = built_in(problem.kind, solver).entry.steps
    unit = stepping.unit
    numbers, work = [step.number for step in steps], result.stats.get(unit, 0)
    assert numbers == sorted(numbers)
    assert numbers[-1] == work
    if result.status != "infeasible":
        assert steps[-1].state == (result.solution if result else result.last)
    if result.objective is not None:
        assert steps[-1].cost == result.objective
        for step in steps[:40] if stepping.cost_name(problem) != "best objective" else ():
            if step.cost is not None and (verdict := kb.check(problem, step.state)):
                assert step.cost == verdict.objective
    is_exact = problem.kind not in ("tour", "longest") or not solver.startswith("local-search")
    if (
        is_exact
        and solver not in ("backtracking", "warnsdorff")
        and problem.kind not in ("pack", "cover")
    ):
        assert sum(step.event in ("move", "expand") for step in steps) == work
    assert timeless(kb.solve(problem, solver, seed=seed, max_steps=work + 1)) == timeless(result)
    if work < 2:
        return
    limit = Random(seed).randrange(1, work)
    cut = kb.solve(problem, solver, seed=seed, max_steps=limit)
    *first, end = kb.steps(problem, solver, seed=seed, max_steps=limit)
    assert first == steps[: len(first)]
    assert end.number == cut.stats[unit]
    assert end.number == limit if is_exact else limit <= end.number
    if cut.status == "unknown":
        assert end.state == cut.last
        assert f"step limit of {limit:,}" in cut.reason
    else:
        assert cut.status == result.status or cut.status == "feasible"
    if cut.bound is not None and result.objective is not None:
        assert not beats(kind_of(problem).sense(problem), result.objective, cut.bound)


@pytest.mark.parametrize(("kind", "solver"), CASES)
def test_the_steps_are_the_run_that_solve_makes(kind, solver):
    for seed in range(3):
        require_the_same_run(MAKERS[kind](seed), solver, seed)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "solver"), CASES)
def test_they_are_for_a_hundred_seeds(kind, solver):
    for seed in range(100):
        require_the_same_run(MAKERS[kind](seed), solver, seed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "solver"),
    [x for x in CASES if x[1].startswith(("backtracking", "local-search"))],
)
def test_and_with_constraints_for_a_hundred_seeds(kind, solver):
    for seed in range(100):
        problem, random = MAKERS[kind](seed), Random(seed)
        region = on([(random.randrange(3), random.randrange(4)) for _ in range(4)])
        if kind == "tour":
            problem = kb.Tour(kb.Board.empty(3, 7), (0, 0)).where(turns <= 16 + seed % 4)
            region = turns
        problem = problem.maximizing(region) if seed % 2 else problem.where(region >= 2)
        require_the_same_run(problem, solver, seed)


@pytest.mark.parametrize(
    ("problem", "solver"),
    [
        (kb.Queens(70), "backtracking"),
        (kb.Queens(7, wrap="both"), "backtracking"),
        (kb.Queens(8).where(kb.Visit((2, 3))), "steepest,sideways=5"),
        (kb.Queens(6, maximize=on([(0, 1), (2, 2)])), "local-search,patience=40"),
        (kb.Tour(kb.Board.empty(5, 5), minimize=turns), "local-search,steps=2000"),
        (kb.Queens(8, maximize=on([(0, 1), (2, 2), (5, 3)])), "backtracking"),
        (kb.Queens(12).where(kb.Symmetric("quarter-turn")), "backtracking"),
        (kb.Tour(kb.Board.empty(3, 7), (0, 0), minimize=turns), "backtracking"),
        (kb.LongestPath(kb.Board.empty(4)).where(turns <= 6), "backtracking"),
        (kb.Tour(kb.Board.empty(6, 6), end=(0, 0)), "warnsdorff"),
    ],
)
def test_and_for_other_engines_and_objectives(problem, solver):
    require_the_same_run(problem, solver, 1)


@pytest.mark.parametrize("solver", ["hill-climbing", "steepest", "annealing", "min-conflicts"])
def test_a_local_search_moves_one_queen_and_its_cost_is_the_attacking_pairs(solver):
    for problem in map(queens, (0, 1, 4)):
        steps = list(kb.steps(problem, solver, max_steps=60))
        assert steps[0].event == "start"
        assert all(step.cost == kb.conflicts(problem, step.state) for step in steps)
        for before, step in itertools.pairwise(steps):
            moved = sum(a != b for a, b in zip(before.state, step.state, strict=True))
            assert moved == 1 or step.event == "restart"


@pytest.mark.parametrize(
    "problem",
    [kb.Queens(6), kb.Queens(66), kb.Tour(kb.Board.empty(3, 6)), kb.Tour(kb.Board.empty(4, 4))],
)
def test_a_backtracker_adds_or_takes_back_one_piece_at_a_time(problem):
    steps = list(kb.steps(problem, "backtracking", max_steps=400))
    assert "undo" in {step.event for step in steps}
    for before, step in itertools.pairwise(steps):
        old, new = ({x for x in enumerate(y.state) if x[1] is not None} for y in (before, step))
        if step.event in ("move", "undo"):
            assert len(old ^ new) == 1
            assert (new > old) == (step.event == "move")


def test_steps_are_lazy_and_an_abandoned_run_ends():
    asked = []
    endless = kb.StateSpace(0, lambda n: asked.append(n) or [("on", n + 1, 1)], lambda n: False)
    others, steps = set(threading.enumerate()), kb.steps(endless, "bfs")
    assert [step.cost for step in itertools.islice(steps, 4)] == [0, 0, 1, 2]
    assert asked == [0, 1]
    (thread,) = set(threading.enumerate()) - others
    steps.close()
    thread.join(5)
    assert not thread.is_alive()
    assert asked == [0, 1]


def test_an_error_reaches_the_caller():
    with pytest.raises(kb.InputError, match="initial needs 8 columns"):
        next(kb.steps(kb.Queens(8), "steepest,initial=[0,1]"))


@pytest.mark.parametrize(
    ("problem", "solver", "words"),
    [
        (kb.Queens(8), "cpsat", "cpsat .* steps.*; use backtracking or hill-climbing"),
        (kb.Queens(8), "auto", "auto .* steps"),
        (kb.Queens(8), lambda problem: None, "a solver of your own"),
        (path(0).where(turns <= 2), "labels", "no solver of this problem"),
    ],
)
def test_a_solver_without_steps_is_refused_by_name(problem, solver, words):
    with pytest.raises(kb.InputError, match=words):
        kb.steps(problem, solver)
    with pytest.raises(kb.InputError, match=words):
        kb.solve(problem, solver, max_steps=10)


@pytest.mark.parametrize("solver", ["auto", "astar"])
def test_compiled_klondike_counts_steps_but_does_not_show_them(solver):
    deal = kb.Klondike.from_number(54)
    result = kb.solve(deal, solver, max_steps=7)
    assert (result.stats["expanded"], result.reason) == (7, "stopped by the step limit of 7")
    with pytest.raises(kb.InputError, match="no steps to watch; use bestfirst"):
        kb.steps(deal, solver)


@pytest.mark.parametrize("limit", [0, -1, 2.5, "9", True])
def test_a_limit_is_a_positive_whole_number(limit):
    with pytest.raises(kb.InputError, match="max_steps"):
        kb.solve(kb.Queens(8), "steepest", max_steps=limit)


def test_only_a_solver_that_gave_up_has_a_last_state_and_it_is_stored():
    stuck = kb.solve(kb.Queens(8), "hill-climbing", seed=1)
    assert kb.conflicts(stuck.problem, stuck.last) == stuck.stats["conflicts"] > 0
    walk = kb.solve(kb.Tour(kb.Board.empty(4)), "warnsdorff")
    assert f"stuck on {walk.last[-1]}" in walk.reason
    for result in (stuck, walk, kb.solve(kb.Queens(8), "backtracking", max_steps=3)):
        assert kb.Result.from_json(result.to_json()) == result == pickle.loads(pickle.dumps(result))
    for n in (3, 4):
        assert "last" not in kb.solve(kb.Queens(n), "backtracking").to_dict()
    with pytest.raises(kb.InputError, match="last must be a list"):
        kb.Result.from_dict(stuck.to_dict() | {"last": 5})


def test_the_stored_sample_of_a_last_state_opens_whole():
    text = (Path(__file__).parents[1] / "formats/steps/stuck.json").read_text().strip()
    result = kb.Result.from_json(text)
    assert kb.conflicts(result.problem, result.last) == result.stats["conflicts"]
    assert result.to_json() == text
