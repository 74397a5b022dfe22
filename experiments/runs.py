"""The runs of a comparison, as the statistics and the reports receive them."""

from dataclasses import dataclass, field
from typing import Any

from knightboard.problems.base import Problem

OUTCOMES = ("ok", "invalid", "contradicted", "timeout", "memory", "crashed")

# A line of runs.jsonl: `format`, `instance`, `solver`, `seed`, `status`, `objective`, `bound`,
# `solution`, `reason`, `seconds`, `stats`, `outcome`, `message` and `time_limit`, and perhaps
# `trace`. A count has `count`, `complete` and `unique` in place of `status`, `objective`, `bound`
# and `solution`. A run that gave no answer has the status "unknown". A stored row also has
# `memory_limit`, `threads`, `seeded`, and `key`: a hash of all that must match for it to be reused.
Row = dict[str, Any]


@dataclass
class Runs:
    instances: dict[str, Problem]  # by name, in the suite's order
    rows: list[Row]  # in the suite's order; an unseeded solver has one row for all seeds
    about: dict[str, Any] = field(default_factory=dict)  # `title`, `versions` and `hardware`
    regressions: list[str] = field(default_factory=list)  # against a baseline, as sentences
    remarks: list[str] = field(default_factory=list)  # what else changed since that baseline
