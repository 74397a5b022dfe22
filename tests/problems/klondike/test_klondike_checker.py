from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.klondike.cards import DECK, is_face_down
from knightboard.problems.klondike.checker import Table
from knightboard.problems.klondike.kind import KLONDIKE
from knightboard.problems.klondike.moves import read_moves
from knightboard.problems.klondike.problem import cards_left
from knightboard.search.klondike.game import Game
from knightboard.search.klondike.space import every_move

GAME = kb.Klondike(["<JH> KH QS", "KS", "QH"], "KC QC JC KD", foundations="TC QD TH JS")
WIN = read_moves(
    "QS:1>F KS:2>F KH:1>2 JH:1>F QH:3>F KH:2>F draw JC:W>F QC:W>F KC:W>F draw KD:W>F", "the test"
)


def test_a_win_counts_its_moves_but_not_recycles():
    assert kb.check(GAME, WIN).objective == 12
    assert kb.check(GAME, ["draw", "draw", "recycle", *WIN]).objective == 14
    assert kb.check(GAME, ["JS:F>3", "JS:3>F", *WIN]).objective == 14
    assert kb.check(GAME, np.array([move.lower() for move in WIN]))


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("draw draw draw", "step 3, draw: the stock is empty"),
        ("draw recycle", "the stock is not empty"),
        ("draw JC:W>F QC:W>F KC:W>F draw KD:W>F recycle", "the waste is empty"),
        ("draw QC:W>F", "QC is not on top of the waste"),
        ("TS:F>3", "TS is not on top of its foundation"),
        ("JH:1>F", "JH is face down"),
        ("QS:2>F", "QS is not in pile 2"),
        ("KH:1>F", "KH lies under QS"),
        ("KS:2>F", "KS is not next"),
        ("QH:3>4", "only a king"),
        ("QS:1>2", "QS cannot lie on KS"),
        ("TC:F>3", "TC cannot lie on QH"),
        ("KS:2>2", "there already"),
        ("TC:F>F", "there already"),
        ("KS:2>W", "to the waste"),
        ("KS:2>8", "no pile 8"),
        ("KS:0>4", "no pile 0"),
        ("KS:2>44", "is not a move"),
        (" ".join(WIN[:-1]), "1 card not on"),
        (" ".join([*WIN, "KD:F>1"]), "1 card not on"),
    ],
)
def test_the_first_broken_rule_is_named(moves, reason):
    verdict = kb.check(GAME, moves.split())
    assert not verdict and reason in verdict.reason


@pytest.mark.parametrize(
    "junk", [None, 7, "draw", b"", {}, set(WIN), [None], [1.5], [WIN], np.array(3), np.eye(2)]
)
def test_junk_is_invalid(junk):
    assert not kb.check(GAME, junk)


def test_no_move_of_a_shortest_win_can_be_dropped_or_repeated():
    for at in range(len(WIN)):
        assert not kb.check(GAME, WIN[:at] + WIN[at + 1 :])
        assert not kb.check(GAME, WIN[: at + 1] + WIN[at:])


@pytest.mark.parametrize("seed", range(6))
def test_the_checker_and_the_solvers_allow_the_same_moves(seed):
    """Along a random game, try every move that can be spelt."""
    random = Random(seed)
    problem = KLONDIKE.generate(random, 6 + 2 * seed, draw=1 + seed % 2 * 2)
    game, played = Game(problem), []
    state = game.start

    def replayed():
        table = Table(problem)
        assert not any(table.play(move) for move in played)
        return table

    for _ in range(12):
        table, legal = replayed(), set()
        spaces = [name for name, pile in table.piles.items() if not pile]
        kings = {pile[0] for pile in table.piles.values() if pile and pile[0][0] == "K"}
        places = "1234567WF"
        for move in [
            "draw",
            "recycle",
            *(f"{c}:{a}>{b}" for c in DECK for a in places for b in places),
        ]:
            if table.play(move) is None:
                table = replayed()
                is_renumbering = move[-1] in spaces[1:] or (move[:2] in kings and move[-1] != "F")
                legal |= set() if is_renumbering else {move}
        options = list(every_move(game, state))
        assert {name.split()[0] for name, _, _ in options} == legal
        if options:
            name, state, _ = random.choice(options)
            played += name.split()


def test_generated_endgames_repeat_and_shrink_to_nothing():
    def measure(problem):
        hidden = sum(is_face_down(card) for pile in problem.piles for card in pile)
        return cards_left(problem), hidden, len(problem.waste)

    for size in (1, 2, 5, 8, 30):
        problem = KLONDIKE.generate(Random(size), size)
        assert problem == KLONDIKE.generate(Random(size), size) and problem.draw == 3
        assert min(3 * size - 2, 52) <= cards_left(problem) <= 3 * size
        while simpler := list(KLONDIKE.shrink(problem)):
            assert all(measure(other) < measure(problem) for other in simpler)
            problem = simpler[0]
        assert cards_left(problem) == 0
