import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure

import knightboard as kb
from knightboard._comparison import Comparison
from knightboard.experiments.parameters import Method
from knightboard.experiments.runs import Runs
from knightboard.reports.comparison.gallery import PICTURES
from knightboard.reports.thumbnails import legible_figure


def run(instance, solver, status="feasible", seed=0, **changes):
    row = {"instance": instance, "solver": solver, "key": solver, "seed": seed, "status": status}
    row |= dict.fromkeys(["objective", "bound", "solution", "reason", "message"])
    return row | {"outcome": "ok", "seconds": 0.5, "time_limit": 10, "stats": {}} | changes


def transition():
    """With k diagonals, k of 4 instances have no solution. `beam` solves `width` seeds of 10."""
    runs = Runs({}, [], methods={"exact": Method("exact", True)})
    for k, at in ((k, at) for k in (1, 2, 3) for at in range(4)):
        name = f"{k} #{at}"
        runs.instances[name] = kb.Queens(8, blocked=[(k, at)])
        runs.generated[name] = {"diagonals": k, "style": "odd" if k % 2 else "even"}
        status = "infeasible" if at < k else "feasible"
        runs.rows.append(run(name, "exact", status, stats={"expanded": 10**k + at}))
        for width, seed in ((width, seed) for width in (2, 5) for seed in range(10)):
            runs.methods[f"w{width}"] = Method("beam", False, {"width": width})
            status = "feasible" if at >= k and seed < width else "unknown"
            runs.rows.append(run(name, f"w{width}", status, seed, stats={"steps": seed + 1}))
    return runs


def routes():
    problems = {f"r{n}": kb.ShortestPath(kb.Board.empty(n), (0, 0), (3, 3)) for n in (4, 8)}
    rows = [run(x, "a", "optimal", objective=2, trace=[[0.1, 6, 1], [0.4, 2, 2]]) for x in problems]
    rows += [run(x, "b", objective=3 + at, stats={"steps": 0}) for at, x in enumerate(problems)]
    return Runs(problems, rows)


def lines(runs, *words, **keys):
    axes = Comparison(runs).plot(*words, ax=Figure().add_subplot(), **keys)
    drawn = (x for x in axes.lines if not x.get_label().startswith("_") or not axes.get_legend())
    return {x.get_label(): dict(zip(*x.get_data(), strict=True)) for x in drawn}


def test_success_against_a_generators_parameter_and_against_an_option():
    assert lines(transition(), "success", x="diagonals")["w5"] == {1: 0.5, 2: 0.5, 3: 0.5}
    drawn = lines(transition(), "success", x="width")
    assert drawn["beam"] == pytest.approx({2: 0.2, 5: 0.5})
    assert set(drawn["exact (exact)"].values()) == {1}


def test_the_share_solvable_and_the_work_are_of_all_instances():
    assert list(lines(transition(), "solvable", x="diagonals").values()) == [
        {1: 0.75, 2: 0.5, 3: 0.25}
    ]
    assert lines(transition(), "work")["exact (exact, expanded)"] == {1: 11.5, 2: 101.5, 3: 1001.5}


def test_an_undecided_instance_is_not_called_unsolvable():
    runs = transition()
    runs.rows = [x for x in runs.rows if x["status"] != "infeasible"]
    axes = Comparison(runs).plot("solvable", x="diagonals", ax=Figure().add_subplot())
    assert axes.lines[1].get_markerfacecolor() == "white"
    band = axes.collections[0].get_paths()[0].vertices
    assert max(y for x, y in band if x == 3) == pytest.approx(1)


def test_a_run_time_distribution_over_work_on_one_instance():
    drawn = lines(transition(), "runtime", x="steps", instance="1 #3")
    assert list(drawn) == ["w2", "w5"]
    assert [drawn["w5"][x] for x in (2, 5)] == pytest.approx([0.2, 0.5])


def test_the_gap_against_a_problems_parameter_and_words_as_an_axis():
    assert lines(routes(), "gap", x="rows")["b"] == {4: 0.5, 8: 1}
    axes = Comparison(transition()).plot("time", x="style", ax=Figure().add_subplot())
    assert [x.get_text() for x in axes.get_xticklabels()] == ["odd", "even"]
    assert axes.get_ylabel() == "median time, infeasible left out"


