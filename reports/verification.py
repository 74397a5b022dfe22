"""The checks of `verify` as text, as CSV and as JUnit XML."""

import sys
import textwrap
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import astuple, fields
from xml.etree import ElementTree

from knightboard.experiments.storage.csv_export import as_csv
from knightboard.reports.comparison.rounding import plural
from knightboard.reports.exhibits import answer_text, expected_text, problem_text
from knightboard.reports.tabular import aligned
from knightboard.support.values import printable
from knightboard.verification.verifying import STORED, Check, Failure

MAX_SHOWN = 10  # failures of one solver
MAX_EXHIBITS = 3  # with no more failures than this, each shows its board and both solutions
_COLUMNS = ("passed", "failed", "unconfirmed", "skipped", "gave up")


def verification_text(checks: Sequence[Check], failures: Sequence[Failure] = ()) -> str:
    """Each solver's first failures, a table of all its checks, and one closing line."""
    groups = _by_solver(checks)
    exhibits = {x.check: _exhibit(x) for x in failures} if len(failures) <= MAX_EXHIBITS else {}
    notes = [line for group in groups.values() for line in _notes(group, exhibits)]
    return "\n\n".join(
        x for x in ("\n".join(notes).rstrip(), _table(groups), _closing(checks)) if x
    )


def _by_solver(checks: Sequence[Check]) -> dict[str, list[Check]]:
    groups = defaultdict(list)
    for check in checks:
        groups[check.solver].append(check)
    return groups


def _title(check: Check) -> str:
    return printable(check.case if check.job == "solve" else f"{check.case} ({check.job})")


def _exhibit(failure: Failure) -> str:
    problem, name = failure.case.problem, printable(failure.check.solver)
    parts = [problem_text(problem), answer_text(problem, failure.row, name)]
    parts.append(expected_text(problem, failure.case.expected))
    return "\n" + textwrap.indent("\n".join(parts), "  ") + "\n"


def _notes(checks: list[Check], exhibits: dict[Check, str]) -> list[str]:
    shown = [x for x in checks if x.fault or x.solver == STORED]
    shown.sort(key=lambda check: not check.fault)
    lines = [
        f"{x.verdict.upper()} {_title(x)}: {printable(x.reason)}{exhibits.get(x, '')}"
        for x in shown[:MAX_SHOWN]
    ]
    if more := sum(bool(x.fault) for x in shown[MAX_SHOWN:]):
        lines.append(
            f"... and {more:,} more of {printable(checks[0].solver)}; --csv lists them all"
        )
    return lines


def _table(groups: dict[str, list[Check]]) -> str:
    tallies = {printable(name): _tally(checks) for name, checks in groups.items()}
    columns = [x for x in _COLUMNS if x in _COLUMNS[:2] or any(t[x] for t in tallies.values())]
    rows = [[name, *(f"{tally[x]:,}" for x in columns)] for name, tally in tallies.items()]
    return "\n".join(aligned([["solver", *columns], *rows], 1, sys.maxsize))  # never wrapped


def _tally(checks: Sequence[Check]) -> Counter[str]:
    tally = Counter(check.verdict for check in checks)
    tally["gave up"] = sum(check.gave_up for check in checks)
    return tally


def _closing(checks: Sequence[Check]) -> str:
    tally, cases = _tally(checks), len({check.case for check in checks})
    made = len(checks) - tally["skipped"]
    counts = ", ".join(f"{tally[x]:,} {x}" for x in _COLUMNS[:3] if tally[x] or x in _COLUMNS[:2])
    return f"{plural(made, 'check')} on {plural(cases, 'case')}: {counts}."


def verification_csv(checks: Sequence[Check]) -> str:
    return as_csv([field.name for field in fields(Check)], map(astuple, checks))


def verification_junit(checks: Sequence[Check]) -> str:
    """A test suite for each solver. A claim that could not be confirmed is an error."""
    root = _totals(ElementTree.Element("testsuites", name="knightboard verify"), checks)
    tags = {"failed": "failure", "unconfirmed": "error", "skipped": "skipped"}
    for solver, group in _by_solver(checks).items():
        suite = _totals(ElementTree.SubElement(root, "testsuite", name=printable(solver)), group)
        for check in group:
            test = ElementTree.SubElement(suite, "testcase", classname=printable(solver))
            test.attrib.update(name=_title(check), time=f"{check.seconds:.4f}")
            if tag := tags.get(check.verdict):
                detail = ElementTree.SubElement(test, tag, message=printable(check.reason))
                if check.fault:
                    detail.set("type", check.fault)
                    detail.text = printable(check.reason)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _totals(element: ElementTree.Element, checks: Sequence[Check]) -> ElementTree.Element:
    tally = _tally(checks)
    element.attrib.update(
        tests=str(len(checks)),
        failures=str(tally["failed"]),
        errors=str(tally["unconfirmed"]),
        skipped=str(tally["skipped"]),
        time=f"{sum(check.seconds for check in checks):.4f}",
    )
    return element
