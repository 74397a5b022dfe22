"""The notation and the rules under which all of a program's answers make the most sense."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from knightboard.problems.base import Problem
from knightboard.problems.kind import OtherRule
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import Notation, every_notation
from knightboard.verification.cases import Case
from knightboard.verification.expectation import WRONG_EXPECTATION, Expected, Fault, fault_of
from knightboard.verification.replies import Reply, as_row
from knightboard.verification.traits import corner_of, decided

MOST_RULES = 4  # that one program is taken to have misread
LEAST_EXPLAINED = 3  # failures, for a reading that leaves some unexplained

Rules = tuple[OtherRule, ...]


class Answered(NamedTuple):
    case: Case
    reply: Reply


class Finding(NamedTuple):
    is_right: bool
    is_priced: bool  # it is right, and so is any cost that it states


@dataclass(frozen=True)
class Interpretation:
    rules: Rules
    findings: list[Finding]
    rivals: Rules = ()  # each would do as well in place of the rule on its topic

    @property
    def right(self) -> int:
        return sum(x.is_right for x in self.findings)

    @property
    def score(self) -> tuple[int, int]:
        return self.right, sum(x.is_priced for x in self.findings)

    def settings(self) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        for key, value in (item for rule in self.rules for item in rule.settings.items()):
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
        return merged

    def words(self) -> str:
        def worded(rule: OtherRule) -> str:
            others = [x.words for x in self.rivals if x.topic == rule.topic]
            more = ", or the like" * (len(others) > 1)
            return f"{rule.words} (or if {others[0]}{more})" if others else rule.words

        return " and ".join(map(worded, self.rules))


def fault_in(row: Any, problem: Problem, truth: Expected | None) -> Fault | None:
    """A valid solution that refutes the case is no fault of the program's."""
    fault = fault_of(row, truth, kind_of(problem).sense(problem), exact=True)
    return None if fault and fault.name == WRONG_EXPECTATION else fault


def restated(problem: Problem, rules: Rules) -> Problem:
    return _restated(problem, tuple(rule.words for rule in rules)) if rules else problem


@lru_cache(maxsize=2**13)
def _restated(problem: Problem, rules: tuple[str, ...]) -> Problem:
    """Cases of one folder may differ in kind or rules, and each takes the readings that it has."""
    own = {x.words: x for x in kind_of(problem).other_rules(problem)}
    for words in rules:
        problem = own[words].restated(problem) if words in own else problem
    return problem


def finding(
    reply: Reply, problem: Problem, truth: Expected | None, notation: Notation, rules: Rules
) -> Finding:
    """`truth` is of the problem as it was set."""
    surcharge = next((rule.surcharge for rule in rules if rule.surcharge), None)
    other = restated(problem, rules)
    row = as_row(reply, other, notation, surcharge)
    if row["outcome"] != "ok":
        return Finding(False, False)
    truth = truth if other == problem else decided(other)
    if truth is None or fault_in(row, other, truth):
        return Finding(False, False)
    if reply.cost is None or row["objective"] is None:
        return Finding(True, True)
    extra = surcharge(other, row["solution"]) if surcharge else 0
    return Finding(True, reply.cost == row["objective"] + extra)


def settled_notation(answers: Sequence[Answered], rules: Rules = ()) -> Notation:
    """The one that makes most solutions legal. Each name must earn its place, beyond luck."""
    names = {name for x in answers for name in kind_of(x.case.problem).notations}
    spoken = [(restated(x.case.problem, rules), x.reply) for x in answers if not x.reply.failure]
    lists = sum(bool(reply.blocks) and not reply.denies for _, reply in spoken)

    def legal(notation: Notation) -> tuple[int, int]:
        rows = [(x, as_row(reply, x, notation)) for x, reply in spoken if reply.blocks]
        rows = [(x, row) for x, row in rows if row["solution"] is not None]
        valid = [bool(kind_of(x).check(x, row["solution"])) for x, row in rows]
        begun = [kind_of(x).is_attempt(x, row["solution"]) for x, row in rows]
        return sum(valid), sum(map(max, valid, begun))

    best, most = None, (0, 0)
    for notation in every_notation(names):
        count = legal(notation)
        gain = max(count[0] - most[0], count[1] - most[1]) if count > most else 0
        if best is None or gain > 1 or (gain and count[0] >= lists):
            best, most = notation, count
        if most[0] >= lists:
            break
    assert best is not None
    return best


def interpreted(answers: Sequence[Answered], notation: Notation, rules: Rules) -> Interpretation:
    findings = [finding(x.reply, x.case.problem, x.case.expected, notation, rules) for x in answers]
    return Interpretation(rules, findings)


def best_reading(answers: Sequence[Answered], notation: Notation) -> Interpretation | None:
    """Other rules that explain the failures, or the costs that it states; None if there are none.

    Rules are changed one at a time, while that helps.
    """
    best = as_set = interpreted(answers, notation, ())
    known = {
        rule.words: rule
        for x in answers
        for rule in kind_of(x.case.problem).other_rules(x.case.problem)
    }.values()
    for _ in range(2 * MOST_RULES):
        better = max(_next(answers, notation, best, known), key=lambda x: x.score, default=best)
        if better.score <= best.score:
            break
        best = better
    for rule in best.rules:  # an early guess may have become needless
        fewer = interpreted(answers, notation, tuple(x for x in best.rules if x is not rule))
        best = fewer if fewer.score >= best.score else best
    if not _explains(answers, as_set, best):
        return None
    topics = {rule.topic for rule in best.rules}
    others = (x for x in known if x.topic in topics and x not in best.rules)
    rivals = [x for x in others if _matches(answers, notation, _with(best.rules, x), best)]
    return Interpretation(best.rules, best.findings, tuple(rivals))


def _with(rules: Rules, rule: OtherRule) -> Rules:
    return *(x for x in rules if x.topic != rule.topic), rule


def _matches(
    answers: Sequence[Answered], notation: Notation, rules: Rules, other: Interpretation
) -> bool:
    pairs = zip(answers, other.findings, strict=True)
    return all(interpreted([x], notation, rules).findings == [found] for x, found in pairs)


def _next(
    answers: Sequence[Answered],
    notation: Notation,
    now: Interpretation,
    known: Iterable[OtherRule],
) -> Iterator[Interpretation]:
    """The readings that differ in one rule, and mend something."""
    pairs = zip(answers, now.findings, strict=True)
    wrong = [(x, found) for x, found in pairs if not found.is_priced and not x.reply.failure]
    for rule in known:
        rules = _with(now.rules, rule)
        mends = (interpreted([x], notation, rules).findings[0] > found for x, found in wrong)
        if len(rules) <= MOST_RULES and any(mends):
            yield interpreted(answers, notation, rules)


def _explains(answers: Sequence[Answered], as_set: Interpretation, other: Interpretation) -> bool:
    """A bug may look like a rule on a case or two, but not without spoiling or sparing others."""
    rows = list(zip(answers, as_set.findings, other.findings, strict=True))
    if not other.rules or any(old.is_right and not new.is_right for _, old, new in rows):
        return False
    mended = other.right - as_set.right
    if not mended:
        return all(new.is_priced for _, _, new in rows if new.is_right)
    left = sum(
        not new.is_right and not corner_of(x.case.problem, x.case.expected) for x, _, new in rows
    )
    return not left or mended >= max(LEAST_EXPLAINED, left)
