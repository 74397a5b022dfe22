"""Queens and amazes on a board that wraps."""

from itertools import product
from random import Random

import numpy as np
import pytest
from variations import placements

import knightboard as kb
from knightboard.problems.kinds import kind_named
from knightboard.reports.views.queens import _attacks
from knightboard.terms import on

WRAPS = ["columns", "rows", "both"]
A051906 = {1: 1, 5: 10, 7: 28, 11: 88, 13: 4524, 17: 140_692}


@pytest.mark.parametrize("solver", ["auto", "backtracking"])
def test_counts_on_a_torus(solver):
    for n in range(1, 18):
        count = kb.count(kb.Queens(n, wrap="both"), solver)
        assert (count.count, count.complete) == (A051906.get(n, 0), True)


@pytest.mark.parametrize("wrap", WRAPS)
def test_polyas_theorem_holds_for_each_wrap(wrap):
    for n in range(1, 8):
        problem = kb.Queens(n, wrap=wrap)
        assert kb.count(problem, "cpsat").count == len(placements(n, "queen", wrap))
        assert bool(kb.solve(problem)) == bool(placements(n, "queen", wrap))
    assert "Polya" in kb.solve(kb.Queens(10**6 + 5, wrap=wrap)).reason


@pytest.mark.slow
@pytest.mark.parametrize("wrap", WRAPS)
def test_amazes_and_their_classes_agree_with_cpsat(wrap):
    weights = np.random.default_rng(0).integers(0, 9, (13, 13))
    plain = kb.Queens(13, piece="amaze", wrap=wrap)
    for problem in (
        plain,
        plain.where(kb.Symmetric("quarter-turn")),
        plain.where(kb.Symmetric("half-turn")),
        plain.where(kb.Visit((0, 5))).maximizing(on(weights)),
    ):
        truth = sorted(kb.solutions(problem, "cpsat"))
        assert list(kb.solutions(problem, "backtracking")) == truth
        assert kb.count(problem).count == len(truth)
        images, known = kind_named("amazes").images, set(map(tuple, truth))
        classes = {min(known.intersection(map(tuple, images(problem, x)))) for x in truth}
        assert kb.count(problem, unique=True).count == len(classes)


@pytest.mark.parametrize("piece", ["queen", "amaze"])
def test_the_construction_shifts_to_fit(piece):
    for n in [1, 11, 13, 25, 35, 65, 77, 100_001]:
        given = {"placed": [(n // 2, 0)]} if n % 4 == 1 else {"blocked": [(0, 0), (1, 3)]}
        assert kb.solve(kb.Queens(n, piece=piece, wrap="both", **given), "construct")
    assert kb.solve(kb.Queens(1009, piece=piece, wrap="rows", placed=[(3, 7), (500, 90)]))


def test_a_board_too_wide_for_the_kernel_is_completed():
    columns = [5 * row % 67 for row in range(67)]
    problem = kb.Queens(67, piece="amaze", wrap="both", placed=list(enumerate(columns))[:55])
    assert columns in list(kb.solutions(problem, "backtracking"))


def test_placed_pieces_that_attack_over_the_edge_are_named():
    for piece, squares in (("queen", [(0, 9), (3, 1)]), ("amaze", [(0, 10), (1, 1)])):
        result = kb.solve(kb.Queens(11, piece=piece, placed=squares, wrap="columns"))
        assert result.status == "infeasible" and "over the edge" in result.reason
    assert kb.solve(kb.Queens(11, piece="amaze", placed=[(0, 0)], wrap="rows"))


def test_a_picture_has_lines_just_where_two_pieces_attack():
    for wrap, (row, column) in product(WRAPS, np.ndindex(11, 11)):
        squares = sorted({(0, 1), (row, column)})
        problem = kb.Queens(11, piece="amaze", placed=squares, wrap=wrap)
        is_attack = "attack" in (kb.solve(problem, "construct").reason or "")
        assert (len(_attacks(problem, np.array(squares))) > 0) == is_attack, (wrap, squares)


def test_generated_and_shrunk_problems_keep_the_wrap():
    kind, random = kind_named("amazes"), Random(0)
    for size in [1, 5, 7, 7, 11, 11]:
        problem = kind.generate(random, size, wrap="rows")
        assert {x.wrap for x in (problem, *kind.shrink(problem))} == {"rows"}
