import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from knightboard.problems.budget import Run
from knightboard.problems.queens.problem import Queens
from knightboard.search.checkpoint import Checkpoint
from knightboard.search.queens.join.counter import count, subject
from knightboard.search.queens.join.parts import plan
from knightboard.support.errors import InputError

SAMPLE = Path(__file__).parents[3] / "formats" / "checkpoint.jsonl"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "count.jsonl"


def resume(file, n=9, **options):
    return count(Queens(n), Run(), checkpoint=file, **options)


def test_the_stored_sample_opens_and_is_what_we_would_write(file):
    resume(file, unique=True)
    assert sorted(file.read_text().splitlines()) == sorted(SAMPLE.read_text().splitlines())
    shutil.copy(SAMPLE, file)
    tally = resume(file, unique=True)
    assert (tally.count, tally.stats["half_boards"]) == (46, 0)


def test_one_file_serves_the_plain_and_the_unique_count(file):
    plain = resume(file)
    unique = resume(file, unique=True)
    assert (plain.count, unique.count, resume(file).count) == (352, 46, 352)
    assert unique.stats["resumed"] == plain.stats["parts"]


def test_amazes_resume_and_are_never_taken_for_queens(file, tmp_path):
    amazes = Queens(11, piece="amaze")
    count(amazes, Run(), checkpoint=file)
    tally = count(amazes, Run(), checkpoint=file)
    assert (tally.count, tally.stats["half_boards"]) == (44, 0)
    with pytest.raises(InputError, match="of 11-amazes, not 11-queens"):
        resume(file, 11)
    other = tmp_path / "queens.jsonl"
    resume(other, 11)
    with pytest.raises(InputError, match="of 11-queens, not 11-amazes"):
        count(amazes, Run(), checkpoint=other)
    other.write_text(other.read_text().splitlines(True)[0] + file.read_text().partition("\n")[2])
    tally = resume(other, 11)
    assert (tally.count, tally.stats["resumed"]) == (2680, 0)


def test_a_file_cut_at_any_byte_resumes_and_is_mended(file):
    resume(file, 5)
    whole = file.read_bytes()
    for size in range(len(whole)):
        file.write_bytes(whole[:size])
        assert resume(file, 5)[:2] == (10, True)
        assert file.read_bytes() == whole


def test_an_altered_digit_is_never_believed(file):
    resume(file, 5)
    whole = file.read_text()
    for place in range(whole.index("\n"), len(whole)):
        if whole[place].isdigit():
            file.write_text(whole[:place] + str((int(whole[place]) + 3) % 10) + whole[place + 1 :])
            assert resume(file, 5)[:2] == (10, True)


@pytest.mark.parametrize(
    "junk",
    [
        b"[]",
        b"7",
        b"null",
        b'{"part": 3}',
        b"[" * 100_000,
        b'{"part": [1, 2, 3, {}], "weight": 1}',
        b"\0" * 50,
        b"\xff\x81\x90",
    ],
    ids=range(8),
)
def test_a_damaged_line_costs_nothing_else(file, junk):
    lines = SAMPLE.read_bytes().splitlines()
    file.write_bytes(b"\n".join([*lines[:5], junk, *lines[5:]]))
    tally = resume(file)
    assert (tally.count, tally.stats["half_boards"]) == (352, 0)


def test_a_part_recorded_twice_counts_once(file):
    text = SAMPLE.read_text()
    file.write_text(text + text.partition("\n")[2])
    assert resume(file).count == 352


def test_two_counts_for_one_part_are_refused(file):
    resume(file)
    checkpoint = Checkpoint(file, subject(Queens(9)))
    checkpoint.add(plan(9, unique=False)[0], 2400)
    checkpoint.close()
    with pytest.raises(InputError, match="two different counts"):
        resume(file)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_is_resumed_and_extended(file, encoding):
    lines = SAMPLE.read_text().splitlines(keepends=True)
    file.write_text("".join(lines[:10]), encoding, newline="\r\n")
    assert resume(file).stats["resumed"] == 9
    assert resume(file).stats["half_boards"] == 0


def heading(**changes):
    return json.dumps(json.loads(SAMPLE.read_text().splitlines()[0]) | changes).encode() + b"\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (heading(problem={"kind": "queens", "n": 10}), "of 10-queens, not 9-queens"),
        (heading(problem=None), "another problem"),
        (heading(format=99), "upgrade"),
        (heading(scheme=0), "other parts"),
        (b"my thesis\n", "not a checkpoint"),
        (b"# my notes\n", "not a checkpoint"),
        (b'{"format": 1, "solver": "join", "count": 352}\n', "not a checkpoint"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a checkpoint"),
    ],
    ids=range(8),
)
def test_another_file_is_refused_and_left_alone(file, content, message):
    file.write_bytes(content)
    with pytest.raises(InputError, match=message):
        resume(file)
    assert file.read_bytes() == content


def test_a_bad_path_is_refused_before_any_work(tmp_path):
    for path, message in [
        (tmp_path, "folder"),
        (tmp_path / "no" / "file", "does not exist"),
        ("", "name of a file"),
        ("-", "name of a file"),
        (True, "name of a file"),
    ]:
        with pytest.raises(InputError, match=message):
            resume(path, 24)


def test_a_killed_count_resumes(file):
    script = f"""
import time
from knightboard.problems.queens.problem import Queens
from knightboard.problems.budget import Run
from knightboard.search.queens.join.counter import count
run = Run(progress=lambda done, _: time.sleep(600 * (done >= 70)))
count(Queens(15), run, checkpoint={str(file)!r})
"""
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        try:
            while not file.exists() or file.read_text().count("\n") <= 70:
                assert process.poll() is None
                time.sleep(0.02)
        finally:
            process.kill()
    tally = resume(file, 15)
    assert (tally.count, tally.complete, tally.stats["resumed"]) == (2279184, True, 70)
