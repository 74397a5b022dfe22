"""Terms and constraints from their Python spelling. The text is parsed, and never evaluated."""

import ast
import difflib
import inspect
import json
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from knightboard.problems.terms.blame import Misstated, misstated
from knightboard.problems.terms.constraints import Avoid, NoRevisit, Stated, Symmetric, Visit
from knightboard.problems.terms.linear import Comparison, Term, as_term, term_of
from knightboard.problems.terms.measures import MEASURES, Measure
from knightboard.problems.terms.region_files import read_region
from knightboard.problems.terms.regions import as_region
from knightboard.problems.terms.source import ARRAY, TOO_DEEP, Source, is_file_name
from knightboard.support.errors import InputError
from knightboard.support.values import brief

_NAMES: dict[str, Callable[..., Any]] = {
    **MEASURES,
    **{kind.__name__: kind for kind in (Visit, Avoid, NoRevisit, Symmetric)},
}
_EXAMPLES = {
    "on": "on('W'), on((3, 5)), on([(3, 5), (4, 4)]) or on('weights.csv')",
    "position": "position((3, 5))",
    "Visit": "Visit((3, 5), (4, 4)) or Visit((3, 5), (4, 4), ordered=True)",
    "Avoid": "Avoid('W'), Avoid((3, 5)) or Avoid([(3, 5), (4, 4)])",
    "NoRevisit": "NoRevisit()",
    "Symmetric": "Symmetric('half-turn')",
}
_signature = cache(inspect.signature)
_ARITHMETIC = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.truediv,
}
_RELATIONS = {ast.LtE: "<=", ast.Lt: "<", ast.Eq: "==", ast.NotEq: "!=", ast.GtE: ">=", ast.Gt: ">"}
_WHAT_IS_UNDERSTOOD = "only terms, whole numbers, +, -, * and one comparison are understood"


def parse_constraint(text: str, folder: Path | None = None) -> Stated:
    """`folder` is where the files that regions name are found. Without it, none is read."""
    value = _Reader(text, folder).whole()
    if isinstance(value, tuple | list) and any(isinstance(x, Stated) for x in value):
        raise misstated(text, "give each constraint on its own, and write numbers without commas")
    if isinstance(value, str):
        raise misstated(text, "this is only text; leave out the quotes around it")
    if not isinstance(value, Stated):
        raise misstated(text, "this is no constraint; compare a term, as moves <= 40")
    return value


def parse_term(text: str, folder: Path | None = None) -> Term:
    value = _Reader(text, folder).whole()
    if not isinstance(value, Term) and type(value) is not int:
        raise misstated(text, "this is no term; write a sum such as cost + 2 * turns")
    return as_term(value)


def files_named(text: str) -> list[str]:
    """The files that parsing the text would read."""
    return [x for x in Source(text).strings if is_file_name(x)]


class _Reader:
    def __init__(self, text: str, folder: Path | None) -> None:
        self.source = Source(text)
        self.read_region = cache(partial(read_region, folder=folder))

    def whole(self) -> Any:
        try:
            return self.value(self.source.tree())
        except (RecursionError, MemoryError):
            raise self.source.error(TOO_DEEP) from None

    @contextmanager
    def _at(self, node: ast.expr) -> Iterator[None]:
        try:
            yield
        except Misstated:
            raise
        except InputError as error:
            raise self.source.error(str(error), node.col_offset) from None

    def value(self, node: ast.expr) -> Any:
        with self._at(node):
            return self._value(node)

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(str(at)):
                return self.source.strings[int(at)]
            case ast.Constant(int() | float() as number):
                return number
            case ast.Tuple(items):
                return tuple(map(self.value, items))
            case ast.List(items):
                return list(map(self.value, items))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                value = self.value(operand)
                value = value if type(value) in (int, float) else as_term(value)
                return -value if isinstance(sign, ast.USub) else value
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.Compare(left, [relation], [right]) if type(relation) in _RELATIONS:
                return Comparison(self._term(left), _RELATIONS[type(relation)], self._term(right))
            case ast.Compare(comparators=[_, more, *_]) | ast.BoolOp(ast.And(), [_, more, *_]):
                advice = "give each comparison on its own: 1 <= moves, then moves <= 3"
                raise self.source.error(advice, more.col_offset)
            case ast.BoolOp(values=[_, more, *_]):
                advice = "all constraints hold together, and there is no `or`; solve each case"
                raise self.source.error(advice, more.col_offset)
            case ast.Call(ast.Name(name), [ast.Constant(int(at))]) if name == ARRAY:
                return _array(self.source.arrays[at])
            case ast.Call(function, arguments, keywords):
                return self._call(_name(function), arguments, keywords)
            case ast.Name() | ast.Attribute():
                return self._call(_name(node), [], [])
        raise InputError(_WHAT_IS_UNDERSTOOD)

    def _term(self, node: ast.expr) -> Term:
        with self._at(node):
            return as_term(self._value(node))

    def _arithmetic(self, node: ast.expr) -> Term:
        """A long sum leans to the left, so it is walked in a loop."""
        steps = []
        while isinstance(node, ast.BinOp):
            if type(node.op) not in _ARITHMETIC:
                raise InputError("terms take only +, - and *")
            steps.append((_ARITHMETIC[type(node.op)], node.right))
            node = node.left
        term = self._term(node)
        for apply, operand in reversed(steps):
            term = apply(term, self._term(operand))
        return term

    def _argument(self, node: ast.expr) -> Any:
        """No term belongs in brackets, so a bare word there has lost its quotes."""
        match node:
            case ast.Name("true" | "false" as word):
                return word == "true"
            case ast.Name() | ast.Attribute() | ast.BinOp():
                advice = "letters, names and files go in quotes, as on('W'); a square is (3, 5)"
                raise self.source.error(advice, node.col_offset)
        return self.value(node)

    def _call(self, name: str, given: list[ast.expr], keywords: list[ast.keyword]) -> Any:
        make, arguments = _NAMES[name], list(map(self._argument, given))
        named = {str(keyword.arg): self._argument(keyword.value) for keyword in keywords}
        try:
            bound = _signature(make).bind(*arguments, **named)
        except TypeError:
            bound = None
        if bound is None or len(named) < len(keywords):
            raise InputError(f"write it as {_EXAMPLES.get(name, f'{name}, without brackets')}")
        if is_file_name(region := bound.arguments.get("region")):
            bound.arguments["region"] = self.read_region(region)
        made = make(*bound.args, **bound.kwargs)
        return term_of(made) if isinstance(made, Measure) else made


def _name(node: ast.expr) -> str:
    match node:
        case ast.Name(name) | ast.Attribute(ast.Name("kb" | "knightboard" | "terms"), name):
            if name in _NAMES:
                return name
            known = {x.lower(): x for x in _NAMES}
            near = difflib.get_close_matches(name[:50].lower(), known, 1)
            guess = f"did you mean {known[near[0]]}?" if near else f"use {', '.join(_NAMES)}"
            raise InputError(f"unknown name {brief(name)}; {guess}")
    raise InputError(f"only these names are understood: {', '.join(_NAMES)}")


def _array(text: str) -> Any:
    try:
        return as_region(np.array(json.loads(text.lower())))
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError("an array is a rectangle of numbers, as array([[1, 2], [3, 4]])") from None
