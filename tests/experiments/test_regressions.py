import random

import pytest

import knightboard as kb
from knightboard.experiments.analysis.baseline import regressions
from knightboard.experiments.runs import Runs

QUEENS = kb.Queens(8)
LONGEST = kb.LongestPath(kb.Board.empty(8))


def run(status="feasible", **changes):
    row = {"instance": "x", "solver": "s", "seed": 0, "status": status, "outcome": "ok"}
    return row | {"objective": None, "bound": None, "seconds": 0.01, "time_limit": 10} | changes


def counted(count, complete=True):
    head = {key: run()[key] for key in ("instance", "solver", "seed", "outcome", "seconds")}
    return head | {"count": count, "complete": complete, "unique": False}


def seeds(count, *status, **changes):
    return [run(*status, seed=seed, **changes) for seed in range(count)]


def judge(problem, now, earlier, **settings):
    both = (Runs({row["instance"]: problem for row in rows}, rows) for rows in (now, earlier))
    return regressions(*both, **settings)


def test_equal_runs_pass_even_with_a_known_fault():
    rows = [run(), run("unknown", seed=1, outcome="invalid"), run("unknown", seed=2)]
    assert judge(QUEENS, rows, rows, fail_slower=True) == ([], [])


@pytest.mark.parametrize("outcome", ["invalid", "contradicted", "crashed"])
def test_one_new_fault_among_many_runs_fails(outcome):
    now = [*seeds(99), run("unknown", seed=99, outcome=outcome, message="rows 0 and 1 attack")]
    (failure,), _ = judge(QUEENS, now, seeds(100))
    assert f"(seed 99), {outcome}: rows 0 and 1 attack" in failure


def test_a_fault_where_the_solver_only_gave_up_is_new():
    (failure,), _ = judge(QUEENS, [run("unknown", outcome="crashed")], [run("unknown")])
    assert "a new crash" in failure


def test_a_known_fault_does_not_hide_a_new_one():
    bad = run("unknown", outcome="invalid")
    (failure,), _ = judge(QUEENS, [bad, bad | {"seed": 1}], [bad, run(seed=1)])
    assert "(seed 1)" in failure


@pytest.mark.parametrize(
    ("problem", "a", "b", "words"),
    [
        (LONGEST, run("optimal", objective=61), run("optimal", objective=63), "proved optimum"),
        (LONGEST, run("optimal", objective=61), run(objective=63), "bound 61"),
        (LONGEST, run("unknown", bound=61), run(objective=63), "bound 61"),
        (QUEENS, run("infeasible"), run(), "proved infeasible"),
        (QUEENS, counted(92), counted(93), "count of x changed"),
        (QUEENS, counted(92), counted(93, complete=False), "count of x changed"),
    ],
)
def test_a_changed_proof_fails_in_either_direction(problem, a, b, words):
    for now, earlier in ((a, b), (b, a)):
        (failure,), _ = judge(problem, [now], [earlier])
        assert words in failure


def test_claims_that_can_both_be_true_pass():
    assert judge(LONGEST, [run(objective=61, bound=63)], [run(objective=61, bound=62)]) == ([], [])


def test_a_significant_loss_fails_and_a_gain_does_not():
    worse = seeds(30, "unknown") + seeds(100)[30:]
    (failure,), _ = judge(QUEENS, worse, seeds(100))
    assert failure.startswith("s solves less on x: 70 of 100 runs, against 100 of 100")
    assert failure.endswith("(p < 0.001).")
    assert judge(QUEENS, seeds(100), worse) == ([], [])


def test_a_loss_must_outweigh_the_gains():
    def half(parity):
        return [run("feasible" if x % 2 == parity else "unknown", seed=x) for x in range(41)]

    failures, (remark,) = judge(QUEENS, half(1), half(0))
    assert not failures and "worse in 21 of 41 paired runs, better in 20 (not sig" in remark


def test_worse_objectives_fail():
    (failure,), _ = judge(LONGEST, seeds(10, objective=50), seeds(10, objective=60))
    assert failure.startswith("s finds worse solutions on x: 50, against 60 earlier")
    assert judge(LONGEST, seeds(10, objective=60), seeds(10, objective=50)) == ([], [])


def test_one_loss_is_chance_only_for_a_seeded_solver():
    failures, (remark,) = judge(QUEENS, [run("unknown")], [run()])
    assert not failures
    assert "not significant" in remark
    failures, _ = judge(QUEENS, [run("unknown", seeded=False)], [run(seeded=False)])
    assert failures == ["s solves less on x: unknown, against feasible earlier."]


