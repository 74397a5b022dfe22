import threading
import time

import pytest

from knightboard.problems.budget import Budget, Run
from knightboard.problems.queens.problem import Queens
from knightboard.search.queens.forward import Forward
from knightboard.search.queens.join import parts
from knightboard.search.queens.join.counter import count
from knightboard.search.queens.join.frames import Frame
from knightboard.search.queens.join.splits import THIRDS
from knightboard.support.errors import InputError

# OEIS A000170 and A002562, from n = 1.
ALL = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104]
UNIQUE = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955]
# OEIS A051223 and A051224.
AMAZES = [1, *[0] * 8, 4, 44, 156, 1876, 5180, 32516, 202900, 1330622, 8924976]
UNIQUE_AMAZES = [1, *[0] * 8, 1, 6, 22, 239, 653, 4089, 25411, 166463, 1115871]


class Slices(Budget):
    """A budget that runs out after a number of looks, so that a test need not race the clock."""

    def __init__(self, looks):
        super().__init__()
        self.looks = looks

    def expired(self):
        self.looks -= 1
        return self.looks < 0


@pytest.mark.parametrize(("n", "expected"), list(enumerate(ALL, 1)))
def test_all_solutions(n, expected):
    assert count(Queens(n), Run())[:3] == (expected, True, None)


@pytest.mark.parametrize(("n", "expected"), list(enumerate(UNIQUE, 1)))
def test_solutions_up_to_symmetry(n, expected):
    assert count(Queens(n), Run(), unique=True)[:2] == (expected, True)


@pytest.mark.parametrize("n", range(1, 19))
def test_amazes(n):
    problem = Queens(n, piece="amaze")
    assert count(problem, Run())[:2] == (AMAZES[n - 1], True)
    assert count(problem, Run(), unique=True)[:2] == (UNIQUE_AMAZES[n - 1], True)


@pytest.mark.slow
@pytest.mark.parametrize("n", range(19, 25))
def test_amazes_that_a_turn_leaves_unchanged_agree_with_backtracking(n):
    worker = parts.Worker(n, leaps=True)
    turns = [(Frame.QUARTER_TURN, 90, 2), *[(Frame.HALF_TURN, 180, 1)] * (n < 23)]
    for frame, turn, times in turns:
        search = Forward([2**n - 1] * n, True, turn=turn)
        while not search.advance():
            pass
        own = [part for part in parts.plan(n, unique=True) if part.frame == frame]
        weight = sum(worker.work(part, lambda: True).weight for part in own)
        assert weight == search.found * times * THIRDS


@pytest.mark.slow
def test_eighteen_queens():
    assert count(Queens(18), Run())[:2] == (666090624, True)


@pytest.mark.parametrize("threads", [2, 3, 50])
@pytest.mark.parametrize("n", [2, 5, 13, 14])
def test_threads_change_nothing(n, threads):
    assert count(Queens(n), Run(threads=threads), unique=True) == count(
        Queens(n), Run(), unique=True
    )


@pytest.mark.parametrize(("unique", "truth"), [(False, ALL[8]), (True, UNIQUE[8])])
def test_a_count_stopped_anywhere_is_a_lower_bound_and_says_so(unique, truth):
    tallies = [count(Queens(9), Run(budget=Slices(looks)), unique=unique) for looks in range(120)]
    counts = [tally.count for tally in tallies]
    assert counts == sorted(counts)
    assert tallies[0][:2] == (0, False)
    assert "time limit" in tallies[0].reason
    assert {tally.count for tally in tallies if tally.complete} == {truth} == {counts[-1]}


@pytest.mark.parametrize("threads", [1, 2])
def test_the_time_limit_ends_a_count_of_weeks(threads):
    run = Run(threads=threads, budget=Budget(0.3))
    assert not count(Queens(24), run).complete
    assert run.budget.elapsed() < 10


def test_progress_rises_to_the_total_on_the_calling_thread():
    reports = []

    def progress(done, total):
        reports.append((done, total, threading.get_ident()))

    tally = count(Queens(13), Run(threads=2, progress=progress))
    assert reports == sorted(reports)
    assert reports[-1] == (tally.stats["parts"], tally.stats["parts"], threading.get_ident())
    assert {thread for _, _, thread in reports} == {threading.get_ident()}


def test_an_interrupt_leaves_no_thread_running():
    def progress(done, total):
        time.sleep(0.02)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        count(Queens(22), Run(threads=3, progress=progress))
    assert not [thread for thread in threading.enumerate() if "knightboard-count" in thread.name]


def test_an_error_in_another_thread_ends_the_count(monkeypatch):
    count(Queens(2), Run())
    work = parts.Worker.work

    def failing(self, part, go_on):
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError
        return work(self, part, go_on)

    monkeypatch.setattr(parts.Worker, "work", failing)
    with pytest.raises(MemoryError):
        count(Queens(22), Run(threads=2))


@pytest.mark.parametrize(
    ("problem", "why"),
    [
        (Queens(11, piece="amaze", wrap="both"), "wraps"),
        (Queens(8, placed=[(0, 0)]), "no placed"),
        (Queens(8, blocked=[(0, 0)]), "blocked"),
        (Queens(25), "up to 24"),
    ],
)
def test_other_problems_are_refused(problem, why):
    with pytest.raises(InputError, match=why):
        count(problem, Run())
