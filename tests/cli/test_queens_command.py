import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image


def test_solving_prints_a_board_that_can_be_checked(cli):
    for command, letter in (("queens", "Q"), ("amazes", "A")):
        for flags in ([], ["--one-based"]):
            words = [command, 12, "--place", "0,2", "--block", "a1", *flags]
            ran = cli(*words)
            assert ran.code == 0 and f". . {letter} . . ." in ran.out and "\nx " in ran.out
            Path("out.txt").write_text(ran.out)
            assert cli(*words, "--check", "out.txt").code == 0


@pytest.mark.parametrize("flags", [[], ["--one-based"]])
def test_a_huge_solution_is_saved_and_checked(cli, flags):
    assert cli("queens", 150_000, "--save", "big.txt", *flags).code == 0
    assert cli("queens", 150_000, "--check", "big.txt", *flags).code == 0
    assert cli("amazes", 150_000, "--check", "big.txt", *flags).code == 1


def test_check_names_the_pair(cli):
    Path("mine.txt").write_text("1 3 0 2")
    ran = cli("queens", 4, "--piece", "amaze", "--check", "mine.txt")
    assert ran.code == 1 and "(0, 1) and (1, 3) attack each other by a knight's move" in ran.out


def test_listing(cli):
    assert cli("queens", 4, "--all").out == "1 3 0 2\n2 0 3 1\n"
    assert cli("queens", 4, "--all", "--unique", "--one-based").out == "2 4 1 3\n"
    assert cli("queens", 6, "--all", "--show").out.count("Q") == 24


def test_the_published_list_of_twelve_amazes(cli, outside):
    expected = (outside / "queens/amazes-12-from-1.txt").read_text()
    for solver in ("auto", "backtracking"):
        assert cli("amazes", 12, "--all", "--one-based", "--solver", solver).out == expected


def test_counting(cli):
    assert json.loads(cli("queens", 8, "--unique", "--json").out)["count"] == 12
    assert cli("queens", 3, "--count").code == 0
    ran = cli("queens", 30, "--count", "--time-limit", 0.05, "--json")
    assert ran.code == 3 and json.loads(ran.out)["complete"] is False


def test_show_places_one_piece_at_a_time(cli):
    out = cli("queens", 4, "--place", "2,0", "--show").out
    assert out.startswith(
        "Placed beforehand\n. . . .\n. . . .\nQ . . .\n. . . .\n\nQueen 2 on (0, 1)"
    )


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["queens", 0], 2, "at least 1"),
        (["queens", "8.5"], 2, "whole number"),
        (["queens", "5x6"], 2, "square"),
        (["queens", 10**12], 2, "at most"),
        (["queens", 10**6, "--count"], 2, "too large"),
        (["queens", 10**5, "--solver", "cpsat"], 2, "min-conflicts"),
        (["queens", 8, "--place", "8,0"], 2, "off the 8x8 board"),
        (["queens", 3], 1, "complete search"),
        (["amazes", 9], 1, "complete search"),
        (["queens", 3, "--solver", "steepest"], 3, "local optimum"),
    ],
)
def test_exit_codes(cli, words, code, message):
    ran = cli(*words)
    assert ran.code == code and message in ran.out + ran.err


def test_pictures(cli):
    for n, name, code in [(4, "board.gif", 0), (3000, "board.png", 0), (3, "board.svg", 1)]:
        assert cli("queens", n, "--place", "0,1", "--block", "0,0", "--plot", name).code == code
    assert all(x in Path("board.svg").read_text() for x in ("infeasible", "placed", "blocked"))
    with Image.open("board.gif") as animation, Image.open("board.png") as large:
        assert animation.n_frames == 4
        is_dark = np.asarray(large.convert("L"))[100:-100, 150:-250] < 128
    assert 1000 < is_dark.sum() < is_dark.size / 4  # 3,000 dots on a light board


def test_small_problems_load_no_compiler():
    script = """
import sys, knightboard as kb
for n in (8, 12, 24, 300):
    kb.solve(kb.Queens(n, piece="amaze")), kb.solve(kb.Queens(n, placed=[(3, 3)]))
kb.count(kb.Queens(10), unique=True), list(kb.solutions(kb.Queens(12, piece="amaze")))
sys.exit("numba" in sys.modules or "ortools" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
