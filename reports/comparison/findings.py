"""What a comparison found, in plain sentences. Only a test may call one solver better."""

from collections import Counter
from collections.abc import Iterator

from knightboard.experiments.analysis.cells import WRONG, Group
from knightboard.experiments.analysis.measures import Score, search_cost
from knightboard.experiments.analysis.paired import Duel
from knightboard.experiments.runs import Runs
from knightboard.reports.comparison import rounding as figures
from knightboard.reports.comparison.rounding import MOST_NAMES, listing, percent, plural
from knightboard.reports.comparison.tables import (
    NO_RUNS,
    basis_names,
    caveats,
    has_many_seeds,
    scope,
)
from knightboard.support.values import printable

_FAULTS = {
    "invalid": "gave an invalid answer",
    "contradicted": "made a claim that another run refutes",
    "timeout": "had to be killed at the time limit",
    "memory": "ran out of memory",
    "crashed": "crashed",
}


def named(solver: str) -> str:
    """A name between two NULs, which no printable name holds. The templates set it apart."""
    return f"\0{figures.shortened(printable(solver), 80)}\0"


def overview(runs: Runs) -> list[str]:
    """The size of the comparison, then each reason for alarm."""
    if not runs.rows:
        return [NO_RUNS]
    faults: dict[str, Counter[str]] = {outcome: Counter() for outcome in _FAULTS}
    for row in runs.rows:
        if row["outcome"] != "ok":
            faults[row["outcome"]][row["solver"]] += 1
    solvers = plural(len({row["solver"] for row in runs.rows}), "solver")
    instances = plural(len({row["instance"] for row in runs.rows}), "instance")
    sentences = [f"{plural(len(runs.rows), 'run')} of {solvers} on {instances}."]
    if not any(faults[outcome] for outcome in WRONG):
        sentences[0] += " No solution failed the checker, and no claim contradicts another."
    for outcome, culprits in faults.items():
        if culprits:
            names = listing([named(name) for name, _ in culprits.most_common()])
            sentences.append(f"In {plural(culprits.total(), 'run')}, {names} {_FAULTS[outcome]}.")
    if runs.regressions:
        sentences.append("The comparison fails against its baseline.")
    return sentences + caveats(runs)


def findings(group: Group, scores: list[Score], tests: list[Duel]) -> list[str]:
    """Paragraphs on the answers, the times and the tests, from a group's standings and duels."""
    whole = [x for x in scores if x.instances == len(group.instances)]
    sentences = [*_solved(group, whole), *scope(group), *_quality(group, whole)]
    if partial := [x for x in scores if x.instances < len(group.instances)]:
        met = [f"{named(x.solver)} ({x.instances:,} of {len(group.instances):,})" for x in partial]
        sentences.append(f"Left out here, for meeting only some instances: {listing(met)}.")
    speed, evidence = list(_speed(group, whole)), list(_evidence(group, scores, tests))
    if speed and not tests:
        speed.append("The runs are too few, or too alike, for a paired test.")
    paragraphs = list(_sorts(group)), sentences, list(_effort(group)), speed, evidence
    return [" ".join(paragraph) for paragraph in paragraphs if paragraph]


def _sorts(group: Group) -> Iterator[str]:
    names = {"exact": "Exact", "heuristic": "Heuristic", "own": "Your own"}
    for sort, name in names.items():
        if solvers := [named(x) for x in group.solvers if group.sorts.get(x) == sort]:
            yield f"{name}: {listing(solvers)}."


def _solved(group: Group, scores: list[Score]) -> Iterator[str]:
    verb = "solved" if group.job == "solve" else "finished the count in"
    verb = "proved infeasibility in" if group.infeasible else verb
    if full := [named(x.solver) for x in scores if x.solved == 1]:
        who = "Every solver" if len(full) == len(group.solvers) > 1 else listing(full)
        yield f"{who} {verb} every run."
    rest = [x for x in scores if 0 < x.solved < 1]
    if len(rest) > MOST_NAMES:
        yield (
            f"{len(rest):,} solvers {verb} between "
            f"{percent(rest[-1].solved)} ({named(rest[-1].solver)}) and "
            f"{percent(rest[0].solved)} ({named(rest[0].solver)}) of their runs."
        )
    elif rest:
        first = f"{named(rest[0].solver)} {verb} {percent(rest[0].solved)} of its runs"
        yield listing([first, *(f"{named(x.solver)} {percent(x.solved)}" for x in rest[1:])]) + "."
    if none := [named(x.solver) for x in scores if x.solved == 0]:
        yield f"{listing(none)} {verb} no run."


