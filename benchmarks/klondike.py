"""Klondike: public deals against the clock, the share of deals won, and the fewest moves."""

import csv
import math
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness import Figure, outside_data, report

import knightboard as kb

PUBLISHED_SHARE = 0.81945  # Blake and Gent, draw 3 with all cards known
NUMBERED_DEALS = 1000
NODES_PER_DEAL = 2_000_000
VERDICTS = {"winnable": ("feasible", "optimal"), "unwinnable": ("infeasible",)}


def public_deals(folder: Path) -> list[tuple[kb.Klondike, dict[str, str]]]:
    with (folder / "verdicts.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [(kb.Klondike.load(folder / row["file"], draw=int(row["draw"])), row) for row in rows]


def decided(deals: list[tuple[kb.Klondike, dict[str, str]]], draw: int) -> Figure:
    times = []
    for deal, row in deals:
        if deal.draw == draw and (result := kb.solve(deal, time_limit=2)).status != "unknown":
            if row["verdict"] and result.status not in VERDICTS[row["verdict"]]:
                raise AssertionError(f"{row['file']} is {row['verdict']}, not {result.status}")
            times.append(result.seconds)
    return Figure(
        f"Klondike, 50 public deals, draw {draw}, 2 s each",
        len(times),
        "decided",
        must=48,
        aim=50,
        detail=f"{sum(times):.2f} s in all, the slowest {max(times):.2f} s",
    )


def fewest_moves(deals: list[tuple[kb.Klondike, dict[str, str]]]) -> Figure:
    times = []
    for deal, row in deals:
        if not row["fewest_moves"]:
            continue
        result = kb.solve(deal, "astar", time_limit=60)
        if result.status != "unknown":
            if result.objective != int(row["fewest_moves"]):
                raise AssertionError(f"{row['file']} takes {row['fewest_moves']} moves: {result}")
            times.append(result.seconds)
    return Figure(
        "Klondike, 10 published fewest-move figures, 60 s each",
        len(times),
        "proved",
        must=5,
        aim=10,
        detail=f"{sum(times):.2f} s in all, the slowest {max(times, default=0):.2f} s",
    )


def share_won() -> Figure:
    """How far the share won is from the published one, whichever way the undecided deals fall."""
    numbers = range(1, NUMBERED_DEALS + 1)
    results = [kb.solve(kb.Klondike.from_number(n), max_nodes=NODES_PER_DEAL) for n in numbers]
    statuses = Counter(result.status for result in results)
    lost, undecided = statuses["infeasible"], statuses["unknown"]
    won = NUMBERED_DEALS - lost - undecided
    expected = NUMBERED_DEALS * PUBLISHED_SHARE
    gap = max(abs(won - expected), abs(won + undecided - expected))
    return Figure(
        f"Klondike, share won of PySolFC deals 1 to {NUMBERED_DEALS:,}, draw 3",
        gap / math.sqrt(expected * (1 - PUBLISHED_SHARE)),
        f"standard errors from the published {PUBLISHED_SHARE:.1%}",
        must=1.96,
        higher=False,
        detail=f"{won} won, {lost} lost, {undecided} undecided at {NODES_PER_DEAL:,} nodes; "
        f"{sum(result.seconds for result in results):.1f} s in all",
    )


def figures() -> Iterator[Figure]:
    for solver in ("auto", "astar"):  # a long search loads the kernel, so no deal starts uncompiled
        kb.solve(kb.Klondike.from_number(54), solver, max_nodes=2000)
    if data := outside_data():
        deals = public_deals(data / "klondike")
        yield decided(deals, draw=3)
        yield decided(deals, draw=1)
        yield fewest_moves(deals)
    yield share_won()


if __name__ == "__main__":
    raise SystemExit(report(figures()))
