"""The outcome of a comparison."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:
    import pandas as pd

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
        """A row for each run, with its gap and a column for each of its `stats`."""
        import pandas as pd

        from knightboard.experiments.analysis.records import run_records

        columns, records = run_records(self._runs)
        return pd.DataFrame(records, columns=columns)

    def summary(self) -> pd.DataFrame:
        """A row for each instance and solver: share solved, gap, times and search cost."""
        import pandas as pd

        from knightboard.experiments.analysis.records import cell_records

        return pd.DataFrame(cell_records(self._runs))

    def to_markdown(self) -> str:
        """Every table of the report, in full."""
        from knightboard.reports.comparison.tables import markdown_tables

        return markdown_tables(self._runs)

    def to_latex(self) -> str:
        """Every table in full. They need the packages booktabs, graphicx and longtable."""
        from knightboard.reports.comparison.tables import latex_tables

        return latex_tables(self._runs)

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
