"""Whatever a file holds, its reader gives a result or an InputError, and nothing else."""

import contextlib
import json
import os
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knightboard as kb
from knightboard.experiments.suites.suite_file import read_suite
from knightboard.problems.problem_files import load_problem
from knightboard.problems.solution_files import read_solution
from knightboard.support.files import read_text

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = int(os.environ.get("KNIGHTBOARD_FUZZ", "80"))


def problem(kind):
    return lambda path: load_problem(kind, str(path), {})


def solution(problem):
    return lambda path: kb.check(problem, read_solution(problem, read_text(path)))


def shipped(name):
    return (ROOT / name).read_text(encoding="utf-8")


TOUR = kb.Tour(kb.Board.empty(3, 4))
GRID = "1 4 7 10\n12 9 2 5\n3 6 11 8\n"
SUITE = """format = 1
seeds = 2
[[problems]]
kind = "path"
instances = [5, "3x4"]
generate = { generator = "terrain_map", size = 6, style = "lakes" }
solvers = ["astar", "cpsat,linearization_level=2"]
time_limit = 1.5
"""
TEXTS = {
    "map": (problem("path"), "Title\nS . W T\n. R B T # note\n. . L E\n"),
    "moving ai": (problem("longest"), "type octile\nheight 2\nwidth 3\nmap\n.G@\nTSW\n"),
    "route": (solution(kb.ShortestPath(kb.Board.empty(8))), "x,y\n(0, 0) 2,1\nb3 x=1,y=2\n"),
    "tour grid": (solution(TOUR), GRID),
    "clues": (lambda path: kb.Tour(TOUR.board, clues=path), GRID.replace("9", ".")),
    "placement": (solution(kb.Queens(4)), "1 3 0 2\n"),
    "drawn placement": (solution(kb.Queens(4)), ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"),
    "pieces": (solution(kb.Packing(TOUR.board)), "Knights\nN . . N\n. x . .\n* . . .\n"),
    "param": (problem("queens"), "letting n = 8\nletting init = [[3, 3], [4, 1]]\n"),
    "deck": (problem("klondike"), shipped("testcases/deals/deck.txt")),
    "pysol": (problem("klondike"), shipped("testcases/deals/endgame.txt")),
    "solvitaire": (problem("klondike"), shipped("testcases/deals/solvitaire.json")),
    "moves": (solution(kb.Klondike.from_number(1)), "draw\nrecycle\nTH:3>5 AS:W>F\n"),
    "suite": (lambda path: read_suite(path, {}), SUITE),
}

PIECES = [*"\n\n ,;\t\"'#[](){}=:.-0159TSxQ<>\0\u00b2\u0663\u2660\ufeff", "9" * 5000, "1e9", "null"]
edits = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 12),
        st.one_of(st.sampled_from(PIECES).map(str.encode), st.binary(max_size=3)),
    ),
    max_size=4,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz")


@pytest.mark.parametrize("name", TEXTS)
@settings(max_examples=EXAMPLES)
@given(edits=edits)
def test_damaged_text(name, folder, edits):
    read, text = TEXTS[name]
    data = text.encode()
    for share, cut, inserted in edits:
        at = round(share * len(data))
        data = data[:at] + inserted + data[at + cut :]
    (folder / "file").write_bytes(data)
    with contextlib.suppress(kb.InputError) if edits else contextlib.nullcontext():
        read(folder / "file")


PROBLEMS = [
    kb.ShortestPath(kb.Board.parse("S.T\nWTE")),
    kb.LongestPath(kb.Board.from_array([[1, 2], [0, 3]]), "any"),
    kb.Tour(TOUR.board, (0, 0), clues={(1, 2): 2}),
    kb.Queens(5, placed=[(0, 0)], blocked=[(1, 1)]),
    kb.Klondike.parse(shipped("testcases/deals/endgame.txt")),
]
junk = st.recursive(
    st.sampled_from([None, True, -1, 0, 2, 10**30, 0.5, float("inf"), "", "x", "any", "tour"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab."), inner),
    max_leaves=5,
)


@pytest.mark.parametrize("original", PROBLEMS, ids=lambda problem: problem.kind)
@settings(max_examples=2 * EXAMPLES)
@given(data=st.data())
def test_damaged_stored_results(original, data):
    stored = {"format": 1, "problem": original.to_dict(), "solver": "auto", "seed": 0}
    stored |= {"status": "unknown", "objective": None, "bound": None, "solution": None}
    stored |= {"reason": None, "seconds": 0.1, "stats": {}, "trace": [[0.1, 1, 2]]}
    parent = stored["problem"] if data.draw(st.integers(0, 3)) else stored
    while True:
        key = data.draw(
            st.sampled_from(list(parent) if type(parent) is dict else range(len(parent)))
        )
        if not (parent[key] and type(parent[key]) in (dict, list) and data.draw(st.booleans())):
            break
        parent = parent[key]
    parent[key] = data.draw(junk)
    with contextlib.suppress(kb.InputError):
        hash(kb.Result.from_json(json.dumps(stored)).problem)
