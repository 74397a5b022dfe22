"""A cross-check for a terminal. A failure shows the board, both answers, and what is wrong."""

from pathlib import Path

from knightboard.reports.comparison.rounding import plural
from knightboard.reports.exhibits import answer_text, problem_text
from knightboard.support.values import printable
from knightboard.verification.crosschecking import CrossChecker, Finding, Trial
from knightboard.verification.traits import CORNERS, corner_of


def passed_text(checker: CrossChecker, kind: str, asked: int) -> str:
    passed = checker.passed
    lines = [f"{printable(checker.label)} passed {plural(passed, f'{kind} instance')}."]
    if passed < asked:
        lines.append("The generator found no more that differ; a larger --max-size gives more.")
    if refused := list(checker.refused.values()):
        lines.append(f"It refused {len(refused):,} others. The last: {printable(refused[-1])}.")
    if checker.gave_up and not checker.exact:
        lines.append(f"It gave up on {checker.gave_up:,} of them, which only --exact fails.")
    if checker.undecided:
        lines.append(f"The baseline left {checker.undecided:,} undecided, so those prove less.")
    return "\n".join(lines)


def failure_text(checker: CrossChecker, finding: Finding, failure: Trial, path: Path | None) -> str:
    assert failure.fault is not None
    problem, first, label = failure.problem, finding.first, printable(checker.label)
    heading = f"Corner case: {CORNERS[first.group]}.\n" if first.group else ""
    heading += f"{label} failed on instance {finding.number:,}"
    heading += f" ({checker.kind.describe(first.problem)})" * (failure is not first)
    heading += f", and likewise on {finding.count - 1:,} more" * (finding.count > 1)
    heading += ".\nThe smallest instance found with that fault" * (failure is not first)
    baseline = f"{failure.baseline['solver']} (the baseline)"
    parts = [f"{heading}:", problem_text(problem), answer_text(problem, failure.row, label)]
    parts.append(answer_text(problem, failure.baseline, baseline))
    closing = [f"Fault: {printable(failure.fault.reason).removesuffix('.')}."]
    if failure.fault.name == "timeout":
        closing.append("If it is only slow, raise --time-limit or lower --max-size.")
    if not checker.keep_going and (corner := corner_of(problem, failure.truth)):
        closing.append(f"To see past this corner case, add --keep-going or --without {corner}.")
    closing += [f"Saved: {printable(path)}"] if path else []
    return "\n\n".join([*parts, "\n".join(closing)])


def tally_text(checker: CrossChecker, faults: int) -> str:
    tried = plural(checker.passed + checker.failed, "instance")
    return f"{plural(faults, 'distinct fault')}, on {checker.failed:,} of {tried}."
