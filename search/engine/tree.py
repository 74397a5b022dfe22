"""The states that a search has seen, and the ways it found to them."""

from collections.abc import Hashable
from typing import Any

NONE = -1


class Tree:
    """States and nodes are both numbered from 0, in the order of their making.

    A node is one way to a state, and never changes. A state gets a further node when the search
    finds a way that it likes better. Columns of numbers, unlike an object to a node, give the
    garbage collector nothing to walk through.
    """

    def __init__(self) -> None:
        self.numbers: dict[Hashable, int] = {}
        # By state:
        self.states: list[Any] = []
        self.is_goal = bytearray()
        self.is_expanded = bytearray()
        self.newest: list[int] = []
        # By node:
        self.number: list[int] = []
        self.parent: list[int] = []
        self.move: list[Any] = []
        self.cost: list[float] = []
        self.depth: list[int] = []
        self.older: list[int] = []  # the state's node before this one
        self.is_live = bytearray()  # 0 once a better node has replaced it

    def add_state(self, state: Hashable, is_goal: bool) -> None:
        self.states.append(state)
        self.is_goal.append(is_goal)
        self.is_expanded.append(False)
        self.newest.append(NONE)

    def add_node(self, number: int, parent: int, move: Any, cost: float, depth: int) -> int:
        node = len(self.number)
        self.number.append(number)
        self.parent.append(parent)
        self.move.append(move)
        self.cost.append(cost)
        self.depth.append(depth)
        self.older.append(self.newest[number])
        self.is_live.append(True)
        self.newest[number] = node
        return node

    def state(self, node: int) -> Any:
        return self.states[self.number[node]]

    def live_nodes(self, number: int) -> list[int]:
        nodes, node = [], self.newest[number]
        while node != NONE:
            if self.is_live[node]:
                nodes.append(node)
            node = self.older[node]
        return nodes

    def path(self, node: int) -> list[int]:
        """The nodes from the root to this one; none for `NONE`."""
        nodes = []
        while node != NONE:
            nodes.append(node)
            node = self.parent[node]
        return nodes[::-1]
