"""What holds for every reader: symbols survive decoding, and a wrong file is soon refused."""

import json
from pathlib import Path

import numpy as np
import pytest

from knightboard.support.files import decode
from knightboard.support.lines import Line


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["a1 → b3 → c5", "·♛\n", "...\n.♞.\n...", "5\xd76", "#,", ""])
def test_symbols_are_not_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding), "") == text


@pytest.mark.parametrize("text", ["“Été”", "·Q··", "€"])
def test_windows_1252(text):
    assert decode(text.encode("cp1252"), "") == text


@pytest.mark.parametrize(
    ("words", "row", "message"),
    [
        ("queens", ".\n", "far more than"),
        ("queens", "letting n\n", "expected ="),
        ("queens 8 --check", "1\n", "far more than"),
        ("queens 8 --check", "1 ", "far more than"),
        ("tour 8 --check", "1 2\n", "far more than"),
        ("tour 8 --check", "1 ", "far more than"),
        ("tour 8 --clues", ". .\n", "far more than"),
        ("path 8 --check", "?\n", "far more than"),
    ],
)
def test_a_huge_wrong_file_is_refused_near_its_start(cli, monkeypatch, words, row, message):
    Path("huge").write_text(row * 500_000)
    made, new = [], Line.__new__
    monkeypatch.setattr(Line, "__new__", lambda *parts: made.append(1) or new(*parts))
    ran = cli(*words.split(), "huge")
    assert ran.code == 2 and message in ran.err and 0 < len(made) < 50_000


@pytest.mark.parametrize("gap", ["\n", " ", ",\n"])
def test_the_columns_of_a_large_board_in_any_shape(cli, gap):
    cli("queens", 2000, "--save", "columns")
    Path("shaped").write_text(gap.join(Path("columns").read_text().split()))
    assert cli("queens", 2000, "--check", "shaped").code == 0


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("path 8", "abc " + ":" * 10**6 + "z"),
        ("tour 100", "-" * 10**6 + "z"),
        ("klondike 1", " " * 10**6 + "z"),
    ],
    ids=["colons", "dashes", "spaces"],
)
def test_a_long_run_of_one_sign_is_passed_over_once(cli, words, text):
    """Each of these takes hours if a pattern starts afresh at every sign."""
    Path("run").write_text(text)
    assert cli(*words.split(), "--check", "run").code == 2


@pytest.mark.parametrize("words", ["path 8", "tour 5", "queens 6"])
def test_a_solution_from_numpy_or_from_markdown(cli, words):
    np.savetxt(
        "floats", json.loads(cli(*words.split(), "--json", "--save", "text").out)["solution"]
    )
    Path("fenced").write_text(f"```text\n{Path('text').read_text()}```\n")
    for name in ("floats", "fenced"):
        assert cli(*words.split(), "--check", name).code == 0
