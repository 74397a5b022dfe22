"""A file holds what its suffix says, and a hint names only flags that its command has."""

import json
import os
import re
from pathlib import Path

import pytest

import knightboard as kb

STORED = Path(__file__).parents[1] / "formats"


@pytest.mark.parametrize(
    "words",
    [
        "tour 5 --save t.csv",
        "path 8 --save route.PNG",
        "queens 6 --count --save count.csv",
        "queens 6 --all --save all.json",
        "queens 6 --all --json --save all.xlsx",
        "queens 6 --save-case case.yaml",
        "queens 6 --plot board.jpg",
        "queens 9 --count --solver join,checkpoint=parts.csv",
        "path 8 --solver bfs --graph search.dot",
        "verify queens --junit checks.json",
        "verify queens --csv checks.xlsx",
    ],
)
def test_a_suffix_of_another_format_is_refused_before_any_work(cli, words):
    ran = cli(*words.split())
    assert (ran.code, ran.out, os.listdir()) == (2, "", [])
    assert re.search(r"cannot be written as \.\w+; the name must end in \.", ran.err)


@pytest.mark.parametrize("name", ["tour", "tour.out", "tour.5x5", "tour.TXT"])
def test_a_suffix_that_names_no_format_is_taken(cli, name):
    assert cli("tour", 5, "--save", name).code == cli("tour", 5, "--check", name).code == 0


def test_the_writers_in_python_refuse_another_format(tmp_path):
    comparison = kb.load_runs(next(STORED.rglob("runs.jsonl")).parent)
    case = kb.generate("queens", instances=1)[0]
    for write, name in ((comparison.write_report, "report.pdf"), (case.save, "case.yaml")):
        with pytest.raises(kb.InputError, match="cannot be written as"):
            write(tmp_path / name)
    assert not os.listdir(tmp_path)


def test_counting_from_one_is_suggested_where_it_helps(cli):
    for text, flags, hint in [
        ("3 5 2 4", ["--one-based"], ""),
        ("1 3 0 2", ["--one-based"], "It is valid without --one-based.\n"),
        ("1 2 3 4", [], ""),
    ]:
        Path("mine").write_text(text)
        ran = cli("queens", 4, "--check", "mine", *flags)
        assert (ran.code, ran.err) == (1, hint) and "is valid" not in ran.out


def test_a_hint_names_only_flags_of_its_command(cli):
    stored = json.loads(kb.solve(kb.Queens(4)).to_json()) | {"solution": [2, 4, 1, 3]}
    Path("one.json").write_text(json.dumps(stored))
    stored = json.loads(kb.solve(kb.ShortestPath(kb.Board.empty(2))).to_json())
    stored["problem"]["board"]["rows"] = ["..", ".M"]
    Path("letter.json").write_text(json.dumps(stored))
    Path("letter.txt").write_text("..\n.M")
    for words, hint in [
        ("verify one.json", "count from 1"),
        ("verify letter.json", "give the new letter a cost"),
        ("path letter.txt", "give the new letter a cost with --cost"),
    ]:
        said = "".join(cli(*words.split())[1:])
        flags = re.findall(r"--[a-z][a-z-]+", cli(words.split()[0], "--help").out)
        assert hint in said and set(re.findall(r"--[a-z][a-z-]+", said)) <= set(flags)
