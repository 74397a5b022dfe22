"""Testing a solver of your own from pytest.

`assert_agrees` needs nothing more. The strategies `boards` and `problems` need hypothesis, which
`pip install "knightboard[testing]"` brings.
"""

from __future__ import annotations

from collections.abc import Mapping
from random import Random
from typing import TYPE_CHECKING, Any

from knightboard.problems.kinds import kind_named, require_settings
from knightboard.support.errors import InputError
from knightboard.support.values import whole

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from knightboard.problems.board import Board
    from knightboard.solvers.choice import SolverLike
    from knightboard.support.files import FilePath

__all__ = ["assert_agrees", "boards", "problems"]


def assert_agrees(
    solver: SolverLike,
    kind: str,
    *,
    exact: bool = False,
    instances: int = 1000,
    max_size: int | None = None,
    seed: int = 0,
    time_limit: float | None = 10,
    jobs: int = 1,
    out: FilePath | None = None,
    **settings: Any,
) -> None:
    """Run `crosscheck`, and raise `AssertionError` with the shrunk instance if it fails."""
    __tracebackhide__ = True
    from knightboard._verify import crosscheck
    from knightboard.verification.generating import spelled_out

    outcome = crosscheck(
        kind,
        solver,
        exact=exact,
        instances=instances,
        max_size=max_size,
        seed=seed,
        time_limit=time_limit,
        jobs=jobs,
        out=out,
        **settings,
    )
    if outcome.problem is not None:
        raise AssertionError(f"{outcome}\n\nIn Python: {spelled_out(outcome.problem)}")


def boards(*, max_size: int = 8, costs: Mapping[str, int] | None = None) -> SearchStrategy[Board]:
    """Boards with sides up to `max_size`, every terrain, and at least one open square.

    They shrink square by square towards a small plain board.
    """
    from knightboard.problems.board import Board
    from knightboard.problems.terrain import (
        BARRIER,
        END,
        PLAIN,
        ROCK,
        START,
        TELEPORT,
        letter_costs,
    )

    st = _strategies()
    sides = st.integers(1, whole(max_size, "max_size", 1))
    open_letters = [x for x in letter_costs(costs) if x not in (START, END, TELEPORT)]
    letters = st.sampled_from([PLAIN, PLAIN, *open_letters, ROCK, BARRIER])

    def board(draw: Any) -> Board:
        rows, columns = draw(sides), draw(sides)
        size = rows * columns
        cells, places = (
            draw(st.lists(letters, min_size=size, max_size=size)),
            st.integers(0, size - 1),
        )
        if size > 1 and draw(st.booleans()):
            for at in draw(st.lists(places, min_size=2, max_size=2, unique=True)):
                cells[at] = TELEPORT
        if set(cells) <= {ROCK, BARRIER}:
            cells[draw(places)] = PLAIN
        lines = ("".join(cells[at : at + columns]) for at in range(0, size, columns))
        return Board.parse("\n".join(lines), costs=costs)

    strategy: SearchStrategy[Board] = st.composite(board)()
    return strategy


def problems(kind: str, *, max_size: int | None = None, **settings: Any) -> SearchStrategy[Any]:
    """The instances that `crosscheck` uses, under the default rules unless `settings` differ."""
    st, family, given = _strategies(), kind_named(kind), require_settings(kind, settings)
    largest = whole(family.largest if max_size is None else max_size, "max_size", 1)
    from knightboard.verification.generating import instance, instances

    next(instances(family, given, seed=0, number=1, max_size=largest))  # refuses bad settings now

    def problem(size: int, random: Random) -> Any:
        try:
            return instance(family, given, random, size)
        except InputError:  # a square that the settings name is off this board
            return None

    drawn = st.builds(problem, st.integers(1, largest), st.integers(0, 2**32).map(Random))
    strategy: SearchStrategy[Any] = drawn.filter(lambda x: x is not None)
    return strategy


def _strategies() -> Any:
    try:
        from hypothesis import strategies
    except ModuleNotFoundError:
        advice = 'install it with: pip install "knightboard[testing]"'
        raise ModuleNotFoundError(f"the strategies need hypothesis; {advice}") from None
    return strategies
