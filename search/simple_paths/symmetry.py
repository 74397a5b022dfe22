"""What `Symmetric` asks of each edge."""

import numpy as np
from numpy.typing import NDArray

from knightboard.graphs.tours.graph import Integers
from knightboard.search.simple_paths.net import Edges


def images_of(edges: Edges, symmetries: list[str], is_tour: bool) -> Integers:
    """By edge and symmetry: the edge that must go with it, or -1 if no route can have it.

    An edge that is no move is its own image.
    """
    images = np.repeat(np.arange(len(edges.ends))[:, None], len(symmetries), axis=1)
    for column, name in enumerate(symmetries):
        goes_to = edges.nodes(_mirrored(edges, name))
        image = edges.between(*goes_to[edges.ends[edges.is_move]].T)
        is_possible = edges.is_move[image]
        if not edges.is_teleport.any():
            is_possible &= _may_be_used(edges, goes_to, 4 if name == "quarter-turn" else 2, is_tour)
        images[edges.is_move, column] = np.where(is_possible, image, -1)
    return images


def _mirrored(edges: Edges, name: str) -> Integers:
    squares = edges.graph.squares
    flipped = np.array(edges.shape) - 1 - squares
    row, column = {
        "half-turn": (flipped[:, 0], flipped[:, 1]),
        "quarter-turn": (flipped[:, 1], squares[:, 0]),
        "left-right": (squares[:, 0], flipped[:, 1]),
        "top-bottom": (flipped[:, 0], squares[:, 1]),
        "diagonal": (squares[:, 1], squares[:, 0]),
    }[name]
    return np.stack([row, column], axis=1)


def _may_be_used(edges: Edges, goes_to: Integers, order: int, is_tour: bool) -> NDArray[np.bool_]:
    """By move, whether a route without crossings could have it, under a map of this order.

    The map must take the route to itself as a graph. So it leaves every square of it in place; or
    it reverses it about a *pivot*, a square that stays or a move whose ends swap, of which a path
    has one and a cycle two; or it carries a cycle round by a half or a quarter of its length.
    """
    graph, size, moves = edges.graph, edges.graph.size, edges.ends[edges.is_move]
    stays = goes_to == np.arange(size)
    fixed, swapped = int(stays.sum()), int((goes_to[moves[:, 0]] == moves[:, 1]).sum())
    pivots = 2 if graph.closed else 1
    reverses = order == 2 and fixed + swapped >= pivots
    if is_tour:
        reverses &= fixed <= pivots and (size - fixed) % 2 == 0
    carries = graph.closed and not fixed and size % order == 0
    if carries and (colours := graph.colours) is not None:
        carries = bool((colours[goes_to] == (colours + size // order) % 2).all())
    return np.asarray(stays[moves].all(axis=1) | (reverses or carries))
