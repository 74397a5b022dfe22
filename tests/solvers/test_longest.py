import csv
import itertools
import subprocess
import sys

import pytest

import knightboard as kb
from knightboard.problems.budget import Budget, Run
from knightboard.problems.judge import conclude
from knightboard.problems.maps.terrain_maps import terrain_map
from knightboard.problems.results import Answer
from knightboard.solvers.longest.auto import close_gap
from knightboard.solvers.solve import run_solver

NATIVE = ["auto", "patching", "backtracking", "warnsdorff"]


def test_the_published_answers_are_proved(outside):
    with (outside / "maps" / "answers.tsv").open() as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["kind"] == "longest"]
    assert len(rows) == 5
    for row in rows:
        ends = (tuple(map(int, row[end].split(","))) for end in ("start", "end"))
        board = kb.Board.load(outside / "maps" / row["map"])
        problem = kb.LongestPath(board, *ends, barrier=row["barrier"], teleport=row["teleport"])
        result = kb.solve(problem)
        assert (result.status, result.objective) == ("optimal", int(row["objective"]))


@pytest.mark.parametrize("style", ["scatter", "walls", "lakes"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"maximize": "cost"}, {"start": "any", "end": "any"}, {"teleport": "optional"}],
    ids=str,
)
def test_patching_meets_its_bound_on_ordinary_maps(style, settings):
    problem = kb.LongestPath(terrain_map(32, style=style, teleports=True, seed=3), **settings)
    assert kb.solve(problem, "patching").status == "optimal"


def test_a_large_map_is_proved():
    assert kb.solve(kb.LongestPath(terrain_map(128, seed=1))).status == "optimal"


@pytest.mark.parametrize(("end", "moves"), [((19, 19), 398), ((19, 18), 399), ("any", 399)])
def test_colour_decides_on_an_empty_board(end, moves):
    result = kb.solve(kb.LongestPath(kb.Board.empty(20), (0, 0), end))
    assert (result.status, result.objective) == ("optimal", moves)


def test_free_ends_take_the_better_of_two_regions():
    rows = ["." * 8 + "BB" + "." * 10] * 10
    result = kb.solve(kb.LongestPath(kb.Board.parse("\n".join(rows)), "any", "any"))
    assert (result.status, result.objective) == ("optimal", 99)


@pytest.mark.parametrize("end", [None, "any"])
def test_the_greedy_walk_covers_most_of_a_board(end):
    result = kb.solve(kb.LongestPath(terrain_map(64, seed=0), end=end), "warnsdorff")
    assert result.objective > 0.9 * result.bound


class Countdown(Budget):
    """Runs out after some looks at the clock, so that a test can stop a solver at any stage."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    def expired(self):
        self.looks -= 1
        return self.looks < 0


@pytest.mark.parametrize("solver", NATIVE)
def test_stopped_at_any_point_it_has_a_route_and_a_true_bound(solver):
    board = terrain_map(14, density=0.25, teleports=True, seed=4)
    problem = kb.LongestPath(board, "any", "any", barrier="long-first", maximize="cost")
    best = kb.solve(problem)
    assert best.status == "optimal"
    for looks in [*range(12), 16, 22, 30]:
        result = run_solver(problem, solver, Run(budget=Countdown(looks), trace=[]))
        assert result.objective <= best.objective <= result.bound
        assert_narrows(result)


def assert_narrows(result):
    assert result.trace[-1][1:] == (result.objective, result.bound)
    for before, after in itertools.pairwise(result.trace):
        assert before.seconds <= after.seconds
        assert (before.objective or 0) <= (after.objective or 0)
        assert before.bound >= after.bound


@pytest.mark.parametrize("slack", [0, 100])
def test_cpsat_closes_the_gap_that_it_is_given(slack):
    problem = kb.LongestPath(terrain_map(7, teleports=True, seed=2), maximize="cost")
    short = kb.solve(kb.ShortestPath(problem.board))
    best = kb.solve(problem, "backtracking").objective
    run, known = Run(trace=[]), Answer(short.solution, bound=best + slack)
    run.note(short.objective, known.bound)
    result = conclude(problem, close_gap(problem, run, known), "auto", run)
    assert (result.status, result.objective) == ("optimal", best)
    assert_narrows(result)


def agree_with_cpsat(seeds, side):
    for seed in seeds:
        style = ["scatter", "walls", "lakes"][seed % 3]
        board = terrain_map(side, style=style, density=0.3, teleports=seed % 2 == 1, seed=seed)
        problem = kb.LongestPath(
            board,
            *[(None, None), ("any", None), (None, "any"), ("any", "any")][seed // 2 % 4],
            barrier=["either", "long-first", "both", "long-first", "either"][seed % 5],
            teleport="optional" if seed % 7 < 2 else "forced",
            maximize="cost" if seed % 11 < 5 else "moves",
        )
        truth = kb.solve(problem, "cpsat,linearization_level=2")
        assert truth.status in ("optimal", "infeasible")
        result, patched = kb.solve(problem, seed=seed), kb.solve(problem, "patching", seed=seed)
        assert (result.status, result.objective) == (truth.status, truth.objective), seed
        assert truth.objective is None or patched.bound >= truth.objective, seed


def test_maps_too_large_for_brute_force_agree_with_cpsat():
    agree_with_cpsat(range(10), 8)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100, 500, 100))
def test_hundreds_of_them(first):
    agree_with_cpsat(range(first, first + 100), 12)


def test_a_small_board_needs_neither_the_compiler_nor_cpsat():
    script = (
        "import sys, knightboard as kb\n"
        "result = kb.solve(kb.LongestPath(kb.Board.empty(8), (0, 0), (7, 7)))\n"
        "print(result.status, result.objective, {'numba', 'ortools'} & set(sys.modules))"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert printed.stdout == "optimal 62 set()\n"


@pytest.mark.parametrize("solver", NATIVE)
def test_a_board_past_the_limit_is_refused(solver):
    with pytest.raises(kb.InputError, match="2,250,000"):
        kb.solve(kb.LongestPath(kb.Board.empty(1501)), solver)
