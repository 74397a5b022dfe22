"""No position from which a full deal is won may be called lost.

Each paragraph of `winning_lines.txt` is a deal's number, its draw and a win. The wins come from a
randomised search that prunes nothing, so they ignore the solvers' rules. The deals were picked
because a slightly bolder rule loses them somewhere along the line.
"""

from pathlib import Path
from random import Random

import pytest

import knightboard as kb
from knightboard.problems.klondike.checker import Table
from knightboard.search.klondike import bits
from knightboard.search.klondike.game import Game

PARAGRAPHS = Path(__file__).with_name("winning_lines.txt").read_text().split("\n\n")
LINES = {f"{deal}-draw-{draw}": moves for deal, draw, *moves in map(str.split, PARAGRAPHS)}


def position(table):
    tops = [cards[-1] for cards in table.foundations.values() if cards]
    piles = list(table.piles.values())
    return kb.Klondike(piles, table.stock, waste=table.waste, foundations=tops, draw=table.draw)


def positions_along(name):
    """Each position of a line, with the moves that win from it."""
    number, draw = map(int, name.split("-draw-"))
    table, moves = Table(kb.Klondike.from_number(number, draw=draw)), LINES[name]
    for made, move in enumerate(moves):
        yield position(table), moves[made:]
        assert table.play(move) is None


def detour(problem, random):
    """A position some random moves away, and the moves that lead back."""
    table, back = Table(problem), []
    for _ in range(150):
        source, target = random.sample("1234567F", 2)
        if source == "F":
            cards = [suit[-1] for suit in table.foundations.values() if suit]
        else:  # the first face-up card could not come back
            cards = [card for card in table.piles[source] if "<" not in card][1:]
        if cards and table.play(f"{(card := random.choice(cards))}:{source}>{target}") is None:
            back.insert(0, f"{card}:{target}>{source}")
    return position(table), back


@pytest.mark.parametrize("name", LINES)
def test_no_position_on_a_winning_line_is_a_dead_end(name):
    for problem, _ in positions_along(name):
        game = Game(problem)
        _, locked, anchors, talon, _, home = game.start
        assert not bits.is_dead_end(game.deal, locked, anchors, talon, home), f"\n{problem}"


@pytest.mark.parametrize("name", LINES)
def test_auto_wins_from_a_winning_line_and_its_detours(name):
    random, detours = Random(name), 0
    for problem, moves in list(positions_along(name))[::16]:
        aside, back = detour(problem, random)
        detours += aside != problem
        assert kb.check(aside, back + moves)
        for start in (problem, aside):
            assert kb.solve(start).solution, f"\n{start}"
    assert detours


@pytest.mark.parametrize("name", LINES)
def test_astar_needs_no_more_moves_than_the_end_of_a_winning_line(name):
    for problem, moves in list(positions_along(name))[-48::16]:
        result = kb.solve(problem, "astar")
        assert result.status == "optimal", f"\n{problem}"
        assert result.objective <= kb.check(problem, moves).objective, f"\n{problem}"
