import math
import random
import statistics

import pytest
from scipy import stats

import knightboard as kb
from knightboard.experiments.analysis import curves
from knightboard.experiments.analysis.cells import groups_of
from knightboard.experiments.analysis.contradictions import mark_contradictions
from knightboard.experiments.analysis.inference import chance_of_losses, holm, sign_test, wilson
from knightboard.experiments.analysis.measures import score, search_cost, standings, weighted_median
from knightboard.experiments.analysis.paired import duels
from knightboard.experiments.runs import Runs

QUEENS = kb.Queens(8)
PATH = kb.ShortestPath(kb.Board.empty(8))
LONGEST = kb.LongestPath(kb.Board.empty(8))


def run(solver, status="feasible", **changes):
    row = {"instance": "x", "solver": solver, "seed": 0, "status": status, "outcome": "ok"}
    return row | {"objective": None, "bound": None, "seconds": 1.0, "time_limit": 10} | changes


def group(problem, rows):
    """The instance "x" is `problem`, and each other one is queens on a board of its own."""
    names = dict.fromkeys(row["instance"] for row in rows)
    problems = {name: kb.Queens(9 + at) for at, name in enumerate(names)} | {"x": problem}
    (only,) = groups_of(Runs(problems, rows))
    return only


@pytest.mark.parametrize("runs", [1, 2, 7, 40, 10_000])
def test_intervals_and_tests_equal_scipys(runs):
    for wins in {0, 1, runs // 3, runs // 2, runs}:
        test = stats.binomtest(wins, runs)
        assert wilson(wins / runs, runs) == pytest.approx(test.proportion_ci(method="wilson"))
        assert sign_test(wins, runs - wins) == pytest.approx(test.pvalue)
        less = stats.binomtest(wins, runs, alternative="less").pvalue
        assert chance_of_losses(wins, runs - wins) == pytest.approx(less)


def test_holm_steps_down_and_never_reorders():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm([0.9, 0.6]) == [1, 1]


@pytest.mark.parametrize("count", [1, 2, 3, 10, 49, 1000])
def test_equal_weights_give_the_usual_median(count):
    values = random.Random(count).sample(range(10**6), count)
    assert weighted_median((x, 1 / count) for x in values) == statistics.median(values)


def test_failed_runs_stay_in_the_times():
    rows = [
        run("a", seconds=1.0),
        run("a", "unknown", seconds=3.0),
        run("a", "unknown", seconds=None, outcome="timeout"),
        run("a", "infeasible", seconds=5.0, outcome="contradicted"),
    ]
    (own,) = standings(group(QUEENS, rows))
    assert (own.solved, own.median_seconds, own.par2) == (0.25, 4.0, (1 + 3 * 20) / 4)


def test_a_failure_without_a_limit_has_no_par2():
    rows = [run("a", time_limit=None), run("b", "unknown", time_limit=None)]
    assert [x.par2 for x in standings(group(QUEENS, rows))] == [1.0, None]


def test_each_instance_weighs_the_same():
    rows = [run("a", seed=seed) for seed in range(99)] + [run("a", "unknown", instance="y")]
    (own,) = standings(group(QUEENS, rows))
    assert own.solved == 0.5
    assert own.interval == pytest.approx(wilson(0.5, 2))


def outcomes(solved):
    """Runs of one solver, from a list for each instance of which seeds solved it."""
    return [
        run("a", "feasible" if ok else "unknown", instance=f"{at}", seed=seed)
        for at, seeds in enumerate(solved)
        for seed, ok in enumerate(seeds)
    ]


@pytest.mark.parametrize("seeds", [1, 50])
def test_repeating_runs_does_not_narrow_the_interval_over_instances(seeds):
    (own,) = standings(group(QUEENS, outcomes([[at < 5] * seeds for at in range(10)])))
    assert own.interval == pytest.approx((0.2366, 0.7634), abs=1e-4)


def test_a_problem_under_many_names_is_one_observation():
    rows = outcomes([[at < 10] for at in range(20)])
    rows += [row | {"solver": "b", "status": "feasible"} for row in rows]
    (copies,) = groups_of(Runs({f"{at}": kb.Queens(8 + at // 10) for at in range(20)}, rows))
    assert score(copies.solvers["a"]).interval == pytest.approx(wilson(0.5, 2))
    assert duels(copies) == [] != duels(group(QUEENS, rows))


def test_on_one_instance_the_seeds_are_the_sample():
    (own,) = standings(group(QUEENS, outcomes([[seed < 14 for seed in range(100)]])))
    assert own.interval == pytest.approx(wilson(0.14, 100))


@pytest.mark.parametrize("instances", [3, 10, pytest.param(100, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("chance", "truth"),  # of success on a random instance, and its mean
    [
        pytest.param(lambda draw: draw.random() < 0.5, 0.5, id="all or nothing"),
        pytest.param(lambda draw: draw.betavariate(0.4, 0.1), 0.8, id="mostly easy"),
        pytest.param(lambda draw: 0.6 * (draw.random() < 0.9), 0.54, id="rarely hopeless"),
        pytest.param(lambda draw: 0.3, 0.3, id="all alike"),
    ],
)
def test_the_interval_covers_the_share_of_all_such_instances(instances, chance, truth):
    draw, trials, covered = random.Random(0), 300, 0
    for _ in range(trials):
        chances = [chance(draw) for _ in range(instances)]
        rows = outcomes([[draw.random() < p for _ in range(8)] for p in chances])
        low, high = score(group(QUEENS, rows).cells()).interval
        covered += low <= truth <= high
    assert covered / trials >= 0.925  # 95%, less two standard errors of this simulation


def test_instances_proved_infeasible_are_a_group_of_their_own():
    rows = [
        run("exact", "infeasible", instance="none"),
        run("local", "unknown", instance="none"),
        run("local", "unknown", instance="none again"),
        run("local", instance="some"),
        run("exact", "infeasible", instance="some", outcome="contradicted"),
        run("exact", "infeasible", instance="open", outcome="timeout"),
        run("local", "unknown", instance="open"),
    ]
    sizes = {"none": 3, "none again": 3, "some": 4, "open": 2}
    groups = groups_of(Runs({name: kb.Queens(n) for name, n in sizes.items()}, rows))
    assert [(x.name, {y.solver: y.solved for y in standings(x)}) for x in groups] == [
        ("queens", {"local": 0.5, "exact": 0}),
        ("queens, infeasible", {"exact": 1, "local": 0}),
    ]


@pytest.mark.parametrize(
    ("problem", "claim", "objective", "basis", "gap"),
    [
        (PATH, run("a", "optimal", objective=20), 25, "optimum", 0.25),
        (PATH, run("a", "unknown", bound=25), 25, "optimum", 0),
        (PATH, run("a", objective=22, bound=10), 25, "bound", 1.5),
        (PATH, run("a", objective=20, bound=0), 25, "best found", 0.25),
        (PATH, run("a", "optimal", objective=0), 25, "optimum", 25),
        (PATH, run("a", "optimal", objective=30, outcome="contradicted"), 25, "best found", 0),
        (LONGEST, run("a", "optimal", objective=50), 40, "optimum", 0.2),
        (LONGEST, run("a", objective=45, bound=80), 40, "bound", 0.5),
        (LONGEST, run("a", objective=10**12, bound=10**12 + 1), 0, "bound", 1),
    ],
)
def test_the_gap_names_its_basis(problem, claim, objective, basis, gap):
    ours = run("b", objective=objective)
    (instance,) = group(problem, [claim, ours]).instances
    assert (instance.basis, instance.gap(ours)) == (basis, gap)


@pytest.mark.parametrize(("error", "equal"), [(1e-14, True), (1e-10, False)])
def test_the_tables_and_the_cross_check_agree_on_what_is_rounding(error, equal):
    rows = [run("a", "optimal", objective=1 + error, bound=1 + error), run("b", objective=1.0)]
    assert group(PATH, rows).instances[0].at_best(rows[0]) == equal
    mark_contradictions(Runs({"x": PATH}, rows))
    assert (rows[0]["outcome"] == "ok") == equal


def test_a_quick_poor_answer_is_solved_but_not_at_best():
    rows = [run("exact", "optimal", objective=20), run("greedy", objective=30, seconds=0.01)]
    exact, greedy = standings(group(PATH, rows))
    assert (exact.solver, exact.proved, exact.par2_best) == ("exact", 1, 1)
    assert (greedy.solved, greedy.at_best, greedy.par2, greedy.par2_best) == (1, 0, 0.01, 20)


def test_a_faulty_run_has_no_gap_and_is_not_at_best():
    late = run("b", objective=20, outcome="timeout")
    own = score(group(PATH, [run("a", objective=20), late]).solvers["b"])
    assert (own.gap, own.at_best, own.faults) == (None, 0, 1)


def test_solvers_that_solve_as_much_rank_by_gap_and_then_by_par2():
    runs = {"far": (40, 1), "slow": (30, 3), "near": (30, 2), "best": (20, 9)}
    rows = [run(name, objective=x, seconds=t) for name, (x, t) in runs.items()]
    assert [x.solver for x in standings(group(PATH, rows))] == ["best", "near", "slow", "far"]


def test_the_champion_is_a_proved_optimum_before_a_quick_one():
    rows = [run("quick", objective=20, seconds=0.1), run("exact", "optimal", objective=20)]
    assert group(PATH, rows).instances[0].champion["solver"] == "exact"


def test_a_count_of_none_proves_infeasibility_and_stays_a_count():
    head = {"solver": "a", "seed": 0, "outcome": "ok", "seconds": 1, "complete": True}
    rows = [head | {"instance": "3", "count": 0}, head | {"instance": "4", "count": 2}]
    rows += [run("b", "unknown", instance="3"), run("b", instance="4")]
    groups = groups_of(Runs({"3": kb.Queens(3), "4": kb.Queens(4)}, rows))
    sizes = {x.name: len(x.instances) for x in groups}
    assert sizes == {"queens, count": 2, "queens": 1, "queens, infeasible": 1}


def test_counts_form_their_own_group():
    count = {"instance": "x", "solver": "a", "seed": 0, "outcome": "ok", "seconds": 1, "count": 9}
    rows = [run("a"), count | {"complete": False}, count | {"complete": True, "unique": True}]
    groups = groups_of(Runs({"x": QUEENS}, rows))
    assert [(x.name, score(x.cells()).solved) for x in groups] == [
        ("queens", 1),
        ("queens, count", 0),
        ("queens, count up to symmetry", 1),
    ]


def test_another_piece_is_another_group():
    problems = {"x": QUEENS, "y": kb.Queens(12, piece="amaze"), "z": PATH}
    groups = groups_of(Runs(problems, [run("a", "unknown", instance=name) for name in problems]))
    assert [x.name for x in groups] == ["queens (queen)", "queens (amaze)", "path"]


def test_search_cost_counts_the_runs_that_reported_none():
    reports = [{"steps": 2}, {"steps": 4, "other": 1}, {"steps": "many"}, {"steps": math.nan}, {}]
    assert search_cost([run("a", stats=x) for x in reports]) == {"steps": (3, 3)}


def test_seeds_are_paired():
    rows = [run("a", "feasible" if s < 12 else "unknown", seed=s) for s in range(20)]
    rows += [run("b", "feasible" if s in (0, 1, 19) else "unknown", seed=s) for s in range(20)]
    solved, time = duels(group(QUEENS, rows))
    assert (solved.winner, solved.unit, solved.pairs) == ("a", "runs", 20)
    assert (solved.wins, solved.losses, time.wins, time.losses) == (10, 1, 10, 1)
    assert solved.significant
    assert solved.adjusted == pytest.approx(2 * stats.binomtest(1, 11).pvalue)


def test_one_run_for_all_seeds_is_one_pair():
    def tests(instances):
        rows = [run("fixed", instance=f"{at}") for at in range(instances)]
        rows += [
            run("random", "unknown", instance=f"{at}", seed=seed)
            for at in range(instances)
            for seed in range(100)
        ]
        return [(x.unit, x.pairs, x.p) for x in duels(group(QUEENS, rows))]

    assert tests(1) == []
    assert tests(7) == [("instances", 7, pytest.approx(2 / 2**7))] * 2


def test_many_instances_are_the_unit_however_many_seeds():
    rows = [
        run(solver, instance=f"{at}", seed=seed, seconds=seconds)
        for at in range(12)
        for solver, seconds in (("slow", 2), ("quick", 1), ("twin", 1.01))
        for seed in range(5)
    ]
    found = {(x.winner, x.loser, x.unit, x.pairs) for x in duels(group(QUEENS, rows))}
    assert found == {("quick", "slow", "instances", 12), ("twin", "slow", "instances", 12)}


def test_a_longer_route_wins_and_a_failure_loses():
    rows = [run("long", seed=s, objective=50) for s in range(8)]
    rows += [run("short", seed=s, objective=40) for s in range(4)]
    rows += [run("short", "unknown", seed=s, outcome="timeout") for s in range(4, 8)]
    test = next(x for x in duels(group(LONGEST, rows)) if x.measure == "objective")
    assert (test.winner, test.wins, test.losses) == ("long", 8, 0)


def test_equal_solvers_are_seldom_told_apart():
    draw, alarms = random.Random(0), 0
    for _ in range(200):
        rows = [
            run(solver, draw.choice(["feasible", "unknown"]), seed=seed, seconds=draw.random())
            for solver in "abcd"
            for seed in range(30)
        ]
        alarms += any(x.significant for x in duels(group(QUEENS, rows)))
    assert alarms <= 10


def test_curves():
    rows = [run("fixed", seconds=2.0), run("fixed", "unknown", instance="y")]
    rows += [run("random", seconds=1.0), run("random", seed=1, seconds=8.0)]
    rows += [
        run("random", instance="y", seconds=3.0),
        run("random", "unknown", instance="y", seed=1),
    ]

    def points(curve):
        lines = curve(group(QUEENS, rows), best=False)
        return {solver: list(zip(*line, strict=True)) for solver, line in lines.items()}

    assert points(curves.cactus) == {"fixed": [(2, 1)], "random": [(1, 0.5), (3, 1), (8, 1.5)]}
    assert points(curves.profile) == {
        "fixed": [(1, 0.25), (2, 0.5)],
        "random": [(1, 0.25), (1, 0.5), (4, 0.75)],
    }
