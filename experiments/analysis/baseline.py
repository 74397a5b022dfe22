"""Judging a comparison against an earlier one.

A failure needs evidence that neither chance nor a busier machine explains.
"""

import statistics
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from knightboard.experiments.analysis.cells import (
    WRONG,
    Cell,
    Instance,
    instances_of,
    is_solved,
    seconds_of,
    status_of,
)
from knightboard.experiments.analysis.inference import chance_of_losses, holm
from knightboard.experiments.runs import Runs
from knightboard.support.values import grouped
from knightboard.workers.task import Row

LEVEL = 0.01
# The clock explains a loss unless the loser had this many times the winner's time, and more.
CLOCK_FACTOR, CLOCK_SECONDS = 4, 0.1
SLOWER_FACTOR, SLOWER_SECONDS = 1.5, 0.05
MOST_SENTENCES = 40

_LOSSES = {"solved": "solves less", "objective": "finds worse solutions"}

Pair = tuple[Row, Row]  # now, earlier


@dataclass
class _Change:
    """How one measure moved between paired runs of a solver, on one instance or on several."""

    solver: str
    measure: str
    place: str
    tally: Counter[str] = field(default_factory=Counter)  # pairs, worse, better, and "clock"
    problem: str = ""  # `Instance.original`, on one instance
    detail: str = ""
    certain: bool = False  # the solver takes no seed, so chance has no part

    def __str__(self) -> str:
        counts = f"worse in {self.tally['worse']:,} of {self.tally['pairs']:,} paired runs"
        counts += f", better in {self.tally['better']:,}"
        facts = [self.detail] if self.certain else filter(None, (self.detail, counts))
        return f"{self.solver} {_LOSSES[self.measure]} on {self.place}: {'; '.join(facts)}"


def regressions(
    runs: Runs, earlier: Runs, fail_slower: bool = False
) -> tuple[list[str], list[str]]:
    """The real regressions since `earlier`, and what else changed, as sentences."""
    failures: list[str] = []
    remarks: list[str] = []
    slower: list[str] = []
    changes: list[_Change] = []
    matched = total = 0
    for instance, before in _matches(runs, earlier):
        if before:
            failures += _changed_proofs(instance, before)
        for solver, cell in instance.cells.items():
            old = before.cells.get(solver) if before else None
            failures += _new_faults(cell, old)
            total += 1
            if old:
                matched += 1
                pairs = _pairs(cell, old)
                own = [_change(measure, cell, old, pairs) for measure in _LOSSES]
                changes += own
                slower += _slower(cell, pairs, sum(x.tally["clock"] for x in own))
    real, doubtful = _losses(changes)
    failures += real
    remarks += doubtful
    (failures if fail_slower else remarks).extend(slower)
    if not matched:
        failures.append(
            "Nothing was compared: no solver of this name met the same problem in the baseline."
        )
    return _few(failures), _coverage(runs, earlier, matched, total) + _few(remarks)


def _matches(now: Runs, earlier: Runs) -> Iterator[tuple[Instance, Instance | None]]:
    """Each instance with the earlier one of the same problem, whatever that was called."""
    known: dict[object, dict[str, Instance]] = {}
    for instance in instances_of(earlier):
        known.setdefault((instance.job, instance.problem), {})[instance.name] = instance
    for instance in instances_of(now):
        twins = known.get((instance.job, instance.problem), {})
        yield instance, twins.get(instance.name) or next(iter(twins.values()), None)


