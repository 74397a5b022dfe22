import base64
import csv
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import pytest
from markdown_it import MarkdownIt
from pandas import read_csv

import knightboard as kb
from knightboard._comparison import Comparison
from knightboard.experiments.analysis.cells import groups_of
from knightboard.experiments.analysis.measures import standings
from knightboard.experiments.runs import Runs
from knightboard.experiments.storage.csv_export import safe_cell, write_csv
from knightboard.reports.comparison import rounding as figures
from knightboard.reports.comparison.findings import findings
from knightboard.reports.tabular import Table, as_latex, as_markdown, as_text

ROUTE = [[0, 0], [1, 2], [3, 3]]
ODD = ["<b>x</b>&amp;", r"_$\oops$|*a*[l](u)", "=1+1", "\x1b[31mred\0\n", "騎士 `c` {{7*7}}"]


def run(instance, solver, status="feasible", **changes):
    row = {"instance": instance, "solver": solver, "seed": 0, "status": status, "outcome": "ok"}
    row |= dict.fromkeys(["objective", "bound", "solution", "reason", "message"])
    return row | {"seconds": 0.5, "time_limit": 10, "stats": {}} | changes


def path(side):
    return kb.ShortestPath(kb.Board.empty(side), (0, 0), (3, 3))


def routes():
    trace = [[0.1, 6, 1], [0.4, 2, 2]]
    rows = [
        run("small", "exact", "optimal", objective=2, solution=ROUTE, trace=trace),
        run("small", "greedy", objective=4, seconds=0.002, stats={"expanded": 1234}),
        run("small", "liar", "infeasible", outcome="contradicted", message="exact has a route"),
        run("large", "exact", "unknown", outcome="timeout", seconds=None, message="killed"),
        run("large", "greedy", objective=6, bound=2),
    ]
    return Runs({"small": path(4), "large": path(9)}, rows, {"versions": {"numpy": "9.9"}})


def climbs():
    rows = [run("8", "climb", seed=x, stats={"steps": 4 + x % 2}) for x in range(14)]
    rows += [run("8", "climb", "unknown", seed=x, stats={"steps": 3}) for x in range(14, 99)]
    rows += [run("8", "climb", "unknown", seed=99, outcome="timeout", seconds=None)]
    rows += [run("8", "restart", seed=x, stats={"steps": 22}) for x in range(100)]
    return Runs({"8": kb.Queens(8)}, rows)


def some_infeasible():
    """`local` solves the 42 instances of 60 that have a solution, and cannot prove anything."""
    rows = [
        run(f"i{at}", solver, otherwise if at < 18 else "feasible", seed=x, stats={"steps": 1})
        for at in range(60)
        for solver, otherwise, seeds in (("exact", "infeasible", 1), ("local", "unknown", 10))
        for x in range(seeds)
    ]
    return Runs({f"i{at}": kb.Queens(4 + at) for at in range(60)}, rows)


def odd_names():
    rows = [
        run(ODD[0], name, objective=2 + at, solution=None if at else ROUTE, stats={name: name})
        for at, name in enumerate(ODD[1:] + ODD[:1])
    ]
    rows.append(run(ODD[2], ODD[0], "unknown", outcome="crashed", message=ODD[0] + ODD[3]))
    about = {"title": ODD[0], "hardware": {ODD[0]: ODD[0]}}
    return Runs({ODD[0]: path(4), ODD[2]: path(4)}, rows, about, [ODD[0]], [ODD[0]])


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.pieces = [], []
        self.feed(html)
        self.text = " ".join("".join(self.pieces).split())
        self.images = [(x["alt"], x["src"]) for tag, x in self.tags if tag == "img"]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.pieces.append(data)


def page_of(runs, folder):
    Comparison(runs).write_report(folder / "report.html")
    return Page((folder / "report.html").read_text("utf-8"))


def lines(runs):
    return [" ".join(line.split()) for line in str(Comparison(runs)).split("\n")]


def test_the_terminal_table_flags_faults_and_labels_gaps():
    shown = lines(routes())
    assert "greedy feasible 4 2 100% 2 ms 1,234 expanded" in shown
    assert "greedy feasible 6 2 200.0% (b) 500 ms -" in shown
    assert "! liar CONTRADICTED - 2 - 500 ms -" in shown
    assert "! large exact TIMEOUT - 2 - 10.00 s -" in shown
    assert "! small liar contradicted exact has a route 0 1" in shown


