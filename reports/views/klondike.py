"""How Klondike looks."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from knightboard.problems.klondike.cards import face_up, is_face_down, is_red, table_text
from knightboard.problems.klondike.checker import Table
from knightboard.problems.klondike.moves import as_move
from knightboard.problems.klondike.problem import Klondike
from knightboard.reports.views.base import View
from knightboard.reports.views.scene import Scene

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_SYMBOLS = str.maketrans({"C": "♣", "D": "♦", "H": "♥", "S": "♠", "T": "10"})
# In the picture a row is 1 high, and piles are 1 apart.
_TALON_ROW = 8
_CARD_WIDTH, _CARD_HEIGHT = 0.92, 0.86
_RED, _BLACK, _GREY, _FACE_DOWN, _BADGE = "#c1272d", "#1a1a1a", "#666666", "#d5dce6", "#1f5fa8"


def _text(table: Table) -> str:
    tops = [cards[-1] for cards in table.foundations.values() if cards]
    return table_text(list(table.piles.values()), table.stock, table.waste, tops)


class KlondikeView(View[Klondike]):
    max_frames = 200  # a game is followed move by move

    def text(self, problem: Klondike, solution: Any) -> str:
        """The table before the first move; after the last it is always the same."""
        return _text(Table(problem))

    def steps(self, problem: Klondike, solution: Any) -> Iterator[str]:
        table, made = Table(problem), 0
        yield f"Start\n{_text(table)}"
        for word in solution if isinstance(solution, Sequence) else ():
            move = as_move(word)
            if move is None or table.play(move):
                return
            made += move != "recycle"
            caption = "Recycle" if move == "recycle" else f"Move {made}: {move}"
            yield f"{caption}\n{_text(table)}"

    def scene(self, problem: Klondike, state: Any, *, is_last: bool = False) -> Scene:
        table = Table(problem)
        for move in map(as_move, state or ()):
            if move is None or table.play(move):
                break
        lines = (textwrap.fill(x, 42, subsequent_indent=" " * 13) for x in _text(table).split("\n"))
        return Scene(text="\n".join(lines))

    def frames(self, problem: Klondike, solution: Any) -> list[Any]:
        """The deal comes first, before any move."""
        return [[], *super().frames(problem, solution)] if solution else [solution]

    def draw(self, axes: Axes, problem: Klondike, solution: Any) -> None:
        """A win is drawn as the deal, with when each card goes home; a part of one as its table."""
        table, made, arrivals = Table(problem), 0, {}
        rows = max(map(len, problem.piles))
        for move in solution or ():
            table.play(move)
            made += move != "recycle"
            if move.endswith("F"):
                arrivals[move[:2]] = made
        note = "Shaded cards are face down."
        if table.stock or table.waste or any(table.piles.values()):
            arrivals = {}
            if solution is not None:  # a frame: leave room, so that the picture does not jump
                rows = max(rows + 7, *map(len, table.piles.values()))
                note = f"Move {made}: {solution[-1]}" if solution else "Start"
        else:
            table = Table(problem)
            note += " Blue: the move that takes a card home for good."
        _draw_table(axes, table, arrivals, rows, note)


def _draw_table(axes: Axes, table: Table, arrivals: dict[str, int], rows: int, note: str) -> None:
    def label(x: float, y: float, text: str) -> None:
        axes.text(x, y + 0.6, text, fontsize=8, color=_GREY, va="center")

    label(0, 0, "Foundations")
    for column, cards in enumerate(table.foundations.values()):
        _draw_card(axes, column, 1, cards[-1] if cards else None, arrivals)
    label(0, 2, "Waste, top card last (white), then stock, next card first (shaded)")
    talon = table.waste + [f"<{card}>" for card in table.stock]
    for index, card in enumerate(talon):
        _draw_card(axes, index % _TALON_ROW, 3 + index // _TALON_ROW, card, arrivals)
    top = 3 + max(-(-len(talon) // _TALON_ROW), 3)
    for column, (name, pile) in enumerate(table.piles.items()):
        label(column, top, f"Pile {name}")
        for row, held in enumerate(pile or [None]):
            _draw_card(axes, column, top + 1 + row, held, arrivals)
    bottom = top + 1 + max(rows, 1)
    label(0, bottom, note)
    axes.set_xlim(-0.05, _TALON_ROW)
    axes.set_ylim(bottom + 1, 0)
    axes.set_axis_off()


def _draw_card(axes: Axes, x: int, y: int, card: str | None, arrivals: dict[str, int]) -> None:
    from matplotlib.patches import Rectangle

    fill = _FACE_DOWN if card and is_face_down(card) else "white"
    style = "-" if card else ":"
    box = Rectangle((x, y), _CARD_WIDTH, _CARD_HEIGHT, fc=fill, ec=_GREY, lw=0.6, ls=style)
    axes.add_artist(box)
    if card is None:
        return
    card, middle = face_up(card), y + _CARD_HEIGHT / 2 + 0.03
    ink = _RED if is_red(card) else _BLACK
    axes.text(x + 0.05, middle, card.translate(_SYMBOLS), color=ink, fontsize=10, va="center")
    if card in arrivals:
        right = x + _CARD_WIDTH - 0.04
        axes.text(right, middle, str(arrivals[card]), c=_BADGE, size=7, ha="right", va="center")


VIEW = KlondikeView()