def _coverage(runs: Runs, earlier: Runs, matched: int, total: int) -> list[str]:
    """What was not compared, or not on equal terms."""
    remarks = []
    dropped = len({(row["instance"], row["solver"]) for row in earlier.rows}) - matched
    if matched and (matched < total or dropped > 0):
        remarks.append(
            f"Compared {matched:,} of {total:,} pairings of instance and solver; "
            f"{max(dropped, 0):,} in the baseline have no match now."
        )
    limits = [{row.get("time_limit") for row in x.rows} for x in (runs, earlier)]
    if matched and limits[0] != limits[1]:
        remarks.append("The baseline ran with other time limits.")
    steps = [{row.get("max_steps") for row in x.rows} for x in (runs, earlier)]
    if matched and steps[0] != steps[1]:
        remarks.append("The baseline ran with other limits on steps.")
    hardware = [x.about.get("hardware") for x in (runs, earlier)]
    if all(hardware) and hardware[0] != hardware[1]:
        remarks.append("The baseline ran on other hardware, so its times say little.")
    return remarks


def _new_faults(cell: Cell, old: Cell | None) -> Iterator[str]:
    """Wrong answers and crashes, unless the solver was already known to have them there."""
    before = old.rows if old else []
    sound = {row["seed"] for row in before if is_solved(row)}
    for outcomes, words in ((WRONG, "a new wrong answer"), (("crashed",), "a new crash")):
        known = any(row["outcome"] in outcomes for row in before)
        new = [
            x for x in cell.rows if x["outcome"] in outcomes and (x["seed"] in sound or not known)
        ]
        if new:
            first, more = new[0], f" and {len(new) - 1:,} more" * (len(new) > 1)
            why = f": {first['message']}" if first.get("message") else ""
            yield (
                f"{cell.solver} has {words} on {cell.instance.name} "
                f"(seed {first['seed']}{more}), {first['outcome']}{why}"
            ).rstrip(".") + "."


def _changed_proofs(now: Instance, before: Instance) -> Iterator[str]:
    """Claims of the two comparisons that cannot both be true."""
    if now.basis == before.basis == "optimum":
        assert now.best is not None and before.best is not None
        if now.beats(now.best, before.best) or now.beats(before.best, now.best):
            yield f"The proved optimum of {now.name} changed from {before.best:,} to {now.best:,}."
        return
    for a, b, first, second in (now, before, "now", "earlier"), (before, now, "earlier", "now"):
        rows = [row for cell in a.cells.values() for row in cell.solved()]
        others = [row for cell in b.cells.values() for row in cell.rows if row["outcome"] == "ok"]
        if b.champion and any(status_of(row) == "infeasible" for row in rows):
            yield f"{now.name} was proved infeasible {first}, but has a valid solution {second}."
        if a.bound is not None and b.best is not None and a.beats(b.best, a.bound):
            yield (
                f"The bound {a.bound:,}, proved {first} on {now.name}, "
                f"is beaten by a solution of {b.best:,} {second}."
            )
        if rows and "count" in rows[0]:
            count, most = rows[0]["count"], max((row["count"] for row in others), default=0)
            if most > count:
                change = f"{grouped(count)} {first}, {grouped(most)} {second}"
                yield f"The count of {now.name} changed: {change}."


def _pairs(cell: Cell, old: Cell) -> list[Pair]:
    """Runs of equal seed, then the rest in order. No run is used twice."""
    now, before = ({row["seed"]: row for row in x.rows} for x in (cell, old))
    pairs = [(now.pop(seed), before.pop(seed)) for seed in list(now) if seed in before]
    return pairs + list(zip(now.values(), before.values(), strict=False))


def _change(measure: str, cell: Cell, old: Cell, pairs: list[Pair]) -> _Change:
    instance = cell.instance
    change = _Change(cell.solver, measure, instance.name, problem=instance.original)
    change.tally["pairs"] = len(pairs)
    for now, before in pairs:
        if _ahead(measure, instance, before, now):
            change.tally["clock" if _clock_explains(instance, before, now) else "worse"] += 1
        elif _ahead(measure, instance, now, before):
            change.tally["better"] += not _clock_explains(instance, now, before)
    if change.tally["worse"]:
        change.certain = not any(row.get("seeded", True) for pair in pairs for row in pair)
        change.detail = f"{_figure(measure, cell)}, against {_figure(measure, old)} earlier"
    return change


