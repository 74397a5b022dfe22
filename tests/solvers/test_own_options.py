import math

import numpy as np
import pytest

import knightboard as kb
from knightboard.solvers.external.choice import own_solver

ROUTE = kb.ShortestPath(kb.Board.empty(3), (0, 0), (1, 2))
SOURCE = """
import knightboard as kb
def told(problem, seed, width=3, ties="first", greedy=False, order=None):
    return kb.Answer(reason=repr((width, ties, greedy, order)))
def needs(problem, width):
    return kb.Answer(reason=repr(width))
def anything(problem, **keywords):
    return kb.Answer(reason=" ".join(keywords))
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("told", "(3, 'first', False, None)"),
        ("told,width=5,ties=7,greedy=True,order=[1,2]", "(5, '7', True, [1, 2])"),
        ("told, width = 1e3, order=a:b=c", "(1000, 'first', False, 'a:b=c')"),
        ("told,width=0.5,order=false", "(0.5, 'first', False, False)"),
        ("needs,width=inf", "inf"),
        ("anything,beam=2", "seed time_limit beam"),
    ],
)
def test_options_reach_the_function(file, text, told):
    result = kb.solve(ROUTE, f"{file}:{text}")
    assert (result.reason, result.solver) == (told, f"{file}:{text}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("told,depth=1", "no option 'depth'; it has width, ties, greedy, order"),
        ("told,width=wide", "width must be a number"),
        ("told,greedy=2", "true"),
        ("told,width", "give the option 'width' once"),
        ("told,width=1,width=2", "give the option 'width' once"),
        ("told,order=1,2", "a list needs brackets"),
        ("told,seed=1", "seed comes from the run"),
        ("needs", "given as ,NAME=VALUE"),
    ],
)
def test_a_bad_option_is_named(file, text, message):
    with pytest.raises(kb.InputError, match=message):
        kb.solve(ROUTE, f"{file}:{text}")


def test_stored_runs_are_not_reused_for_other_options(file):
    assert len({own_solver(f"x={file}:told,width={x}").fingerprint() for x in (1, 2)}) == 2


def test_reports_feed_the_trace_and_prove_nothing():
    def mine(problem, *, report):
        report(math.inf, bound=0)
        report(np.int64(7))
        report(7)
        report(3, 1)
        return [(0, 0), (1, 2)]

    result = kb.solve(ROUTE, mine, trace=True)
    assert [x[1:] for x in result.trace] == [(None, 0), (7, 0), (3, 1), (1, 1)]
    assert (result.status, result.bound) == ("feasible", None)
    assert kb.solve(ROUTE, mine).trace is None
    with pytest.raises(kb.SolverError, match="report takes a number as the objective"):
        kb.solve(ROUTE, lambda problem, report: report("seven"))


def test_a_report_with_a_default_of_its_own_is_left_alone():
    result = kb.solve(ROUTE, lambda problem, report=False: kb.Answer(reason=repr(report)))
    assert result.reason == "False"
