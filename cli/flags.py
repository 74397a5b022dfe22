"""Flags that several commands share, each declared once."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple

import typer

from knightboard.cli.stating import stated_settings
from knightboard.support.errors import InputError

Command = Callable[..., int]


class Flag(NamedTuple):
    type: Any
    default: Any
    spellings: tuple[str, ...]
    metavar: str | None
    help: str


def _value(spelling: str, metavar: str, help: str, type: Any = str, default: Any = None) -> Flag:
    return Flag(type | None, default, tuple(spelling.split()), metavar, help)


def _switch(spelling: str, help: str, default: bool | None = False) -> Flag:
    return Flag(bool | None, default, (spelling,), None, help)


# What a puzzle is, keyed by the setting that its kind takes. Unless given, each is None.
_PUZZLE_FLAGS = {
    "start": _value("--start", "R,C", "The first square, also as x=3,y=5 or b3."),
    "end": _value("--end", "R,C", "The last square."),
    "barrier": _value(
        "--barrier",
        "RULE",
        "Which L-shaped way must be free of B: either (default), long-first or both.",
    ),
    "teleport": _value(
        "--teleport", "RULE", "Crossing after landing on a T: forced (default) or optional."
    ),
    "piece": _value(
        "--piece",
        "PIECE",
        "knight (default), camel, zebra, giraffe, wazir, pawn, leaps as 0,3+2,2, "
        "king, rook, bishop, queen or amaze.",
    ),
    "wrap": _value(
        "--wrap", "EDGES", "Join edges: none (default), columns (left and right), rows or both."
    ),
    "pairs": _value(
        "--pair",
        "R,C:R,C",
        "Two teleports that are twins. Repeatable. Generators also take a number of pairs.",
        list[str],
    ),
    "costs": _value(
        "--cost", "L=4", "Change a letter's cost, or add a letter. Repeatable.", list[str]
    ),
    "closed": _switch("--closed", "The tour must end one step from its start.", None),
    "clues": _value("--clues", "FILE", "A grid of move numbers, with 0 or . where unknown."),
    "placed": _value("--place", "R,C", "A piece placed beforehand. Repeatable.", list[str]),
    "blocked": _value("--block", "R,C", "A square that must stay empty. Repeatable.", list[str]),
    "independent": _switch("--independent", "No piece of a covering may attack another.", None),
    "draw": _value("--draw", "1|3", "Cards turned at a time (default 3).", int),
}
RULES = ("start", "end", "barrier", "teleport", "piece", "costs", "wrap", "pairs")

# What is asked beyond the puzzle. These become the settings `where`, `minimize` and `maximize`.
STATING = {
    "visit": _value("--visit", "R,C", "A square that must be taken. Repeatable.", list[str]),
    "in_order": _switch("--in-order", "Take the squares of --visit in the order given.", None),
    "avoid": _value(
        "--avoid",
        "REGION",
        "Keep off squares, terrain letters, or the 1s in a file's grid. Repeatable.",
        list[str],
    ),
    "symmetric": _value(
        "--symmetric",
        "NAME",
        "half-turn, quarter-turn, left-right, top-bottom or diagonal. Repeatable.",
        list[str],
    ),
    "no_revisit": _switch("--no-revisit", "Take no square twice.", None),
    "where": _value(
        "--where", "TEXT", """A constraint, as "on('W') <= 2". Repeatable.""", list[str]
    ),
    "minimize": _value(
        "--minimize",
        "TERM",
        "A sum of cost, pieces, moves, turns, intersections, position((R, C)) and on(REGION).",
    ),
    "maximize": _value("--maximize", "TERM", """Likewise, as "on('weights.csv') - cost"."""),
}
PROBLEM_FLAGS = _PUZZLE_FLAGS | STATING

# How to read the problem's file. These are settings too, but not of a generated problem.
FILE_FLAGS = {
    "shape": _value(
        "--shape", "RxC", "The rows and columns of a map whose lines are not its rows."
    ),
    "open_squares": _value(
        "--open-squares", "CHARS", "The map marks the squares to visit so; all else is rock."
    ),
    "scenario": _value("--scenario", "N", "Which route of a Moving AI .scen file, from 1.", int),
    "diagonals": _value("--diagonals", "M", "Exclude only a file's first M diagonals.", int),
}
MAP_FILE = ("shape", "open_squares")

# What to do with it.
ACTION_FLAGS = {
    "solver": _value(
        "--solver --algorithm",
        "S",
        "NAME[,option=value...], file.py:function or cmd:PROGRAM.",
        str,
        "auto",
    ),
    "seed": _value("--seed", "N", "The seed of the random numbers.", int, 0),
    "time_limit": _value(
        "--time-limit", "SECONDS", "Stop then, with the best answer so far.", float
    ),
    "threads": _value(
        "--threads", "N", "Threads, where the solver can use them; 0 takes every core.", int, 1
    ),
    "json": _switch("--json", "Print the result as one JSON object."),
    "show": _switch(
        "--show", "Print each step of a solver that has steps; of any other, its solution's."
    ),
    "animate": _value("--animate", "FILE", "Draw the solver's steps as a .gif or an .html page."),
    "frames": _value(
        "--frames", "N", "How many steps --show prints (default 100) or --animate draws (300).", int
    ),
    "every": _value("--every", "K", "Keep only one step in K for --show and --animate.", int),
    "max_steps": _value(
        "--max-steps", "N", "Stop after N units of the solver's own work, on any machine.", int
    ),
    "plot": _value("--plot", "FILE", "Draw the result as .svg, .png, .pdf or an animated .gif."),
    "save": _value(
        "--save", "FILE", "Write the solution to a file; a .json file gets the whole result."
    ),
    "save_case": _value("--save-case", "FILE", "Store a proved answer as a case for `verify`."),
    "check": _value(
        "--check", "FILE", "Judge the solution in FILE (- is standard input) and solve nothing."
    ),
    "certify": _switch(
        "--certify", "Prove the status and the bound by a certificate, which --json stores."
    ),
    "explain": _switch("--explain", "If there is no solution, say why, and what to drop."),
    "notation": _value(
        "--notation",
        "NAMES",
        "How solutions of yours are written: from-1, xy, no-start, one-teleport, joined by commas.",
    ),
    "count": _switch("--count", "Count the solutions; with an objective, the optimal ones."),
    "all": _switch("--all", "Print every solution; with an objective, every optimal one."),
    "best": _value("--best", "K", "Print the K best solutions, best first.", int),
    "unique": _switch("--unique", "Count or list up to the symmetries of the board."),
    "scheduler": _value("--scheduler", "ADDRESS", "Run on the Dask cluster at this address."),
    "max_nodes": _value("--max-nodes", "N", "Give up after expanding N states.", int),
    "max_depth": _value("--max-depth", "N", "Search no deeper than N moves.", int),
    "graph": _value("--graph", "FILE", "Record the search as .html, .json or .graphml."),
    "exhaust": _switch("--exhaust", "Search on after the first goal, to the end of the budget."),
}
SOLVING = (
    "solver",
    "seed",
    "time_limit",
    "threads",
    "json",
    "max_steps",
    "show",
    "animate",
    "frames",
    "every",
    "plot",
    "save",
    "save_case",
    "check",
    "certify",
    "explain",
    "notation",
)
COUNTING = ("count", "all", "best")
SEARCHING = ("max_nodes", "max_depth", "graph", "exhaust")


def option(spelling: str, metavar: str | None, help: str) -> Any:
    return typer.Option(*spelling.split(), metavar=metavar, help=help, show_default=False)


Exact = Annotated[bool, option("--exact", None, "Also fail giving up, and a worse objective.")]
TimeLimit = Annotated[
    float, option("--time-limit", "SECONDS", "For each run (default 10; inf is none).")
]
Jobs = Annotated[int, option("--jobs", "N", "Runs at once (default 1; 0 is every core).")]


def with_flags(*names: str) -> Callable[[Command], Command]:
    """Give a command these shared flags. It receives them in its `**flags`."""

    def add(command: Command) -> Command:
        signature = inspect.signature(command)
        parameters = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        for name in names:
            flag = PROBLEM_FLAGS.get(name) or FILE_FLAGS.get(name) or ACTION_FLAGS[name]
            declared = typer.Option(*flag.spellings, metavar=flag.metavar, help=flag.help)
            annotation = Annotated[flag.type, declared]  # type: ignore[name-defined]
            parameters.append(
                inspect.Parameter(
                    name,
                    inspect.Parameter.KEYWORD_ONLY,
                    default=flag.default,
                    annotation=annotation,
                )
            )
        command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        command.__annotations__ = {p.name: p.annotation for p in parameters}
        return command

    return add


def problem_settings(flags: Mapping[str, Any]) -> dict[str, Any]:
    """The problem flags that were given, as the settings of a kind."""
    names = _PUZZLE_FLAGS | FILE_FLAGS
    given = {name: flags[name] for name in names if flags.get(name) not in (None, [])}
    if "costs" in given:
        given["costs"] = dict(map(_letter_cost, given["costs"]))
    return given | stated_settings(flags)


def _letter_cost(text: str) -> tuple[str, int]:
    letter, _, cost = text.rpartition("=")
    if not letter or not cost.strip().removeprefix("-").isdecimal() or len(cost) > 30:
        raise InputError(f"--cost takes a letter and a whole number, as L=4, not {text!r}")
    return letter.strip(), int(cost)
