"""The weights of Klondike's `bestfirst`."""

from knightboard.solvers.entry import Option

WEIGHTS = (
    Option("foundation", float, 1, "the weight of each card not on the foundations"),
    Option("hidden", float, 4, "the penalty for each face-down card"),
    Option("blocked", float, 2, "the penalty for each card dealt above a lower one of its suit"),
    Option("empty", float, 1, "the bonus for each empty pile"),
)
