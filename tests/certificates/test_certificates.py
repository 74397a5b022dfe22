"""Each type of certificate, the claims that have none, and data that cannot be trusted."""

import json
import pickle
from dataclasses import replace
from pathlib import Path

import naive
import numpy as np
import pytest
from certifying import certified
from small_puzzles import seeded
from variations import squares_of

import knightboard as kb
from knightboard.problems.certificates import steps
from knightboard.problems.certificates.checking import proof_of
from knightboard.terms import cost, moves, turns

SAMPLES = Path(__file__).parents[1] / "formats" / "certificates"
empty, parse = kb.Board.empty, kb.Board.parse

# A problem, the type of its certificate, and the gist of the argument.
EXAMPLES = [
    (kb.ShortestPath(parse("S.WT\n.L..\nT..E")), "potentials", "must rise by"),
    (kb.ShortestPath(empty(3), (0, 0), (1, 1)), "closed-set", "a region of 8 squares"),
    (kb.LongestPath(empty(3), (1, 1), (0, 0)), "closed-set", "a region of 1 square"),
    (kb.LongestPath(empty(5), (0, 0), (0, 1)), "cases", "no route above 23"),
    (kb.LongestPath(parse("ST.E\nBBBB\nT.RR"), piece="wazir"), "cases", "no route that repeats"),
    (kb.Tour(empty(5), (0, 0), (0, 0)), "clash", "cannot be number 1"),
    (kb.Tour(empty(5), closed=True), "colouring", "13 open squares and the other 12"),
    (kb.Tour(empty(5), (0, 1)), "colouring", "(0, 1) has the wrong colour for number 1"),
    (kb.Tour(empty(3, 6)), "degrees", "needs 22 neighbours"),
    (kb.Tour(empty(3)), "cut", "2 parts that no move joins"),
    (kb.Tour(empty(4)), "cut", "without (1, 1), (1, 2), (2, 1) and (2, 2)"),
    (kb.Tour(empty(4, 9), closed=True), "cut", "falls into 10 parts"),
    (kb.Tour(empty(4, 9), (1, 4)), "cut", "can pass through only 9"),
    (kb.Tour(empty(6), (0, 0), clues={(5, 5): 3}), "distance", "more than 2 steps"),
    (kb.Queens(8, placed=[(0, 0), (3, 3)]), "lines", "every square of row 0"),
    (
        kb.Queens(5, blocked=[(r, c) for r in range(3) for c in range(3)]),
        "lines",
        "rows 0, 1, 2 all lie on 2 lines",
    ),
    (kb.Packing(empty(8), "knight"), "partition", "32 cliques"),
    (kb.Packing(empty(8), "bishop"), "partition", "14 cliques"),
    (kb.Packing(empty(4, 5), "king", wrap="both"), "weights", "no more than 5"),
    (kb.Packing(empty(4), "rook", placed=[(0, 0), (0, 3)]), "clash", "attack each other"),
    (kb.Covering(empty(9), "king"), "weights", "no fewer than 9"),
    (kb.Covering(empty(3), "knight", blocked=[(1, 1)]), "uncovered", "hold or attack (1, 1)"),
]


def claiming(result, bound):
    return replace(result, status="unknown", objective=None, solution=None, bound=bound)


def stored_results():
    return [line for file in sorted(SAMPLES.iterdir()) for line in file.read_text().splitlines()]


@pytest.mark.parametrize(("problem", "name", "words"), EXAMPLES)
def test_an_example_of_each_type(problem, name, words):
    plain = kb.solve(problem)
    plain = claiming(plain, 5) if words == "no more than 5" else plain  # search finds only 4
    result = certified(plain)
    assert result.certificate["type"] == name
    assert words in proof_of(problem, result.certificate).words
    assert plain.certificate is None and "certificate" not in plain.to_dict()
    assert json.loads(result.to_json()) == plain.to_dict() | {"certificate": result.certificate}
    assert kb.Result.from_json(result.to_json()) == result == pickle.loads(pickle.dumps(result))


