"""The kinds `queens` and `amazes`."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from knightboard.problems.base import Problem
from knightboard.problems.packed import as_sequence
from knightboard.problems.queens.checker import as_columns, check_placement
from knightboard.problems.queens.instances import awkward_instance, simpler_instances
from knightboard.problems.queens.param import write_param
from knightboard.problems.queens.placements import (
    find_placements,
    renotated,
    write_placement,
    written_squares,
)
from knightboard.problems.queens.problem import Queens, pieces
from knightboard.problems.reading.blocks import Block
from knightboard.problems.reading.notations import (
    FROM_1,
    XY,
    Notation,
    only_fits_from_1,
)
from knightboard.problems.squares import Relocate, least_board, named_squares, parse_size
from knightboard.problems.terms.conditions import Setting, square_conditions, square_fields
from knightboard.problems.terms.kind import SETTINGS, ModelledKind
from knightboard.problems.verdict import Verdict
from knightboard.support.errors import InputError
from knightboard.support.files import source_name
from knightboard.support.values import brief

_ALMOST_A_SIZE = re.compile(r"[+-]?[0-9][0-9.,_]*(e[+-]?[0-9]+)?", re.IGNORECASE)


class QueensKind(ModelledKind[Queens]):
    problem = Queens
    settings = ("piece", "placed", "blocked", "wrap", "diagonals", *SETTINGS)
    noun = "placement"
    notations = (FROM_1, XY)
    has_classes = True
    largest = 12
    size_unit = "pieces"

    def __init__(self, piece: str) -> None:
        self._piece = piece

    def check_puzzle(self, problem: Queens, solution: Any) -> Verdict:
        return check_placement(problem, solution)

    def tidy(self, problem: Queens, solution: Any) -> Any:
        columns = as_columns(problem, solution)
        return as_sequence(columns) if isinstance(columns, np.ndarray) else columns

    def describe_puzzle(self, problem: Queens) -> str:
        counts = {"placed": len(problem.placed), "blocked": len(problem.blocked)}
        constraints = [f"{number:,} {name}" for name, number in counts.items() if number]
        return ", ".join(
            [
                pieces(problem, problem.n),
                *constraints,
                *[f"wrap {problem.wrap}"] * (problem.wrap != "none"),
            ]
        )

    def images(self, problem: Queens, solution: Any) -> Iterator[Any]:
        for columns in (list(solution), np.argsort(solution).tolist()):
            for rows in (columns, columns[::-1]):
                yield from (rows, [problem.n - 1 - column for column in rows])

    def holds(self, problem: Problem) -> bool:
        """`queens` takes either piece, as its --piece does."""
        return isinstance(problem, Queens) and self._piece in ("queen", problem.piece)

    def puzzle_conditions(self, problem: Queens) -> list[Setting]:
        return square_conditions(problem)

    def puzzle_fields(self, problem: Queens, kept: Sequence[Setting]) -> dict[str, Any]:
        return square_fields(kept)

    def size(self, problem: Queens) -> int:
        return problem.n

    def load_puzzle(self, instance: str, **settings: Any) -> Queens:
        piece = Queens(1, piece=settings.get("piece", self._piece)).piece
        diagonals = settings.get("diagonals")
        if (problem := _from_size(instance, piece)) and diagonals is not None:
            raise InputError("only a .param file lists diagonals to choose from; leave that out")
        problem = problem or Queens.load(instance, piece=piece, diagonals=diagonals)
        if problem.piece != piece:
            raise InputError(
                f"{source_name(instance)}: holds {problem.piece}s, not {piece}s; "
                f"use the command `{problem.piece}s`"
            )
        return _constrained(replace(problem, wrap=settings.get("wrap", "none")), settings)

    def find_solutions(self, problem: Queens, text: str, source: str) -> list[Block]:
        return find_placements(text, problem, source)

    def renotated(self, problem: Queens, solution: Any, notation: Notation) -> Any:
        return renotated(solution, notation)

    def counts_from_1(self, problem: Queens, solution: Any) -> bool:
        squares = written_squares(solution, 1)
        if squares is None or not only_fits_from_1(squares, (problem.n, problem.n)):
            return False
        return bool(squares[:, 1].max() == problem.n)

    def identity(self, problem: Queens, solution: Any) -> Any:
        squares = written_squares(solution)
        return [] if squares is None else sorted(squares.tolist())

    def is_attempt(self, problem: Queens, solution: Any) -> bool:
        return not isinstance(as_columns(problem, solution), str)

    def write_solution(self, problem: Queens, solution: Any) -> str:
        return write_placement(solution)

    def write_puzzle(self, problem: Queens) -> tuple[str, str]:
        return ".param", write_param(problem.n, problem.placed, problem.blocked)

    def placeholders(self, problem: Queens) -> dict[str, str]:
        return {"n": str(problem.n)}

    def generate_puzzle(self, random: Random, size: int, **settings: Any) -> Queens:
        piece = Queens(1, piece=settings.get("piece", self._piece)).piece
        # Squares that the user names replace the random ones, and must lie on the board.
        given = named_squares(settings)
        n = max([size, *(least_board(square) for named in given.values() for square in named)])
        return replace(awkward_instance(random, n, piece, settings.get("wrap", "none")), **given)

    def shrink_puzzle(self, problem: Queens) -> Iterator[tuple[Queens, Relocate]]:
        return simpler_instances(problem)


def _from_size(instance: str, piece: str) -> Queens | None:
    shape = parse_size(instance)
    if shape is None and _ALMOST_A_SIZE.fullmatch(instance) and not os.path.exists(instance):
        raise InputError(f"n must be a whole number in plain digits, not {brief(instance)}")
    if shape is not None and shape[0] != shape[1]:
        raise InputError(f"the board must be square, not {shape[0]}x{shape[1]}; give one number")
    return None if shape is None else Queens(shape[0], piece=piece)


def _constrained(problem: Queens, settings: dict[str, Any]) -> Queens:
    """The problem with the squares of the settings added to its own."""
    extra = Queens(problem.n, **named_squares(settings))
    if not extra.placed and not extra.blocked:
        return problem
    return replace(
        problem, placed=problem.placed + extra.placed, blocked=problem.blocked + extra.blocked
    )


QUEENS = QueensKind("queen")
AMAZES = QueensKind("amaze")
