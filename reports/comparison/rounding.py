"""Numbers as a report writes them. Rounding never turns "nearly" into "all" or "none"."""

import math
from collections.abc import Sequence

from knightboard.reports.summary import duration

NONE = "-"
MOST_NAMES = 4


def number(value: float) -> str:
    if value == int(value):
        return f"{int(value):,}"
    return f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}"


def average(value: float) -> str:
    """A mean of counts."""
    return f"{value:.2g}" if 0 < value < 0.1 else f"{value:,.1f}"


def percent(share: float | None) -> str:
    if share is None:
        return NONE
    if share in (0, 1) or share >= 10:
        return f"{share:,.0%}"
    if 0.9995 <= share < 1:
        return ">99.9%"
    if share < 0.001:
        return f"{share:.2%}" if share >= 0.0001 else "<0.01%"
    return f"{share:.1%}"


def interval(ends: tuple[float, float]) -> str:
    """Rounded outwards, so that it never claims more than it has."""
    return f"{math.floor(ends[0] * 1000) / 10:.1f}-{math.ceil(ends[1] * 1000) / 10:.1f}%"


def time(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    return f"{seconds * 1000:.3f} ms" if seconds < 0.0001 else duration(seconds)


def chance(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listing(names: Sequence[str]) -> str:
    if len(names) > MOST_NAMES:
        names = [*names[: MOST_NAMES - 1], f"{len(names) - MOST_NAMES + 1:,} others"]
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def shortened(text: str, most: int) -> str:
    """Text without its middle if it is too long: names often differ only at their ends."""
    half = (most - 3) // 2
    return text if len(text) <= most else f"{text[:half]}...{text[-half:]}"
