import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

import knightboard as kb
from knightboard.reports import plots

ROUTE = kb.ShortestPath(kb.Board.empty(3), (0, 0), (1, 2))
USERS_STYLE = {
    "text.usetex": True,
    "text.latex.preamble": r"\nosuchcommand",
    "font.size": 31,
    "figure.dpi": 37,
    "axes.facecolor": "black",
    "savefig.transparent": True,
    "svg.image_inline": False,
}


def test_our_own_pictures_are_the_same_under_any_matplotlibrc(root, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")  # or SVG and PDF hold the time of day
    monkeypatch.chdir(tmp_path)
    result, comparison = kb.solve(ROUTE), kb.load_runs(root / "tests/formats/comparison")

    def pictures():
        comparison.write_report("report.html")
        plots.save_panels("panels.png", {"one": result})
        for name in ("one.pdf", "one.svg", "one.gif"):
            plots.save_picture(name, result)
        files = {x.name: x.read_bytes() for x in tmp_path.iterdir()}
        return files | {"notebook": result._repr_html_()}

    with matplotlib.rc_context(USERS_STYLE):
        styled = pictures()
        assert {key: matplotlib.rcParams[key] for key in USERS_STYLE} == USERS_STYLE
    plain = pictures()
    assert [name for name in styled if styled[name] != plain.get(name)] == []


def test_the_users_axes_keep_the_users_style():
    with matplotlib.rc_context({"font.family": "monospace", "axes.titleweight": "bold"}):
        axes = kb.plot(ROUTE, Figure().add_subplot())
    (title,) = (x for x in axes.findobj(Text) if x.get_text().startswith("Cheapest"))
    assert (title.get_fontfamily(), title.get_fontweight()) == (["monospace"], "bold")
