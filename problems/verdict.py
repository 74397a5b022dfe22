"""What the checker says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """The checker's word on a solution. It is truthy if the solution is valid."""

    valid: bool
    objective: float | None = None
    reason: str | None = None  # the first broken rule

    def __bool__(self) -> bool:
        return self.valid


def invalid(reason: str) -> Verdict:
    return Verdict(False, None, reason)