def test_stored_certificates_open_whole_and_hold():
    for text in stored_results():
        result = kb.Result.from_json(text)
        assert result.to_json() == text and kb.check_certificate(result)


def test_a_result_from_before_certificates_has_none():
    pickled = pickle.loads((SAMPLES.parent / "pickles" / "results.pickle").read_bytes())
    assert {result.certificate for result in pickled.values()} == {None}
    old = next(x for x in pickled.values() if x.problem.kind == "path" and x.status == "optimal")
    assert not kb.check_certificate(old) and kb.check_certificate(kb.certify(old))


@pytest.mark.parametrize(
    ("problem", "solver", "why"),
    [
        (kb.Tour(empty(3, 8), closed=True), "auto", "rests on a cited theorem"),
        (kb.Tour(empty(3, 8), closed=True), "backtracking", "rests on search"),
        (kb.Queens(6, wrap="both"), "auto", "rests on a cited theorem"),
        (kb.Covering(empty(5), "rook"), "auto", "rests on a cited theorem"),
        (kb.Queens(3), "auto", "rests on search"),
        (kb.Queens(3), lambda problem: kb.Answer(status="infeasible"), "the solver's own word"),
        (kb.ShortestPath(empty(5)).where(moves >= 5), "auto", "under the constraints"),
        (kb.ShortestPath(empty(5)), lambda problem: kb.Answer(bound=9), "rests on a mistake"),
        (kb.Queens(4), "auto", "needs none"),
    ],
)
def test_a_claim_without_a_certificate_says_why(problem, solver, why):
    result = kb.certify(kb.solve(problem, solver))
    assert result.certificate is None and why in result.uncertified
    verdict = kb.check_certificate(result)
    assert verdict if why == "needs none" else why in verdict.reason
    assert "certificate" not in result.to_dict()


def test_a_route_passes_only_one_of_two_squares_between_the_same_neighbours():
    board = parse("S..RR\nRW.RR\nRR..R\nRR..E")
    result = certified(kb.solve(kb.LongestPath(board, piece="wazir", maximize="cost")))
    (case,) = result.certificate["cases"]
    assert (result.objective, case["spares"]) == (8, [[6, 2], [13, 17]])
    for spares in ([[2, 6]], [[6, 13]], [[7, 2]]):  # lighter; elsewhere; three neighbours
        changed = result.certificate | {"cases": [{"spares": spares}]}
        assert (
            "cannot stand in" in kb.check_certificate(replace(result, certificate=changed)).reason
        )


def test_a_bound_of_a_search_that_was_stopped():
    result = certified(kb.solve(kb.ShortestPath(empty(30)), max_nodes=10))
    assert result.status == "unknown" and result.bound and result.certificate


def test_what_carries_over_to_constraints_and_objectives():
    path = kb.ShortestPath(parse("S.W.\n.L..\n...E"))
    plain = certified(kb.solve(path))
    assert certified(kb.solve(path.where(moves <= 9))).certificate == plain.certificate
    broken = replace(plain, problem=path.where(moves >= 9))
    assert "not valid" in kb.check_certificate(broken).reason
    other = replace(claiming(plain, plain.bound), problem=path.minimizing(cost + turns))
    assert "has another" in kb.check_certificate(other).reason
    fewest = replace(claiming(plain, plain.bound + 1), problem=path.minimizing("moves"))
    assert not kb.check_certificate(fewest)
    cut_off = kb.ShortestPath(empty(3), (0, 0), (1, 1)).where(moves <= 9).minimizing(cost + turns)
    assert certified(kb.solve(cut_off)).certificate["type"] == "closed-set"


def test_the_claim_of_an_edited_model_is_not_certified():
    edited = kb.Result.from_json((SAMPLES.parent / "results" / "edited.json").read_text())
    assert "edited" in kb.certify(edited).uncertified
    valid = certified(kb.solve(kb.ShortestPath(empty(4))))
    assert "edited" in kb.check_certificate(replace(valid, edited=edited.edited)).reason


def test_the_time_limit_ends_the_search_for_one():
    result = kb.certify(kb.solve(kb.LongestPath(empty(5))), time_limit=1e-9)
    assert result.certificate is None and "time limit" in result.uncertified


