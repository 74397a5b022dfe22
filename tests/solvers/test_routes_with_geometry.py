"""Tours and longest routes with riders, wrapping and several pairs, beyond brute force's reach."""

from itertools import product
from random import Random

import naive
import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.circuits.adjacency import adjacency
from knightboard.problems.kinds import kind_named
from knightboard.solvers.catalogue import able
from knightboard.terms import intersections, turns

WRAPS = ["none", "columns", "rows", "both"]


def random_board(random, sides, pairs):
    rows, columns = random.choice(sides), random.choice(sides)
    terrain = random.choice([".", "...WL", "......WLRB", "..........RB"])
    grid = [[random.choice(terrain) for _ in range(columns)] for _ in range(rows)]
    squares = list(product(range(rows), range(columns)))
    marks = random.sample(squares, 2 * min(pairs, len(squares) // 2))
    for row, column in [*marks, (0, 0)]:
        grid[row][column] = "T" if (row, column) in marks else "."
    teleports = list(zip(marks[::2], marks[1::2], strict=True))
    return kb.Board.parse("\n".join(map("".join, grid)), teleports=teleports)


def test_move_lists_hold_each_move_once():
    random = Random(0)
    for piece, wrap in product(["knight", "camel", "pawn", *naive.LINES], WRAPS):
        board = random_board(random, [1, 2, 3, 4, 5], random.randrange(3))
        barrier = random.choice(["either", "long-first", "both"])
        rules = kb.LongestPath(board, piece=piece, wrap=wrap, barrier=barrier)
        first, targets = adjacency(rules)
        squares = list(np.ndindex(board.shape))
        for at, a in enumerate(squares):
            moves = [b for b in squares if board.is_open(a) and board.is_open(b)]
            moves = [b for b in moves if naive.is_move(rules, a, b)]
            listed = sorted(squares[x] for x in targets[first[at] : first[at + 1]])
            assert listed == [b for b in moves if b != naive.twin_of(board, a)], rules


def agree_with_cpsat(seeds):
    for seed in seeds:
        random = Random(seed)
        board = random_board(random, [4, 5, 6], random.choice([2, 2, 3, 4, 5]))
        rules = {
            "piece": random.choice(["knight", "knight", "wazir", "camel", "bishop", "king"]),
            "wrap": random.choice(["none", *WRAPS]),
            "barrier": random.choice(["either", "long-first"]),
            "teleport": random.choice(["forced", "forced", "optional"]),
        }
        squares = [x for x in np.ndindex(board.shape) if board.is_open(x)]
        ends = [random.choice([random.choice(squares), "any"]) for _ in range(2)]
        for problem in (
            kb.LongestPath(board, *ends, maximize=random.choice(["moves", "cost"]), **rules),
            kb.Tour(board, ends[0], closed=random.random() < 0.5, **rules),
        ):
            # CP-SAT's plain model may not finish its proof, but what it claims by then holds.
            found, other = kb.solve(problem), kb.solve(problem, "cpsat", time_limit=3)
            assert other.status == "unknown" or bool(found) == bool(other), seed
            if found.objective is not None:
                assert found.status == "optimal", seed
                assert not other or other.objective <= found.objective <= other.bound, seed
                if len(board.pairs) <= 4:
                    assert kb.solve(problem, "patching").bound >= found.objective, seed


def test_auto_agrees_with_cpsat_on_several_pairs():
    agree_with_cpsat(range(3))


@pytest.mark.slow
@pytest.mark.parametrize("batch", range(4))
def test_auto_agrees_with_cpsat_on_several_pairs_at_length(batch):
    agree_with_cpsat(range(100 * batch, 100 * batch + 100))


@pytest.mark.parametrize(
    ("shape", "rules"),
    [
        ((3, 3), {"wrap": "both"}),  # on a flat board, nothing reaches the centre
        ((5, 5), {"wrap": "columns"}),  # an odd side spoils the colours
        ((4, 4), {"wrap": "both"}),  # Schwenk's theorem
        ((3, 3), {"piece": "rook"}),  # a long ride keeps the colour
        ((5, 5), {"piece": "amaze"}),
        ((3, 3), {"piece": "bishop", "wrap": "both"}),
        ((61, 61), {"piece": "knight", "wrap": "both"}),
        ((301, 301), {"piece": "rook"}),  # too many moves to list
    ],
)
def test_closed_tours_that_the_flat_theorems_would_deny(shape, rules):
    assert kb.solve(kb.Tour(kb.Board.empty(*shape), closed=True, **rules)).status == "feasible"


def test_colours_still_count_where_the_wrapped_side_is_even():
    board = kb.Board.empty(3001, 3000)
    assert kb.solve(kb.Tour(board, piece="bishop", wrap="columns")).status == "infeasible"


def test_a_transposed_route_has_other_turns_if_one_pair_of_edges_wraps():
    problem = kb.LongestPath(kb.Board.empty(3), "any", "any", piece="rook", wrap="columns")
    problem = problem.where(turns == 0)
    assert kb.count(problem, "backtracking").count == 3 * 6 + 3 * 2


def test_more_pairs_than_cases_can_hold():
    board = random_board(Random(1), [4], 5)
    problem = kb.LongestPath(board, "any", "any")
    with pytest.raises(kb.InputError, match="patching takes up to 4 pairs"):
        kb.solve(problem, "patching")
    results = [kb.solve(problem, x) for x in ("auto", "backtracking", "cpsat")]
    assert {(x.status, x.objective) for x in results} == {("optimal", results[0].objective)}


@pytest.mark.parametrize("solver", ["backtracking", "local-search", "cpsat"])
def test_a_riders_intersections_are_refused_on_a_large_board(solver):
    problem = kb.Tour(kb.Board.empty(33), piece="rook").minimizing(intersections)
    with pytest.raises(kb.InputError, match="intersections"):
        kb.solve(problem, solver)
    assert solver in {x.name for x in able(problem.minimizing(turns))}


def test_generated_and_shrunk_tours_keep_the_geometry():
    kind, random, solved = kind_named("tour"), Random(1), 0
    for size in [1, 2, 3, 3, 4, 4, 4, 4, 5, 5]:
        problem = kind.generate(random, size, piece="rook", wrap="rows", pairs=2)
        assert len(problem.board.pairs) == min(2, problem.board.costs.size // 2)
        solved += bool(kb.solve(problem))
        for simpler, relocate in kind.shrink_puzzle(problem):
            assert (simpler.piece, simpler.wrap) == ("rook", "rows")
            moved = {frozenset(map(relocate, pair)) for pair in problem.board.pairs}
            assert sum(frozenset(pair) not in moved for pair in simpler.board.pairs) <= 1
    assert solved >= 3
