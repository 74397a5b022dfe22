from concurrent.futures import Executor, Future, ThreadPoolExecutor

import pytest

from knightboard.problems.budget import Budget, Run
from knightboard.problems.queens.problem import Queens
from knightboard.search.queens.join.cluster import work_part
from knightboard.search.queens.join.counter import count
from knightboard.search.queens.join.parts import SCHEME
from knightboard.support.errors import InputError


class Stalling(Executor):
    """Runs the first few tasks at once, and hands the futures of the others to `fate`."""

    def __init__(self, few, fate=lambda future: None):
        self.few, self.fate, self.stalled = few, fate, []

    def submit(self, function, *arguments):
        future = Future()
        self.few -= 1
        if self.few >= 0:
            future.set_result(function(*arguments))
        else:
            self.stalled.append(future)
            self.fate(future)
        return future


def test_any_executor_will_do():
    with ThreadPoolExecutor(2) as executor:
        assert count(Queens(13), Run(executor=executor), unique=True)[:2] == (9233, True)
        assert count(Queens(13, piece="amaze"), Run(executor=executor))[:2] == (1876, True)


def test_the_time_limit_withdraws_the_waiting_parts(tmp_path):
    count(Queens(2), Run())
    executor, file = Stalling(20), tmp_path / "count.jsonl"
    tally = count(Queens(12), Run(executor=executor, budget=Budget(1)), checkpoint=file)
    assert not tally.complete
    assert 0 < tally.count < 14200
    assert [future.cancelled() for future in executor.stalled] == [True] * 12
    tally = count(Queens(12), Run(), checkpoint=file)
    assert (tally.count, tally.stats["resumed"]) == (14200, 20)


def cancel(future):
    future.cancel()
    future.set_running_or_notify_cancel()


@pytest.mark.parametrize(
    "fate", [cancel, lambda future: future.set_exception(OSError("unplugged"))]
)
def test_a_failing_cluster_leaves_an_incomplete_count_with_the_finished_parts(fate):
    tally = count(Queens(12), Run(executor=Stalling(20, fate)))
    assert (tally.complete, tally.stats["parts"]) == (False, 20)
    assert "the cluster failed" in tally.reason


def test_a_worker_of_another_version_refuses():
    with pytest.raises(InputError, match="another version"):
        work_part(SCHEME + 1, 8, False, 10.0, 1, 12, 0, 16)


@pytest.mark.slow
def test_a_dask_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    count(Queens(2), Run(), unique=True)
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        run = Run(executor=client.get_executor())
        file = tmp_path / "count.jsonl"
        assert count(Queens(13), run, checkpoint=file)[:2] == (73712, True)
        assert count(Queens(13), run, checkpoint=file, unique=True)[:2] == (9233, True)
        run = Run(executor=client.get_executor(), budget=Budget(0.3))
        assert not count(Queens(22), run).complete
