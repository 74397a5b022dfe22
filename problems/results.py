"""What solvers say, and what the caller gets."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from knightboard.problems.base import Problem
from knightboard.problems.budget import TracePoint
from knightboard.problems.kinds import kind_of, problem_from_dict
from knightboard.problems.packed import Packed
from knightboard.problems.verdict import Verdict as Verdict  # stored pickles name it here
from knightboard.support import display
from knightboard.support.errors import InputError
from knightboard.support.stored import FORMAT, parse_json, plain, require_format
from knightboard.support.values import choice, table

if TYPE_CHECKING:
    import networkx as nx

Status = Literal["optimal", "feasible", "infeasible", "unknown"]
STATUSES: tuple[Status, ...] = ("optimal", "feasible", "infeasible", "unknown")


@dataclass(frozen=True)
class Answer:
    """What a solver claims, before it is checked.

    Without a `status`, a solution is `feasible` (`optimal` if it meets `bound`) and no solution
    is `unknown`. `bound` is a proved limit on the objective.
    """

    solution: Any = None
    _: KW_ONLY
    status: Status | None = None
    bound: float | None = None
    reason: str | None = None
    stats: Mapping[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class RecordedAnswer(Answer):
    """The answer of a search that kept its graph."""

    graph: nx.DiGraph | None = None


class Tally(NamedTuple):
    """What a counter claims. If it is not complete, the count is a lower bound."""

    count: int  # type: ignore[assignment]
    complete: bool = True
    reason: str | None = None
    stats: Mapping[str, Any] | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """A checked answer. It is truthy if it has a solution."""

    problem: Problem
    solver: str
    seed: int
    status: Status
    objective: float | None
    bound: float | None
    solution: Any
    reason: str | None
    seconds: float
    stats: dict[str, Any]
    trace: list[TracePoint] | None = field(default=None, repr=False)
    graph: nx.DiGraph | None = field(default=None, repr=False, compare=False)

    def __bool__(self) -> bool:
        return self.solution is not None

    def to_dict(self) -> dict[str, Any]:
        """The stored form. It has `trace` only if one was kept, and never the graph."""
        return _stored(self, _RESULT_KEYS + (("trace",) if self.trace is not None else ()))

    def to_json(self) -> str:
        if not isinstance(self.solution, Packed):
            return json.dumps(self.to_dict())
        texts = {key: json.dumps(x) for key, x in replace(self, solution=None).to_dict().items()}
        texts["solution"] = self.solution.to_json()
        return "{" + ", ".join(f'"{key}": {text}' for key, text in texts.items()) + "}"

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Result:
        """The result that `to_dict` stored. Its solution is checked again."""
        data = table(require_format(data, "the result"), "the result", _RESULT_KEYS, _EXTRA_KEYS)
        values = {key: data[key] for key in _RESULT_KEYS}
        problem = values["problem"] = problem_from_dict(data["problem"])
        values["status"] = choice(data["status"], "status", STATUSES)
        if data["solution"] is not None:
            kind = kind_of(problem)
            if not (verdict := kind.check(problem, data["solution"])):
                raise InputError(f"the stored solution is not valid: {verdict.reason}")
            values["solution"] = kind.tidy(problem, data["solution"])
        try:
            trace = [TracePoint(*point) for point in data["trace"]] if "trace" in data else None
        except TypeError:
            raise InputError("a trace is a list of [seconds, objective, bound]") from None
        return cls(**values, trace=trace)

    @classmethod
    def from_json(cls, text: str) -> Result:
        return cls.from_dict(parse_json(text, "the result"))

    def _repr_html_(self) -> str | None:
        return display.html(self)


@dataclass(frozen=True, kw_only=True)
class Count:
    """A number of solutions. Unless it is `complete`, there may be more."""

    problem: Problem
    solver: str
    seed: int
    count: int
    complete: bool
    unique: bool  # counted up to symmetry
    reason: str | None
    seconds: float
    stats: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        return _stored(self, _COUNT_KEYS)

    def to_json(self) -> str:
        return json.dumps(self.to_dict())


_HEAD, _TAIL = ("problem", "solver", "seed"), ("reason", "seconds", "stats")
_RESULT_KEYS = (*_HEAD, "status", "objective", "bound", "solution", *_TAIL)
_COUNT_KEYS = (*_HEAD, "count", "complete", "unique", *_TAIL)
_EXTRA_KEYS = ("format", "trace")


def _stored(result: Result | Count, keys: tuple[str, ...]) -> dict[str, Any]:
    values = {key: getattr(result, key) for key in keys}
    return {"format": FORMAT} | {
        key: value.to_dict() if key == "problem" else plain(value) for key, value in values.items()
    }
