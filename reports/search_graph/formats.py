"""A recorded search as JSON and as GraphML. States are numbered in the order of generation.

networkx reads both. Its general writers take longer than the search did, so these fill in the
known attributes directly.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Result
from knightboard.support.stored import FORMAT, plain

_BOOL = ("false", "true")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_KEYS = {
    "node": {
        "depth": "int",
        "cost": "double",
        "expanded": "int",
        "goal": "boolean",
        "solution": "boolean",
        "text": "string",
    },
    "edge": {"move": "string", "weight": "double", "tree": "boolean", "solution": "boolean"},
}


def summary(result: Result) -> dict[str, Any]:
    """What a file says about the search as a whole."""
    keys = ("solver", "status", "objective", "bound", "reason")
    facts = {key: plain(getattr(result, key)) for key in keys}
    return {"problem": kind_of(result.problem).describe(result.problem)} | facts


def numbered_edges(graph: Any) -> Iterator[tuple[int, int, dict[str, Any]]]:
    numbers = {state: number for number, state in enumerate(graph)}
    for source, (_, targets) in enumerate(graph.adjacency()):
        for target, edge in targets.items():
            yield source, numbers[target], edge


def node_facts(graph: Any) -> list[dict[str, Any]]:
    return [facts for _, facts in graph.nodes(data=True)]


def as_json(result: Result) -> Iterator[str]:
    head = {"format": FORMAT, "directed": True, "multigraph": False, "graph": summary(result)}
    quote = json.encoder.encode_basestring_ascii
    yield json.dumps(head).removesuffix("}") + ',\n"nodes": ['
    for number, node in enumerate(node_facts(result.graph)):
        yield (
            f'{"," if number else ""}\n{{"id":{number},"depth":{node["depth"]},'
            f'"cost":{node["cost"]},"expanded":{node["expanded"]},"goal":{_BOOL[node["goal"]]},'
            f'"solution":{_BOOL[node["solution"]]},"text":{quote(node["text"])}}}'
        )
    yield '],\n"edges": ['
    comma = ""
    for source, target, edge in numbered_edges(result.graph):
        yield (
            f'{comma}\n{{"source":{source},"target":{target},"move":{quote(edge["move"])},'
            f'"weight":{edge["weight"]},"tree":{_BOOL[edge["tree"]]},'
            f'"solution":{_BOOL[edge["solution"]]}}}'
        )
        comma = ","
    yield "]}\n"


def as_graphml(result: Result) -> Iterator[str]:
    facts = {key: value for key, value in summary(result).items() if value is not None}
    types = {key: "string" if isinstance(x, str) else "double" for key, x in facts.items()}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, keys in ({"graph": {"format": "int"} | types} | _KEYS).items():
        for name, type_ in keys.items():
            key = f"{owner[0]}.{name}"
            yield f'<key id="{key}" for="{owner}" attr.name="{name}" attr.type="{type_}"/>\n'
    yield '<graph edgedefault="directed">\n'
    for name, value in ({"format": FORMAT} | facts).items():
        yield f'<data key="g.{name}">{_xml(str(value))}</data>\n'
    for number, node in enumerate(node_facts(result.graph)):
        yield (
            f'<node id="{number}"><data key="n.depth">{node["depth"]}</data>'
            f'<data key="n.cost">{node["cost"]}</data>'
            f'<data key="n.expanded">{node["expanded"]}</data>'
            f'<data key="n.goal">{_BOOL[node["goal"]]}</data>'
            f'<data key="n.solution">{_BOOL[node["solution"]]}</data>'
            f'<data key="n.text">{_xml(node["text"])}</data></node>\n'
        )
    move = cache(_xml)
    for source, target, edge in numbered_edges(result.graph):
        yield (
            f'<edge source="{source}" target="{target}">'
            f'<data key="e.move">{move(edge["move"])}</data>'
            f'<data key="e.weight">{edge["weight"]}</data>'
            f'<data key="e.tree">{_BOOL[edge["tree"]]}</data>'
            f'<data key="e.solution">{_BOOL[edge["solution"]]}</data></edge>\n'
        )
    yield "</graph>\n</graphml>\n"


def _xml(text: str) -> str:
    """Text as XML content. The characters that XML cannot hold become U+FFFD."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _NOT_XML.sub("\ufffd", text)
