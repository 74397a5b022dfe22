"""The native solvers of `pack` and `cover`, on boards too large for brute force."""

from dataclasses import dataclass
from itertools import combinations, product
from random import Random

import naive
import networkx as nx
import numpy as np
import pytest
from naive_placements import random_case
from scipy.optimize import linprog

import knightboard as kb
from knightboard.graphs.placements.attacks import attacks_of
from knightboard.graphs.placements.bounds import Inequalities
from knightboard.graphs.placements.matching import most_candidates
from knightboard.graphs.placements.program import Impossible
from knightboard.graphs.placements.relaxation import dual_weights
from knightboard.graphs.placements.theorems import fewest_pieces
from knightboard.problems.budget import Budget, Run
from knightboard.problems.placements.problem import rules_of
from knightboard.search.placements.incumbent import Incumbent
from knightboard.solvers.placements import auto
from knightboard.solvers.solve import run_solver
from knightboard.terms import on, pieces

# From n = 1, as in OEIS A075458, A075324 and A006075.
QUEENS = [1, 1, 1, 2, 3, 3, 4, 5, 5, 5, 5, 6, 7, 8, 9, 9, 9, 9, 10, 11]
QUEENS += [11, 12, 12, 13, 13, 14, 14, 15, 15, 15]
INDEPENDENT = [1, 1, 1, 3, 3, 4, 4, 5, 5, 5, 5, 7, 7, 8, 9, 9, 9, 10, 11, 11]
KNIGHTS = [1, 4, 4, 4, 5, 8, 10, 12, 14, 16, 21, 24, 28, 32, 36, 40, 46, 52, 57, 62, 68]
PUBLISHED = {"queens": QUEENS, "independent": INDEPENDENT, "knights": KNIGHTS}
WRAPS, BARRIERS = ("none", "columns", "rows", "both"), ("either", "long-first", "both")

empty = kb.Board.empty


def rough(random, rows, columns):
    lines = ("".join(random.choices(".WRB", (14, 2, 2, 2), k=columns)) for _ in range(rows))
    return kb.Board.parse("." + "\n".join(lines)[1:])


def rough_packing(seed, names, largest):
    random = Random(seed)
    board = rough(random, random.randint(1, largest), random.randint(1, largest))
    rules = {"wrap": random.choice(WRAPS), "barrier": random.choice(BARRIERS)}
    return kb.Packing(board, random.choice(names), **rules)


def test_the_arrays_hold_exactly_the_attacks():
    for seed in range(60):
        problem = rough_packing(seed, [*naive.LINES, *naive.LEAPS], 7)
        attacks, width = attacks_of(rules_of(problem), Budget()), problem.board.shape[1]
        lines, cliques = attacks.members(attacks.lines), attacks.cliques()
        squares = map(tuple, np.argwhere(problem.board.costs).tolist())
        true = {(a, b) for a in squares for b in naive.targets(problem, a)}
        for matrix, expected in (
            (attacks.leaps + lines.T @ lines, true),
            (cliques.T @ cliques, true | {x[::-1] for x in true}),
        ):
            pairs = np.argwhere(matrix.toarray()).tolist()
            assert {(divmod(a, width), divmod(b, width)) for a, b in pairs if a != b} == expected


def test_a_matching_comes_with_as_many_cliques_as_pieces():
    for seed in range(24):
        problem = rough_packing(seed, ["rook", "bishop", *naive.LEAPS], 12)
        graph, program = kb.graph(problem), Incumbent(problem, Run()).program
        if problem.piece in naive.LEAPS and not nx.is_bipartite(graph):
            with pytest.raises(kb.InputError, match="odd cycle"):
                kb.solve(problem, "matching")
            continue
        chosen, parts = most_candidates(program, Budget())
        squares = np.argwhere(problem.board.costs)
        assert kb.check(problem, squares[chosen]).objective == len(set(parts))
        for part in set(parts):
            members = map(tuple, squares[parts == part].tolist())
            assert all(graph.has_edge(*pair) for pair in combinations(members, 2))


def relaxed(best, steps):
    system = Inequalities(best.program)
    return max(map(system.bound, dual_weights(system, steps, lambda: False)))


@pytest.mark.parametrize("kind", ["pack", "cover"])
def test_the_relaxation_never_passes_the_optimum(kind):
    """`auto` settles boards this small before it gets to the relaxation."""
    tight = 0
    for seed in range(24):
        case = random_case(seed, kind)
        if case.ranking and len((best := Incumbent(case.problem, Run())).program.cost):
            bound = best.program.constant + relaxed(best, 100)
            assert bound <= best.total(case.ranking[0][0]), case.problem.to_json()
            tight += bound == best.total(case.ranking[0][0])
    assert tight >= 6


@pytest.mark.parametrize(("piece", "scale"), [("knight", 1), ("queen", 1), ("king", 10**11)])
def test_the_relaxation_comes_close_to_the_linear_program(piece, scale):
    weights = np.random.default_rng(1).integers(1, 30, (9, 9))
    problem = kb.Covering(empty(9), piece).minimizing(on(weights * scale))
    rows = nx.to_numpy_array(kb.graph(problem), list(np.ndindex(9, 9)), weight=None) + np.eye(81)
    value = linprog(weights.ravel(), -rows, -np.ones(81)).fun * scale
    assert 0.98 * value <= relaxed(Incumbent(problem, Run()), 600) <= value * (1 + 1e-9) + 1


