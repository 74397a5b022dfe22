import json

import networkx as nx
import pytest

import knightboard as kb

AWKWARD = "<a href=\"x\">&amp; 'é' \\ ♠\nsecond line"


def read_json(path):
    data = json.loads(path.read_text())
    graph = nx.DiGraph(**data["graph"], format=data["format"])
    graph.add_nodes_from((node.pop("id"), node) for node in data["nodes"])
    graph.add_edges_from((edge.pop("source"), edge.pop("target"), edge) for edge in data["edges"])
    return graph


READERS = {"json": read_json, "graphml": lambda path: nx.read_graphml(path, node_type=int)}


def awkward_result(text=AWKWARD):
    def successors(n):
        return [(f"{text}{k}", (n + k) % 9, k / 2) for k in (1, 4)]

    problem = kb.StateSpace(0, successors, lambda n: n == 7, text=lambda n: f"{text}{n}", name=text)
    return kb.solve(problem, "astar", record=True)


@pytest.mark.parametrize("suffix", READERS)
def test_a_file_holds_every_state_and_edge_with_its_attributes(suffix, tmp_path):
    route = kb.solve(kb.ShortestPath(kb.Board.empty(6, 6)), "bestfirst", record=True)
    alone = kb.solve(kb.ShortestPath(kb.Board.empty(2, 2)), "bfs", record=True)
    for result in (route, alone, awkward_result()):
        kb.write_graph(tmp_path / f"graph.{suffix}", result)
        read = READERS[suffix](tmp_path / f"graph.{suffix}")
        expected = nx.convert_node_labels_to_integers(result.graph)
        assert dict(read.nodes(data=True)) == dict(expected.nodes(data=True))
        assert nx.to_dict_of_dicts(read) == nx.to_dict_of_dicts(expected)
        assert (read.graph["format"], read.graph["status"]) == (1, result.status)


@pytest.mark.parametrize("suffix", READERS)
def test_characters_that_a_format_cannot_hold_do_not_spoil_the_file(suffix, tmp_path):
    kb.write_graph(tmp_path / f"graph.{suffix}", awkward_result("\x1b[1m\ud800"))
    assert "[1m" in READERS[suffix](tmp_path / f"graph.{suffix}").nodes[0]["text"]


def test_the_command_line_records_a_route(cli, tmp_path):
    ran = cli("path", "5", "--algorithm", "dfs", "--exhaust", "--graph", "g.JSON")
    graph = read_json(tmp_path / "g.JSON")
    assert (ran.code, len(graph), len(graph.edges)) == (0, 25, 96)


def test_a_search_that_gives_up_still_writes_its_graph(cli, tmp_path):
    ran = cli("path", "8", "--algorithm", "bfs", "--max-nodes", "1", "--graph", "g.json")
    assert (ran.code, len(read_json(tmp_path / "g.json"))) == (3, 3)


@pytest.mark.parametrize(
    ("name", "message"),
    [("g.dot", "must end in .html or .json or .graphml"), ("no/g.html", "does not exist")],
)
def test_a_bad_file_name_is_refused(cli, name, message):
    ran = cli("path", "8", "--graph", name)
    assert (ran.code, ran.out) == (2, "") and message in ran.err


def test_a_result_without_a_graph_is_refused(tmp_path):
    with pytest.raises(kb.InputError, match="record=True"):
        kb.write_graph(tmp_path / "g.html", kb.solve(kb.ShortestPath(kb.Board.empty(4, 4))))
    assert not list(tmp_path.iterdir())
