"""Files as released versions stored them. They must keep opening, so a sample is never edited.

The suite, the comparison folder and the checkpoint are opened by the tests of their own readers.
"""

import json
import pickle
import tomllib
from pathlib import Path

import networkx as nx
import pytest

import knightboard as kb
from knightboard.experiments.suites.suite_file import read_suite
from knightboard.verification.case_files import read_case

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


def lines(name):
    return (SAMPLES / name).read_text().splitlines()


@pytest.mark.parametrize("folder", ["plain", "constraints", "geometry"])
def test_problems_and_cases_are_stored_byte_for_byte(folder):
    """The first release wrote the plain ones, so constraints have left no mark on them."""
    for text in lines(f"{folder}/problems.jsonl"):
        assert kb.Problem.from_json(text).to_json() == text
    as_json, as_toml = (SAMPLES / folder / name for name in ("case.json", "case.toml"))
    assert read_case(as_json).text(".json") == as_json.read_text()
    assert tomllib.loads(read_case(as_toml).text(".toml")) == tomllib.loads(as_toml.read_text())


@pytest.mark.parametrize("folder", ["constraints", "placements"])
def test_results_and_pickles_with_constraints_open_whole(folder):
    pickled = pickle.loads((SAMPLES / folder / "varied.pickle").read_bytes())
    for name, stored in (("problems", kb.Problem), ("results", kb.Result)):
        texts = lines(f"{folder}/{name}.jsonl")
        assert pickled[name] == list(map(stored.from_json, texts))
        assert [x.to_json() for x in pickled[name]] == texts
    for result in pickled["results"]:
        assert kb.check(result.problem, result.solution).objective == result.objective
    assert kb.verify(SAMPLES / folder / "count.json")


def test_a_suite_with_constraints_keeps_its_problems():
    instances = read_suite(SAMPLES / "constraints/suite.toml", {}).instances.values()
    assert [x.problem.to_json() for x in instances] == lines("constraints/suite-problems.jsonl")


def test_riders_wrapping_and_pairs_open_from_a_pickle_and_a_suite():
    texts = lines("geometry/problems.jsonl")
    pickled = pickle.loads((SAMPLES / "geometry/problems.pickle").read_bytes())
    assert [x.to_json() for x in pickled] == texts
    instances = read_suite(SAMPLES / "geometry/suite.toml", {}).instances.values()
    assert [x.problem.to_json() for x in instances] == texts[:1]


def test_a_count_a_case_and_a_result_are_verified(cli):
    names = ("count.json", "case.toml", "results/path.json")
    code, out, _ = cli("verify", *(SAMPLES / name for name in names))
    assert code == 0 and " 0 failed" in out


@pytest.mark.parametrize("name", ["graph.json", "graph.graphml"])
def test_a_search_graph_is_written_as_it_was_and_opens_in_networkx(name, tmp_path):
    def opened(path):
        if path.suffix == ".graphml":
            return nx.read_graphml(path, int)
        data = json.loads(path.read_text())
        return nx.node_link_graph(data | {"links": data["edges"]})  # networkx's older name

    problem = kb.ShortestPath(kb.Board.empty(3), (0, 0), (1, 2))
    kb.write_graph(tmp_path / name, kb.solve(problem, "bfs", record=True))
    written = opened(tmp_path / name)
    assert nx.utils.graphs_equal(written, opened(SAMPLES / name))
    assert list(written.edges(data="move")) == [(0, 1, "(1, 2)"), (0, 2, "(2, 1)")]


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
