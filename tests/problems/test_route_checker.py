from random import Random

import naive
import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.solution_files import read_solution

EMPTY = kb.ShortestPath(kb.Board.empty(8), (0, 0), (2, 4))
ROUTE = [(0, 0), (1, 2), (2, 4)]


def wander(random, problem):
    route, how = [problem.start], "start"
    while random.random() < 0.9 and (options := list(naive.steps(problem, route[-1], how))):
        square, how, _ = random.choice(options)
        route.append(square)
    return route


def mutants(random, route):
    a, b = random.randrange(len(route)), random.randrange(len(route))
    swapped = list(route)
    swapped[a], swapped[b] = route[b], route[a]
    shifted = (route[a][0] + random.randint(-3, 3), route[a][1] + random.randint(-3, 3))
    yield from (route, swapped, route[::-1], route[:a] + route[a + 1 :])
    yield [*route[:a], route[b], *route[a:]]
    yield [*route[:a], shifted, *route[a + 1 :]]
    yield [*route[:a], (route[a][0] - 7, route[a][1]), *route[a + 1 :]]


@pytest.mark.parametrize("kind", ["path", "longest"])
def test_the_checker_agrees_with_a_naive_statement_of_the_rules(kind):
    random, seen = Random(1), {True: 0, False: 0}
    for _ in range(500):
        problem = naive.random_route_problem(random, kind)
        route = wander(random, problem)
        problem = kb.Problem.from_dict(problem.to_dict() | {"end": route[-1]})
        for mutant in mutants(random, route):
            verdict, expected = kb.check(problem, mutant), naive.value(problem, mutant)
            assert (bool(verdict), verdict.objective) == (expected is not None, expected)
            seen[bool(verdict)] += 1
    assert min(seen.values()) > 500


@pytest.mark.parametrize(
    "junk",
    [
        None,
        7,
        "a1",
        [],
        {(0, 0), (1, 2), (2, 4)},
        [(0, 0), (1, 2.5), (2, 4)],
        [(0, 0), (True, 2), (2, 4)],
        [(0, 0), (1, 2, 0), (2, 4)],
        [(0, 0), (1, 10**30), (2, 4)],
        [(0, 0), (1, 2 + 2**32), (2, 4)],
        [(0, 0), (1, float("nan")), (2, 4)],
        [(0, 0), "12", (2, 4)],
        np.array(ROUTE) + 0.5,
        np.array(3),
    ],
    ids=repr,
)
def test_junk_is_invalid(junk):
    verdict = kb.check(EMPTY, junk)
    assert not verdict and verdict.reason


def test_any_sequence_of_pairs_will_do():
    for route in (np.array(ROUTE), np.array(ROUTE, np.uint8), iter(ROUTE), np.array(ROUTE, float)):
        assert kb.check(EMPTY, route).objective == 2


@pytest.mark.parametrize(
    ("route", "reason"),
    [
        ([(0, 1)], "starts on (0, 1), not on the start (0, 0)"),
        ([(0, 0), (1, 1), (9, 9)], "move 1, from (0, 0) to (1, 1), is not a move of the knight"),
        ([(0, 0), (-1, 2)], "move 1, from (0, 0) to (-1, 2), is off the 4x5 board"),
        ([(0, 0), (2, 1)], "lands on rock"),
        ([(0, 0), (1, 2), (0, 4)], "must first cross to (3, 0)"),
        (
            [(0, 0), (1, 2), (3, 0), (2, 2), (3, 4)],
            "move 3, from (2, 2) to (3, 4), jumps a barrier",
        ),
        ([(0, 0), (1, 2)], "ends on (1, 2), not on the end (3, 4)"),
    ],
)
def test_the_reason_names_the_first_broken_rule(route, reason):
    problem = kb.ShortestPath(kb.Board.parse(".....\n..T..\n.R.B.\nT..B."))
    assert reason in kb.check(problem, route).reason


def test_a_fault_deep_in_a_long_route_is_found():
    route = [(0, column) for column in range(70_000)]
    problem = kb.LongestPath(kb.Board.empty(1, 70_000), piece="wazir")
    assert kb.check(problem, route).objective == 69_999
    for gap in (32_767, 32_768, 32_769):
        assert f"move {gap}," in kb.check(problem, route[:gap] + route[gap + 1 :]).reason


def test_is_valid_move():
    board = kb.Board.parse("TB.\n..T")
    assert kb.is_valid_move(board, (0, 0), (1, 2))
    assert not kb.is_valid_move(board, (0, 0), (1, 2), barrier="long-first")
    assert kb.is_valid_move(board, (1, 2), (0, 0), barrier="long-first")
    assert not kb.is_valid_move(board, (0, 0), (-1, 2))
    assert not kb.is_valid_move(kb.Board.parse("T.T"), (0, 0), (0, 2))


@pytest.mark.parametrize(
    "text",
    [
        "(0, 0)\n(1, 2)\n(2, 4)\n",
        "0 0\n1 2\n2 4",
        "0,0 1,2 2,4",
        "[[0,0],[1,2],[2,4]]",
        "[(0, 0), (1, 2), (2, 4)]",
        "a8 C7 e6",
        "a8-c7-e6",
        "x=0,y=0 -> x=2,y=1 -> y=2,x=4",
        'My route\n"row";"col"\n"0";"0"\n\n1;2 # a comment\n2;4\n;\n',
        "x,y\n0,0\n2,1\n4,2",
        "Route: (0,0) (1,2)\n(2,4)",
        "Status: optimal\n0 . 7\nSolution:\n(0,0) (1,2) (2,4)",
        '{"solution": [[0,0],[1,2],[2,4]]}',
    ],
)
def test_ways_to_write_a_route(text):
    assert [tuple(square) for square in read_solution(EMPTY, text)] == ROUTE


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 0\n1\n2 4", "line 2, column 1: the number 1 stands alone"),
        ("(0,0,0) (1,2,0)", "stands alone"),
        ("0 0\n1 2.5", "line 2, column 3: '2.5' is not a square"),
        ("O 0\n1 2", "line 1, column 1: 'O' is not a square"),
        ("NaN,0\n1,2", "line 1, column 1: 'NaN' is not a square"),
        ("#REF!,0\n1,2", "line 1, column 1: '#REF!' is not a square"),
        ("zero,0\n1,2", "line 1, column 1: 'zero' is not a square"),
        ("row,col\nnothing\n1,2", "line 2, column 1: 'nothing' is not a square"),
        ("", "holds no squares"),
        ("[" * 100_000, "nested"),
        ('{"format": 2, "solution": []}', "upgrade"),
    ],
    ids=lambda text: text[:20],
)
def test_unreadable_routes(text, message):
    with pytest.raises(kb.InputError, match=message):
        read_solution(EMPTY, text)
