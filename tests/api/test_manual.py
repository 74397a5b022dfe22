"""The commands and snippets in the manual, the examples and every --help really run."""

import doctest
import importlib
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import knightboard as kb
from knightboard.cli.main import COMMANDS

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FOLDERS = [x.parent for x in ROOT.glob("*/__init__.py")]


def named(path):
    return str(path.relative_to(ROOT))


@pytest.fixture
def checkout(cli, monkeypatch):
    """A scratch folder with what the manual refers to."""
    for name in ("testcases", "examples"):
        shutil.copytree(ROOT / name, name)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_a_page_runs(page, cli, checkout):
    """A command must exit with 0, or with 1 if it says so: `# exits 1`."""
    names = {"__name__": "manual"}
    text = page.read_text(encoding="utf-8")
    for language, block in re.findall(r"^```(python|console)\n(.*?)^```", text, re.M | re.S):
        if language == "python":
            exec(compile(block, str(page), "exec"), names)
            continue
        for line in re.findall(r"^\$ (.*)", block.replace("\\\n", " "), re.M):
            words = shlex.split(line, comments=True)
            if words[0] == "knightboard" and not {"|", ">", "<", "&&"} & set(words):
                code, _, error = cli(*words[1:])
            else:
                ran = subprocess.run(line, shell=True, capture_output=True, text=True)
                code, error = ran.returncode, ran.stderr
            expected = re.search(r"#.*exits (\d)", line)
            assert code == (int(expected[1]) if expected else 0), (line, error)


@pytest.mark.parametrize("page", PAGES, ids=named)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=named)
def test_an_example_does_what_it_says(script, checkout, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [script.name])
    names = runpy.run_path(f"examples/{script.name}", run_name="__main__")
    printed = capsys.readouterr().out
    match script.stem:
        case "buggy_route":
            problem = kb.ShortestPath(kb.Board.parse("T.......E\nS........\n.......T."))
            costs = [kb.solve(problem, x).objective for x in (names["solve"], names["fixed"])]
            assert costs[0] > costs[1] == kb.solve(problem).objective
        case "heuristic_to_paper":
            shares = names["comparison"].summary().set_index("noise").solved
            assert shares[0.1] > max(shares[0], shares[0.6])
            assert Path("noise.pdf").read_bytes().startswith(b"%PDF")
            table = Path("solvers.tex").read_text()
            assert table.count(r"\begin{table}") == 1 and "repair,noise=0.1 & own" in table
        case "own_solver":
            assert re.search(r"shuffle.*100%", printed)
        case "sliding_tiles":
            assert "astar: 20 moves, optimal" in printed and "bfs: 20 moves, optimal" in printed
        case _:
            pytest.fail("say here what the new example must do")


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_shows_an_example(command, cli):
    code, out, _ = cli(*command.split(), "--help")
    assert code == 0 and re.search(rf"Examples?:\n\s+.*knightboard {command}", out)


def test_docstring_examples():
    files = [x for folder in FOLDERS for x in folder.rglob("*.py") if ">>>" in x.read_text("utf-8")]
    assert files
    for file in files:
        parts = [
            x for x in file.relative_to(ROOT).with_suffix("").parts if x not in ("api", "__init__")
        ]
        outcome = doctest.testmod(importlib.import_module(".".join(["knightboard", *parts])))
        assert outcome.failed == 0 < outcome.attempted, file
