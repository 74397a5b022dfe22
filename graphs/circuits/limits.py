"""When a board has too many teleports to take apart into cases. It loads nothing heavy."""

from knightboard.problems.pieces import breadth
from knightboard.problems.rules import OnBoard

MOST_PAIRS = 4
_MOST_SQUARES = 2_250_000


def too_many_cases(rules: OnBoard) -> str | None:
    """Each further pair triples the cases, and each case may come to hold a graph."""
    board, pairs = rules.board, len(rules.board.pairs)
    if pairs > MOST_PAIRS:
        return f"takes up to {MOST_PAIRS} pairs of teleports"
    most = _MOST_SQUARES // 3 ** max(pairs - 1, 0) // breadth(rules.piece, board.shape, rules.wrap)
    if pairs > 1 and board.costs.size > most:
        return f"takes up to {most:,} squares with {pairs} pairs of teleports"
    return None
