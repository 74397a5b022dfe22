"""Seeded generators of instances, as a suite names them."""

import inspect
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from knightboard.experiments.parameters import Parameters
from knightboard.experiments.suites.instances import (
    MAX_INSTANCES,
    as_range,
    combinations,
    spelled,
)
from knightboard.experiments.suites.settings import EXAMPLE_SECONDS, made
from knightboard.experiments.suites.suite import seed_list
from knightboard.graphs.tours.random_clues import clued_tour
from knightboard.problems.base import Problem
from knightboard.problems.kinds import kind_named, kind_of, require_settings
from knightboard.problems.maps.terrain_maps import terrain_map
from knightboard.problems.problem_files import load_problem
from knightboard.problems.queens import random_instances
from knightboard.problems.squares import Shape, parse_size
from knightboard.solvers.solve import solve
from knightboard.support.errors import InputError
from knightboard.support.stored import flat
from knightboard.support.values import brief, choice, table, whole

MAX_CORNER_CASE_SIZE = 1000


class Generator(NamedTuple):
    make: Callable[..., Problem]  # from the kind, its settings, `seed`, `size` and the keys
    needs: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = {}  # of the keys that may be left out


def generated(
    kind: str, recipe: Any, settings: Mapping[str, Any], folder: str
) -> Iterator[tuple[str, Problem, Parameters]]:
    """An instance for each seed and each combination of a generator's listed values."""
    recipe = table(recipe, "`generate`", ["generator", "size"], _RECIPE_KEYS)
    generator = choice(recipe["generator"], "generator", GENERATORS)
    make, needs, defaults = GENERATORS[generator]
    keys = [*needs, *defaults]
    table(recipe, generator, ["generator", "size", *needs], ["seeds", *defaults])
    seeds = seed_list(recipe.get("seeds", 1))
    axes = {key: _with_ranges(recipe[key]) for key in ("size", *keys) if key in recipe}
    for values in combinations(axes, MAX_INSTANCES // len(seeds)):
        own = {key: values[key] for key in keys if key in values}
        words = [generator.removesuffix("_map"), str(values["size"]), *spelled(own)]
        facts = flat({"generator": generator, "generator_size": values["size"], **defaults, **own})
        for seed in seeds:
            name, puzzle = " ".join([*words, f"#{seed}"]), partial(make, kind, seed=seed, **values)
            yield (
                name,
                made(puzzle, settings, Random(name), folder),
                facts | {"generator_seed": seed},
            )


def _with_ranges(value: Any) -> list[Any]:
    items = value if isinstance(value, list) else [value]
    # One too many is enough for `combinations` to refuse them.
    return list(islice((x for item in items for x in as_range(item) or [item]), MAX_INSTANCES + 1))


def _terrain(kind: str, settings: Mapping[str, Any], seed: int, size: Any, **style: Any) -> Problem:
    if not kind_named(kind).takes_map:
        raise InputError(f"{kind} is not played on a map; use the generator corner_cases")
    board = terrain_map(*_shape(size), seed=seed, **style)
    # Through a file, so that the settings mean just what they mean for any other map.
    with tempfile.TemporaryDirectory(prefix="knightboard-") as folder:
        (file := Path(folder, "map.txt")).write_text(str(board), encoding="ascii")
        return load_problem(kind, str(file), settings)


def _empty(kind: str, settings: Mapping[str, Any], seed: int, size: Any) -> Problem:
    """The seeds differ only in what the settings leave to chance."""
    _shape(size)
    return load_problem(kind, str(size), settings)


def _shape(size: Any) -> Shape:
    if not (shape := parse_size(str(size))):
        raise InputError(f'a size is written as 32 or "20x30", not {brief(size)}')
    return shape


def _corner_cases(kind: str, settings: Mapping[str, Any], seed: int, size: Any) -> Problem:
    size = whole(size, "the size", 1, MAX_CORNER_CASE_SIZE)
    given = require_settings(kind, settings)
    problem: Problem = kind_named(kind).generate(Random(f"{size} {seed}"), size, **given)
    return problem


def _constraining(constrain: Callable[..., Problem], count: str, **defaults: Any) -> Generator:
    """A generator that adds `count` random constraints to the empty board."""

    def make(kind: str, settings: Mapping[str, Any], seed: int, size: Any, **keys: Any) -> Problem:
        # The count is in the seed: instances that extended each other would not be independent.
        random = Random(f"{size} {count}={keys[count]} {seed}")
        return constrain(_empty(kind, settings, seed, size), random, **defaults | keys)

    return Generator(make, (count,), defaults)


def _some_tour(problem: Problem, seed: int) -> Any:
    if not (result := solve(problem, seed=seed, time_limit=EXAMPLE_SECONDS)):
        about = kind_of(problem).describe(problem)
        raise InputError(f"found no {about} to take the clues from; choose another size")
    return result.solution


_MAP = inspect.signature(terrain_map).parameters
GENERATORS = {
    "terrain_map": Generator(
        _terrain, (), {key: _MAP[key].default for key in ("style", "density", "teleports")}
    ),
    "corner_cases": Generator(_corner_cases),
    "empty": Generator(_empty),
    "completion": _constraining(random_instances.completion, "placed"),
    "blocked_squares": _constraining(random_instances.blocked_squares, "blocked"),
    "excluded_diagonals": _constraining(random_instances.excluded_diagonals, "diagonals", free=4),
    "clued_tour": _constraining(partial(clued_tour, find=_some_tour), "clues"),
}
_RECIPE_KEYS = ["seeds", *(key for x in GENERATORS.values() for key in (*x.needs, *x.defaults))]