def test_many_seeds_give_shares_and_the_cost_of_each_ending():
    shown = lines(climbs())
    assert "! 8 climb 14 feasible, 85 unknown, 1 TIMEOUT 100 14.0% 8.5-22.2% 500 ms" in shown
    assert "8 climb solved 14 14.0% 4.5" in shown
    assert "climb failed 86 86.0% 3.0 (85 runs)" in shown


def test_shares_are_of_the_solvable_instances_in_every_form(tmp_path):
    comparison, page = Comparison(some_infeasible()), page_of(some_infeasible(), tmp_path)
    shown, notebook = lines(some_infeasible()), Page(comparison._repr_html_()).text
    exports = comparison.to_markdown(), comparison.to_latex()
    for text in (" ".join(shown), *exports, notebook, page.text):
        assert "70.0" not in text
        assert "18 of the 60 instances are proved infeasible" in text
    assert "local 42 420 100% 91.6-100.0% 500 ms 500 ms" in shown
    assert "solver instances runs proved 95% interval median time PAR-2" in shown
    assert "Every solver solved every run. 18 of the 60 instances are proved inf" in page.text
    assert "exact proved infeasibility in every run. local proved infeasibility in no" in page.text
    assert "succeeds significantly" not in page.text
    charts = [x.split(",")[1] for title, x in page.images if title == "Success against size"]
    texts = [set(ElementTree.fromstring(base64.b64decode(x)).itertext()) for x in charts]
    labels = ["solved, infeasible left out", "proved"]
    assert [x.intersection(labels) for x in texts] == [{x} for x in labels]


def test_data_frames_and_the_csv_say_which_instances_are_infeasible(tmp_path):
    comparison = Comparison(some_infeasible())
    write_csv(some_infeasible(), tmp_path / "runs.csv")
    for frame in (comparison.to_dataframe(), comparison.summary(), read_csv(tmp_path / "runs.csv")):
        assert frame.instance.unique().tolist() == list(comparison.instances)
        assert frame[frame.proved_infeasible].instance.nunique() == 18
        assert frame[~frame.proved_infeasible].solved.mean() == 1
    assert " ".join(frame.columns).startswith(  # the released columns keep their places
        "instance kind size solver seed outcome solved status objective bound gap gap_to seconds "
        "time_limit steps reason message"
    )


def test_an_instance_that_nobody_decided_is_not_called_solvable(tmp_path):
    runs = Runs({"x": kb.Queens(8), "y": kb.Queens(3)}, [run("x", "a"), run("y", "a", "unknown")])
    for text in (" ".join(lines(runs)), page_of(runs, tmp_path).text):
        assert "On 1 instance no run found a solution or proved that there is none" in text


