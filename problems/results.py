"""What solvers say, and what the caller gets."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from knightboard.problems.base import Problem
from knightboard.problems.budget import TracePoint
from knightboard.problems.kinds import kind_of, problem_from_dict
from knightboard.problems.packed import Packed
from knightboard.problems.verdict import Verdict as Verdict  # stored pickles name it here
from knightboard.support import display
from knightboard.support.errors import InputError
from knightboard.support.stored import FORMAT, as_json, parse_json, plain, require_format
from knightboard.support.values import brief, choice, digits, flag, table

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


@dataclass(frozen=True, kw_only=True)
class ReadAnswer(Answer):
    """An answer that was read from a program's output."""

    advice: str = ""  # ends the reason why it is invalid: how another notation would fare


class Tally(NamedTuple):
    """What a counter claims. If it is not complete, the count is a lower bound."""

    count: int  # type: ignore[assignment]
    complete: bool = True
    reason: str | None = None
    stats: Mapping[str, Any] | None = None


@dataclass(frozen=True)
class Edited:
    """The mark of a result whose CP-SAT model the user changed. The fields are of their own
    objective, if they set one."""

    objective: float | None = None
    bound: float | None = None
    optimal: bool = False

    @classmethod
    def from_dict(cls, data: object) -> Edited:
        data = table(data, "edited", ("objective", "bound", "optimal"))
        for key in ("objective", "bound"):
            if type(data[key]) not in (int, float, type(None)):
                raise InputError(f"edited.{key} must be a number or null, not {brief(data[key])}")
        return cls(data["objective"], data["bound"], flag(data["optimal"], "edited.optimal"))

    def __str__(self) -> str:
        if self.objective is None:
            return "edited model"
        proof = "proved best" if self.optimal else "not proved best"
        return f"edited model, whose objective {self.objective:,} is {proof}"


@dataclass(frozen=True, kw_only=True)
class Result:
    """A checked answer. It is truthy if it has a solution.

    If it is `edited`, the status, bound, reason and trace are of that model, not of `problem`.
    `certify` fills `certificate`, or says in `uncertified` why there is none.
    `last` is where a solver with steps stood when it gave up, in the form of a step's state.
    """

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
    edited: Edited | None = field(default=None, repr=False)
    # These defaults stand on the class, for pickles that are older than they are.
    certificate: dict[str, Any] | None = field(default=None, repr=False)
    uncertified: str | None = field(default=None, repr=False, compare=False)
    last: Any = field(default=None, repr=False)

    def __bool__(self) -> bool:
        return self.solution is not None

    def __repr__(self) -> str:
        names = ["edited"] * bool(self.edited) + [x.name for x in fields(self) if x.repr]
        return f"{type(self).__name__}({', '.join(f'{x}={getattr(self, x)!r}' for x in names)})"

    def to_dict(self) -> dict[str, Any]:
        """The stored form. It has the keys from `trace` on only if they are set, and no graph."""
        stored = _stored(self, _RESULT_KEYS + (("trace",) if self.trace is not None else ()))
        stored |= {"edited": dict(vars(self.edited))} if self.edited else {}
        if self.certificate is not None:
            stored["certificate"] = plain(self.certificate)
        return stored | ({} if self.last is None else {"last": plain(self.last)})

    def to_json(self) -> str:
        if not isinstance(self.solution, Packed):
            return json.dumps(self.to_dict())
        return as_json(replace(self, solution=None).to_dict(), solution=self.solution.to_json())

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Result:
        """The result that `to_dict` stored. Its solution is checked again.

        Its certificate is not: that is for `check_certificate`.
        """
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
        edited = Edited.from_dict(data["edited"]) if "edited" in data else None
        if "last" in data:
            values["last"] = _last(data["last"])
        return cls(**values, trace=trace, edited=edited, certificate=data.get("certificate"))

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
        return as_json(self.to_dict())

    def __repr__(self) -> str:
        shown = {key: digits(x) if key == "count" else repr(x) for key, x in vars(self).items()}
        return f"Count({', '.join(f'{key}={text}' for key, text in shown.items())})"


_HEAD, _TAIL = ("problem", "solver", "seed"), ("reason", "seconds", "stats")
_RESULT_KEYS = (*_HEAD, "status", "objective", "bound", "solution", *_TAIL)
_COUNT_KEYS = (*_HEAD, "count", "complete", "unique", *_TAIL)
_EXTRA_KEYS = ("format", "trace", "edited", "certificate", "last")


def _last(stored: object) -> list[Any]:
    if not isinstance(stored, list):
        raise InputError(f"last must be a list, as a solution is, not {brief(stored)}")
    return [tuple(item) if isinstance(item, list) else item for item in stored]


def _stored(result: Result | Count, keys: tuple[str, ...]) -> dict[str, Any]:
    values = {key: getattr(result, key) for key in keys}
    return {"format": FORMAT} | {
        key: value.to_dict() if key == "problem" else plain(value) for key, value in values.items()
    }
