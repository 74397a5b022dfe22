import subprocess
import sys
from dataclasses import replace
from itertools import product
from random import Random

import pytest

import knightboard as kb
from knightboard.experiments.suites.generators import GENERATORS


def has_tour(short, long, closed):
    if closed:
        is_odd = short % 2 and long % 2
        return not (is_odd or short in (1, 2, 4) or (short, long) in ((3, 4), (3, 6), (3, 8)))
    is_thin = short == 2 or short == 1 < long
    return not (is_thin or (short, long) in ((3, 3), (3, 5), (3, 6), (4, 4)))


def test_every_rectangle_up_to_12x12_agrees_with_the_theorems():
    for rows, columns, closed in product(range(1, 13), range(1, 13), (False, True)):
        result = kb.solve(kb.Tour(kb.Board.empty(rows, columns), closed=closed))
        exists = has_tour(*sorted((rows, columns)), closed)
        assert result.status == ("feasible" if exists else "infeasible")
        assert exists or result.reason


def agree_with_cpsat(rows, columns, closed):
    for start in product(range(rows), range(columns)):
        problem = kb.Tour(kb.Board.empty(rows, columns), start, closed=closed)
        assert kb.solve(problem).status == kb.solve(problem, "cpsat").status, (problem, start)


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (3, 3), (4, 3), (3, 7), (4, 5), (5, 5)])
def test_auto_agrees_with_cpsat_from_every_start(shape):
    agree_with_cpsat(*shape, closed=False)


@pytest.mark.slow
@pytest.mark.parametrize("rows", range(1, 9))
def test_auto_agrees_with_cpsat_up_to_8x8(rows):
    for columns, closed in product(range(1, 9), (False, True)):
        agree_with_cpsat(rows, columns, closed)


def test_every_square_board_to_200_from_a_random_possible_start():
    random = Random(0)
    for side in range(5, 201):
        start = divmod(random.randrange(0, side * side, 1 + side % 2), side)
        assert kb.solve(kb.Tour(kb.Board.empty(side), start)).solution[0] == start


def test_the_pawn_tours_10x10_from_every_start_and_closed():
    board = kb.Board.empty(10)
    for start in product(range(10), repeat=2):
        assert kb.solve(kb.Tour(board, start, piece="pawn")).status == "feasible"
    assert kb.solve(kb.Tour(board, closed=True, piece="pawn")).status == "feasible"


@pytest.mark.parametrize(
    ("board", "settings", "reason"),
    [
        ((99, 99), {"closed": True}, "both sides are odd"),
        ((4, 1000), {"closed": True}, "Schwenk"),
        ((4, 1000), {"start": (1, 500)}, "outer two"),
        ((99, 99), {"start": (0, 1)}, "wrong colour"),
        ((8, 8), {"start": (0, 0), "end": (7, 7)}, "cannot be numbers 1 and 64"),
        ((8, 8), {"start": (0, 0), "end": (0, 0), "closed": True}, "leave out the end"),
        ((8, 8), {"start": (0, 0), "end": (0, 1), "closed": True}, "back to the start"),
        ((8, 8), {"start": (0, 0), "clues": {(3, 3): 1}}, "would have to be number 1"),
        ((8, 8), {"clues": {(0, 0): 5, (7, 7): 7}}, "cannot be joined in 2 moves"),
        ((50, 50), {"piece": "camel"}, "never changes colour"),
        ((9, 9), {"piece": "0,3"}, "no route joins"),
        ((150, 150), {"piece": "0,3"}, "no route joins"),
        ((5, 50), {"start": (0, 20), "end": (2, 1)}, r"must be next to (2, 1)"),
        ("R.R.\n.R..\n....", {}, "one colour has"),
        ("T..\n...\n..T", {}, "no move leads to or from (1, 1)"),
        (".R.\n...\nR.R", {"piece": "wazir"}, "must be an end"),
    ],
)
def test_a_proof_gives_its_reason(board, settings, reason):
    board = kb.Board.parse(board) if isinstance(board, str) else kb.Board.empty(*board)
    result = kb.solve(kb.Tour(board, **settings), time_limit=10)
    assert result.status == "infeasible" and reason in result.reason


def test_a_teleport_defeats_the_argument_from_colour():
    board = kb.Board.parse("T....\n.....\n.....\n.....\n....T")
    assert kb.solve(kb.Tour(board, closed=True)).status == "feasible"


def test_patching_answers_where_a_short_search_does_not():
    found = kb.solve(kb.Tour(kb.Board.empty(50), closed=True, piece="giraffe"))
    refuted = kb.solve(kb.Tour(kb.Board.empty(9), piece="zebra"))
    assert (found.status, refuted.status) == ("feasible", "infeasible")
    assert found.stats["method"] == refuted.stats["method"] == "patching"


def clued(side, clues, seed, **settings):
    return GENERATORS["clued_tour"].make("tour", settings, seed=seed, size=side, clues=clues)


@pytest.mark.parametrize(("clues", "closed"), [(30, False), (60, False), (40, True)])
def test_beliefs_complete_a_clued_tour_and_repeat(clues, closed):
    problem = clued(16, clues, 0, closed=closed)
    result = kb.solve(problem)
    assert (result.status, result.stats["method"]) == ("feasible", "beliefs")
    assert kb.solve(problem).solution == result.solution


@pytest.mark.slow
@pytest.mark.parametrize("clues", [12, 16, 24])
def test_auto_agrees_with_cpsat_when_two_clues_change_places(clues):
    outcomes = set()
    for seed in range(60):
        problem = clued(8, clues, seed, closed=seed % 3 == 0)
        (a, m), *rest = Random(seed).sample(problem.clues, clues)
        b, n = min((x for x in rest if (x[1] - m) % 2 == 0), key=lambda x: abs(x[1] - m))
        problem = replace(problem, clues=dict(problem.clues) | {a: n, b: m})
        outcomes.add(status := kb.solve(problem).status)
        assert status == kb.solve(problem, "cpsat").status, seed
    assert "infeasible" in outcomes


def test_small_problems_load_neither_numba_nor_ortools():
    script = """if True:
        import sys, knightboard as kb
        assert kb.solve(kb.Tour(kb.Board.empty(300), closed=True)).solution
        assert kb.solve(kb.Tour(kb.Board.empty(10), piece="pawn")).solution
        assert kb.count(kb.Tour(kb.Board.empty(5))).count == 1728
        assert not {"numba", "ortools", "scipy"} & set(sys.modules)
    """
    subprocess.run([sys.executable, "-c", script], check=True)
