"""Intervals and tests, on plain numbers."""

import math
from collections.abc import Sequence

from scipy.special import bdtr, ndtri

_Z = float(ndtri(0.975))


def wilson(share: float, sample: float) -> tuple[float, float]:
    """Wilson's 95% score interval for a share observed in a sample of this size."""
    pull = _Z * _Z / sample
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull * pull / 4) / (1 + pull)
    return 0.0 if share == 0 else centre - reach, 1.0 if share == 1 else centre + reach


def chance_of_losses(wins: int, losses: int) -> float:
    """The one-sided sign test: the chance that a fair coin loses this often, or more."""
    return float(bdtr(wins, wins + losses, 0.5)) if losses else 1.0


def sign_test(wins: int, losses: int) -> float:
    """The two-sided exact sign test. On pairs of successes and failures it is McNemar's."""
    return min(1.0, 2 * chance_of_losses(min(wins, losses), max(wins, losses)))


def holm(values: Sequence[float]) -> list[float]:
    """A family's p-values after Holm's step-down correction, in the order given."""
    adjusted, highest = [1.0] * len(values), 0.0
    for rank, at in enumerate(sorted(range(len(values)), key=values.__getitem__)):
        adjusted[at] = highest = min(1.0, max(highest, (len(values) - rank) * values[at]))
    return adjusted
