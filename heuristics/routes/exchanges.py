"""2-opt and Or-opt on the order of a path with fixed ends, iterated with random kicks.

Only points next to a change are looked at again, and only towards their nearest neighbours.
Reversing a stretch changes its weight by the sum of its legs' skews, which `skew` keeps as prefix
sums; on a symmetric matrix they are all 0 and cost nothing.
"""

from typing import NamedTuple

from knightboard.graphs.shortest.slices import Ints
from knightboard.kernels import rng
from knightboard.kernels.integers import int64
from knightboard.kernels.jit import kernel

_LONGEST_SHIFT, _LONGEST_KICK = 3, 30


class Ordering(NamedTuple):
    weights: Ints
    neighbours: Ints  # of each point, nearest first
    order: Ints
    place: Ints  # of each point in `order`
    skew: Ints  # what reversing `order[: i + 1]` would add
    waiting: Ints  # a stack of points to look at; its length is in the last cell
    is_waiting: Ints
    is_symmetric: bool


@kernel
def improve(state: Ordering, best: Ints, random: rng.State, rounds: int, is_first: bool) -> int:
    """Descend `rounds` times, each after a kick to `best` but the very first.

    An order that is no worse becomes `best`, so that the search drifts over plateaus.
    Returns how many rounds have passed since a better one, or `rounds` if there was none.
    """
    idle, last = 0, len(best) - 1
    for at in range(rounds):
        for place in range(len(best)):
            state.order[place], state.place[best[place]] = best[place], place
        change = int64(0)
        if is_first and at == 0:
            for point in range(len(best)):
                _wake(state, point)
        else:
            first = 1 + rng.below(random, last - 2)
            middle = first + 1 + rng.below(random, min(_LONGEST_KICK, last - first - 1))
            end = middle + 1 + rng.below(random, min(_LONGEST_KICK, last - middle))
            change = _swap_change(state, first, middle, end)
            _swap(state, first, middle, end)
        _measure_skew(state)
        change += _descend(state)
        idle = 0 if change < 0 else idle + 1
        for place in range(len(best) if change <= 0 else 0):
            best[place] = state.order[place]
    return idle


def _descend(state: Ordering) -> int:
    total, waiting = 0, state.waiting
    while waiting[-1]:
        waiting[-1] -= 1
        point = waiting[waiting[-1]]
        state.is_waiting[point] = 0
        for nearest in range(state.neighbours.shape[1]):
            here, there = state.place[point], state.place[state.neighbours[point, nearest]]
            change = _two_opt(state, min(here, there), max(here, there))
            if change == 0:
                change = _or_opt(state, here, there)
            if change < 0:
                total += change
                _measure_skew(state)
                break
    return total


def _two_opt(state: Ordering, low: int, high: int) -> int:
    """Make two places adjacent by reversing a stretch, if that gains. Returns the change."""
    order, weights = state.order, state.weights
    for first in range(max(low, 1), low + 2):
        last = high - 1 + first - low
        if first < last < len(order) - 1:
            before, after = order[first - 1], order[last + 1]
            change = weights[before, order[last]] + weights[order[first], after]
            change -= weights[before, order[first]] + weights[order[last], after]
            change += state.skew[last] - state.skew[first]
            if change < 0:
                _reverse(state, first, last + 1)
                return int(change)
    return 0


def _or_opt(state: Ordering, here: int, there: int) -> int:
    """Move a few points that end at `here` to beside `there`, if that gains. Returns the change."""
    order, weights = state.order, state.weights
    for reach in range(1 - _LONGEST_SHIFT, _LONGEST_SHIFT):
        first, last = min(here, here + reach), max(here, here + reach)
        if first < 1 or last >= len(order) - 1:
            continue
        before, after = order[first - 1], order[last + 1]
        closing = (
            weights[before, after] - weights[before, order[first]] - weights[order[last], after]
        )
        for gap in range(max(there, 1), min(there + 2, len(order))):  # it goes before `gap`
            if first <= gap <= last + 1:
                continue
            is_reversed = (gap > there) != (reach >= 0)
            head, tail = (order[last], order[first]) if is_reversed else (order[first], order[last])
            left, right = order[gap - 1], order[gap]
            change = closing + weights[left, head] + weights[tail, right] - weights[left, right]
            change += is_reversed * (state.skew[last] - state.skew[first])
            if change < 0:
                if is_reversed:
                    _reverse(state, first, last + 1)
                middle = first if gap < first else last + 1
                _swap(state, min(gap, first), middle, max(gap, last + 1))
                return int(change)
    return 0


def _swap_change(state: Ordering, first: int, middle: int, end: int) -> int:
    order, weights = state.order, state.weights
    change = weights[order[first - 1], order[middle]] - weights[order[first - 1], order[first]]
    change += weights[order[end - 1], order[first]] - weights[order[middle - 1], order[middle]]
    change += weights[order[middle - 1], order[end]] - weights[order[end - 1], order[end]]
    return int(change)


def _swap(state: Ordering, first: int, middle: int, end: int) -> None:
    """Exchange the stretches `[first, middle)` and `[middle, end)`."""
    _reverse(state, first, middle)
    _reverse(state, middle, end)
    _reverse(state, first, end)


def _reverse(state: Ordering, first: int, end: int) -> None:
    order, last = state.order, end - 1
    for place in (first - 1, first, last, end):
        _wake(state, order[place])
    for step in range((end - first) // 2):
        one, other = order[first + step], order[last - step]
        order[first + step], state.place[other] = other, first + step
        order[last - step], state.place[one] = one, last - step


def _wake(state: Ordering, point: int) -> None:
    if not state.is_waiting[point]:
        state.is_waiting[point], state.waiting[state.waiting[-1]] = 1, point
        state.waiting[-1] += 1


def _measure_skew(state: Ordering) -> None:
    order, weights = state.order, state.weights
    for place in range(1, 0 if state.is_symmetric else len(order)):
        one, other = order[place - 1], order[place]
        state.skew[place] = state.skew[place - 1] + weights[other, one] - weights[one, other]
