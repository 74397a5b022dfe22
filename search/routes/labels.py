"""Labels, for kernels: how one grows by a step, and when one is as good as another.

A label is the row of all that a route's future depends on: its node, its last move, the amount of
each sum, its progress on the errands, and bits for the tracked moves and squares that it has used.
"""

from typing import NamedTuple

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.steps import MAY_CROSS, NO_MOVE, SPECIAL, Arcs
from knightboard.graphs.shortest.sweep import FAR
from knightboard.kernels.jit import inlined
from knightboard.search.routes.errands import (
    FIRST,
    LENGTH,
    MASK,
    OTHER_POINT,
    POINT,
    SHIFT,
    SQUARE,
    WORD,
)
from knightboard.search.routes.guides import OFFSET, PRICES, REBATE
from knightboard.search.routes.trip import CAP, EXCLUDED, HIGH, LOW, MOST, SENSE, TURN

# A label's columns. SAME is the label that stands for it: itself, an equal one, or NONE. The sums
# begin with COST; then come the words of the errands, the tracked moves and the tracked squares.
NODE, PARENT, NEXT, SAME, LAST, BOUND, ARRIVED, COST = range(8)
LOWER, HIGHER, COLUMN, BIT = range(4)  # of a mark: a tracked move, or with LOWER NONE a square
NONE = -1
NEITHER, BETTER, WORSE, EQUAL = range(4)


class Rules(NamedTuple):
    arcs: Arcs  # SPECIAL marks the squares that errands or `marks` name
    extras: Ints
    weights: Ints
    sums: Ints
    errands: Ints
    stops: Ints
    marks: Ints
    mirrors: Ints  # two marks, of which a route needs both or neither
    guides: Ints
    fields: Ints
    rests: Ints
    end: int
    known: int  # how many errands the guides know
    seen: int  # the first column of the tracked squares
    largest: int  # the size of an amount at which a guide's sum could overflow


def square_of(rules: Rules, node: int) -> int:
    squares = len(rules.arcs.flags) - len(rules.extras)
    return node if node < squares else rules.extras[node - squares]


