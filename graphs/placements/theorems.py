"""What is proved about covering a board on which every square is open."""

from knightboard.problems.placements.problem import Covering, Placement


def fewest_pieces(problem: Placement) -> tuple[int, str] | None:
    """A number of pieces that every solution has at least, and why.

    Placed pieces, blocked squares and constraints only rule coverings out, so it holds with them.
    """
    if not isinstance(problem, Covering) or not problem.board.costs.all():
        return None
    n, other = sorted(problem.board.shape)
    if problem.piece == "rook":
        return n, "fewer rooks leave a row and a column empty"
    if problem.piece != "queen" or n != other or problem.wrap != "none":
        return None
    # Spencer proved (n - 1) / 2. Finozhenok and Weakley (Australasian Journal of Combinatorics 37,
    # 2007) proved that only these two sizes meet it.
    if n in (3, 11):
        return (n - 1) // 2, "Spencer's theorem"
    return (n + 1) // 2, "the theorem of Finozhenok and Weakley"
