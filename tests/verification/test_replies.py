"""What a program says, under keys and labels of its own."""

import pytest

import knightboard as kb
from knightboard.verification.replies import as_row, heard

PATH = kb.ShortestPath(kb.Board.empty(3), (0, 0), (1, 2))


@pytest.mark.parametrize(
    ("text", "outcome", "status"),
    [
        ('{"start": [0, 0], "path": [[0, 0], [1, 2]]}', "ok", "feasible"),
        ('{"start": [0, 0], "end": [1, 2], "path": null}', "ok", "infeasible"),
        ('{"start": [0, 0], "path": []}', "ok", "infeasible"),
        ('{"path": "a3 c2", "error": null}', "unreadable", "unknown"),
        ("Best route: ", "ok", "infeasible"),
        ("Enter start: ", "unreadable", "unknown"),
        ("Enter the path of the map: ", "unreadable", "unknown"),
    ],
)
def test_only_the_answer_s_key_denies(text, outcome, status):
    stats = {"printed": text, "code": 0, "complaint": ""}
    reply = heard(PATH, {"solver": "s", "outcome": "ok", "stats": stats})
    row = as_row(reply, PATH, frozenset())
    assert (row["outcome"], row["status"]) == (outcome, status)