def extend(rules: Rules, labels: Ints, old: int, new: int, node: int, direction: int) -> bool:
    """Write into row `new` the label `old` after a step. False if no solution can follow."""
    last, sums = labels[old, LAST], rules.sums
    turns = direction != NO_MOVE and last != NO_MOVE and direction != last
    for row in range(len(sums)):
        amount = labels[old, COST + row] + rules.weights[row, node] + turns * sums[row, TURN]
        if amount > sums[row, MOST]:
            return False
        labels[new, COST + row] = min(amount, sums[row, CAP])
    for column in range(COST + len(sums), labels.shape[1]):
        labels[new, column] = labels[old, column]
    if rules.arcs.flags[node] & SPECIAL and not _mark(rules, labels, old, new, node, direction):
        return False
    bound = labels[old, BOUND]
    for guide in range(len(rules.guides)):
        total = _left(rules, guide, node, labels[new, COST + len(sums)])
        if total >= FAR:
            return False
        total += rules.guides[guide, OFFSET]
        total += rules.guides[guide, REBATE] if rules.arcs.flags[node] & MAY_CROSS else 0
        for row in range(len(sums)):
            total += rules.guides[guide, PRICES + row] * labels[new, COST + row]
        scale = rules.guides[guide, PRICES]
        if scale == 0:
            if total > 0:
                return False
        elif bound == -FAR or total > bound * scale:
            bound = -(-total // scale)
    labels[new, NODE], labels[new, PARENT], labels[new, BOUND] = node, old, bound
    labels[new, LAST], labels[new, ARRIVED] = last if direction == NO_MOVE else direction, 0
    return True


def _mark(rules: Rules, labels: Ints, old: int, new: int, node: int, direction: int) -> bool:
    """Note the progress and the tracked things of a step. False if it repeats a tracked square."""
    square, source = square_of(rules, node), square_of(rules, labels[old, NODE])
    errands, marks = rules.errands, rules.marks
    for errand in range(len(errands)):
        done = _done(rules, labels, new, errand)
        if done < errands[errand, LENGTH]:
            is_next = rules.stops[errands[errand, FIRST] + done, SQUARE] == square
            column = COST + len(rules.sums) + errands[errand, WORD]
            labels[new, column] += is_next << errands[errand, SHIFT]
    for mark in range(len(marks)):
        if marks[mark, LOWER] == NONE:
            is_used = marks[mark, HIGHER] == square
            if is_used and labels[new, marks[mark, COLUMN]] & marks[mark, BIT]:
                return False
        else:
            is_used = direction != NO_MOVE and marks[mark, LOWER] == min(source, square)
            is_used &= marks[mark, HIGHER] == max(source, square)
        labels[new, marks[mark, COLUMN]] |= is_used * marks[mark, BIT]
    return True


def _done(rules: Rules, labels: Ints, label: int, errand: int) -> int:
    word = labels[label, COST + len(rules.sums) + rules.errands[errand, WORD]]
    return word >> rules.errands[errand, SHIFT] & rules.errands[errand, MASK]


@inlined
def _left(rules: Rules, guide: int, node: int, word: int) -> int:
    """A guide's least weight from a node: to some next stop, and from there by its plan."""
    errands, rests, fields = rules.errands, rules.rests, rules.fields
    stage, least, is_done = word & rests.shape[1] - 1, FAR, True
    for errand in range(rules.known):
        done = stage >> errands[errand, SHIFT] & errands[errand, MASK]
        if done < errands[errand, LENGTH]:
            is_done, after = False, stage + (1 << errands[errand, SHIFT])
            for which in range(POINT, OTHER_POINT + 1):
                point = rules.stops[errands[errand, FIRST] + done, which]
                field = rests.shape[2] - point
                way = fields[guide, field, node] if field < fields.shape[1] else 0
                least = min(least, way + rests[guide, after, point])
    return fields[guide, 0, node] if is_done else least


def is_solution(rules: Rules, labels: Ints, label: int) -> bool:
    if square_of(rules, labels[label, NODE]) != rules.end:
        return False
    holds, sums, marks = True, rules.sums, rules.marks
    for row in range(len(sums)):
        amount = labels[label, COST + row]
        holds &= sums[row, LOW] <= amount <= sums[row, HIGH] and amount != sums[row, EXCLUDED]
    for errand in range(len(rules.errands)):
        holds &= _done(rules, labels, label, errand) == rules.errands[errand, LENGTH]
    for pair in range(len(rules.mirrors)):
        one, other = rules.mirrors[pair, 0], rules.mirrors[pair, 1]
        lacks_one = labels[label, marks[one, COLUMN]] & marks[one, BIT] == 0
        holds &= lacks_one == (labels[label, marks[other, COLUMN]] & marks[other, BIT] == 0)
    return holds


def compare(rules: Rules, labels: Ints, one: int, other: int, keeps_ties: bool) -> int:
    """BETTER if every way on from `other` is as good from `one`; if `keeps_ties`, cheaper.

    Where their last moves differ, the next move may be a turn for either one alone.
    """
    if labels[one, NODE] != labels[other, NODE]:
        return NEITHER
    sums, differs = rules.sums, labels[one, LAST] != labels[other, LAST]
    is_better = is_worse = True
    for row in range(len(sums)):
        lead = labels[other, COST + row] - labels[one, COST + row]
        risk = differs * abs(sums[row, TURN])
        if sums[row, SENSE] == 0 and (lead or risk):
            return NEITHER
        is_better &= lead * sums[row, SENSE] >= risk
        is_worse &= -lead * sums[row, SENSE] >= risk
    for column in range(COST + len(sums), labels.shape[1]):
        mine, theirs = labels[one, column], labels[other, column]
        if column < rules.seen and mine != theirs:
            return NEITHER
        is_better &= mine & ~theirs == 0
        is_worse &= theirs & ~mine == 0
    if is_better and is_worse:
        return EQUAL
    if keeps_ties and abs(labels[other, COST] - labels[one, COST]) == differs * abs(sums[0, TURN]):
        return NEITHER
    return BETTER if is_better else WORSE if is_worse else NEITHER
