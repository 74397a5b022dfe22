import importlib
import sys

import numba
import pytest
from numba.core import event

CALLER = """
from knightboard.kernels.jit import kernel
from sample import callee

@kernel
def ask(pair):
    return callee.answer(pair)
"""
CALLEE = """
from typing import NamedTuple

class Pair(NamedTuple):
    left: int
    right: int

factor = 2

def answer(pair):
    return factor * pair.left + 1
"""


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """Import a kernel afresh and call it. Gives its answer, and whether it had to be compiled."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "sample").mkdir()
    (tmp_path / "sample" / "caller.py").write_text(CALLER)

    def run(source=CALLEE):
        (tmp_path / "sample" / "callee.py").write_text(source)
        importlib.invalidate_caches()
        caller = importlib.import_module("sample.caller")
        try:
            with event.install_recorder("numba:compile") as compilations:
                return caller.ask(caller.callee.Pair(10, 20)), bool(compilations.buffer)
        finally:
            for name in ("sample", "sample.caller", "sample.callee"):
                del sys.modules[name]

    assert [run(), run()] == [(21, True), (21, False)]
    return run


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        ("+ 1", "- 1", (19, True)),
        ("factor = 2", "factor = 3", (31, True)),
        ("left: int\n    right: int", "right: int\n    left: int", (41, True)),
        ("factor = 2", "factor = 2\nunused = 3", (21, False)),
    ],
)
def test_a_kernel_compiles_again_when_what_it_uses_in_another_file_changes(ask, old, new, outcome):
    assert ask(CALLEE.replace(old, new)) == outcome


DAMAGE = {
    "zeroed": lambda data, other: data[:500] + bytes(4096) + data[4596:],
    "one bit": lambda data, other: data[:900] + bytes([data[900] ^ 1]) + data[901:],
    "cut short": lambda data, other: data[:-1],
    "longer": lambda data, other: data + b".",
    "empty": lambda data, other: b"",
    "another entry": lambda data, other: other,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_entry_is_compiled_and_stored_again(ask, tmp_path, damage):
    helper, entry = sorted((tmp_path / "cache").rglob("*.nbc"))
    entry.write_bytes(DAMAGE[damage](entry.read_bytes(), helper.read_bytes()))
    assert [ask(), ask()] == [(21, True), (21, False)]


def test_an_entry_that_cannot_be_read_or_replaced_costs_only_time(ask, tmp_path):
    _, entry = sorted((tmp_path / "cache").rglob("*.nbc"))
    entry.unlink()
    entry.mkdir()
    assert ask() == (21, True)
    assert len(list(entry.parent.iterdir())) == 2
