"""Lower bounds for the label search, from relaxations that keep only the waypoints.

A guide prices each limit into the weights (a Lagrangian relaxation), and knows from every node and
stage the least weight that is left. With the objective priced at 0, it tells where a limit can no
longer be kept. Prices are whole numbers, so that no rounding can make a bound untrue.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from knightboard.graphs.shortest import headings
from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR, NO_FIELD, Sweeper
from knightboard.problems.terms.tables import UNBOUNDED
from knightboard.search.routes.trip import HIGH, INITIAL, LOW, Floor, Trip

OFFSET, REBATE, PRICES = range(3)  # the columns of a guide; a price for each sum follows
MAX_GUIDES = 16
MAX_ENTRIES = 2**26  # in all fields and tables
_SCALE = 360  # the objective's price: a multiple of the denominators that small weights give


class Side(NamedTuple):
    """One end of a limit, as `sign * sum <= most`. The objective is one too, with `most` 0."""

    row: int
    sign: int
    most: int
    floor: Floor


class Relaxed(NamedTuple):
    bound: int  # FAR if it proves that there is no route
    path: Ints | None


class Guides:
    """`fields[guide, 0]` leads to the end, and `fields[guide, points - point]` to a point.

    Where memory is short, the first points have none.
    """

    def __init__(self, trip: Trip) -> None:
        self.trip, self.count = trip, 0
        self.sides = [Side(0, 1, 0, trip.floor(0))]
        for row, (low, high) in enumerate(trip.sums[1:, [LOW, HIGH]].tolist(), 1):
            ends = [(sign, most) for sign, most in ((1, high), (-1, -low)) if most < UNBOUNDED]
            self.sides += [Side(row, sign, most, trip.floor(row, sign)) for sign, most in ends]
            trip.budget.check()
        nodes, points = trip.steps.nodes, len(trip.errands.points)
        stages = 2**trip.errands.stage_bits
        fields = min(points + trip.errands.returns_to_start, max(MAX_ENTRIES // 2 // nodes, 1))
        room = max(MAX_ENTRIES // (fields * nodes + stages * points), 1)
        room = min(room, MAX_GUIDES, 2 + 7 * len(self.sides[1:]))
        self.fields = np.empty((room, fields, nodes), np.int64)
        self.rests = np.empty((room, stages, points), np.int64)
        self.table = np.zeros((room, PRICES + len(trip.sums)), np.int64)
        self._has_turns = any(x.floor.turn for x in self.sides) and headings.fits(trip.steps)
        self._turning: headings.TurningSweeper | None = None
        self.can_improve = self._has_turns or len(self.sides) > 1  # by `priced`
        self._cuts: list[list[int]] = []  # of each relaxed path: by how much it exceeds each side

    def first(self) -> Relaxed:
        """The best route but for the limits. Where there are waypoints, it makes no guide yet."""
        trip, (objective, *_) = self.trip, self.sides
        if not trip.errands.known:
            return self._add({0: 1})
        into = trip.distances(objective.floor.weights, trip.errands.points)
        return self._relaxed({0: 1}, trip.sweeper, objective.floor.weights, into, self.rests[0])

    def basic(self) -> Iterator[Relaxed]:
        """Make the guide of the objective, and that of each limit whose sum never falls."""
        if not self.count:
            yield self._add({0: 1})
        for at, side in enumerate(self.sides):
            if at and side.floor.least >= 0 < side.floor.greatest and self._has_room({at: 1}, 2):
                yield self._add({at: 1})

    def priced(self) -> Iterator[Relaxed]:
        """Look for the best prices, one limit at a time, by Kelley's cutting planes.

        Each relaxed path is a plane above the bound, as a function of the prices. The next price
        is where the lowest plane is highest. With one limit, this is Handler and Zang's method.
        From here on, fields pay for turns too, which makes them many times slower.
        """
        if self._has_turns:
            trip = self.trip
            self._turning = headings.TurningSweeper(trip.steps, trip.is_open, trip.budget)
            for at, side in enumerate(self.sides):
                if side.floor.turn and side.floor.least >= 0 and self._has_room({at: 1}, 1):
                    yield self._add({at: 1})
        greatest = max(max(x.floor.greatest, -x.floor.least) for x in self.sides)
        scale = _SCALE * max(greatest // max(self.sides[0].floor.greatest, 1), 1)
        prices, has_moved = {0: scale}, bool(self._cuts)
        while has_moved:
            has_moved = False
            for at in range(1, len(self.sides)):
                better = prices | {at: self._best_price(prices, at)}
                if self._lowest_plane(better) > self._lowest_plane(prices):
                    # If every path so far breaks the limits as priced, perhaps all paths do.
                    limits = better | {0: 0}
                    if self._lowest_plane(limits) <= 0 or self._weights_fall(limits):
                        limits = prices = better
                    common = math.gcd(*limits.values())
                    reduced = {side: price // common for side, price in limits.items() if price}
                    if not self._has_room(reduced, 1):
                        return
                    has_moved = True
                    yield self._add(reduced)

    def _lowest_plane(self, prices: dict[int, int]) -> int:
        return min(sum(price * cut[at] for at, price in prices.items()) for cut in self._cuts)

    def _best_price(self, prices: dict[int, int], at: int) -> int:
        """The least price with the highest lowest plane, of those that leave no weight below 0."""
        self.trip.budget.check()
        floor = self.sides[at].floor
        low, high = 0, prices[0] * max(cut[0] for cut in self._cuts) + prices[0]
        if floor.least < 0:
            falls = floor.weights < 0
            others = self._weights(prices | {at: 0})
            high = int((others[falls] // -floor.weights[falls]).min())
        while low < high:
            middle = (low + high) // 2
            here, further = (self._lowest_plane(prices | {at: x}) for x in (middle, middle + 1))
            low, high = (middle + 1, high) if further > here else (low, middle)
        return prices.get(at, 0) if self._weights_fall(prices | {at: low}) else low

    def _weights_fall(self, prices: dict[int, int]) -> bool:
        may_fall = any(price and self.sides[at].floor.least < 0 for at, price in prices.items())
        return may_fall and bool(self._weights(prices).min() < 0)

    def _has_room(self, prices: dict[int, int], share: int) -> bool:
        """Whether such a guide fits into one `share` of the memory, and its sums into a word."""
        trip, size = self.trip, 0
        length = trip.steps.nodes * (len(trip.errands.stops) + 1)
        for at, price in prices.items():
            row, _, most, floor = self.sides[at]
            fixed = abs(most) + abs(int(trip.sums[row, INITIAL])) - floor.rebate
            size += price * ((max(floor.greatest, -floor.least) + floor.turn) * length + fixed)
        return self.count * share < len(self.table) + share - 1 and size < FAR // 4

    def _weights(self, prices: dict[int, int]) -> Ints:
        parts = [(price, self.sides[at].floor.weights) for at, price in prices.items()]
        total = parts[0][1] if parts[0][0] == 1 else parts[0][1] * parts[0][0]
        for price, weights in parts[1:]:
            total = total + price * weights
        return total

    def _add(self, prices: dict[int, int]) -> Relaxed:
        trip, weights = self.trip, self._weights(prices)
        fields, row, points = self.fields[self.count], self.table[self.count], trip.errands.points
        for at, price in prices.items():
            side = self.sides[at]
            row[PRICES + side.row] += price * side.sign
            row[OFFSET] -= price * side.most
            row[REBATE] += price * side.floor.rebate
        sweeper, turn = trip.sweeper, sum(x * self.sides[at].floor.turn for at, x in prices.items())
        if turn and self._turning:
            sweeper, weights = self._turning, self._turning.weigh(weights, turn)
        into = np.zeros((len(points) + 1, len(points)), np.int64)
        for point in range(not trip.errands.returns_to_start, len(points) + 1):
            goals = trip.steps.ends if point == len(points) else [points[point]]
            field = fields[len(points) - point] if len(points) - point < len(fields) else NO_FIELD
            into[point] = sweeper.distances(weights, points, goals, field)
        self.count += 1
        return self._relaxed(prices, sweeper, weights, into, self.rests[self.count - 1])

    def _relaxed(
        self, prices: dict[int, int], sweeper: Sweeper, weights: Ints, into: Ints, rest: Ints
    ) -> Relaxed:
        trip, errands = self.trip, self.trip.errands
        errands.plan(into, rest)
        if (total := int(rest[errands.first_stage, 0])) >= FAR:
            return Relaxed(FAR, None)
        if errands.known:
            path = trip.path_through(weights, errands.order(into, rest), sweeper)
        else:
            path = sweeper.path(trip.steps.start)
        may_cross, cut = trip.start in trip.steps.crossed, []
        turns = trip.turns(path) if self._has_turns else 0
        for at, (row, sign, most, floor) in enumerate(self.sides):
            fixed = sign * int(trip.sums[row, INITIAL]) + floor.rebate * may_cross - most
            cut.append(fixed + int(floor.weights[path[1:]].sum()) + floor.turn * turns)
            total += prices.get(at, 0) * fixed
        self._cuts.append(cut)
        return Relaxed(-(-total // prices[0]) if 0 in prices else FAR if total > 0 else -FAR, path)
