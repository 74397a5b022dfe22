"""A recorded search as one page. The browser lays the graph out, so writing it is quick."""

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from knightboard.problems.board import letter_codes
from knightboard.problems.results import Result
from knightboard.problems.routes.problem import ShortestPath
from knightboard.problems.terrain import NAMES
from knightboard.reports.search_graph.formats import node_facts, numbered_edges, summary

_SCRIPTS = ("graph", "layout", "paint", "stage", "cards", "state", "panel", "main")
_MARGIN = 12  # squares of the board to keep around those that the search reached
_MOST_SQUARES = 200**2  # to which the part shown grows, to take in an end that was not reached


def as_page(result: Result, title: str | None = None) -> Iterator[str]:
    # With no "<" in the data, no text of a state can end the script that holds it.
    data = json.dumps(_data(result) | {"title": title}, separators=(",", ":")).replace(
        "<", "\\u003c"
    )
    head, tail = _template("html").split("/* scripts */")
    before, after = head.replace("/* style */", _template("css")).split("/* data */")
    yield from (before, data, after, *(_template(f"{name}.js") for name in _SCRIPTS), tail)


def _template(suffix: str) -> str:
    return (files("knightboard.reports") / f"templates/search_graph.{suffix}").read_text("utf-8")


def _data(result: Result) -> dict[str, Any]:
    """The graph as columns, with each move's name stored once."""
    nodes = node_facts(result.graph)
    names: dict[str, int] = {}
    sources, targets, moves, weights = [], [], [], []
    arrivals = [-1] * len(nodes)  # each state's edge in the search tree
    solution: dict[int, int] = {}
    for at, (source, target, edge) in enumerate(numbered_edges(result.graph)):
        sources.append(source)
        targets.append(target)
        moves.append(names.setdefault(edge["move"], len(names)))
        weights.append(edge["weight"])
        if edge["tree"]:
            arrivals[target] = at
        if edge["solution"]:
            solution[source] = target
    path = [0] if nodes[0]["solution"] else []
    while path and path[-1] in solution:
        path.append(solution.pop(path[-1]))
    return {
        "summary": summary(result),
        "kind": result.problem.kind,
        "states": {key: [x[key] for x in nodes] for key in ("depth", "cost", "expanded", "text")},
        "edges": {"source": sources, "target": targets, "move": moves, "weight": weights},
        "moveNames": list(names),
        "arrivals": arrivals,
        "goals": [number for number, node in enumerate(nodes) if node["goal"]],
        "solution": path,
        "board": _board(result.problem, result.graph),
    }


def _board(problem: object, graph: Any) -> dict[str, Any] | None:
    """For a route, the part of the board that the search saw, and each state's place on it."""
    if not isinstance(problem, ShortestPath):
        return None
    rows, columns = zip(*graph, strict=True)
    ups, acrosses = (*rows, problem.end[0]), (*columns, problem.end[1])
    if (max(ups) - min(ups) + 1) * (max(acrosses) - min(acrosses) + 1) > _MOST_SQUARES:
        ups, acrosses = rows, columns
    top, left = max(min(ups) - _MARGIN, 0), max(min(acrosses) - _MARGIN, 0)
    window = letter_codes(problem.board)[
        top : max(ups) + _MARGIN + 1, left : max(acrosses) + _MARGIN + 1
    ]
    return {
        "top": top,
        "left": left,
        "height": window.shape[0],
        "width": window.shape[1],
        "letters": window.tobytes().decode("latin-1"),
        "row": rows,
        "column": columns,
        "end": problem.end,
        "names": NAMES,
    }