def _quality(group: Group, scores: list[Score]) -> Iterator[str]:
    if not group.has_objective:
        return
    bases = [instance.basis for instance in group.instances if instance.basis]
    proved = bases.count("optimum")
    where = f"{proved:,} of the {plural(len(bases), 'instance')} with a solution"
    if proved == len(bases):
        where = "every instance" + " with a solution" * (len(bases) < len(group.instances))
    yield f"The optimum is proved on {where}." if proved else "No optimum was proved."
    target = "the optimum" if proved == len(bases) else "the best objective found"
    if always := [named(x.solver) for x in scores if x.at_best == 1]:
        yield f"{listing(always)} always reached {target}."
    rest = sorted(
        (x for x in scores if x.gap is not None and x.at_best < 1), key=lambda x: x.gap or 0
    )
    if rest:
        gaps = [
            f"{percent(x.gap)} for {named(x.solver)}" + " (where it found one)" * (x.solved < 1)
            for x in rest
        ]
        told = f"is {listing(gaps)}"
        if len(gaps) > MOST_NAMES:  # "and 3 others" would give them the last figure
            told = f"ranges from {gaps[0]} to {gaps[-1]}"
        yield f"The mean gap of a solution to {basis_names(group)} {told}."


def _effort(group: Group) -> Iterator[str]:
    """The cost of a success and of a failure, where one instance was tried many times."""
    cells = group.cells() if len(group.instances) == 1 and has_many_seeds(group) else []
    for cell in [x for x in cells if 0 < len(x.solved()) < len(x.rows)][:MOST_NAMES]:
        won, lost = search_cost(cell.solved()), search_cost(cell.failed())
        key = next((x for x in won if x in lost and not won[x].missing + lost[x].missing), None)
        if key:
            yield (
                f"{named(cell.solver)} averages {figures.average(won[key].mean)} {key} when it "
                f"succeeds and {figures.average(lost[key].mean)} when it fails."
            )


def _speed(group: Group, scores: list[Score]) -> Iterator[str]:
    """Times are set side by side only where they bought equally good answers, or are penalised."""
    if len(scores) < 2:
        return
    equals = sorted((x for x in scores if x.at_best == 1), key=lambda x: x.median_seconds)
    leading = sorted(scores, key=lambda x: x.par2_best or 0)[:2]
    if len(equals) > 1:
        first, last = equals[0], equals[-1]
        who = "always reached the best" if group.has_objective else "never failed"
        yield (
            f"Among the solvers that {who}, the median time ranges from "
            f"{figures.time(first.median_seconds)} ({named(first.solver)}) to "
            f"{figures.time(last.median_seconds)} ({named(last.solver)})."
        )
    elif all(x.par2_best is not None for x in scores) and all(x.at_best for x in leading):
        first, second = leading
        yield (
            f"The lowest PAR-2 time{' to the best objective' * group.has_objective} is "
            f"{figures.time(first.par2_best)} ({named(first.solver)}), then "
            f"{figures.time(second.par2_best)} ({named(second.solver)})."
        )


def _evidence(group: Group, scores: list[Score], tests: list[Duel]) -> Iterator[str]:
    """For each measure, the solver that the tests put ahead of the most others."""
    clear = [test for test in tests if test.significant]
    if tests and not clear:
        yield "No difference between two solvers is significant after Holm's correction."
    claims = {
        "solved": "proves infeasibility" if group.infeasible else "succeeds",
        "objective": "has the better answer",
        "time": f"is first to {'end with the best' if group.has_objective else 'an answer'}",
    }
    for measure, claim in claims.items():
        won = [test for test in clear if test.measure == measure]
        beaten = {x.solver: [named(t.loser) for t in won if t.winner == x.solver] for x in scores}
        leader = max(beaten, key=lambda solver: len(beaten[solver]))
        if losers := beaten[leader]:
            everyone = len(losers) == len(scores) - 1 > 1
            others = "every other solver" if everyone else listing(losers)
            equals = [named(x) for x in beaten if set(beaten[x]) == set(losers)]
            who = "each of " * (len(equals) > 1) + listing(equals)
            # More seeds make a finding surer on these instances, and say nothing of any other.
            if any(test.unit == "runs" for test in won):
                where = "these instances" if len(group.instances) > 1 else "this instance"
                who = f"on {where}, {who}"
            yield f"{who[0].upper()}{who[1:]} {claim} significantly more often than {others}."