@pytest.mark.parametrize(("instances", "scope"), [(3, "On these instances, a"), (10, "a")])
def test_a_finding_from_paired_seeds_speaks_only_of_its_instances(instances, scope, tmp_path):
    rows = [
        run(f"i{at}", solver, status, seed=seed)
        for at in range(instances)
        for solver, status in (("a", "feasible"), ("b", "unknown"))
        for seed in range(5)
    ]
    runs = Runs({f"i{at}": kb.Queens(8, placed=[(at // 8, at % 8)]) for at in range(10)}, rows)
    text = page_of(runs, tmp_path).text
    assert f"{scope} succeeds significantly more often than b." in text
    assert ("On these" in text) == (instances < 10)


def test_an_incomplete_count_is_a_lower_bound():
    head = {"instance": "8", "seed": 0, "outcome": "ok", "seconds": 1.0, "unique": False}
    rows = [head | {"solver": f"s{x}", "count": x, "complete": x == 92} for x in (92, 40)]
    runs = Runs({"8": kb.Queens(8)}, rows)
    assert {"8 s92 complete 92 1.00 s -", "s40 incomplete >= 40 1.00 s -"} <= set(lines(runs))
    assert Comparison(runs).to_dataframe()["count"].tolist() == [92, 40]


def test_every_form_says_that_a_comparison_is_unfinished():
    runs = routes()
    runs.about["missing"] = 7
    for form in (str, Comparison.to_markdown, Comparison.to_latex, Comparison._repr_html_):
        assert "lacks 7 planned runs" in form(Comparison(runs))


def test_a_long_table_is_cut_openly_and_exported_whole():
    rows = [run(f"i{at}", "s") for at in range(300)]
    runs = Runs({row["instance"]: kb.Queens(8) for row in rows}, rows)
    shown = str(Comparison(runs))
    assert "The first 200 of 300" in shown and "i199" in shown and "i200" not in shown
    assert "| i299 |" in Comparison(runs).to_markdown()
    assert re.search(r"(?s)begin{longtable}.*i299.*end{longtable}", Comparison(runs).to_latex())


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1e-6, "<0.01%"), (0.0004, "0.04%"), (0.99999, ">99.9%"), (1, "100%")],
)
def test_rounding_never_reaches_none_or_all(share, text):
    assert figures.percent(share) == text


def test_the_terminal_gets_narrow_plain_ascii():
    text = as_text(Table("t", ["a", "b", "c"], 2, [["q" * 300, name, "1"] for name in ODD]))
    assert text.count("q") == 300
    for line in (text + "\n" + str(Comparison(odd_names()))).split("\n"):
        assert line.isascii()
        assert line.isprintable()
        assert len(line) <= 120


def test_the_terminal_table_is_the_same_on_any_terminal(monkeypatch):
    table = Table("t", ["name", "n"], 1, [["[red]a[/] :x:", "1"], ["b", "1,000"]], {1}, ["Note."])
    for name, value in {"COLUMNS": "9", "FORCE_COLOR": "1", "TERM": "dumb"}.items():
        monkeypatch.setenv(name, value)
    assert as_text(table).split("\n") == [
        "t",
        "  name               n",
        "  -------------  -----",
        "  [red]a[/] :x:      1",
        "! b              1,000",
        "  Note.",
    ]
    assert "w" * 110 in as_text(Table("t", ["name"], 1, [["w" * 110]]))


def test_markdown_keeps_names_as_text():
    names = [*ODD[:3], ODD[4], "a\\|b ~~c~~ http://x"]
    text = as_markdown(Table("t", ["name"], 1, [[name] for name in names]))
    page = Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
    assert {tag for tag, _ in page.tags} == {"h3", "table", "thead", "tbody", "tr", "th", "td"}
    assert [x for x in page.pieces if x.strip()][2:] == names


def test_latex_keeps_names_as_text():
    text = as_latex(Table("t", ["a", "b"], 2, [[r"[\input{x}]", "50%_&#$^~--"]]))
    first = r"{[}\textbackslash{}input\{x\}{]}"
    assert first + r" & 50\%\_\&\#\$\textasciicircum{}\textasciitilde{}-{}- \\" in text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "＝1"])
def test_a_formula_is_not_one_in_a_cell(text):
    assert safe_cell(text) == "'" + text


def test_csv(tmp_path):
    assert [safe_cell(x) for x in (-1, "a=b", "\t=1", None)] == [-1, "a=b", r"\t=1", None]
    write_csv(odd_names(), tmp_path / "runs.csv")
    text = (tmp_path / "runs.csv").read_text("utf-8").splitlines()
    rows = list(csv.DictReader(text))
    assert [row["gap"] for row in rows] == ["0.0", "0.5", "1.0", "1.5", "2.0", ""]
    assert (rows[1]["solver"], rows[1]["'=1+1"], rows[4]["solver"]) == ("'=1+1", "'=1+1", ODD[0])


def test_data_frames():
    runs = climbs()
    runs.rows[0]["stats"] |= {"seconds": 99, "nested": [1]}
    frame = Comparison(runs).to_dataframe()
    assert frame.groupby("solver")["solved"].mean().to_dict() == {"climb": 0.14, "restart": 1}
    assert (frame["seconds"][0], frame["stats_seconds"][0], frame["steps"][0]) == (0.5, 99, 4)
    climb = Comparison(runs).summary().iloc[0]
    assert climb[["runs", "faults", "steps_solved", "steps_failed"]].tolist() == [100, 1, 4.5, 3]


