import json
import pickle
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knightboard as kb
from knightboard.problems.klondike.cards import DECK
from knightboard.problems.klondike.moves import read_moves, write_moves

DEALS = files("knightboard.testcases") / "deals"
LIST = " ".join(DECK)
DEAL = kb.Klondike.parse(LIST)
PYSOL = str(DEAL)
MIDGAME = kb.Klondike(["<QH> KH", "", "KS"], "KC", waste="QS JS", foundations="QC KD JH TS", draw=1)


def solvitaire(deal):
    def spell(card):
        card = card.replace("T", "10")
        return card[1:-2] + card[-2].lower() if "<" in card else card

    piles = [[spell(card) for card in pile] for pile in deal.piles]
    return {"tableau piles": piles, "stock": [spell(card) for card in deal.stock[::-1]]}


def test_a_deck_list_is_dealt_pile_by_pile():
    assert DEAL.piles[:3] == (("AC",), ("<2C>", "3C"), ("<4C>", "<5C>", "6C"))
    assert (DEAL.stock[0], len(DEAL.stock), DEAL.draw) == (DECK[28], 24, 3)


def test_numbered_deals_are_those_of_pysol():
    # Below 32,000 the shuffle is that of Microsoft FreeCell, whose first deal is well known.
    deal = kb.Klondike.from_number(1)
    assert " ".join(pile[0] for pile in deal.piles[:0:-1]) == "<JD> <2D> <9H> <JC> <5D> <7H>"
    assert kb.Klondike.from_number(32_001) != kb.Klondike.from_number(10**20 - 1)


def test_deal_32000_is_the_first_of_the_mersenne_twister():
    assert kb.Klondike.from_number(32_000).stock[:4] == ("AD", "QH", "TC", "4C")


@pytest.mark.parametrize("number", [0, -1, 10**20, 1.5, "1", True])
def test_bad_numbers_are_refused(number):
    with pytest.raises(kb.InputError, match="deal's number"):
        kb.Klondike.from_number(number)


def test_our_three_files_hold_one_deal():
    deals = {
        kb.Klondike.load(DEALS / name) for name in ("deck.txt", "pysol.txt", "solvitaire.json")
    }
    assert len(deals) == 1


@pytest.mark.parametrize(
    "text",
    [
        PYSOL,
        PYSOL.lower().replace(" ", "\t"),
        "My deal, as dealt\n\n# a comment\n" + PYSOL.replace("\n", "  \r\n\r\n"),
        "\n".join(",".join(f'"{x}"' for x in line.split()) + ",," for line in PYSOL.split("\n")),
        PYSOL.replace("\n", "\n: "),
        PYSOL + "\nFoundations: H-0 C-0 D-0 S-0",
        "\n".join(DECK),
        "card\n" + ";".join(DECK).lower(),
        LIST.replace("T", "10").translate(str.maketrans("CDHS", "♣♦♥♠")).replace("♥", "♥\ufe0f"),
        json.dumps(DECK),
        json.dumps(solvitaire(DEAL), indent=1),
        "Deal of the day\n# a comment\n" + json.dumps(solvitaire(DEAL)),
        DEAL.to_json(),
        json.dumps({"format": 1, "problem": DEAL.to_dict(), "solution": None}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_deal_as_people_save_it(text, encoding, tmp_path):
    (tmp_path / "deal").write_bytes(text.encode(encoding))
    assert kb.Klondike.load(tmp_path / "deal") == DEAL


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LIST.replace("7H ", ""), "7H is missing"),
        (LIST.replace("7H", "2C"), r"2C is repeated \(pile 2 and the stock\); 7H is missing"),
        (LIST + " KS", "KS is repeated"),
        (LIST.replace("7H", "\n7X"), "line 2: unknown card '7X'"),
        ("\n".join(DECK).replace("AC", "14C"), "line 1: unknown card '14C'"),
        ("\n".join(DECK).replace("AC", "ace"), "AC is missing.*line 1 was read as a title"),
        (f"{LIST}\n{LIST}", "104 cards"),
        ("", "no cards"),
        (PYSOL.replace("<2C>", "2C"), "pile 2 has 3C on the face-up 2C"),
        (PYSOL.replace(" 3C", " <3C>"), "pile 2 ends with 3C face down"),
        (PYSOL.replace("Talon:", ""), "needs `Talon:`"),
        (PYSOL.replace(" 3C", "\n3C"), "line 9: an eighth pile"),
        (f"{PYSOL}\n{PYSOL}", "line 9: a second `Talon:`"),
        (json.dumps(solvitaire(DEAL)).replace("2c", "2C"), "lower-case suit means face down"),
        (json.dumps(solvitaire(DEAL)).replace('"KS"', "13"), "unknown card 13"),
        (json.dumps(solvitaire(DEAL) | {"cells": []}), "unknown key 'cells'"),
        ('{"format": 1, "kind": "queens", "n": 8}', "not a deal"),
        ('{"format": 99, "kind": "klondike"}', "upgrade"),
        ('{"a":' * 100_000, "nested"),
    ],
    ids=lambda value: value[-25:],
)
def test_a_bad_deal_is_refused_by_name(text, message):
    with pytest.raises(kb.InputError, match=message):
        kb.Klondike.parse(text)