def test_solvers_that_differ_in_more_than_the_option_are_not_pooled():
    runs = transition()
    runs.methods["w2"].options["ties"], runs.methods["w5"].options["ties"] = "a", "b"
    assert {"beam,ties=a", "beam,ties=b"} < set(lines(runs, "success", x="width"))
    runs.methods["w2"] = runs.methods["w5"]
    assert {"w2", "w5"} < set(lines(runs, "success", x="width"))


@pytest.mark.parametrize("picture", PICTURES)
def test_every_picture_is_drawn_on_the_users_axes(picture):
    axes = Figure().add_subplot()
    assert Comparison(routes()).plot(picture, ax=axes) is axes
    assert axes.lines and axes.get_xlabel()


@pytest.mark.parametrize(
    ("picture", "keys", "message"),
    [
        ("cactus", {}, "kind= one of 'queens', 'queens, infeasible', 'path', 'queens, all'"),
        ("cactus", {"kind": "tour"}, "has no kind 'tour'"),
        ("catcus", {"kind": "path"}, "cactus"),
        ("success", {"kind": "queens", "x": "depth"}, "these vary: diagonals, style, width"),
        ("cactus", {"kind": "queens", "x": "diagonals"}, "one of time, expanded, steps"),
        ("gap", {"kind": "queens"}, "no run has an objective"),
        ("trace", {"instance": "r9"}, "no instance 'r9'"),
        ("time", {"kind": "path", "ax": []}, "one matplotlib Axes"),
    ],
)
def test_a_picture_that_cannot_be_drawn_says_why(picture, keys, message):
    runs, more = transition(), routes()
    runs.instances, runs.rows = runs.instances | more.instances, runs.rows + more.rows
    with pytest.raises(kb.InputError, match=re.escape(message)):
        Comparison(runs).plot(picture, **{"ax": Figure().add_subplot()} | keys)


def test_the_paired_tests_as_a_frame():
    frame = Comparison(transition()).tests().set_index(["group", "measure", "winner", "loser"])
    test = frame.loc["queens", "solved", "w5", "w2"]
    assert test[["unit", "pairs", "wins", "losses"]].tolist() == ["runs", 60, 18, 0]
    assert test.p == pytest.approx(2 / 2**18) and test.p < test.p_holm and test.significant
    assert "p_holm" in Comparison(routes()).tests().columns


def test_one_table_by_its_heading():
    comparison = Comparison(transition())
    assert re.findall("### (.*)", comparison.to_markdown(table="Solvers")) == ["queens: solvers"]
    one = comparison.to_latex(table="queens, infeasible: paired tests")
    assert one.count("caption") == 1 and one.split("\n", 1)[1] in comparison.to_latex()
    for heading in ("faults", "tour: solvers", "solver"):
        with pytest.raises(kb.InputError, match="'queens: search cost'"):
            comparison.to_latex(table=heading)


def test_figures_are_files_of_column_width_with_real_text(cli, root):
    shutil.copytree(root / "tests/formats/comparison", "out")
    for form in ("svg", "pdf"):
        assert cli("report", "out", "--figures", form, "--format", "latex").code == 0
    names = ["path-cactus", "path-solution-1", "queens-count-cactus"]
    assert sorted(x.stem for x in Path("out/figures").glob("*.pdf")) == names
    assert "path-cactus.pdf\npath: Cactus plot." in Path("out/figures/captions.txt").read_text()
    chart = ElementTree.parse("out/figures/path-cactus.svg").getroot()
    assert chart.get("width") == "244.8pt" and "time for one run" in chart.itertext()
    pdf = Path("out/figures/path-cactus.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf and b"/Subtype /Image" not in pdf
    for words in (["out", "--figures", "gif"], ["out", "out", "--figures", "pdf"]):
        assert cli("report", *words).code == 2


@pytest.mark.parametrize(("n", "is_whole"), [(6, True), (12, False)])
def test_numbers_without_room_are_all_left_out(n, is_whole):
    problem = kb.Queens(n, maximize=kb.terms.on([[100_000 + x for x in range(n)]] * n))
    figure, fits = legible_figure(problem, None)
    assert (fits, len(figure.axes[0].texts)) == (is_whole, n * n * is_whole)


@pytest.mark.parametrize("picture", ["runtime", "cactus-best", "profile"])
def test_a_solver_that_never_passed_is_drawn_at_zero(picture):
    assert set(lines(routes(), picture)["b"].values()) == {0}
