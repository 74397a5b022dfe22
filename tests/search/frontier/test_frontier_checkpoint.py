"""A count by `frontier` that is stopped and resumed."""

import itertools
import shutil
from pathlib import Path

import pytest

import knightboard as kb
from knightboard.search.checkpoint import Checkpoint, Subject
from knightboard.search.frontier import snapshots
from knightboard.search.frontier.tables import Tables

SAMPLES = Path(__file__).parents[2] / "formats" / "frontier"
PROBLEM, TOURS = kb.Tour(kb.Board.empty(5, 8), closed=True), 44202


@pytest.fixture
def file(tmp_path):
    return tmp_path / "count.jsonl"


def resume(file, problem=PROBLEM):
    return kb.count(problem, f"frontier,checkpoint={file}")


def stop(file, steps, error=KeyboardInterrupt, problem=PROBLEM):
    """Run for so many steps, and fail in the next."""
    calls, eliminated = itertools.count(), Tables.eliminated

    def failing(*given, **options):
        if next(calls) == steps:
            raise error
        return eliminated(*given, **options)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(error):
        patch.setattr(Tables, "eliminated", failing)
        resume(file, problem)


def tables_beside(file):
    return list(file.parent.glob("*.npz"))


def test_the_stored_sample_resumes(file):
    shutil.copytree(SAMPLES, file.parent, dirs_exist_ok=True)
    result = resume(file)
    assert (result.count, result.stats["resumed"]) == (TOURS, 7)


def test_ctrl_c_keeps_the_step_and_one_table(file):
    stop(file, 9)
    stop(file, 11)
    assert len(tables_beside(file)) == 1
    result = resume(file)
    assert (result.count, result.complete, result.stats["resumed"]) == (TOURS, True, 20)
    assert not tables_beside(file)
    again = resume(file)
    assert (again.count, again.stats["patterns"]) == (TOURS, 0)


def test_a_kill_keeps_the_last_table_that_was_due(file, monkeypatch):
    monkeypatch.setattr(snapshots, "_SECONDS", 0)
    monkeypatch.setattr(snapshots, "_WRITING_SHARE", 10**9)
    stop(file, 12, SystemExit)
    result = resume(file)
    assert (result.count, result.stats["resumed"]) == (TOURS, 12)


def test_a_count_that_outgrew_its_memory_goes_on_with_more(file):
    problem = kb.Tour(kb.Board.empty(6, 7), closed=True)
    assert not kb.count(problem, f"frontier,checkpoint={file},memory=1").complete
    result = resume(file, problem)
    assert result.count == 1067638 and result.stats["resumed"] > 0


def test_each_network_of_a_count_resumes(file):
    problem = kb.Tour(kb.Board.parse("T.....\n......\n.....T"))
    truth = kb.count(problem, "backtracking").count
    stop(file, 24, problem=problem)
    result = resume(file, problem)
    assert result.count == truth > 0 and result.stats["resumed"] == 24


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:900] + bytes([data[900] ^ 1]) + data[901:],
        lambda data: b"some other file",
        lambda data: next(SAMPLES.glob("*.npz")).read_bytes(),
    ],
)
def test_a_damaged_table_is_counted_again(file, damage):
    stop(file, 9)
    (table,) = tables_beside(file)
    table.write_bytes(damage(table.read_bytes()))
    result = resume(file)
    assert (result.count, result.stats["resumed"]) == (TOURS, 0)


def test_another_count_s_checkpoint_is_left_alone(file):
    stop(file, 9)
    before = file.read_bytes()
    with pytest.raises(kb.InputError, match="a checkpoint of another problem"):
        resume(file, kb.Tour(kb.Board.empty(5, 8)))
    with pytest.raises(kb.InputError, match="not a checkpoint of the solver join"):
        kb.count(kb.Queens(6), f"join,checkpoint={file}")
    assert file.read_bytes() == before


def test_a_checkpoint_holds_a_count_of_any_size(file):
    subject = Subject("frontier", 1, {}, 0)
    written = Checkpoint(file, subject)
    written.add((0,), 7**9000)
    written.close()
    read = Checkpoint(file, subject)
    read.close()
    assert read.weights == {(0,): 7**9000}
