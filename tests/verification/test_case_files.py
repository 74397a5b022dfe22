import json
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import knightboard as kb
from knightboard.problems.kinds import KINDS, kind_named
from knightboard.verification.case_files import find_cases, read_case
from knightboard.verification.cases import Case
from knightboard.verification.expectation import Expected

CASE = """format = 1
source = "Counted by Gauß"

[problem]
kind = "queens"
n = 6

[expect]
count = 4
"""


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")

    def read(content, name="c.toml"):
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_case(folder / name)

    return read


def test_the_shipped_cases_cover_every_kind():
    found = find_cases([])
    kinds = Counter(entry.shipped_kind for entry in found)
    assert len(found) >= 150 and kinds.keys() == set(KINDS) and min(kinds.values()) >= 10
    assert len({entry.item.problem for entry in found}) == len(found)
    assert all(entry.item.about for entry in found)


@pytest.mark.parametrize("name", ["case-1.toml", "case-1.json"])
def test_cases_of_format_1_open(root, name):
    case = read_case(root / "tests/formats" / name)
    assert case.problem == kb.ShortestPath(kb.Board.empty(2, 3))
    assert case.expected == Expected("optimal", 1, solution=[[0, 0], [1, 2]])


def test_a_board_of_numbers_has_no_map_file():
    def file_of(costs):
        return kind_named("path").write_instance(kb.ShortestPath(kb.Board.from_array(costs)))

    assert file_of([[1, 0, 1]]) == (".txt", ".R.\n") and file_of([[1, 0, 7]]) is None


def test_a_folder_may_hold_other_files(root):
    assert len(find_cases([root / "testcases", "path"])) == len(find_cases([]))


@pytest.mark.parametrize(
    "saved",
    [
        CASE.replace("\n", "\r\n"),
        CASE.encode("utf-8-sig"),
        CASE.encode("utf-16"),
        CASE.encode("cp1252"),
        CASE.replace("\n", "  \n\n").strip(),
        CASE.replace('"queens"', '"Queens"'),
        CASE.replace("n = 6", "instance = 6"),
        CASE.replace("format = 1\n", "# a comment\n"),
        f"Six queens\n{CASE}",
    ],
)
def test_files_as_people_save_them(read, saved):
    assert read(saved) == read(CASE)
    assert read(saved).expected == Expected("feasible", count=4)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "upgrade knightboard"),
        ("format = 1", "format 1", "line 1"),
        ("[expect]", "[expected]", "unknown key 'expected'"),
        ("source", "about", "lacks the key 'source'"),
        ("count = 4", "", "needs a status"),
        ("count = 4", "count = 4.5", "whole number"),
        ("count = 4", "objective = 4", "no objective"),
        ("count = 4", 'status = "optimal"', "only be feasible"),
        ("count = 4", 'status = "unknown"', "unknown status"),
        ("count = 4", 'count = 4\nstatus = "infeasible"', "both feasible and infeasible"),
        ("count = 4", "count = 4\nsolution = [0, 1, 2, 3, 4, 5]", "not valid"),
        ("count = 4", "count = 0\nsolution = [1, 3, 5, 0, 2, 4]", "cannot be infeasible"),
        ("format = 1", 'skip = ["cspat"]', "unknown solver"),
        ('"queens"', '"amazes"', "needs the key 'instance'"),
        ('"queens"\nn = 6', '"klondike"\ninstance = 6', "not counted"),
        ("n = 6", "n = 1000000000000", "at most"),
        ("n = 6", "n = " + "[" * 100_000, "nested too deep"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named(read, old, new, message):
    with pytest.raises(kb.InputError, match=rf"c\.toml.*{message}"):
        read(CASE.replace(old, new))


def test_an_instance_is_named_from_the_folder_of_its_case(read):
    case = CASE.replace('"queens"\nn = 6', '"tour"\ninstance = "m.txt"\nclues = "clues.txt"')
    for name, text in {"m.txt": "...\n.R.\n...", "clues.txt": "1 0 0\n0 0 2\n0 0 0"}.items():
        with suppress(kb.InputError):
            read(text, name)
    assert read(case).problem.clues == (((0, 0), 1), ((1, 2), 2))


@pytest.mark.parametrize("suffix", [".toml", ".json"])
@pytest.mark.parametrize("kind", KINDS)
def test_a_written_case_reads_back(read, kind, suffix):
    for seed in range(16):
        problem = kind_named(kind).generate(Random(seed), 1 + seed)
        expected, text = Expected("feasible"), 'a "b" \\ é \U0001f600 [ 1,  2, ]'
        if seed < 3 and (result := kb.solve(problem, kind_named(kind).baseline)):
            expected = Expected(result.status, result.objective, solution=result.solution)
        case = Case("c", problem, expected, text, "about", seed, ("auto",))
        again = read(case.text(suffix), f"c{suffix}")
        assert again.problem == problem and again.to_dict() == case.to_dict()


@pytest.mark.parametrize("suffix", [".toml", ".json"])
def test_a_written_case_shows_its_board_and_keeps_squares_on_one_line(suffix):
    board = kb.Board.parse("aS\n..\n..", costs={"a": 2})  # rows that could be taken for cards
    case = Case("c", kb.Tour(board, start=(0, 1)), Expected("infeasible"), "odd\udc80\nname")
    text = case.text(suffix)
    assert re.search(r'\[\n +"[aA]S",\n +"\.\.",\n +"\.\.",?\n', text)
    assert "[0, 1]" in text and '"odd  name"' in text


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 9) | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)


@pytest.mark.parametrize("is_result", [False, True])
@given(data=st.data())
def test_any_value_gives_a_case_or_an_input_error(read, is_result, data):
    result = kb.solve(kb.ShortestPath(kb.Board.empty(3)))
    expected = Expected("optimal", 4, solution=result.solution)
    stored = (result if is_result else Case("c", result.problem, expected, "x")).to_dict()
    table = data.draw(st.sampled_from([stored, stored["problem"], stored.get("expect", stored)]))
    table[data.draw(st.sampled_from([*table, "instance", "skip", "count"]))] = data.draw(JUNK)
    with suppress(kb.InputError):
        assert isinstance(read(json.dumps(stored), "c.json").problem, kb.Problem)


@given(st.integers(0, len(CASE)), st.integers(0, 4), st.binary(max_size=4))
def test_any_damage_gives_a_case_or_an_input_error(read, at, length, noise):
    with suppress(kb.InputError):
        assert read(CASE.encode()[:at] + noise + CASE.encode()[at + length :]).problem.n >= 1
