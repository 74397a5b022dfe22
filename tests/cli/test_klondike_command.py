import json

import pytest

import knightboard as kb
from knightboard.reports.views.choice import view_of


@pytest.fixture
def endgame(root):
    return root / "testcases" / "deals" / "endgame.txt"


def test_what_is_printed_or_saved_can_be_checked(cli, tmp_path):
    solved = cli("klondike", 1, "--draw", 1, "--save", "moves.txt")
    (tmp_path / "printed.txt").write_text(solved.out)
    assert cli("klondike", 1, "--draw", 1, "--save", "result.json").code == solved.code == 0
    for name in ("moves.txt", "printed.txt", "result.json"):
        assert cli("klondike", 1, "--draw", 1, "--check", name).code == 0
    wrong = cli("klondike", 1, "--check", "moves.txt")
    assert wrong.code == 1 and "is not on top of the waste" in wrong.out
    assert json.loads(cli("klondike", "result.json", "--json").out)["problem"]["draw"] == 1


def test_exit_codes(cli):
    assert cli("klondike", 7).code == 1
    assert cli("klondike", 54, "--max-nodes", 10).code == 3
    assert cli("klondike", 0).code == cli("klondike", 1, "--draw", 2).code == 2


@pytest.mark.parametrize(
    ("card", "message"), [("", "JH is missing"), ("QH", "QH is repeated"), ("JX", "card 'JX'")]
)
def test_a_bad_card_is_named(cli, endgame, tmp_path, card, message):
    (tmp_path / "deal.txt").write_text(endgame.read_text().replace("JH", card))
    ran = cli("klondike", "deal.txt")
    assert ran.code == 2 and message in ran.err and "deal.txt" in ran.err


def test_show_prints_the_table_after_each_move(cli, endgame):
    out = cli("klondike", endgame, "--solver", "astar", "--show").out
    assert out.startswith(
        "Start\n"
        "Foundations: KC KD 7H KS\n"
        "Stock:       KH JH QH\n"
        "Waste:       --\n"
        " 1    2    3    4    5    6    7\n"
        "<8H>  TH\n"
        " 9H\n\n"
    )
    assert out.count("\nMove ") == 20 and out.isascii()
    assert "Foundations: KC KD KH KS" in out.split("Move 20: ")[1]


def test_show_stops_at_an_illegal_move(cli, endgame, tmp_path):
    (tmp_path / "moves.txt").write_text("draw recycle draw draw draw")
    ran = cli("klondike", endgame, "--check", "moves.txt", "--show")
    assert ran.code == 1 and "Move 2" in ran.out and "Move 3" not in ran.out
    assert "step 4, draw: the stock is empty" in ran.out


def test_the_picture_shows_each_card_and_when_it_goes_home(endgame):
    from matplotlib.figure import Figure

    def texts(solution):
        axes = Figure().subplots()
        view.draw(axes, problem, solution)
        return [text.get_text() for text in axes.texts]

    problem = kb.Klondike.load(endgame)
    view, moves = view_of(problem), kb.solve(problem, "astar").solution
    assert {"8♥", "9♥", "10♥", "J♥", "Q♥", "K♥", "20"} <= set(texts(moves))
    assert "20" not in texts(None)
    frames = view.frames(problem, moves)
    assert len(frames) == len(moves) + 1 and f"Move 1: {moves[0]}" in texts(frames[1])
