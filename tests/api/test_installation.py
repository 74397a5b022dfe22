"""The package as a user gets it: built from the sdist, and run far from the checkout."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
FOLDERS = PROJECT["tool"]["setuptools"]["package-dir"]
HEAVY = {"ortools", "numba", "pandas", "scipy", "matplotlib", "networkx"}


def python(*words, **settings):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, **settings)


def test_the_wheel_holds_the_tree_and_runs_beside_a_users_own_modules(tmp_path):
    source, site, work = tmp_path / "source", tmp_path / "site", tmp_path / "work"
    for folder in FOLDERS.values():
        shutil.copytree(
            ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__")
        )
    expected = {
        f"{package.replace('.', '/')}/{file.relative_to(source / folder).as_posix()}"
        for package, folder in FOLDERS.items()
        for file in (source / folder).rglob("*")
        if file.is_file()
    }
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    built = python("-m", "build", "--no-isolation", "-x", "--outdir", tmp_path, source)
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(site)

    work.mkdir()
    for name in FOLDERS.values():
        (work / f"{name}.py").write_text("raise SystemExit('the wrong module')")
    (work / "mine.py").write_text(
        "import knightboard as kb\nsolve = lambda p: kb.solve(p).solution"
    )
    settings = {"cwd": work, "env": os.environ | {"PYTHONPATH": str(site)}}
    where = python("-c", "import knightboard; print(knightboard.__file__)", **settings)
    assert where.stdout.startswith(str(site))
    words = "compare path 8 --solver auto --solver mine.py:solve --jobs 1"
    compared = python("-m", "knightboard", *words.split(), **settings)
    assert compared.returncode == 0 and "optimal" in compared.stdout, compared.stderr


@pytest.mark.parametrize(
    ("words", "also"),
    [("--help", {"numpy", "rich"}), ("path testcases/map1.txt", set()), ("queens 8", set())],
)
def test_small_jobs_load_nothing_heavy(words, also):
    ran = python("-X", "importtime", "-m", "knightboard", *words.split(), cwd=ROOT)
    loaded = set(re.findall(r"\| +(\w+)", ran.stderr))
    assert ran.returncode == 0 and "knightboard" in loaded
    assert not loaded & (HEAVY | also)


def test_importing_changes_no_global_state():
    script = """
import logging, random, signal, sys, numpy
state = lambda: (random.getstate(), str(numpy.random.get_state()), signal.getsignal(signal.SIGINT),
                 logging.root.handlers[:], logging.root.level, sys.getrecursionlimit())
before = state()
from knightboard import *
assert state() == before and "matplotlib.pyplot" not in sys.modules
"""
    ran = python("-c", script)
    assert ran.returncode == 0, ran.stderr


def test_nothing_below_the_api_imports_the_root_package():
    upward = re.compile(
        r"^\s*(import knightboard\b(?!\.)|from knightboard import|from knightboard\._)", re.M
    )
    below = [folder for folder in FOLDERS.values() if folder not in ("api", "cli", "testcases")]
    files = [file for folder in below for file in (ROOT / folder).rglob("*.py")]
    assert len(files) > 100
    assert [file for file in files if upward.search(file.read_text("utf-8"))] == []


def test_the_oldest_constraints_are_the_lower_limits():
    project = PROJECT["project"]
    extras = project["optional-dependencies"]
    pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "constraints-oldest.txt").read_text(), re.M))
    for requirement in project["dependencies"] + extras["cluster"] + extras["testing"]:
        name, least = re.fullmatch(r"(\w+).*>=([^,]*).*", requirement).groups()
        assert f"{pins[name]}.".startswith(f"{least}."), name


def test_everything_that_is_imported_is_declared():
    def normal(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("-", "_")

    project = PROJECT["project"]
    extras = project["optional-dependencies"]
    declared = set(map(normal, project["dependencies"] + extras["cluster"] + extras["testing"]))
    declared.add("distributed")  # by dask[distributed]
    modules = set()
    for file in (file for folder in FOLDERS.values() for file in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    owners = packages_distributions()
    outside = modules - sys.stdlib_module_names - {"knightboard"}
    assert "numba" in outside
    assert {x for x in outside if not declared & set(map(normal, owners.get(x, [x])))} == set()
