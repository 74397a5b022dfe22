"""A proof by counting: every row needs a column of its own.

If twenty rows have only nineteen open columns between them, a search tries every arrangement before
it gives up. A maximum matching of rows to columns sees it at once.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.problems.results import Answer
from knightboard.search.queens import masks


def refute(problem: Queens, run: Run) -> Answer:
    """`infeasible` if even rooks would not fit on the open squares; otherwise no claim."""
    n, allowed = problem.n, masks.of(problem)
    is_open = np.array([list(f"{mask:0{n}b}") for mask in allowed]) == "1"
    matched = int((maximum_bipartite_matching(csr_array(is_open)) >= 0).sum())
    if matched == n:
        return Answer()
    reason = f"at most {matched:,} of the {n:,} rows can each have an open column of their own"
    return Answer(status="infeasible", reason=reason)
