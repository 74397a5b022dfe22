"""Files as released versions stored them. They must keep opening, so a sample is never edited.

The suite, the comparison folder and the checkpoint are opened by the tests of their own readers.
"""

import json
from pathlib import Path

import networkx as nx
import pytest

import knightboard as kb

SAMPLES = Path(__file__).parents[1] / "formats"


@pytest.mark.parametrize("kind", ["path", "longest", "tour", "queens", "klondike"])
def test_a_result_opens_whole(kind):
    text = (SAMPLES / "results" / f"{kind}.json").read_text()
    result = kb.Result.from_json(text)
    assert json.loads(result.to_json()) == json.loads(text)
    assert result and kb.check(result.problem, result.solution).objective == result.objective


def test_a_problem_opens():
    problem = kb.Problem.from_json((SAMPLES / "problem.json").read_text())
    assert problem == kb.Queens(10, piece="amaze")


def test_a_count_a_case_and_a_result_are_verified(cli):
    names = ("count.json", "case.toml", "results/path.json")
    code, out, _ = cli("verify", *(SAMPLES / name for name in names))
    assert code == 0 and " 0 failed" in out


def test_search_graphs_open_in_networkx():
    linked = json.loads((SAMPLES / "graph.json").read_text())
    assert len(nx.read_graphml(SAMPLES / "graph.graphml")) == len(linked["nodes"]) == 3


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("problem.json", "amazes"),
        ("results/path.json", "path"),
        ("count.json", "verify"),
        ("case.toml", "verify"),
        ("suite.toml", "compare"),
    ],
)
def test_a_newer_format_asks_for_an_upgrade(name, command, cli):
    text = (SAMPLES / name).read_text()
    newer = Path(Path(name).name)
    newer.write_text(text.replace('"format": 1', '"format": 2').replace("format = 1", "format = 2"))
    code, _, error = cli(command, newer)
    assert code == 2 and "upgrade" in error