@pytest.mark.parametrize("function", [kb.certify, kb.check_certificate])
def test_a_problem_is_no_result(function):
    with pytest.raises(kb.InputError, match="expected a result"):
        function(kb.Queens(4))


def test_costs_at_their_limit_stay_exact():
    board = kb.Board.from_array(np.full((6, 6), 10**9) - np.eye(6, dtype=int))
    for problem, step in (kb.ShortestPath(board), 1), (kb.LongestPath(board, maximize="cost"), -1):
        result = certified(kb.solve(problem))
        assert result.certificate and not kb.check_certificate(
            claiming(result, result.bound + step)
        )


@pytest.mark.parametrize("bound", [float("nan"), float("inf"), "3", True, 10**400])
def test_a_bound_must_be_a_number_that_is_proved(bound):
    result = certified(kb.solve(kb.ShortestPath(empty(4))))
    assert not kb.check_certificate(claiming(result, bound))
    assert kb.certify(claiming(result, bound)).certificate is None


def spoilt(value):
    """Copies with one value, at any depth, replaced by something that cannot be right."""
    yield from (None, True, 1.5, "junk", 2**63, -(2**70), {"junk": 1}, [None] * 100_000)
    if isinstance(value, dict):
        yield value | {"junk": 1}
        yield from (value | {key: x} for key in value for x in spoilt(value[key]))
    elif isinstance(value, list) and value:
        yield from ([x, *value[1:]] for x in spoilt(value[0]))


def test_junk_fails_with_a_short_reason():
    for text in stored_results():
        result = kb.Result.from_json(text)
        for certificate in spoilt(result.certificate):
            verdict = kb.check_certificate(replace(result, certificate=certificate))
            assert not verdict and len(verdict.reason) < 200, (text, verdict)


def test_a_cut_or_wrong_certificate_names_its_flaw():
    result = certified(kb.solve(kb.ShortestPath(empty(4))))
    rows = result.certificate["potentials"]
    for changed, reason in [
        (rows[:3], "potentials must have 4 entries, not 3"),
        ([*rows[:3], rows[3][:2]], "row 3 of potentials must have 4 entries, not 2"),
        ([[2 * x for x in row] for row in rows], "raises the potential by more than it costs"),
        ([[0] * 4] * 4, "proves the bound 0, not 2"),
    ]:
        certificate = result.certificate | {"potentials": changed}
        assert reason in kb.check_certificate(replace(result, certificate=certificate)).reason


def test_the_checker_lists_the_moves_that_the_naive_rules_give():
    for seed in range(80):
        random, problem = seeded("path", seed)
        size, width = problem.board.costs.size, problem.board.shape[1]
        pairs = [(a, b) for a in squares_of(problem) for b in naive.targets(problem, a)]
        expected = {(a[0] * width + a[1], b[0] * width + b[1]) for a, b in pairs}
        assert set(zip(*steps.all_moves(problem, between_twins=True), strict=True)) == expected
        value = np.array(random.choices(range(9), k=size))
        limit = np.full(size, steps.NONE)
        for tail, head in expected:
            limit[head] = min(limit[head], value[tail])
        assert steps.move_below(problem, value, limit) is None
        for _, head in random.sample(sorted(expected), min(len(expected), 2)):
            assert steps.move_below(problem, value, limit + (np.arange(size) == head)) == head


def test_diagonals_that_wind_over_a_whole_torus_are_not_listed():
    """Each of the 22,350 squares is a move from every other."""
    tour = kb.Tour(empty(149, 150), piece="bishop", wrap="both")
    assert not steps.can_list(tour)
    with pytest.raises(kb.InputError, match="too many moves"):
        proof_of(tour, {"type": "degrees", "squares": [0], "steps": "both"})
    cover = kb.Covering(tour.board, "bishop", wrap="both")
    weights = {"type": "weights", "scale": 44_700, "squares": [[1] * 150] * 149}
    assert proof_of(cover, weights).bound == 1
