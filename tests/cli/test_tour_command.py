import json
from pathlib import Path

import pytest
from PIL import Image


@pytest.fixture(autouse=True)
def no_start_in_the_environment(monkeypatch):
    monkeypatch.delenv("START_X", raising=False)
    monkeypatch.delenv("START_Y", raising=False)


def test_what_is_printed_or_saved_can_be_checked(cli):
    Path("map.txt").write_text(".....T\n......\n...R..\n...B..\nT.....\n......\n")
    for flags in ([], ["--show"], ["--json"]):
        ran = cli("tour", "map.txt", "--closed", "--save", "saved.txt", *flags)
        Path("printed.txt").write_text(ran.out)
        for name in ("printed.txt", "saved.txt"):
            assert (ran.code, cli("tour", "map.txt", "--closed", "--check", name).code) == (0, 0)
    wrong = cli("tour", "map.txt", "--piece", "pawn", "--check", "saved.txt")
    assert wrong.code == 1 and "is not a move of the pawn" in wrong.out


def test_exit_codes(cli):
    assert cli("tour", 99, "--closed").code == 1
    assert cli("tour", 4, "--solver", "warnsdorff").code == 3
    assert cli("tour", 4, "--count").code == 0
    for words in (["1000000"], ["8", "--piece", "0,0"], ["200", "--solver", "cpsat"]):
        assert cli("tour", *words).code == 2


def test_the_start_comes_from_the_environment_unless_given(cli, monkeypatch):
    monkeypatch.setenv("START_X", "3")
    half = cli("tour", 8)
    assert half.code == 2 and "START_Y is not set" in half.err
    monkeypatch.setenv("START_Y", "5")
    ran = cli("tour", 10, "--piece", "pawn", "--json")
    assert json.loads(ran.out)["solution"][0] == [3, 5] and "(3, 5)" in ran.err
    assert json.loads(cli("tour", 8, "--start", "0,1", "--json").out)["solution"][0] == [0, 1]
    assert json.loads(cli("path", 8, "--json").out)["solution"][0] == [0, 0]
    monkeypatch.setenv("START_Y", "e")
    assert "START_Y is 'e'" in cli("tour", 8).err


@pytest.mark.parametrize(
    ("clues", "code", "words"),
    [
        ("1 . . .\n. . . .\n. . . 8", 0, " 1  4  7 10"),
        ("1 . . .\n. . . .\n. . . 2", 1, "cannot be joined"),
        ("1 . . .\n. . . .\n. . . 1", 2, "clues.txt: the clue 1 is used twice"),
        ("1 . . .\n. . . .\n. . . 13", 2, "out of range"),
    ],
)
def test_clue_files(cli, clues, code, words):
    Path("clues.txt").write_text(clues, encoding="utf-16")
    ran = cli("tour", "3x4", "--clues", "clues.txt")
    assert ran.code == code and words in ran.out + ran.err


def test_show_prints_the_grid_after_each_move(cli):
    out = cli("tour", "3x4", "--show").out
    assert out.count("squares visited") == 12
    assert "2 of 12 squares visited\n 1  .  .  .\n .  .  2  .\n .  .  .  .\n" in out


def test_show_follows_a_wrong_grid_as_far_as_it_is_legal(cli):
    Path("grid.txt").write_text("1 4 7 10\n12 9 2 6\n3 5 11 8\n")
    ran = cli("tour", "3x4", "--check", "grid.txt", "--show")
    assert ran.code == 1 and ran.out.count("squares visited") == 4 and "move 4," in ran.out


def test_a_huge_tour_goes_to_a_file(cli):
    ran = cli("tour", 400, "--closed", "--save", "tour.txt")
    assert len(ran.out) < 500 and "tour.txt" in ran.out
    assert cli("tour", 400, "--closed", "--check", "tour.txt").code == 0


def test_pictures(cli):
    assert cli("tour", "3x10", "--closed", "--plot", "tour.svg").code == 0
    assert "closing step" in Path("tour.svg").read_text()
    assert cli("tour", 2, "--piece", "wazir", "--plot", "tour.gif").code == 0
    with Image.open("tour.gif") as animation:
        assert animation.n_frames == 4
