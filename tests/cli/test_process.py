"""The command as a real process: pipes, signals, locales and limits."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import knightboard as kb

COMMAND = [sys.executable, "-m", "knightboard"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def start(words, **settings):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, *words.split()], **pipes, **settings)


def test_version():
    assert start("--version").communicate()[0] == f"knightboard {kb.__version__}\n"


def test_shell_completion():
    asking = {"_KNIGHTBOARD_COMPLETE": "complete_bash", "COMP_CWORD": "2"}
    asking["COMP_WORDS"] = "knightboard path --tele"
    assert start("", env=os.environ | asking).communicate()[0].split() == ["--teleport"]


@posix
def test_a_closed_pipe_ends_quietly():
    with start("path 2x400 --piece wazir --show") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == ("", 141)


@posix
def test_ctrl_c_exits_130():
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with start("longest 90 --solver cpsat", env=environment) as process:
        process.stdout.readline()
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        error = process.communicate(timeout=30)[1]
    assert (process.returncode, error) == (130, "knightboard: interrupted\n")


def test_an_ascii_locale(tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (tmp_path / "map").write_text("...\n.\u265e.\n...", encoding="utf-8")
    process = start("path map", cwd=tmp_path, env=os.environ | ascii_only)
    assert "unknown letter '\\u265e'" in process.communicate()[1] and process.returncode == 2


@posix
@pytest.mark.parametrize(
    "words",
    [
        "tour 1000000",
        "queens 1000000000000",
        "queens 100000 --solver cpsat",
        "path tall.map",
        "klondike deep.json",
        "path 8 --check deep.json",
    ],
)
def test_what_is_too_large_is_refused_within_4_gb(words, tmp_path):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (4 * 2**30, 4 * 2**30))

    (tmp_path / "tall.map").write_text("type octile\nheight 1000000000\nwidth 9\nmap\n.........\n")
    (tmp_path / "deep.json").write_text("[" * 100_000 + "]" * 100_000)
    process = start(words, cwd=tmp_path, preexec_fn=cap)
    error = process.communicate()[1]
    assert process.returncode == 2 and error.count("\n") == 1, error


@pytest.mark.parametrize(
    "words",
    [
        "path 6",
        "longest 4x5",
        "tour 5",
        "tour 6 --closed",
        "queens 8",
        "queens 8 --one-based",
        "amazes 10",
        "klondike 1",
    ],
)
def test_whatever_is_printed_can_be_checked(words, cli):
    for how in ([], ["--json"], ["--show"]):
        Path("printed").write_text(cli(*words.split(), *how).out)
        assert cli(*words.split(), "--check", "printed").code == 0, how
    for name in ("saved.txt", "saved.json"):
        cli(*words.split(), "--save", name)
        assert cli(*words.split(), "--check", name).code == 0, name


def capped(limit, amount):
    import resource

    return lambda: resource.setrlimit(getattr(resource, limit), (amount, amount))


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
@pytest.mark.parametrize("words", ["tour 8", "queens 8 --all --show", "--help"])
def test_a_full_disk_is_a_plain_failure_to_write(words):
    with open("/dev/full", "w") as full:
        ran = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=subprocess.PIPE)
        silent = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=full)
    assert ran.stderr == b"knightboard: the output cannot be written (No space left on device)\n"
    assert ran.returncode == silent.returncode == 2


@posix
def test_a_file_that_was_not_written_is_not_announced(tmp_path):
    process = start("tour 200 --save t.txt", cwd=tmp_path, preexec_fn=capped("RLIMIT_FSIZE", 8192))
    out, error = process.communicate()
    assert process.returncode == 2 and "t.txt: cannot be written" in error
    assert "t.txt" not in out and "feasible" in out and not os.listdir(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("words", "mib"),
    [
        ("queens 8", 110),
        ("path 8 --solver cpsat", 250),
        ("longest testcases/map1.txt", 300),
        ("longest testcases/map1.txt", 400),
        ("report tests/formats", 260),
    ],
)
def test_short_memory_is_named_with_the_least_that_is_needed(words, mib, root):
    process = start(words, cwd=root, preexec_fn=capped("RLIMIT_AS", mib * 2**20))
    error = process.communicate(timeout=60)[1]
    assert process.returncode == 3 and "out of memory: a command needs at least 165 MiB" in error
