"""The outcome of a comparison."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from knightboard.experiments.runs import Runs
    from knightboard.problems.base import Problem
    from knightboard.support.files import FilePath


class Comparison:
    """What `compare` and `load_runs` return. Printing it gives the command line's tables."""

    def __init__(self, runs: Runs) -> None:
        self._runs = runs

    @property
    def runs(self) -> list[dict[str, Any]]:
        """Each run, as a line of `runs.jsonl` holds it."""
        return cast("list[dict[str, Any]]", self._runs.rows)

    @property
    def instances(self) -> dict[str, Problem]:
        """The problems, by the names that the runs use."""
        return self._runs.instances

    @property
    def regressions(self) -> list[str]:
        """What got worse since the `baseline`, as sentences. It is empty if the runs pass."""
        return self._runs.regressions

    @property
    def remarks(self) -> list[str]:
        """What else changed since the `baseline`, such as slower times."""
        return self._runs.remarks

    def to_dataframe(self) -> pd.DataFrame:
        """A row for each run, with its gap, its `stats` and every parameter as columns."""
        import pandas as pd

        from knightboard.experiments.analysis.records import run_records

        columns, records = run_records(self._runs)
        return pd.DataFrame(records, columns=columns)

    def summary(self) -> pd.DataFrame:
        """A row for each instance and solver: share solved, gap, times and search cost."""
        import pandas as pd

        from knightboard.experiments.analysis.records import cell_records

        return pd.DataFrame(cell_records(self._runs))

    def tests(self) -> pd.DataFrame:
        """A row for each paired test, the clearest of each group first."""
        import pandas as pd

        from knightboard.experiments.analysis.records import duel_records

        columns, rows = duel_records(self._runs)
        return pd.DataFrame(rows, columns=columns)

    def plot(
        self,
        picture: str = "cactus",
        *,
        kind: str | None = None,
        x: str | None = None,
        instance: str | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """Draw one of the report's charts on `ax`, or on a new figure. Returns the axes.

        "success", "time", "gap", "work" and "solvable" are drawn against `x`, which is any
        parameter of a generator, a problem or a solver. "cactus", "cactus-best" and "runtime" are
        over time, or over the counter of work that `x` names. The others are "profile" and "trace".

        `kind` is a kind of problem or a heading of the report, and is needed if there are several.
        `instance` is the name of the one instance to draw.
        """
        from knightboard.reports.comparison.gallery import plot

        return plot(self._runs, picture, kind, x, instance, ax)

    def to_markdown(self, table: str | None = None) -> str:
        """Every table of the report in full, or the one with a heading such as "solvers"."""
        from knightboard.reports.comparison.exports import markdown_tables

        return markdown_tables(self._runs, table)

    def to_latex(self, table: str | None = None) -> str:
        """As `to_markdown`. The tables need the packages booktabs, graphicx and longtable."""
        from knightboard.reports.comparison.exports import latex_tables

        return latex_tables(self._runs, table)

    def write_report(self, path: FilePath) -> None:
        """Write the report as one HTML file."""
        from knightboard.reports.comparison.page import write_report

        write_report(self._runs, path)

    def __str__(self) -> str:
        from knightboard.reports.comparison.tables import terminal_table

        return terminal_table(self._runs)

    def __repr__(self) -> str:
        return f"<Comparison: runs={len(self.runs):,}, instances={len(self.instances):,}>"

    def _repr_html_(self) -> str:
        from knightboard.reports.notebook import comparison_html

        return comparison_html(self._runs)
