import json
from pathlib import Path

import pytest

import knightboard as kb


def store(folder, solver, status="feasible"):
    """A comparison's folder with one run."""
    entry = {"name": "four", "problem": kb.Queens(4).to_dict(), "solvers": [solver]}
    row = {"format": 1, "instance": "four", "solver": solver, "seed": 0, "key": solver}
    row |= dict.fromkeys(["objective", "bound", "solution", "reason", "message", "time_limit"])
    row |= {"status": status, "outcome": "ok", "seconds": 0.1, "stats": {}}
    if status == "feasible":
        row["solution"] = [1, 3, 0, 2]
    Path(folder).mkdir()
    manifest = {"format": 1, "instances": [entry], "runs": 1, "about": {}}
    Path(folder, "comparison.json").write_text(json.dumps(manifest))
    Path(folder, "runs.jsonl").write_text(json.dumps(row) + "\n")


def test_one_folder_is_redrawn_in_place(cli):
    store("a", "mine")
    ran = cli("report", "a")
    assert (ran.code, "mine" in ran.out, "report.html" in ran.err) == (0, True, True)
    assert "<code>mine</code> solved every run" in Path("a/report.html").read_text("utf-8")


@pytest.mark.parametrize(("form", "start"), [("markdown", "### queens"), ("LaTeX", "% Needs")])
def test_an_export_only_prints(cli, form, start):
    store("a", "mine")
    assert cli("report", "a", "--format", form).out.startswith(start)
    assert not Path("a/report.html").exists()


def test_merged_folders_are_cross_checked_and_keep_their_own_pages(cli):
    store("a", "mine")
    store("b", "liar", "infeasible")
    ran = cli("report", "a", "b")
    assert (ran.code, "CONTRADICTED" in ran.out, "--out" in ran.err) == (1, True, True)
    assert cli("report", "a", "b", "--out", "a").code == 2
    assert not list(Path().rglob("report.html"))
    assert cli("report", "a", "b", "--out", "both").code == 1
    assert len(Path("both/runs.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere"], "no such folder"),
        (["a", "--format", "pdf"], "choose from text, markdown, latex"),
        (["a", "--out", "a/runs.jsonl"], "cannot be made"),
    ],
)
def test_bad_input(cli, words, cause):
    store("a", "mine")
    ran = cli("report", *words)
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err