@pytest.mark.parametrize(
    "change",
    [
        {"draw": 2},
        {"draw": True},
        {"piles": "KH"},
        {"piles": [[]] * 8},
        {"piles": [None]},
        {"stock": {"KC"}},
        {"stock": iter(lambda: "KC", None)},
        {"foundations": "QC JC KD JH TS"},
        {"foundations": "KC KD JH TS"},
    ],
)
def test_bad_arguments_are_refused(change):
    parts = {key: value for key, value in MIDGAME.to_dict().items() if key != "kind"}
    with pytest.raises(kb.InputError):
        kb.Klondike(**parts | change)


def test_a_game_in_progress_round_trips():
    assert kb.Klondike.parse(str(MIDGAME), draw=1) == MIDGAME
    assert (
        kb.Klondike.parse(MIDGAME.to_json()) == kb.Klondike.from_json(MIDGAME.to_json()) == MIDGAME
    )
    assert kb.Klondike.parse(MIDGAME.to_json(), draw=3).draw == 3
    assert {pickle.loads(pickle.dumps(MIDGAME)), MIDGAME} == {MIDGAME}
    home = [card for card in DECK if card not in "QH KH KS KC QS JS"]
    for foundations in (home, list(MIDGAME.foundations)):
        data = solvitaire(MIDGAME) | {"waste": ["QS", "JS"], "foundations": foundations}
        assert kb.Klondike.parse(json.dumps(data), draw=1) == MIDGAME


MOVES = ["draw", "TH:3>5", "recycle", "AS:W>F", "KD:F>1"]


@pytest.mark.parametrize(
    "text",
    [
        write_moves(MOVES),
        "My best game\n" + "\n".join(MOVES).upper(),
        "step,move\n" + "\n".join(f'{n},"{move}"' for n, move in enumerate(MOVES, 1)),
        "1. draw  # first\n2. 10♥: 3 -> 5\n\n3. recycle; as:w>f\tKD:F>1",
        repr(MOVES),
    ],
)
def test_moves_as_people_write_them(text):
    assert read_moves(text, "moves") == MOVES


@pytest.mark.parametrize("first", ["darw", "recylce", "draw darw", "TH:3-5", "XH:3>5"])
def test_a_mistyped_first_move_is_not_a_title(first):
    with pytest.raises(kb.InputError, match="line 1"):
        read_moves(f"{first}\ndraw\ndraw", "moves")


def test_no_moves_round_trip():
    assert read_moves(write_moves([]), "moves") == []


@settings(max_examples=300)
@given(st.data())
def test_damaged_text_gives_a_problem_or_an_input_error(data):
    samples = [LIST, str(MIDGAME), MIDGAME.to_json(), json.dumps(solvitaire(DEAL)), " ".join(MOVES)]
    text = data.draw(st.sampled_from(samples))
    junk = st.text(max_size=4) | st.sampled_from(["null", "[]", "{}", "7", '""', "\n", "<", "-"])
    at, length = data.draw(st.integers(0, len(text))), data.draw(st.integers(0, 8))
    text = text[:at] + data.draw(junk) + text[at + length :]
    for read, kind in ((kb.Klondike.parse, kb.Klondike), (lambda x: read_moves(x, "moves"), list)):
        try:
            assert isinstance(read(text), kind)
        except kb.InputError as error:
            assert len(str(error)) < 500
