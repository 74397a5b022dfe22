"""A search in progress."""

from typing import Any, NamedTuple

# The places in `Walk.registers`. These are set at the start:
GOAL = 0  # the node that finishes a route: the sink, or the start of a closed tour
IS_HUNGRY = 1  # whether to put off finishing, and go by Warnsdorff's rule
MOST_HITS = 2  # no move meets more others
# Where the search stands:
DEPTH, PHASE, WORK, NODES, ROUTES = range(3, 8)
VALUE = 8  # row 0 of the last route found
FLOOR = 9  # of row 0, for all the routes of this walk
SURVEYS, NEXT_SURVEY = 10, 11  # how many there were, and the NODES at which another is due
# What is known of the rest of the route:
MOST, FEWEST = 12, 13  # further squares
NEEDED, OPTIONAL = 14, 15  # squares within reach that it must take, and that it may
SURE_TURNS, SURE_MEETINGS = 16, 17
PARITY = 18  # of the number of further squares; -1 if that is open
REGISTERS = 19

BEGIN, ARRIVED, RETURNED, FAILED = range(4)
"""The phases: the head was just reached, or has one option less, or has none left."""


class Walk(NamedTuple):
    # What is asked.
    given: Any  # by edge: its state at the start
    due: Any  # by step: the node pinned to it, or -1
    when: Any  # by node: the step that it is pinned to, or -1
    first_earlier: Any  # v comes after `earlier[first_earlier[v] : first_earlier[v + 1]]`
    earlier: Any
    rank: Any  # by node: breaks ties, lowest first; less than the number of nodes
    # The route so far, by step.
    path: Any
    choice: Any  # the edge taken from there if another might have been, else -1
    mark: Any  # the length of the trail before that
    heading: Any  # of the last move up to there
    opening: Any  # of the first move
    turns: Any
    total: Any  # by step and row: standings, landings and positions
    rest: Any  # by step and row: `Rows.sure` of the unvisited nodes
    seen: Any  # by node
    # For surveys.
    stamp: Any  # by node: the last survey that reached it
    distance: Any  # by node: from the head
    queue: Any
    is_passable: Any  # by node within reach: neither the head nor a dead end
    arcs: Any  # by face: the bits of the arcs within reach
    sums: Any  # by row: what the nodes within reach add
    registers: Any
