"""Waypoints in any order, as a travelling salesman's path over a matrix of distances."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from knightboard.graphs.shortest.slices import Ints
from knightboard.graphs.shortest.sweep import FAR
from knightboard.search.routes.trip import INITIAL, Trip


class Legs(NamedTuple):
    """An order takes every point once, from the first to the last. Its weight is that of its legs.

    A leg's weight includes both of its ends. That adds the same to every order, and makes the
    matrix symmetric wherever routes can be run backwards, although they pay only for landing.
    """

    weights: Ints  # [from, to]; `no_way` where there is none
    no_way: int  # more than any order that has a way for each leg
    offset: int  # an order's weight plus this is a bound on its routes, and exact without turns
    nodes: Ints  # of all points but the last

    def weight(self, order: Ints) -> int:
        return sum(self.weights[order[:-1], order[1:]].tolist())

    def bound(self, weight: int) -> int:
        """On the cost of a route, from one on the weight of an order."""
        return FAR if weight >= self.no_way else weight + self.offset


class Waypoints:
    def __init__(self, trip: Trip) -> None:
        self.trip, self.floor = trip, trip.floor(0)

    def choices(self) -> Iterator[Legs]:
        """One matrix for each way to take those on teleports: by landing, or by crossing."""
        trip, weights = self.trip, self.floor.weights
        groups = [[trip.steps.start], *map(trip.steps.nodes_on, trip.waypoints)]
        points = np.array([node for group in groups for node in group])
        into = trip.distances(weights, points)
        places = np.split(np.arange(len(points)), np.cumsum([len(x) for x in groups])[:-1])
        initial = int(trip.sums[0, INITIAL]) + self.floor.rebate * (
            trip.start in trip.steps.crossed
        )
        for choice in product(*places):
            nodes = points[list(choice)]
            legs = np.full((len(nodes) + 1,) * 2, FAR)
            legs[:-1] = into[np.ix_([*choice, -1], choice)].T + weights[nodes, None]
            # No leg leaves the end or enters the start, so these are free to mirror the others.
            legs[-1], legs[:, 0] = legs[:, -1], legs[0]
            np.fill_diagonal(legs, 0)
            no_way = int(legs.max(where=legs < FAR, initial=0)) * len(legs) + 1
            offset = initial - int(weights[nodes].sum())
            yield Legs(np.minimum(legs, no_way), no_way, offset, nodes)

    def path(self, legs: Legs, order: Ints) -> Ints | None:
        if legs.weight(order) >= legs.no_way:
            return None
        return self.trip.path_through(self.floor.weights, legs.nodes[order[:-1]].tolist())