def test_the_page_has_every_part_and_needs_nothing_else(tmp_path):
    settings = dict(matplotlib.rcParams.copy().find_all("svg"))
    page = page_of(routes(), tmp_path)
    assert dict(matplotlib.rcParams.find_all("svg")) == settings
    assert [title for title, _ in page.images] == [
        *("Cactus plot", "Cactus plot, best answers", "Performance profile"),
        *("Success against size", "Time against size", "Gaps"),
        *("Objective and bound over time", "small"),
    ]
    for tag, attributes in page.tags:
        assert tag not in ("script", "link")
        assert attributes.get("src", attributes.get("href", "#")).startswith(("data:", "#"))
    assert not re.search(r"@import|url\(", page.text)  # the text includes the style sheet
    assert "In 1 run, liar made a claim that another run refutes." in page.text
    assert "no claim contradicts" not in page.text
    assert "The optimum is proved on 1 of the 2 instances" in page.text
    assert "for meeting only some instances: liar (1 of 2)" in page.text
    assert "numpy 9.9" in page.text


def test_findings_rest_on_tests_and_an_edited_solution_is_not_drawn(tmp_path):
    runs = climbs()
    runs.rows[0]["solution"] = [0] * 8
    page = page_of(runs, tmp_path)
    assert "restart solved every run. climb solved 14.0% of its runs." in page.text
    assert "restart succeeds significantly more often than climb." in page.text
    assert "fails the checker" in page.text
    assert "8" not in dict(page.images)


def test_findings_give_search_costs_only_if_every_run_reported_them(tmp_path):
    runs, sentence = climbs(), "climb averages 4.5 steps when it succeeds and 3.0 when it fails."
    assert "averages" not in page_of(runs, tmp_path).text
    runs.rows = [row for row in runs.rows if row["outcome"] == "ok"]
    assert sentence in page_of(runs, tmp_path).text


def test_a_finding_on_many_gaps_gives_their_range():
    runs = Runs({"x": path(4)}, [run("x", f"s{x}", objective=x) for x in range(2, 8)])
    (group,) = groups_of(runs)
    told = " ".join(findings(group, standings(group), [])).replace("\0", "")
    assert "ranges from 50.0% for s3 to 250.0% for s7." in told


def test_names_stay_text_in_the_page_its_charts_and_a_notebook(tmp_path):
    page = page_of(odd_names(), tmp_path)
    for shown in (page, Page(Comparison(odd_names())._repr_html_())):
        assert all(name in shown.text for name in (*ODD[:3], ODD[4], r"\x1b[31mred\x00\n"))
        assert "x" not in shown.pieces
        assert shown.text.isprintable()
    chart = base64.b64decode(dict(page.images)["Cactus plot"].split(",")[1])
    assert {*ODD[:3], ODD[4]} <= set(ElementTree.fromstring(chart).itertext())


@pytest.mark.parametrize(
    "rows",
    [
        [],
        [run("x", "a", "unknown", seconds=0.0, time_limit=None)],
        [run("x", "a", "infeasible", seconds=0.0), run("x", "b", "unknown", bound=3)],
        [run("x", "a", "optimal", objective=0), run("x", "b", objective=3)],
        [run(name, "a", objective=2) for name in "xyz"],
    ],
)
def test_thin_comparisons_have_every_form(rows, tmp_path):
    runs = Runs(dict.fromkeys("xyz", path(4)), rows)
    comparison = Comparison(runs)
    texts = [str(comparison), comparison.to_markdown(), comparison.to_latex()]
    for text in [*texts, page_of(runs, tmp_path).text]:
        assert text
        assert not re.search(r"\b(nan|inf|None)\b", text)
    assert len(comparison.to_dataframe()) == len(comparison.summary()) == len(rows)


def test_boards_and_results_show_in_a_notebook():
    result = kb.solve(path(4))
    page = Page(result._repr_html_())
    assert "Statusoptimal" in page.text
    assert page.images[0][0] == "cheapest route from (0, 0) to (3, 3) on 4x4"
    assert Page(kb.Board.empty(3, 5)._repr_html_()).images[0][0] == "a board of 3x5"


@pytest.mark.slow
def test_the_page_stays_small_at_a_hundred_thousand_runs(tmp_path):
    rows = [
        run(f"{n}", f"s{solver}", seed=seed, seconds=(1 + solver) * (1 + seed * n) / 1e5)
        for n in range(4, 1004)
        for solver in range(20)
        for seed in range(5)
    ]
    page_of(Runs({f"{n}": kb.Queens(n) for n in range(4, 1004)}, rows), tmp_path)
    assert (tmp_path / "report.html").stat().st_size < 700_000
