"""Holding the runs on one problem against each other. No solver is above suspicion."""

from collections import defaultdict
from collections.abc import Iterator

from knightboard.experiments.analysis.cells import denies
from knightboard.experiments.runs import Runs
from knightboard.problems.judge import beats
from knightboard.problems.kinds import kind_of
from knightboard.support.values import grouped
from knightboard.workers.task import Row

Fault = tuple[Row, str]


def mark_contradictions(runs: Runs) -> None:
    """Mark each claim that another run refutes as `contradicted`, with a message.

    A checked solution settles a dispute. Between claims that no checker can judge, such as two
    counts, the one that most solvers make stands, and with no such majority none does.
    """
    by_problem, originals = defaultdict(list), runs.originals()
    for row in runs.rows:
        if row["outcome"] in ("ok", "contradicted"):
            by_problem[originals[row["instance"]]].append(row)
    for name, rows in by_problem.items():
        problem = runs.instances[name]
        for row, message in list(_faults(rows, kind_of(problem).sense(problem))):
            if row["outcome"] == "ok":
                row["outcome"], row["message"] = "contradicted", message


def _faults(rows: list[Row], sense: str | None) -> Iterator[Fault]:
    solved = [row for row in rows if row.get("status") in ("optimal", "feasible")]
    empty = [row for row in rows if denies(row)]
    if solved:
        for row in empty:
            yield row, f"{claim_of(row)}, but {solved[0]['solver']} found a valid solution"
        yield from _beaten_bounds(rows, solved, sense)
    else:
        yield from _outvoted(empty, [row for row in rows if row.get("count")])
    for unique in (False, True):
        counts = [row for row in rows if row.get("unique") is unique]
        yield from _disputed_counts([row for row in counts if not (solved and denies(row))])


def claim_of(row: Row) -> str:
    if "count" in row:
        count = "at least " * (not row["complete"]) + grouped(row["count"])
        return f"{row['solver']} counted {count}"
    return f"{row['solver']} claimed that there is no solution"


def _beaten_bounds(rows: list[Row], solved: list[Row], sense: str | None) -> Iterator[Fault]:
    valued = [(row["objective"], row) for row in solved if row["objective"] is not None]
    if not valued:
        return
    value, best = (max if sense == "max" else min)(valued, key=lambda pair: pair[0])
    for row in rows:
        if (bound := row.get("bound")) is not None and beats(sense, value, bound):
            claim = "the optimum" if row["status"] == "optimal" else "the bound"
            found = f"{best['solver']} found a valid solution of {value:,}"
            yield row, f"{row['solver']} claimed {claim} {row['bound']:,}, but {found}"


def _disputed_counts(rows: list[Row]) -> Iterator[Fault]:
    for count in {row["count"] for row in rows if row["complete"]}:
        agreeing = [row for row in rows if row["complete"] and row["count"] == count]
        # An unfinished count is a lower bound, so it disputes only a smaller one.
        others = [x for x in rows if x["count"] > count or (x["complete"] and x["count"] < count)]
        yield from _outvoted(agreeing, others)


def _outvoted(one: list[Row], other: list[Row]) -> Iterator[Fault]:
    """The rows of either side that has no more solvers than the other."""
    if one and other:
        for side, rivals in ((one, other), (other, one)):
            if len({row["solver"] for row in side}) <= len({row["solver"] for row in rivals}):
                yield from ((row, f"{claim_of(row)}, but {claim_of(rivals[0])}") for row in side)
