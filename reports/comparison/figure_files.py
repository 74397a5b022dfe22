"""Every picture of the report as a file of its own, for a paper."""

import re
from pathlib import Path

from knightboard.experiments.analysis.cells import groups_of
from knightboard.experiments.runs import Runs
from knightboard.experiments.suites.suite import numbered
from knightboard.reports.comparison.boards import best_solutions
from knightboard.reports.comparison.canvas import COLUMN, chart_file
from knightboard.reports.comparison.gallery import report_charts
from knightboard.reports.comparison.subject import Subject, palette
from knightboard.support.files import replacing, write_text
from knightboard.support.values import printable

CAPTIONS = "captions.txt"


def write_figures(runs: Runs, folder: Path, form: str) -> int:
    """Write the pictures and their captions into a folder, and return how many there are."""
    groups, captions, taken = groups_of(runs), [], set[str]()
    looks = palette(groups)
    for group in groups:
        pictures = []
        for name, chart in report_charts(Subject(runs, group, looks)):
            data, drawn = chart_file(chart, COLUMN, form)
            pictures.append((name, drawn.title, drawn.caption, data))
        for at, picture in enumerate(best_solutions(group, form), 1):
            pictures += [(f"solution-{at}", *picture)] if picture.data else []
        for name, title, caption, data in pictures:
            taken.add(stem := numbered(_plain(f"{_plain(group.name)[:80]} {name[:60]}"), taken))
            path = folder / f"{stem.replace(' #', '--')}.{form}"
            with replacing(path) as draft:
                draft.write_bytes(data)
            captions.append(f"{path.name}\n{printable(f'{group.name}: {title}. {caption}')}\n")
    write_text(folder / CAPTIONS, "\n".join(captions))
    return len(captions)


def _plain(name: str) -> str:
    """A name that every file system and LaTeX take."""
    return "-".join(re.findall("[a-z0-9]+", name.lower()))
