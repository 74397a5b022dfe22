"""Chessboard problems, solved exactly and by heuristics, with every answer checked.

>>> import knightboard as kb
>>> result = kb.solve(kb.ShortestPath(kb.Board.empty(8, 8), (0, 0), (7, 7)))
>>> result.status, result.objective
('optimal', 6)

Names load on first use, so importing the package is quick. `__init__.pyi` lists them.
"""

import lazy_loader as _lazy_loader

from knightboard.support import display as _display
from knightboard.support.version import VERSION as __version__  # noqa: F401

__getattr__, __dir__, __all__ = _lazy_loader.attach_stub(__name__, __file__)


def _html(item: object) -> str:
    from knightboard.reports.notebook import html

    return html(item)


_display.html = _html
