"""No false claim is accepted, whatever is changed: brute force says which claims are false."""

import copy
from collections import Counter
from dataclasses import replace

import pytest
from certifying import certified
from small_puzzles import KINDS, holds, seeded, truth

import knightboard as kb
from knightboard.problems.certificates.checking import claimed_bounds, proof_of
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import STATUSES
from knightboard.solvers.certificates.finding import find

JUNK = (None, True, -1, 0, 1, 1.5, 2**60, -(2**60), 2**64, "1", "", [], [[]], {}, [0], [[0]])
EACH = 20  # tamperings of one result


def claim_of(problem):
    """The strongest true claim, with a solution if it is optimal."""
    is_solvable, best = truth(problem)
    fields = {"status": "infeasible", "objective": None, "bound": None, "solution": None}
    result = kb.Result(
        problem=problem, solver="auto", seed=0, reason=None, seconds=0, stats={}, **fields
    )
    if not is_solvable:
        return result
    return (
        kb.solve(problem)
        if problem.kind != "longest" or not problem._geometry
        else replace(result, status="unknown", bound=best)
    )


def changed_data(random, value):
    """One entry is dropped, doubled, nudged or made junk."""
    if isinstance(value, dict | list) and value and random.random() < 0.9:
        value = copy.copy(value)
        keys = list(value) if isinstance(value, dict) else range(len(value))
        key = random.choice([x for x in keys if x != "type"] or keys)
        if random.random() < 0.1:
            del value[key]
        elif isinstance(value, list) and random.random() < 0.15:
            value.append(changed_data(random, value[key]))
        else:
            value[key] = changed_data(random, value[key])
        return value
    if random.random() < 0.1:
        return random.choice(JUNK)
    if type(value) is int:
        return random.choice([value + 1, value - 1, value * 2, value // 2, random.randrange(20)])
    if isinstance(value, str) and value and not value.strip("01"):
        at = random.randrange(len(value))
        return value[:at] + "10"[int(value[at])] + value[at + 1 :]
    some = random.sample(range(14), random.randint(1, 4))
    if value == {}:
        key = random.choice(["unreached", "stuck", "pockets", "spares", "groups"])
        return {key: [some] if key.endswith("s") else some}
    return random.choice([some, [some], "out", "in", "both", "rows", "columns"])


def changed_problem(random, problem):
    """Other terrain, ends or rules on a board of the same shape."""
    stored = problem.to_dict()
    options = {
        "barrier": ["either", "long-first", "both"],
        "teleport": ["forced", "optional"],
        "piece": ["knight", "wazir", "king", "queen", "amaze"],
        "closed": [False, True],
        "independent": [False, True],
    }
    key = random.choice(
        [*sorted(stored.keys() - {"kind", "n"}), "wrap"] + ["board"] * 5 * ("board" in stored)
    )
    if key == "board":
        board = stored["board"]
        r, c = (random.randrange(side) for side in problem.board.shape)
        letter = random.choice("...WLRB")
        board["rows"][r] = board["rows"][r][:c] + letter + board["rows"][r][c + 1 :]
        if isinstance(board["costs"], list):
            board["costs"][r][c] = 0 if letter in "RB" else random.randint(1, 9)
    elif key in ("start", "end"):
        stored[key] = random.choice(["any", [random.randrange(x) for x in problem.board.shape]])
    elif key in ("placed", "blocked", "clues"):
        stored[key] = [x for x in stored[key] if random.random() < 0.5]
    elif key in ("minimize", "maximize"):
        stored[key] = {"cost": "moves", "moves": "cost"}.get(stored[key], stored[key])
    else:
        stored[key] = random.choice(options.get(key, ["none", "rows", "columns", "both"]))
    try:
        other = kb.Problem.from_dict(stored)
    except kb.InputError:
        return problem
    is_too_hard = (
        key in ("piece", "wrap")
        and other.kind in ("longest", "tour")
        and other.board.costs.astype(bool).sum() > 7
    )
    is_too_hard |= (
        other.kind in ("pack", "cover")
        and other.board.costs.astype(bool).sum() - len(other.blocked) > 14
    )
    return problem if is_too_hard else other


def tampered(random, result):
    problem, sense = result.problem, kind_of(result.problem).sense(result.problem)
    for what in random.sample(["bound", "status", "board", "certificate"], random.randint(1, 2)):
        if what == "bound":
            step = random.choice([1, 1, 1, 2, 0.5, -1]) * (1 if sense == "min" else -1)
            bound = (result.bound or 0) + step
            result = replace(result, bound=bound)
            if random.random() < 0.8:  # without a solution to give it away
                result = replace(result, status="unknown", objective=None, solution=None)
        elif what == "status":
            result = replace(result, status=random.choice([*STATUSES, "infeasible"]))
            if result.status == "infeasible":
                result = replace(result, objective=None, bound=None, solution=None)
        elif what == "board":
            result = replace(result, problem=changed_problem(random, problem))
        else:
            result = replace(result, certificate=changed_data(random, result.certificate))
    return result


def is_true(result):
    problem = result.problem
    if result.status in ("optimal", "feasible") and not kb.check(problem, result.solution):
        return False
    bounds = claimed_bounds(vars(result)) + [None] * (result.status == "infeasible")
    return all(holds(problem, bound) for bound in bounds)


def tamper(kind, wanted, first):
    tally, seed = Counter(), first
    while tally.total() < wanted:
        seed += 1
        random, problem = seeded(kind, seed)
        is_solvable, best = truth(problem)
        # Asked for a little more than is true, the finders offer their best, and must all fail.
        beyond = None if best is None else best + (1 if kind in ("path", "cover") else -1)
        assert not is_solvable or not find(problem, beyond), problem.to_json()
        honest = certified(claim_of(problem))
        for _ in range(EACH if honest.certificate else 0):
            result = tampered(random, honest)
            outcome = is_true(result), bool(kb.check_certificate(result))
            assert outcome != (False, True), result.to_json()
            tally[outcome] += 1
            try:
                proof = proof_of(result.problem, result.certificate)
            except kb.InputError:
                continue
            assert holds(result.problem, proof.bound), (proof, result.to_json())
    return tally


@pytest.mark.parametrize("kind", KINDS)
def test_no_false_claim_is_accepted(kind):
    tally = tamper(kind, 100, 0)
    assert tally[False, False] and tally[True, True], tally


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_none_of_thousands_of_false_claims_is_accepted(kind):
    tally = tamper(kind, 2000, 1000)
    assert min(tally[False, False], tally[True, True]) > 150, tally
