"""The exact solvers against published counts, each other, and a search with no cleverness."""

import csv
from itertools import islice
from random import Random

import pytest
from certifying import certify_once

import knightboard as kb
from knightboard.problems.kinds import kind_named

# OEIS A000170, A002562, A051223 and A051224, from n = 1.
COUNTS = {
    ("queen", False): [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184,
                       14772512, 95815104],
    ("queen", True): [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955],
    ("amaze", False): [1, *[0] * 8, 4, 44, 156, 1876, 5180, 32516, 202900, 1330622, 8924976],
    ("amaze", True): [1, *[0] * 8, 1, 6, 22, 239, 653, 4089, 25411, 166463, 1115871],
}  # fmt: skip
EXACT = ["auto", "backtracking", "cpsat"]


def naive(problem, columns=()):
    row = len(columns)
    if row == problem.n:
        if set(problem.placed) <= set(enumerate(columns)):
            yield list(columns)
        return
    for column in [c for r, c in problem.placed if r == row][:1] or range(problem.n):
        gaps = [(row - r, abs(column - c)) for r, c in enumerate(columns)]
        if (row, column) in problem.blocked or any(across in (0, down) for down, across in gaps):
            continue
        if problem.piece == "queen" or not {(1, 2), (2, 1)} & set(gaps):
            yield from naive(problem, (*columns, column))


def canonical(columns):
    squares, last, images = list(enumerate(columns)), len(columns) - 1, []
    for _ in range(4):
        squares = [(column, last - row) for row, column in squares]
        images += [sorted(squares), sorted((column, row) for row, column in squares)]
    return tuple(min(images))


@pytest.mark.parametrize(("piece", "unique"), COUNTS)
@pytest.mark.parametrize(("solver", "reach"), [("backtracking", 14), ("auto", 12), ("cpsat", 8)])
def test_published_counts(piece, unique, solver, reach):
    for n, expected in enumerate(COUNTS[piece, unique][: reach + 2 * (piece == "amaze")], 1):
        count = kb.count(kb.Queens(n, piece=piece), solver, unique=unique, threads=2)
        assert (n, count.count, count.complete) == (n, expected, True)


@pytest.mark.slow
@pytest.mark.parametrize(("piece", "unique"), COUNTS)
def test_long_published_counts(piece, unique):
    for n, expected in list(enumerate(COUNTS[piece, unique], 1))[14:]:
        assert kb.count(kb.Queens(n, piece=piece), "backtracking", unique=unique).count == expected


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize(("name", "sizes"), [("queens", range(1, 8)), ("amazes", [1, 5, 10])])
def test_awkward_instances(solver, name, sizes):
    for seed in range(3 if solver == "cpsat" else 10):
        for n in sizes:
            problem = kind_named(name).generate(Random(f"{seed} {n}"), n)
            expected = list(naive(problem))
            listed = list(kb.solutions(problem, solver))
            assert (sorted(listed) if solver == "cpsat" else listed) == expected
            assert kb.count(problem, solver).count == len(expected)
            classes = {canonical(columns) for columns in expected}
            assert kb.count(problem, solver, unique=True).count == len(classes)
            result = certify_once(kb.solve(problem, solver))
            assert result.status == ("feasible" if expected else "infeasible")
            assert expected or result.reason


def test_a_constraint_splits_the_count_exactly():
    for piece, square in [("queen", (5, 3)), ("amaze", (0, 13)), ("amaze", (13, 1))]:
        with_it, without = (
            kb.count(kb.Queens(14, piece=piece, **{key: [square]}), "backtracking", threads=2).count
            for key in ("placed", "blocked")
        )
        assert with_it > 0 and with_it + without == COUNTS[piece, False][13]


@pytest.mark.parametrize("n", [63, 64, 65, 90])
@pytest.mark.parametrize("piece", ["queen", "amaze"])
def test_wide_boards_agree_with_cpsat(n, piece):
    full = kb.solve(kb.Queens(n, piece=piece), "min-conflicts").solution
    problem = kb.Queens(n, piece=piece, placed=Random(n).sample(list(enumerate(full)), n - 13))
    expected = sorted(kb.solutions(problem, "cpsat"))
    assert full in expected
    assert list(kb.solutions(problem, "backtracking")) == expected
    assert kb.count(problem, "backtracking").count == len(expected)


def test_listing_is_lazy():
    first, second = islice(kb.solutions(kb.Queens(22)), 2)
    assert first[:5] == [0, 2, 4, 1, 3] and first < second


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("n", [24, 64, 300])
def test_a_count_that_is_cut_short_says_so(threads, n):
    count = kb.count(kb.Queens(n), "backtracking", time_limit=0.05, threads=threads)
    assert not count.complete and count.reason


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (kb.Queens(8, placed=[(0, 0), (5, 5)]), "(0, 0) and (5, 5) attack each other along a diag"),
        (kb.Queens(8, placed=[(2, 0), (2, 5)]), "along a row"),
        (kb.Queens(12, piece="amaze", placed=[(0, 2), (1, 0)]), "knight's move"),
        (kb.Queens(8, placed=[(1, 1)], blocked=[(1, 1)]), "on a blocked square"),
        (kb.Queens(30, blocked=[(row, 29) for row in range(30)]), "column 29 is blocked"),
    ],
)
def test_contradictions_are_named(solver, problem, reason):
    result = kb.solve(problem, solver)
    assert result.status == "infeasible" and (reason in result.reason) == (solver != "cpsat")


@pytest.mark.parametrize(
    "sizes", [[*range(1, 41), 100, 300], pytest.param(range(41, 301), marks=pytest.mark.slow)]
)
def test_auto_places_amazes_on_every_board(sizes):
    for n in sizes:
        status = kb.solve(kb.Queens(n, piece="amaze")).status
        assert status == ("infeasible" if 2 <= n <= 9 else "feasible")


def test_auto_sees_that_rows_outnumber_their_columns():
    blocked = [(row, column) for row in range(20) for column in range(19, 40)]
    result = kb.solve(kb.Queens(40, blocked=blocked))
    assert result.status == "infeasible" and "at most 39 of the 40 rows" in result.reason


def test_auto_proves_a_large_completion_impossible():
    full = kb.solve(kb.Queens(3000)).solution
    problem = kb.Queens(3000, placed=list(enumerate(full))[1:], blocked=[(0, full[0])])
    assert kb.solve(problem).status == "infeasible"


@pytest.mark.parametrize("solver", ["cpsat", "backtracking", "steepest", "annealing"])
def test_oversized_boards_are_refused(solver):
    with pytest.raises(kb.InputError, match="min-conflicts"):
        kb.solve(kb.Queens(100_000), solver)


def test_side_constraints_on_the_model():
    model = kb.model(kb.Queens(8))
    model.cp.add(model.columns[0] == 7)
    model.cp.add(model.columns[1] == 3)
    assert model.solve().solution == [7, 3, 0, 2, 5, 1, 6, 4]


@pytest.mark.parametrize(
    "solver", ["auto", *(pytest.param(x, marks=pytest.mark.slow) for x in EXACT[1:])]
)
def test_csplib_instances(outside, solver):
    with open(outside / "queens/answers.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        problem = kind_named("queens").load(str(outside / "queens" / row["file"]))
        assert kb.solve(problem, solver).status == row["status"], row
        if row["count"]:
            assert kb.count(problem, solver).count == int(row["count"]), row