def test_the_theorems_keep_to_their_hypotheses():
    for n, fewest in enumerate(QUEENS, 1):
        assert fewest - 1 <= fewest_pieces(kb.Covering(empty(n)))[0] <= fewest
    for problem in (
        kb.Covering(empty(9), wrap="columns"),
        kb.Covering(empty(2, 9)),
        kb.Covering(empty(9), "amaze"),
        kb.Covering(kb.Board.parse("..\n.R"), "rook"),
        kb.Packing(empty(9), "queen"),
    ):
        assert fewest_pieces(problem) is None


@pytest.mark.parametrize("solver", ["auto", "greedy", "local-search", "matching", "backtracking"])
def test_placed_pieces_that_attack_are_named(solver):
    result = kb.solve(kb.Packing(empty(8), placed=[(0, 0), (1, 2)]), solver)
    assert result.status == "infeasible" and "(0, 0)" in result.reason and "(1, 2)" in result.reason


def test_a_square_out_of_reach_is_named():
    with pytest.raises(Impossible, match=r"\(1, 1\)"):
        Incumbent(kb.Covering(empty(3), "knight", blocked=[(1, 1)]), Run())


def test_the_chessboard():
    for piece, most in {"queen": 8, "rook": 8, "bishop": 14, "king": 16, "knight": 32}.items():
        result = kb.solve(kb.Packing(empty(8), piece))
        assert (result.status, result.objective) == ("optimal", most)
    assert kb.count(kb.Covering(empty(8))).count == 4860
    assert kb.count(kb.Covering(empty(8), independent=True)).count == 728
    assert kb.count(kb.Packing(empty(8), "bishop")).count == 256


def test_local_search_repeats_and_meets_limits_and_symmetry():
    top = [(0, column) for column in range(12)]
    problem = kb.Covering(empty(12), "knight").where(on(top) == 3, kb.Symmetric("diagonal"))
    first, again = (kb.solve(problem, "local-search,patience=20000", seed=3) for _ in range(2))
    assert first and first.solution == again.solution and "20,000 flips" in first.reason


def test_a_slow_listing_goes_over_to_cpsat_without_repeats(monkeypatch):
    problem = kb.Packing(empty(5), "bishop")
    expected = sorted(kb.solutions(problem, "backtracking"))
    monkeypatch.setattr(auto, "_PACE", (0, 1))
    assert len(expected) == 32 and sorted(kb.solutions(problem)) == expected


@dataclass
class Race(Run):
    """A run whose time ends when it meets the goal."""

    goal: int = 0

    def note(self, objective=None, bound=None):
        if objective is not None and objective <= self.goal:
            self.budget.time_limit = 0


def require_published(name, n):
    piece, goal = "knight" if name == "knights" else "queen", PUBLISHED[name][n - 1]
    problem = kb.Covering(empty(n), piece, independent=name == "independent")
    result = run_solver(problem, "auto", Race(budget=Budget(60), goal=goal))
    assert result.bound <= result.objective == goal, n


@pytest.mark.parametrize(("name", "n"), [("queens", 19), ("independent", 16), ("knights", 15)])
def test_auto_meets_a_published_value(name, n):
    require_published(name, n)


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLISHED)
def test_auto_meets_every_published_value(name):
    for n in range(1, len(PUBLISHED[name]) + 1):
        require_published(name, n)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 200, 50))
def test_the_stages_of_auto_agree_with_cpsat(first):
    """On boards that get past the first short search."""
    for seed in range(first, first + 50):
        random = Random(seed)
        board = rough(random, *[random.randint(7, 9)] * 2)
        rules = {"wrap": random.choice(WRAPS), "barrier": random.choice(BARRIERS)}
        piece = random.choice([*naive.LINES, "knight", "camel", "pawn"])
        problem = kb.Covering(board, piece, independent=seed % 3 == 1, **rules)
        problem = problem if seed % 3 else kb.Packing(board, piece, **rules)
        weights = np.random.default_rng(seed).integers(-3, 30, board.shape)
        if random.random() < 0.5:
            problem = (problem.minimizing if seed % 3 else problem.maximizing)(on(weights))
        stated = [on("W") >= 2, kb.Symmetric("half-turn"), pieces != 9, kb.Avoid("W")]
        problem = problem.where(*random.sample(stated, random.randint(0, 2)))
        truth, result = kb.solve(problem, "cpsat"), kb.solve(problem, seed=seed)
        assert (result.status, result.objective) == (truth.status, truth.objective), seed


@pytest.mark.slow
def test_the_theorems_agree_with_cpsat():
    for rows, columns, wrap in product(range(1, 6), range(1, 6), WRAPS):
        problem = kb.Covering(empty(rows, columns), "rook", wrap=wrap)
        assert fewest_pieces(problem)[0] == kb.solve(problem, "cpsat").objective
