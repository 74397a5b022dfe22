"""Our own solvers against the baselines on over 100,000 instances, under every rule."""

from random import Random

import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_named
from knightboard.solvers.catalogue import able
from knightboard.verification.expectation import fault_of, proved_by, shown_by
from knightboard.verification.generating import instances

BATCH = 250
BATCHES = {"path": 458, "longest": 7, "tour": 13, "queens": 10, "amazes": 8, "klondike": 9}
RULES = {
    "barrier": ["either", "either", "long-first", "both"],
    "teleport": ["forced", "forced", "optional"],
    "piece": [*["knight"] * 8, "camel", "zebra", "wazir", "pawn", "1,1+1,2"],
    "costs": [None, None, {"T": 4, "L": 9}, {".": 3, "W": 1, "M": 700}],
    "draw": [1, 3],
}
GOALS = {
    "path": {"minimize": ["cost", "cost", "moves"]},
    "longest": {"maximize": ["moves", "cost"]},
}


def settings_for(name, random):
    if name in ("queens", "amazes"):
        return {}
    rules = RULES | GOALS.get(name, {})
    settings = {x: random.choice(rules[x]) for x in kind_named(name).settings if x in rules}
    ends = [x for x in ("start", "end") if name == "longest" and random.random() < 0.25]
    return settings | dict.fromkeys(ends, "any")


def row(problem, solver, seed, time_limit):
    try:
        return vars(kb.solve(problem, solver, seed=seed, time_limit=time_limit)) | {"outcome": "ok"}
    except kb.SolverError as error:
        return {"outcome": "invalid", "message": str(error)}


def batch(name, number):
    """Each instance with its faults. `auto` always runs, and the other solvers take turns.

    Nothing is isolated here: a worker would double the time, and these solvers keep their limits.
    """
    kind, random = kind_named(name), Random(f"{name} {number}")
    size = 7 if name == "path" and number > 100 else kind.largest  # small boards are quicker
    for part in range(5):
        settings, seed = settings_for(name, random), 5 * number + part
        for problem in instances(kind, settings, seed=seed, number=BATCH // 5, max_size=size):
            baseline = row(problem, kind.baseline, 0, 2)
            truth = proved_by(baseline, kind.sense(problem)) or shown_by(baseline)
            auto, *others = [x for x in able(problem) if x.name != kind.baseline]
            weights = [0.05 if "model" in x.jobs else 1 for x in others]
            faults = [fault_of(baseline, None, kind.sense(problem), False)]
            for solver in [auto, *random.choices(others, weights)]:
                answer = row(problem, solver.name, seed, 2 if solver.exact else 0.02)
                is_late = answer.get("seconds", 0) >= 2
                faults.append(
                    fault_of(answer, truth, kind.sense(problem), solver.exact and not is_late)
                )
            yield problem, truth, [fault.reason for fault in faults if fault]


@pytest.mark.slow
@pytest.mark.parametrize("name", BATCHES)
def test_no_solver_is_contradicted(name):
    decided = 0
    for number in range(BATCHES[name]):
        for problem, truth, faults in batch(name, number):
            assert not faults, problem.to_json()
            decided += truth is not None
    assert decided >= 0.9 * BATCH * BATCHES[name]  # without a truth, little can be contradicted
