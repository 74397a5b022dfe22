"""The graph of a search, kept as it grows, so that the time limit covers it too."""

from itertools import pairwise
from typing import Any

import networkx as nx

from knightboard.search.engine.space import Space


class Recording:
    """Every state and step that a search generated. The methods take states by their numbers.

    The graph's nodes are the states themselves. All attributes are numbers, flags and text, so
    any networkx writer takes them. The edges marked `tree` form a tree from the start.
    """

    def __init__(self, space: Space) -> None:
        self.graph = nx.DiGraph()
        self._text = space.text
        self._states: list[Any] = []
        self._facts: list[dict[str, Any]] = []
        self._parents: list[int | None] = []
        self._steps: list[dict[int, dict[str, Any]]] = []  # the edges' attributes, by both ends

    def add(self, state: Any, is_goal: bool) -> None:
        self.graph.add_node(
            state, depth=0, cost=0, expanded=0, goal=is_goal, solution=False, text=self._text(state)
        )
        self._states.append(state)
        self._facts.append(self.graph.nodes[state])
        self._parents.append(None)
        self._steps.append({})

    def expand(self, number: int, turn: int) -> None:
        self._facts[number]["expanded"] = self._facts[number]["expanded"] or turn

    def reach(self, number: int, parent: int | None, cost: float, depth: int, limit: bool) -> None:
        """Note a state's new node. Under a depth `limit`, the tree keeps the shallowest."""
        facts, old = self._facts[number], self._parents[number]
        if old is not None and limit and depth >= facts["depth"]:
            return
        if old is not None:
            self._steps[old][number]["tree"] = False
        facts["cost"], facts["depth"], self._parents[number] = cost, depth, parent

    def step(self, source: int, target: int, move: Any, cost: float) -> None:
        """Note a step. Of several between the same two states, the cheapest names the edge."""
        edge = self._steps[source].get(target)
        if edge is None:
            ends = self._states[source], self._states[target]
            self.graph.add_edge(*ends, move=_name(move), weight=cost, tree=False, solution=False)
            edge = self._steps[source][target] = self.graph.get_edge_data(*ends)
        elif cost < edge["weight"]:
            edge.update(move=_name(move), weight=cost)
        edge["tree"] = self._parents[target] == source

    def finish(self, solution: list[Any]) -> nx.DiGraph:
        """The graph, with the states of the solution and the steps between them marked."""
        for state in solution:
            self.graph.nodes[state]["solution"] = True
        for ends in pairwise(solution):
            self.graph.edges[ends]["solution"] = True
        return self.graph


def _name(move: Any) -> str:
    """A move as text; a compound of plain moves as their sequence."""
    if type(move) is tuple and move and isinstance(move[0], (str, tuple)):
        return " ".join(map(str, move))
    return str(move)