def _figure(measure: str, cell: Cell) -> str:
    if measure == "objective":
        return f"{statistics.fmean(cell.objectives()):,.10g}"
    if len(cell.rows) == 1:
        return status_of(cell.rows[0])
    return f"{len(cell.solved()):,} of {len(cell.rows):,} runs"


def _ahead(measure: str, instance: Instance, a: Row, b: Row) -> bool:
    if measure == "solved":
        return is_solved(a) and not is_solved(b)
    values = [row.get("objective") if is_solved(row) else None for row in (a, b)]
    return values[0] is not None and values[1] is not None and instance.beats(values[0], values[1])


def _clock_explains(instance: Instance, winner: Row, loser: Row) -> bool:
    """Whether the loser may have lost only because its machine got less done within the limit."""
    limit = loser.get("time_limit")
    # Solvers stop a little early, and some give a stage only a share of the limit.
    if limit is None or seconds_of(loser) < limit / 2:
        return False
    needed, reached = seconds_of(winner), loser.get("objective") if is_solved(loser) else None
    # Without an objective, a trace holds the cost of states that are not yet solutions.
    for seconds, objective, _ in (instance.sign and winner.get("trace")) or ():
        if objective is not None and (reached is None or instance.beats(objective, reached)):
            needed = min(needed, seconds)
    return bool(limit < CLOCK_FACTOR * needed + CLOCK_SECONDS)


def _losses(changes: list[_Change]) -> tuple[list[str], list[str]]:
    """The losses that are real, and those that chance may explain."""
    moved = [x for x in changes if x.tally["worse"] or x.tally["better"]]
    real = [f"{x}." for x in moved if x.certain]
    single = [x for x in moved if not x.certain]
    parts: dict[tuple[str, str], dict[str, _Change]] = {}
    for change in single:
        parts.setdefault((change.solver, change.measure), {}).setdefault(change.problem, change)
    # A loss too small to show on any one instance may show on all distinct ones together.
    pooled = [
        _Change(*key, f"{len(own):,} instances", sum((x.tally for x in own.values()), Counter()))
        for key, own in parts.items()
        if len(own) > 1
    ]
    # A test with too few untied pairs to reach the level would only weaken the others.
    tests = [x for x in single + pooled if 0.5 ** (x.tally["worse"] + x.tally["better"]) < LEVEL]
    values = holm([chance_of_losses(x.tally["better"], x.tally["worse"]) for x in tests])
    failed = set()
    for change, p in zip(tests, values, strict=True):
        key = change.solver, change.measure
        if p < LEVEL and (change.detail or key not in failed):
            real.append(f"{change} (p {'< 0.001' if p < 0.001 else f'= {p:.3f}'}).")
            failed.add(key)
    doubtful = [
        f"{x} (not significant)."
        for x in single
        if x.tally["worse"] > x.tally["better"] and (x.solver, x.measure) not in failed
    ]
    return real, doubtful


def _slower(cell: Cell, pairs: list[Pair], lost_to_clock: int) -> Iterator[str]:
    name = f"{cell.solver} on {cell.instance.name}"
    times = [(seconds_of(a), seconds_of(b)) for a, b in pairs if is_solved(a) and is_solved(b)]
    if sum(now - before for now, before in times) > SLOWER_SECONDS:
        ratio = statistics.median(now / max(before, 1e-6) for now, before in times)
        if ratio >= SLOWER_FACTOR:
            yield f"{name} is slower: it takes {ratio:,.1f} times as long."
    if lost_to_clock:
        yield (
            f"{name} may be slower: the time limit stopped {lost_to_clock:,} of {len(pairs):,} "
            "runs short of their earlier result."
        )


def _few(sentences: list[str]) -> list[str]:
    more = len(sentences) - MOST_SENTENCES
    return sentences if more <= 1 else [*sentences[:MOST_SENTENCES], f"And {more:,} more."]
