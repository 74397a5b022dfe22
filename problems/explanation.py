"""Why a problem has no solution, and what would give it one."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from knightboard.problems.base import Problem
from knightboard.problems.results import Result
from knightboard.problems.terms.blame import shortened
from knightboard.problems.terms.conditions import Condition, as_limit
from knightboard.problems.terms.constraints import Stated
from knightboard.problems.terms.linear import Comparison
from knightboard.support import display
from knightboard.support.stored import FORMAT

_MOST_NAMED = 12
_COUNTED = ("moves", "turns", "intersections", "pieces")


@dataclass(frozen=True)
class Nearest:
    """The term of `limit` comes no nearer to it than `value`, so `relaxed` can be met."""

    limit: Comparison
    value: int
    relaxed: Comparison
    repairs: bool  # it holds with all other conditions, not only with those of the conflict
    proved: bool  # otherwise the value works, but a nearer one may too

    def __str__(self) -> str:
        limit = as_limit(self.limit)
        assert limit is not None
        term, is_upper = shortened(limit.term), limit.relation.startswith("<")
        words = ("fewest", "most") if term in _COUNTED else ("least", "greatest")
        what = f"value of {term}" if limit.relation == "==" else term
        best = "nearest" if limit.relation == "==" else words[not is_upper]
        found = f"the {best} {what}{'' if self.proved else ' found'} is {self.value}"
        if self.repairs:
            return f"{found}, so {shortened(self.relaxed)} works"
        return f"with only the rest of the conflict, {found}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Explanation:
    """What `explain` found out about the problem `asked`. Printed, it says so in words."""

    asked: Problem
    status: Literal["infeasible", "feasible", "unknown"]
    conflict: tuple[Condition, ...] = ()  # empty where the board alone is at fault
    given: tuple[Condition, ...] = ()  # what stays in `problem` to give the conflict its meaning
    problem: Problem | None = None  # with only those conditions, and proved infeasible
    cause: str | None = None  # why `problem` is infeasible, or what the proof rests on
    certificate: Any = None  # of that cause, as JSON data
    repair: tuple[Condition, ...] | None = None  # None if there is none, or none was found
    result: Result | None = None  # a solution without the conditions of `repair`
    nearest: Nearest | None = None
    minimal: bool = False  # no condition of the conflict is spare
    smallest: bool = False  # no repair is smaller, or there is none at all
    reason: str | None = None  # why it is not complete
    seconds: float = 0.0

    @property
    def complete(self) -> bool:
        return self.reason is None

    def __repr__(self) -> str:
        names = ("status", "conflict", "repair", "complete")
        return f"Explanation({', '.join(f'{x}={getattr(self, x)!r}' for x in names)})"

    def __str__(self) -> str:
        return "\n".join(f"{name + ':':<11}{text}" for name, text in facts(self).items())

    def to_dict(self) -> dict[str, Any]:
        """The findings as JSON data, with each condition as text."""
        nearest = self.nearest and vars(self.nearest) | {
            "limit": self.nearest.limit._text(True),
            "relaxed": self.nearest.relaxed._text(True),
        }
        written = {
            "asked": self.asked.to_dict(),
            "conflict": _texts(self.conflict),
            "given": _texts(self.given),
            "problem": self.problem and self.problem.to_dict(),
            "repair": None if self.repair is None else _texts(self.repair),
            "result": None if self.result is None else self.result.to_dict(),
            "nearest": nearest,
            "complete": self.complete,
        }
        return {"format": FORMAT} | vars(self) | written

    def to_json(self) -> str:
        return json.dumps(self.to_dict())

    def _repr_html_(self) -> str | None:
        return display.html(self)


def _texts(conditions: Iterable[Condition]) -> list[str]:
    return [x._text(True) if isinstance(x, Stated) else str(x) for x in conditions]


def facts(why: Explanation) -> dict[str, str]:
    """The explanation as named lines."""
    if why.status == "feasible":
        return {"Conflict": "none; the problem has a solution"}
    if why.status == "unknown":
        return {"Conflict": f"none is known, and no solution either: {why.reason}"}
    lines = {
        "Conflict": conflict_words(why),
        "Cause": why.cause,
        "Repair": _repair_words(why),
        "Nearest": why.nearest and str(why.nearest),
        "Complete": why.reason and f"false: {why.reason}",
    }
    return {name: text for name, text in lines.items() if text}


def conflict_words(why: Explanation, most: int = _MOST_NAMED) -> str:
    count = len(why.conflict)
    if not count:
        return "none; no condition is at fault, since the puzzle itself has no solution"
    words = f"{_joined(why.conflict, most)} cannot {('', 'both ', 'all ')[min(count, 3) - 1]}hold"
    words += f", given {_joined(why.given, most)}" if why.given else ""
    return words if why.minimal else f"{words} (some of this may be spare)"


def _repair_words(why: Explanation) -> str | None:
    if why.repair is None:
        return None if why.smallest else "none was found"
    return f"drop {_joined(why.repair, _MOST_NAMED)}" + " (less may do)" * (not why.smallest)


def _joined(conditions: Sequence[Condition], most: int) -> str:
    names = [shortened(x) for x in conditions[: most if len(conditions) > most + 1 else None]]
    names += [f"{len(conditions) - most:,} more"] * (len(names) < len(conditions))
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
