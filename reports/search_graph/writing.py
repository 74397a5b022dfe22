"""A recorded search as a file: JSON, GraphML, or a page that needs no network."""

from pathlib import Path

from knightboard.problems.results import Result
from knightboard.reports.search_graph.formats import as_graphml, as_json
from knightboard.reports.search_graph.page import as_page
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath, replacing, require_suffix, require_writable
from knightboard.support.values import printable

_WRITERS = {".json": as_json, ".graphml": as_graphml}


def require_graph_path(path: FilePath) -> None:
    """Refuse a file that a graph cannot be written to."""
    require_suffix(path, "a search graph", (".html", *_WRITERS), strict=True)
    require_writable(path)


def write_graph(path: FilePath, result: Result, *, title: str | None = None) -> None:
    """Write the graph of a search that ran with `record=True`.

    The suffix chooses the form: `.html` is a viewer in one file, `.json` is networkx's node-link
    form, and `.graphml` opens in graph editors. `title` heads the viewer.
    """
    require_graph_path(path)
    if not isinstance(result, Result) or result.graph is None:
        raise InputError("there is no search graph to write; pass a result of solve(record=True)")
    suffix = Path(path).suffix.lower()
    title = None if title is None else printable(title)
    pieces = as_page(result, title) if suffix == ".html" else _WRITERS[suffix](result)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(pieces)
