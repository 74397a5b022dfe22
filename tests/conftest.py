import gc
import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from knightboard.cli.main import main

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def listening_for_ctrl_c():
    """Lets Ctrl-C reach a test and its child processes, and checks that the handler is put back."""
    # A shell starts a background job with Ctrl-C ignored, and children inherit that.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # Python drops an exception raised in a collector's callback, and hypothesis leaves one behind.
    gc.callbacks.clear()
    yield
    assert signal.signal(signal.SIGINT, previous) is signal.default_int_handler


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def outside():
    """Public cases with known answers. They are not ours to ship, so they may be absent."""
    folder = os.environ.get("KNIGHTBOARD_DATA")
    if not folder:
        pytest.skip("set KNIGHTBOARD_DATA to a folder of outside cases")
    return Path(folder)


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run the command line in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KNIGHTBOARD_DEBUG", "1")

    def run(*words):
        capsys.readouterr()
        code = main([str(word) for word in words])
        return Ran(code, *capsys.readouterr())

    return run
