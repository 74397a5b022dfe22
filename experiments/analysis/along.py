"""A group's cells, sorted along one parameter of the instances or of the solvers."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from knightboard.experiments.analysis.cells import Cell, Group, Instance, is_number
from knightboard.experiments.parameters import Method, Parameters, Value
from knightboard.experiments.runs import Runs
from knightboard.problems.kinds import kind_of
from knightboard.support.errors import InputError
from knightboard.support.values import brief

MOST_PLACES = 40

_NOT_STUDIED = ("generator", "generator_size", "generator_seed")


@dataclass
class Along:
    """Cells by line and by place on the axis. A line is a solver, or one with an option varied."""

    name: str
    words: list[str]  # what the places 0, 1, ... stand for, unless the values are numbers
    lines: dict[str, dict[float, list[Cell]]] = field(default_factory=dict)
    levels: dict[str, list[Cell]] = field(default_factory=dict)  # solvers without the option

    def places(self) -> list[float]:
        return sorted({place for line in self.lines.values() for place in line})


def places_of(values: Collection[Value]) -> tuple[dict[Value, float], list[str]]:
    """Each value's place on an axis. Very many numbers are pooled into bands, at their middles."""
    if not all(map(is_number, values)):
        words = list(dict.fromkeys(map(str, values)))
        if len(words) > MOST_PLACES:
            raise InputError(f"an axis takes {MOST_PLACES} words, and this one has {len(words):,}")
        return {value: words.index(str(value)) for value in values}, words
    numbers = sorted({float(x) for x in values})
    bands = np.array_split(numbers, min(len(numbers), MOST_PLACES))
    return {float(x): float(band[len(band) // 2]) for band in bands for x in band}, []


class Sorter:
    """Knows the parameters of one group."""

    def __init__(self, runs: Runs, group: Group) -> None:
        self.runs, self.group = runs, group

    @cached_property
    def _stated(self) -> dict[Instance, Parameters]:
        return {x: self.runs.parameters(x.name) for x in self.group.instances}

    def generated(self, instance: Instance) -> Parameters:
        return self.runs.generated.get(instance.name, {})

    def method(self, cell: Cell) -> Method | None:
        return self.runs.method(cell.rows[0])

    def values(self, name: str) -> dict[Instance, Value]:
        """The instances that have this parameter. If a generator set it, only those that it made.

        Excluded diagonals are blocked squares too, but no sample of random blocked squares.
        """
        instances = self.group.instances
        if name == "size":
            return {x: kind_of(x.problem).size(x.problem) for x in instances}
        if name == "instance":
            return {x: at for at, x in enumerate(instances, 1)}
        name = name.removeprefix("problem_")
        made = {x: self.generated(x)[name] for x in instances if name in self.generated(x)}
        return made or {x: known[name] for x, known in self._stated.items() if name in known}

    def varies(self, name: str) -> bool:
        return len(set(self.values(name).values())) > 1

    def studied(self) -> list[str]:
        """The parameters that one generator was given several values of."""
        seen: dict[tuple[Value | None, str], set[Value]] = {}
        for known in map(self.generated, self.group.instances):
            for name, value in known.items():
                seen.setdefault((known.get("generator"), name), set()).add(value)
        varied = (name for (_, name), x in seen.items() if len(x) > 1 and name not in _NOT_STUDIED)
        return list(dict.fromkeys(varied))

    def tuned(self, least: int = 2) -> list[str]:
        """The options that one solver was given at least so many values of."""
        seen: dict[tuple[str, str], set[Value]] = {}
        for method in filter(None, map(self.method, self.group.cells())):
            for name, value in method.options.items():
                seen.setdefault((method.name, name), set()).add(value)
        names = dict.fromkeys(name for (_, name), values in seen.items() if len(values) >= least)
        return [f"solver_{name}" if self.values(name) else name for name in names]

    def along(self, name: str, solvers: Collection[str]) -> Along:
        """`solvers` are those to draw against a parameter of the instances."""
        if not (values := self.values(name)):
            return self._along_option(name)
        place, words = places_of(values.values())
        along = Along(name, words)
        for solver in solvers:
            for cell in (x for x in self.group.solvers[solver] if x.instance in values):
                line = along.lines.setdefault(solver, {})
                line.setdefault(place[values[cell.instance]], []).append(cell)
        return along

    def _along_option(self, name: str) -> Along:
        cells = [(cell, self.method(cell)) for cell in self.group.cells()]
        known = {key for _, method in cells if method for key in method.options}
        key = name if name in known else name.removeprefix("solver_")
        having = [(cell, method) for cell, method in cells if method and key in method.options]
        if not having:
            raise self.unknown(name)
        place, words = places_of([method.options[key] for _, method in having])
        along, kin = Along(key, words), dict[str, dict[str, Method]]()
        for cell, method in having:
            kin.setdefault(method.name, {})[cell.solver] = method
        names = {label: x for same in kin.values() for label, x in _line_names(same, key).items()}
        for cell, method in having:
            line = along.lines.setdefault(names[cell.solver], {})
            line.setdefault(place[method.options[key]], []).append(cell)
        along.levels = {x: own for x, own in self.group.solvers.items() if x not in names}
        return along

    def unknown(self, name: str) -> InputError:
        stated = dict.fromkeys(key for known in self._stated.values() for key in known)
        varied = [x for x in ("size", *stated) if self.varies(x)] + self.tuned()
        advice = f"these vary: {', '.join(varied)}" if varied else "none varies"
        return InputError(f"{self.group.name} has no parameter {brief(name)}; {advice}")


def _line_names(kin: dict[str, Method], key: str) -> dict[str, str]:
    """For the labels of one method, its name with the other options that tell them apart."""
    others = dict.fromkeys(name for x in kin.values() for name in x.options if name != key)
    told = [name for name in others if len({x.options.get(name) for x in kin.values()}) > 1]
    names = {
        label: ",".join([x.name, *(f"{name}={x.options.get(name)}" for name in told)])
        for label, x in kin.items()
    }
    # Two labels that nothing known tells apart may still be different solvers.
    distinct = {(names[label], x.options[key]) for label, x in kin.items()}
    return names if len(distinct) == len(kin) else {label: label for label in kin}
