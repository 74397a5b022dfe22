import itertools
from random import Random

import pytest

import knightboard as kb
from knightboard.solvers.catalogue import catalogue

ROCKY = kb.Board.parse("S...\n..R.\n....\n...E")


@pytest.mark.parametrize("kind", [kb.ShortestPath, kb.LongestPath, kb.Tour])
def test_a_square_is_written_in_any_notation(kind):
    model = kb.model(kind(ROCKY))
    for square in ("b2", "2,1", "x=1,y=2", [2, 1]):
        assert model.visited[square] is model.visited.get(square) is model.visited[2, 1]
        assert model.arcs["a4", square] is model.arcs[(0, 0), (2, 1)] and square in model.visited
    assert model.first["a4"] is model.first[0, 0] and model.last["d1"] is model.last[3, 3]
    assert "c3" not in model.visited and model.visited.get((9, 9), 0) == 0


@pytest.mark.parametrize(
    ("name", "key", "message"),
    [
        ("visited", (1, 2), r"visited: \(1, 2\) is not an open square"),
        ("visited", "h8", "off the 4x4 board"),
        ("visited", 3, "must be a square"),
        ("first", "b2", r"cannot be \(2, 1\).*\(0, 0\)"),
        ("arcs", ("a4", "b4"), r"no edge from \(0, 0\) to \(0, 1\)"),
        ("arcs", ("a4", "c3"), "not an open square"),
        ("arcs", "a4", "two squares"),
        ("arcs", (0, 0), "must be a square"),
    ],
)
def test_a_missing_variable_is_explained(name, key, message):
    with pytest.raises(kb.InputError, match=message) as caught:
        getattr(kb.model(kb.LongestPath(ROCKY)), name)[key]
    assert isinstance(caught.value, KeyError)


def test_a_missing_row_is_explained():
    columns = kb.model(kb.Queens(4)).columns
    assert columns[-1] is columns[3] and len(columns[1:]) == 3
    for key, kind in ((4, IndexError), ("b3", TypeError), ((1, 2), TypeError)):
        with pytest.raises(kb.InputError, match="a row from 0 to 3") as caught:
            columns[key]
        assert isinstance(caught.value, kind)


@pytest.mark.parametrize("name", ["x.lp", "x.mps", "x.CNF", "x.json", "x.pb.gz"])
def test_export_refuses_another_format(name, tmp_path):
    with pytest.raises(kb.InputError, match=r"must end in \.pb"):
        kb.model(kb.Queens(4)).export(tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["x.pb", "x.bin", "x", "x.pbtxt", "x.TXT", "x.textproto"])
def test_export_writes_what_the_name_says(name, tmp_path):
    from google.protobuf import text_format
    from ortools.sat.cp_model_pb2 import CpModelProto

    kb.model(kb.Queens(4)).export(tmp_path / name)
    data, is_text = (tmp_path / name).read_bytes(), "t" in name.lower()
    proto = text_format.Parse(data, CpModelProto()) if is_text else CpModelProto.FromString(data)
    assert len(proto.variables) == 20


@pytest.mark.parametrize("kind", ["path", "longest", "tour", "queens"])
def test_nothing_stands_between_the_catalogue_and_the_model(kind):
    """import-linter holds what the models import, but the catalogue could still wrap one."""
    functions = [x for x in vars(catalogue(kind)["cpsat"].code()).values() if x]
    assert {x.__module__.rpartition(".")[0] for x in functions} == {"knightboard.models"}


def test_the_queens_model_finds_contradictions_and_symmetries_by_itself():
    random = Random(3)
    for n, piece in [(5, "queen"), (6, "queen")] * 30 + [(10, "amaze")] * 10:
        squares = list(itertools.product(range(n), repeat=2))
        placed = random.sample(squares, random.randrange(3))
        blocked = random.choice([random.sample(squares, 3), squares[:n], squares[::n], []])
        problem = kb.Queens(n, piece=piece, placed=placed, blocked=blocked)
        assert kb.solve(problem, "cpsat").status == kb.solve(problem, "backtracking").status
        ours, theirs = (kb.solutions(problem, x, unique=True) for x in ("cpsat", "backtracking"))
        assert sorted(ours) == list(theirs)


def test_pieces_crowded_on_few_lines_do_not_slip_a_huge_model_past_the_limit():
    problem = kb.Queens(900, placed=list(itertools.product(range(30), repeat=2)))
    assert len(kb.model(problem).cp.proto.variables) < 1000
    assert kb.solve(problem, "cpsat").status == "infeasible"
