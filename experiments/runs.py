"""The runs of a comparison, as the statistics and the reports receive them."""

from dataclasses import dataclass, field
from typing import Any

from knightboard.experiments.parameters import Method, Parameters, problem_parameters
from knightboard.problems.base import Problem
from knightboard.workers.task import Row


@dataclass
class Runs:
    instances: dict[str, Problem]  # by name, in the suite's order
    rows: list[Row]  # in the suite's order; an unseeded solver has one row for all seeds
    about: dict[str, Any] = field(default_factory=dict)  # `title`, `versions` and `hardware`
    regressions: list[str] = field(default_factory=list)  # against a baseline, as sentences
    remarks: list[str] = field(default_factory=list)  # what else changed since that baseline
    generated: dict[str, Parameters] = field(default_factory=dict)  # by the instance's name
    methods: dict[str, Method] = field(default_factory=dict)  # by the runs' `key`

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"generated": {}, "methods": {}} | state)  # older pickles lack these

    def parameters(self, name: str) -> Parameters:
        """Those of an instance's problem, and of the generator that made it."""
        return problem_parameters(self.instances[name]) | self.generated.get(name, {})

    def method(self, row: Row) -> Method | None:
        return self.methods.get(row.get("key", ""))

    def originals(self) -> dict[str, str]:
        """For each instance, the first name under which its problem appears."""
        first: dict[Problem, str] = {}
        return {name: first.setdefault(problem, name) for name, problem in self.instances.items()}
