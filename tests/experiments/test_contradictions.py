import pytest

import knightboard as kb
from knightboard.experiments.analysis.contradictions import mark_contradictions
from knightboard.experiments.runs import Runs

PATH, LONGEST = kb.ShortestPath(kb.Board.empty(5)), kb.LongestPath(kb.Board.empty(5))
QUEENS = kb.Queens(8)


def said(status, objective=None, bound=None, outcome="ok"):
    return {"status": status, "objective": objective, "bound": bound, "outcome": outcome}


def counted(count, complete=True, unique=False):
    return {"count": count, "complete": complete, "unique": unique, "outcome": "ok"}


@pytest.mark.parametrize(
    ("problem", "claims", "at_fault"),
    [
        (PATH, [said("infeasible"), said("infeasible"), said("feasible", 4)], [0, 1]),
        (PATH, [said("optimal", 6, 6), said("feasible", 4)], [0]),
        (PATH, [said("unknown", None, 5), said("optimal", 4, 4)], [0]),
        (PATH, [said("optimal", 4, 4), said("feasible", 6, 3), said("unknown")], []),
        (PATH, [said("infeasible"), said("unknown", outcome="invalid")], []),
        (LONGEST, [said("optimal", 4, 4), said("feasible", 6, 20)], [0]),
        (LONGEST, [said("optimal", 6, 6), said("feasible", 4, 6)], []),
        (QUEENS, [counted(92), counted(80)], [0, 1]),
        (QUEENS, [counted(92), counted(80), counted(92)], [1]),
        (QUEENS, [counted(92), counted(80, False), counted(12, unique=True)], []),
        (QUEENS, [counted(80), counted(90, False)], [0, 1]),
        (QUEENS, [counted(80), counted(80, False), counted(92)], [0, 2]),
        (QUEENS, [counted(92), counted(80), said("feasible")], [0, 1]),
        (QUEENS, [counted(92), counted(92), counted(80)], [2]),
        (QUEENS, [counted(0), counted(0), counted(92), said("feasible")], [0, 1]),
        (QUEENS, [said("infeasible"), counted(92), counted(92)], [0]),
    ],
)
def test_the_claim_at_fault_is_marked(problem, claims, at_fault):
    # Under names of their own, since it is the problem that runs have in common.
    rows = [{"instance": f"i{at}", "solver": f"s{at}", **row} for at, row in enumerate(claims)]
    mark_contradictions(Runs({row["instance"]: problem for row in rows}, rows))
    assert [at for at, row in enumerate(rows) if row["outcome"] == "contradicted"] == at_fault
    assert all(rows[at]["message"].startswith(f"s{at} ") for at in at_fault)