def test_small_losses_add_up_over_instances():
    problems = {f"{n}": kb.Queens(n) for n in range(8, 20)}
    now, earlier = (
        [run(status, instance=x) for x in problems] for status in ("unknown", "feasible")
    )
    (failure,), _ = regressions(Runs(problems, now), Runs(problems, earlier))
    assert "on 12 instances" in failure
    copies = dict.fromkeys(problems, QUEENS)  # one unlucky run, twelve times over
    assert regressions(Runs(copies, now), Runs(copies, earlier))[0] == []


def test_an_instance_is_matched_though_only_the_baseline_proved_it_infeasible():
    now, earlier = [run("unknown", seeded=False)], [run("infeasible", seeded=False)]
    failures, _ = judge(kb.Queens(3), now, earlier)
    assert failures == ["s solves less on x: unknown, against infeasible earlier."]


def test_another_stream_of_random_numbers_seldom_fails():
    draw = random.Random(0)

    def sample():
        return [
            run(draw.choice(["feasible", "unknown"]), solver=solver, seed=seed)
            for solver in "abc"
            for seed in range(40)
        ]

    assert sum(bool(judge(QUEENS, sample(), sample())[0]) for _ in range(200)) <= 2


@pytest.mark.parametrize("seeded", [True, False])
@pytest.mark.parametrize(
    ("problem", "now", "earlier"),
    [
        (QUEENS, run("unknown", seconds=10), run(seconds=4, trace=[[0.0, 12, None]])),
        (QUEENS, run("unknown", seconds=None, outcome="timeout"), run(seconds=9)),
        (QUEENS, run("unknown", seconds=0.05, time_limit=0.05), run(seconds=0.001)),
        (LONGEST, run(objective=55, seconds=9.8), run(objective=60, seconds=10)),
        (
            LONGEST,
            run(objective=55, seconds=10),
            run(objective=60, seconds=10, trace=[[0.1, 55, None], [6.0, 60, None]]),
        ),
    ],
)
def test_a_loss_that_the_clock_explains_is_only_slowness(problem, now, earlier, seeded):
    now, earlier = (
        [row | {"seed": seed, "seeded": seeded} for seed in range(50 if seeded else 1)]
        for row in (now, earlier)
    )
    failures, remarks = judge(problem, now, earlier)
    assert not failures
    assert "may be slower" in remarks[-1]
    assert judge(problem, now, earlier, fail_slower=True)[0] == remarks[-1:]


def test_the_clock_does_not_explain_a_hang_or_an_early_lead():
    hung = seeds(10, "unknown", seconds=None, outcome="timeout")
    assert "solves less" in judge(QUEENS, hung, seeds(10))[0][0]
    assert "solves less" in judge(QUEENS, seeds(10, "unknown"), seeds(10, seconds=9))[0][0]
    earlier = seeds(10, objective=60, seconds=10, trace=[[0.1, 58, None], [6.0, 60, None]])
    assert "worse solutions" in judge(LONGEST, seeds(10, objective=55, seconds=10), earlier)[0][0]


def test_slower_times_fail_only_on_request():
    now, sentence = seeds(10, seconds=0.03), "s on x is slower: it takes 3.0 times as long."
    assert judge(QUEENS, now, seeds(10)) == ([], [sentence])
    assert judge(QUEENS, now, seeds(10), fail_slower=True) == ([sentence], [])
    assert judge(QUEENS, now[:1], seeds(1), fail_slower=True) == ([], [])


def test_instances_match_by_problem_and_no_match_is_no_pass():
    now = Runs({"x": QUEENS}, [run()])
    assert regressions(now, Runs({"old": QUEENS}, [run(instance="old")])) == ([], [])
    (failure,), _ = regressions(now, Runs({"x": kb.Queens(3)}, [run("infeasible")]))
    assert failure.startswith("Nothing was compared")


@pytest.mark.parametrize(
    ("now", "earlier", "words"),
    [("s new", "s", "1 of 2 pairings"), ("s", "s gone", "1 in the baseline have no match")],
)
def test_what_was_not_compared_is_said(now, earlier, words):
    now, earlier = ([run(solver=x) for x in names.split()] for names in (now, earlier))
    failures, (remark,) = judge(QUEENS, now, earlier)
    assert not failures and words in remark


@pytest.mark.parametrize(("cores", "remarks"), [({"cores": 2}, 0), ({}, 0), ({"cores": 8}, 1)])
def test_other_hardware_is_a_remark(cores, remarks):
    now, earlier = (Runs({"x": QUEENS}, [run()], {"hardware": x}) for x in ({"cores": 2}, cores))
    assert ["other hardware" in x for x in regressions(now, earlier)[1]] == [True] * remarks
