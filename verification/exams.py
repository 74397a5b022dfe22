"""The cases on which programs are marked: generated for a kind, or found in a folder."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest
from random import Random
from typing import Any, Literal

from knightboard.problems.base import Problem
from knightboard.problems.kind import Kind, OtherRule
from knightboard.problems.kinds import kind_named, kind_of
from knightboard.problems.terms.problem import is_varied
from knightboard.support.errors import InputError
from knightboard.support.files import FilePath
from knightboard.verification.case_files import find_cases
from knightboard.verification.cases import Case
from knightboard.verification.generating import instance, instances, proved_cases
from knightboard.verification.placeholders import stated_problem
from knightboard.verification.traits import corner_of, decided, is_without
from knightboard.workers.pool import Workers

PROVING_SECONDS = 60
TELLING = 2  # instances for each other reading of the rules
DRAWS, MOST_DRAWS = 40, 4000  # in search of those: for each instance, and in all

_BUG = "a common bug"

# The cases for a solver, built in or not.
Exam = Callable[[Any], list[Case]]


def stored_exam(path: FilePath, without: frozenset[str]) -> Exam:
    found = [
        (case, entry.shipped_kind)
        for entry in find_cases([path])
        if isinstance(case := entry.item, Case)
        and not without & kind_of(case.problem).traits(case.problem)
        and corner_of(case.problem, case.expected) not in without
    ]
    if not found:
        why = "--without leaves none" if without else "stored results are not cases"
        raise InputError(f"{path}: no case to mark; {why}")

    def exam(solver: Any) -> list[Case]:
        # A user's own case may rely on rules that the program has built in; ours may not.
        cases = [
            case
            for case, ours in found
            if not solver.refusal(x := case.problem)
            and (not ours or stated_problem(kind_named(ours), x, solver, {}) == x)
        ]
        return _unless_empty(cases, solver, [found[0][0].problem])

    return exam


def generated_exam(
    name: str,
    kind: Kind[Any],
    settings: Mapping[str, Any],
    workers: Workers,
    *,
    number: int,
    max_size: int,
    seed: int,
    without: frozenset[str],
) -> Exam:
    """Programs that are told the same of a problem get the same cases."""
    examples = list(instances(kind, settings, seed, min(number, 5), max_size))
    telling = _telling(kind, settings, seed, number, max_size, without)
    proved: dict[tuple[Problem, ...], list[Case]] = {}

    def exam(solver: Any) -> list[Case]:
        def adapted(problem: Problem) -> Problem | None:
            if solver.refusal(problem):
                return None
            stated = stated_problem(kind, problem, solver, settings)
            return stated if stated and is_without(stated, without) else None

        chosen = [x for x in telling if adapted(x) == x]
        rest = instances(
            kind,
            settings,
            seed,
            number - len(chosen),
            max_size,
            lambda x: None if (stated := adapted(x)) in chosen else stated,
        )
        problems = (*rest, *chosen)
        if problems not in proved:
            proved[problems] = proved_cases(
                name, [*problems], seed, workers, PROVING_SECONDS, lambda done, total: None
            )
        return _unless_empty(proved[problems], solver, examples)

    return exam


class Unfit(InputError):
    """One solver can take none of the cases."""


def _unless_empty(cases: list[Case], solver: Any, examples: Iterable[Problem]) -> list[Case]:
    if not cases:
        why = next(filter(None, map(solver.refusal, examples)), None)
        raise Unfit(why or "no case is left that its arguments can state")
    return cases


def _telling(
    kind: Kind[Any],
    settings: Mapping[str, Any],
    seed: int,
    number: int,
    max_size: int,
    without: frozenset[str],
) -> list[Problem]:
    """Instances that catch another reading of the rules, or a common bug; up to a third of all.

    Few random boards tell lava at 4 from lava at 5, and a program that has it wrong would pass.
    """
    random = Random(f"knightboard {seed} telling")
    sure: dict[str, list[Problem]] = defaultdict(list)
    tied: dict[str, list[Problem]] = defaultdict(list)
    for _ in range(min(DRAWS * number, MOST_DRAWS)):
        try:
            problem = instance(kind, settings, random, random.randint(-(-max_size // 2), max_size))
        except InputError:  # a square that the settings name is off this board
            continue
        rules = [x for x in kind.other_rules(problem) if x.probed and len(sure[x.words]) < TELLING]
        # With constraints each solve would take too long, and some kinds have no other reading.
        if is_varied(problem) or not any(kind.other_rules(problem)):
            break
        if not rules and len(sure[_BUG]) >= TELLING:
            break
        if without & kind.traits(problem):
            continue
        if len(sure[_BUG]) < TELLING and kind.misleads(problem, _best):
            sure[_BUG].append(problem)
        for rule in rules:
            if differs := _difference(problem, rule):
                (sure if differs == "sure" else tied)[rule.words].append(problem)
    # A tie is broken either way, so it takes more of them.
    shares = [x + tied[words][: 2 * (TELLING - len(x))] for words, x in sure.items()]
    in_turn = (x for row in zip_longest(*shares) for x in row if x is not None)
    return list(dict.fromkeys(in_turn))[: number // 3]


def _best(problem: Problem) -> Any:
    return truth.solution if (truth := decided(problem)) else None


def _difference(problem: Problem, rule: OtherRule) -> Literal["sure", "tied"] | None:
    """Whether the best answer under the rule is wrong, and if so, whether ours ties with it."""
    kind, other = kind_of(problem), rule.restated(problem)
    if other is problem or (truth := decided(problem)) is None or corner_of(problem, truth):
        return None
    if (theirs := decided(other)) is None:
        return None
    if theirs.solution is None:
        return "sure"
    if kind.check(problem, theirs.solution).objective == truth.objective:
        return None
    return "tied" if kind.check(other, truth.solution).objective == theirs.objective else "sure"
