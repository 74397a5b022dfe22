"""The CP-SAT model of packings and coverings, and their attack graph."""

from random import Random

import naive
import networkx as nx
import pytest
from naive_placements import random_puzzle
from variations import squares_of

import knightboard as kb
from knightboard.terms import pieces

EMPTY = kb.Board.empty


@pytest.mark.parametrize(("piece", "most"), [("rook", 60), ("queen", 180), ("king", 900)])
def test_a_constraint_holds_a_whole_line_or_clique(piece, most):
    assert len(kb.model(kb.Packing(EMPTY(30), piece)).cp.proto.constraints) <= most + 2


@pytest.mark.parametrize("wrap", ["none", "both"])
def test_the_model_has_every_solution_though_the_solver_breaks_symmetry(wrap):
    model = kb.model(kb.Covering(EMPTY(2), wrap=wrap))
    model.cp.add(model.holds["b1"] == 1)
    assert model.solve().solution == [(1, 1)]


def test_a_hint_is_whole_and_feasible():
    problem = kb.Covering(EMPTY(5), "amaze").where(pieces >= 2)
    model, solution = kb.model(problem), [(0, 0), (2, 2), (4, 1)]
    model.hint(solution)
    assert len(model.cp.proto.solution_hint.vars) == len(model.cp.proto.variables)
    assert (
        model.solve(parameters={"fix_variables_to_their_hinted_value": True}).solution == solution
    )


class OffTheEdge(kb.Constraint):
    def holds(self, problem, solution):
        return all(row > 0 and column > 0 for row, column in solution)


class PostedOffTheEdge(OffTheEdge):
    def post(self, model):
        model.cp.add_bool_and(~x for square, x in model.holds.items() if 0 in square)


@pytest.mark.parametrize("solver", ["auto", "cpsat"])
@pytest.mark.parametrize("own", [OffTheEdge, PostedOffTheEdge])
def test_a_constraint_of_your_own(own, solver):
    problem = kb.Packing(EMPTY(3), "rook").where(own())
    assert kb.solve(problem, solver).objective == 2
    assert kb.count(problem, solver).count == 2
    assert kb.count(problem, solver, unique=True).count == 2


def test_the_graph_has_each_attack_and_networkx_solves_on_it():
    random = Random(0)
    for _ in range(60):
        problem = random_puzzle(random, random.choice(["pack", "cover"]), most_free=36)
        graph = kb.graph(problem)
        attacks = {(a, b) for a in squares_of(problem) for b in naive.targets(problem, a)}
        attacks |= set() if graph.is_directed() else {(b, a) for a, b in attacks}
        assert set(graph.to_directed().edges) == attacks and list(graph) == squares_of(problem)
        for name in ("placed", "blocked"):
            assert tuple(x for x, flag in graph.nodes(data=name) if flag) == getattr(problem, name)
        if problem.placed or problem.blocked or getattr(problem, "independent", False):
            continue
        method = nx.dominating_set if problem.kind == "cover" else nx.maximal_independent_set
        assert kb.check(problem, method(graph))
