"""The local searches behave as the textbook says, and keep honest counts."""

from itertools import combinations, pairwise
from random import Random
from statistics import mean

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_named

CLASSIC = ["hill-climbing", "steepest", "random-restart", "annealing"]
LOCAL = [*CLASSIC, "min-conflicts"]


def conflicts(columns, piece):
    gaps = [(s - r, abs(d - c)) for (r, c), (s, d) in combinations(enumerate(columns), 2)]
    return sum(b in (0, a) or (piece == "amaze" and a * b == 2) for a, b in gaps)


def costs(result):
    return [point.objective for point in result.trace]


@pytest.mark.parametrize(
    ("solver", "share", "won", "lost"),
    [("steepest", 0.14, 4, 3), ("steepest,sideways=100", 0.94, 21, 64)],
)
def test_russell_and_norvig(solver, share, won, lost):
    results = [kb.solve(kb.Queens(8), solver, seed=seed) for seed in range(10_000)]
    steps = {
        s: [r.stats["steps"] for r in results if r.status == s] for s in ("feasible", "unknown")
    }
    assert len(steps["feasible"]) / len(results) == pytest.approx(share, abs=0.012)
    assert mean(steps["feasible"]) == pytest.approx(won, rel=0.15)
    assert mean(steps["unknown"]) == pytest.approx(lost, rel=0.15)


def test_random_restart_takes_about_seven_climbs():
    results = [kb.solve(kb.Queens(8), "random-restart", seed=seed) for seed in range(2000)]
    assert {result.status for result in results} == {"feasible"}
    assert mean(result.stats["restarts"] + 1 for result in results) == pytest.approx(7, rel=0.15)
    assert mean(result.stats["steps"] for result in results) == pytest.approx(22, rel=0.15)


@pytest.mark.parametrize(
    ("n", "seeds"), [(8, 500), (32, 60), pytest.param(128, 100, marks=pytest.mark.slow)]
)
def test_annealing_defaults(n, seeds):
    solved = [
        kb.solve(kb.Queens(n), "annealing", seed=s).status == "feasible" for s in range(seeds)
    ]
    assert mean(solved) >= 0.95


@pytest.mark.parametrize("initial", ["random", "permutation"])
def test_one_seed_gives_one_start(initial):
    problem, starts = kb.Queens(12, piece="amaze", placed=[(3, 3)], blocked=[(0, 0)]), set()
    for seed in range(20):
        runs = [kb.solve(problem, f"{s},initial={initial}", seed=seed, trace=True) for s in CLASSIC]
        assert len({costs(result)[0] for result in runs}) == 1
        starts.add(costs(runs[0])[0])
    assert len(starts) > 3


@pytest.mark.parametrize("piece", ["queen", "amaze"])
def test_climbs_follow_their_definitions(piece):
    random, n = Random(1), 7
    problem = kb.Queens(n, piece=piece, blocked=[(2, 0), (5, 0)])

    def neighbours(columns):
        moves = [(r, c) for r in range(n) for c in range(n) if c != columns[r]]
        return [
            [*columns[:r], c, *columns[r + 1 :]] for r, c in moves if (r, c) not in problem.blocked
        ]

    for _ in range(25):
        columns = [random.randrange(1, n) for _ in range(n)]
        option = "initial=" + "-".join(map(str, columns))
        best = min(conflicts(other, piece) for other in neighbours(columns))
        steepest = kb.solve(problem, f"steepest,{option}", trace=True)
        assert costs(steepest)[:2] == sorted({conflicts(columns, piece), best}, reverse=True)
        scans = steepest.stats["steps"] + (steepest.status == "unknown")
        assert steepest.stats["evaluations"] == scans * len(neighbours(columns))
        expected = []
        while columns:
            expected.append(conflicts(columns, piece))
            columns = next(
                (x for x in neighbours(columns) if conflicts(x, piece) < expected[-1]), None
            )
        assert costs(kb.solve(problem, f"hill-climbing,{option}", trace=True)) == expected


@pytest.mark.parametrize("solver", [*LOCAL, "steepest,sideways=20,initial=permutation"])
@pytest.mark.parametrize("name", ["queens", "amazes"])
def test_awkward_instances(solver, name):
    solver += ",restarts=3" * (solver in ("random-restart", "min-conflicts"))
    for seed in range(80):
        problem = kind_named(name).generate(Random(seed), 1 + seed % 13)
        result = kb.solve(problem, solver, seed=seed, trace=True)
        assert result.status in ("feasible", "unknown")
        assert result.status == "feasible" or result.reason
        if result.trace:
            stats = result.stats
            assert len(result.trace) == stats["steps"] + stats["restarts"] + 1
            assert costs(result)[-1] == stats["conflicts"] and min(costs(result)) >= 0
            assert (stats["conflicts"] == 0) == (result.status == "feasible")
        again = kb.solve(problem, solver, seed=seed)
        assert (again.solution, again.stats) == (result.solution, result.stats)


def test_a_long_trace_is_whole():
    result = kb.solve(kb.Queens(32), "annealing", trace=True)
    assert len(result.trace) == result.stats["steps"] + 1 > 5000
    assert any(after > before for before, after in pairwise(costs(result)))


def test_cooling_sets_the_number_of_proposals():
    result = kb.solve(kb.Queens(3), "annealing,temperature=8,final_temperature=0.9,cooling=0.5")
    assert result.stats["evaluations"] == 4


@pytest.mark.parametrize("piece", ["queen", "amaze"])
def test_min_conflicts_on_a_large_board_with_constraints(piece):
    n = 600_000
    placed, blocked = [(5, n - 1), (n - 1, 7)], [(row, row // 2) for row in range(0, n, 100)]
    result = kb.solve(kb.Queens(n, piece=piece, placed=placed, blocked=blocked), "min-conflicts")
    assert result.status == "feasible" and result.stats["steps"] < 1000
    assert np.asarray(result.solution)[5] == n - 1


@pytest.mark.parametrize(
    ("solver", "n"), [*((s, 30_000) for s in CLASSIC), ("min-conflicts", 10**7)]
)
def test_running_out_of_time(solver, n):
    result = kb.solve(kb.Queens(n), solver, time_limit=0.01)
    assert (result.status, result.reason) == ("unknown", "stopped by the time limit")


def test_the_formula():
    for n in [*range(1, 200), 200_003]:
        assert kb.solve(kb.Queens(n), "construct").status == (
            "unknown" if n in (2, 3) else "feasible"
        )


@pytest.mark.parametrize(
    ("solver", "message"),
    [
        ("steepest,sideways=-1", "sideways"),
        ("random-restart,restarts=many", "restarts"),
        ("annealing,cooling=1", "cooling"),
        ("annealing,temperature=0", "temperature"),
        ("annealing,temperature=1,final_temperature=2", "final_temperature"),
        ("steepest,initial=sorted", "initial"),
        ("steepest,initial=0-1-2", "4 columns"),
        ("steepest,initial=1-2-3-4", "at most 3"),
        ("steepest,initial=0-0-0-0", "placed"),
        ("steepest,initial=1-0-0-3", "blocked"),
        ("construct", "placed or blocked"),
    ],
)
def test_bad_options(solver, message):
    with pytest.raises(kb.InputError, match=message):
        kb.solve(kb.Queens(4, placed=[(0, 1)], blocked=[(3, 3)]), solver)
