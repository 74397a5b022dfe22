"""Riders, wrapping and several pairs of teleports, in the problems, the checker and the graph."""

import itertools
import pickle
from dataclasses import replace
from random import Random

import naive
import pytest
import variations

import knightboard as kb
from knightboard.problems.routes.moves import has_one_way_move
from knightboard.terms import intersections

TWO_PAIRS = "T..T\n....\nT..T"
PAIRS = [((0, 0), (2, 3)), ((0, 3), (2, 0))]


def test_the_checker_and_the_graph_have_the_naive_moves():
    for seed in range(60):
        random = Random(seed)
        problem = variations.with_geometry(random, variations.random_puzzle(random, "longest"))
        rules = {key: getattr(problem, key) for key in ("barrier", "piece", "wrap")}
        graph = kb.graph(problem)
        for a, b in itertools.product(variations.squares_of(problem), repeat=2):
            expected = naive.is_move(problem, a, b)
            assert kb.is_valid_move(problem.board, a, b, **rules) == expected, (problem, a, b)
            assert graph.has_edge(a, b) == (expected or naive.twin_of(problem.board, a) == b)
        assert has_one_way_move(problem) == variations.has_one_way_move(problem)


@pytest.mark.parametrize("kind", ["path", "longest", "tour", "queens"])
def test_the_checker_agrees_with_brute_force(kind):
    verdicts = set()
    for seed in range(40):
        case, random = variations.random_variation(seed, kind, geometry=True), Random(seed)
        problem = case.problem
        if kind == "path":
            solutions, _ = variations.cheapest_walks(problem, case.value)
        else:
            solutions = variations.every_solution(problem)
        for solution in random.sample(solutions, min(len(solutions), 6)):
            found, verdict = variations.candidate(problem, solution), kb.check(problem, solution)
            assert verdict.valid == case.holds(found), (problem, solution, verdict)
            assert not verdict or verdict.objective == (case.value and case.value(found))
            changed = list(solution)
            i, j = random.randrange(len(changed)), random.randrange(len(changed))
            changed[i], changed[j] = changed[j], changed[i]
            verdicts.add(is_valid := kb.check(replace(problem, constraints=()), changed).valid)
            if kind == "path":
                assert is_valid == (naive.value(problem.minimizing("cost"), changed) is not None)
            else:
                assert is_valid == (changed in solutions), (problem, changed)
        for copy in (kb.Problem.from_json(problem.to_json()), pickle.loads(pickle.dumps(problem))):
            assert (copy, hash(copy)) == (problem, hash(problem))
    assert verdicts == {True, False}


@pytest.mark.parametrize("wrap", ["columns", "rows", "both"])
def test_only_some_flat_placements_hold_when_the_board_wraps(wrap):
    for n, piece in ((7, "queen"), (8, "queen"), (11, "amaze")):
        flat, problem = (
            variations.placements(n, piece, "none"),
            kb.Queens(n, piece=piece, wrap=wrap),
        )
        assert [x for x in flat if kb.check(problem, x)] == variations.placements(n, piece, wrap)


def test_a_rider_passes_rock_but_no_barrier():
    problem = kb.ShortestPath(kb.Board.parse(".R.B."), piece="rook")
    assert kb.check(problem, [(0, 0), (0, 2), (0, 4)]).reason.endswith("passes over a barrier")
    assert kb.check(replace(problem, wrap="columns"), [(0, 0), (0, 2), (0, 4)]).objective == 2


def test_pairs_are_kept_in_reading_order():
    board = kb.Board.parse(TWO_PAIRS, teleports=["2,0:0,3", ((2, 3), "a3")])
    assert board.pairs == tuple(PAIRS) and len(board.teleports) == 4
    assert board != kb.Board.parse(TWO_PAIRS, teleports=[((0, 0), (0, 3)), ((2, 0), (2, 3))])
    assert kb.Board.from_array(board.costs, teleports=PAIRS).pairs == board.pairs
    one = kb.Board.parse("T.T", teleports=[((0, 0), (0, 2))])
    assert one.to_dict() == kb.Board.parse("T.T").to_dict() and one.pairs == (((0, 0), (0, 2)),)


@pytest.mark.parametrize(
    ("teleports", "message"),
    [
        (None, "line 3, column 1: a third T; .* --pair"),
        (PAIRS[:1], r"the T on \(0, 3\) is in no pair"),
        ([*PAIRS, ((0, 0), (1, 1))], r"\(0, 0\) is in two pairs"),
        ([*PAIRS, ((1, 1), (1, 2))], r"\(1, 1\) is paired, but is no T"),
        ([((0, 0), (0, 0))], "two different squares"),
        (["0,0"], "as 0,0:5,5, not '0,0'$"),
        (["0,0:0,0"], "as 0,0:5,5, not '0,0:0,0'$"),
        (["0,3", "0,0:2,3"], "as 0,0:5,5, not '0,3'$"),
        (["0,0:2,3", (0, 3)], r"as 0,0:5,5, not \(0, 3\)$"),
        ([(0, 0), (2, 3), (0, 3), (2, 0)], "two different squares"),
    ],
)
def test_a_bad_pairing_is_named(teleports, message):
    with pytest.raises(kb.InputError, match=message):
        kb.Board.parse(TWO_PAIRS, teleports=teleports)


def test_what_assumes_a_flat_board_refuses_another():
    board = kb.Board.empty(6)
    with pytest.raises(kb.InputError, match="divide does not take a board that wraps"):
        kb.solve(kb.Tour(board, wrap="both"), "divide")
    with pytest.raises(kb.InputError, match="no one line"):
        kb.Tour(board, wrap="rows").minimizing(intersections)
