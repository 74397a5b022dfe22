"""Faults that only a browser shows. All tests share one page."""

import base64
import re
from xml.etree import ElementTree

import pytest

import knightboard as kb
from knightboard._comparison import Comparison
from knightboard.experiments.parameters import Method
from knightboard.experiments.runs import Runs

DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 390, "height": 664}
SVG = "{http://www.w3.org/2000/svg}"
ROUTE = [[0, 0], [1, 2], [3, 3]]


def run(instance, solver, status, objective=None, **changes):
    row = {"instance": instance, "solver": solver, "key": solver, "seed": 0, "status": status}
    row |= dict.fromkeys(["bound", "solution", "reason", "message"]) | {"objective": objective}
    return row | {"outcome": "ok", "seconds": 0.5, "time_limit": 10, "stats": {}} | changes


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    instances = {f"route {n}": kb.ShortestPath(kb.Board.empty(n), (0, 0), (3, 3)) for n in (4, 9)}
    rows = [
        run("route 4", "astar", "optimal", 2, solution=ROUTE),
        run("route 4", "greedy", "feasible", 4),
        run("route 9", "astar", "unknown", bound=1.5),
        run("route 9", "greedy", "feasible", 6),
        run("queens", "stuck", "unknown", time_limit=3),
        run("queens", "greedy", "feasible", time_limit=3),
    ]
    methods = {x: Method(x, x == "astar") for x in ("astar", "greedy", "stuck")}
    path = tmp_path_factory.mktemp("report") / "report.html"
    Comparison(Runs(instances | {"queens": kb.Queens(8)}, rows, methods=methods)).write_report(path)
    page = browser.new_page(offline=True, viewport=DESKTOP)
    page.goto(path.as_uri())
    yield page
    page.close()


def drawing(page, part, title):
    address = page.get_attribute(f'#part{part} img[alt="{title}"]', "src")
    return ElementTree.fromstring(base64.b64decode(address.split(",")[1]))


def legend(page, part, title="Cactus plot"):
    """Each name, with the style of its line."""
    box = drawing(page, part, title).find(f".//{SVG}g[@id='legend_1']")
    lines = [x.find(f"{SVG}path").get("style") for x in box if x.get("id").startswith("line")]
    return dict(zip((x.text for x in box.iter(f"{SVG}text")), lines, strict=True))


def colour(style):
    return "".join(re.findall(r"stroke: (#\w+)", style))


def test_a_solver_looks_the_same_in_every_section(page):
    assert legend(page, 1)["greedy"] == legend(page, 2)["greedy"]
    assert len(set(map(colour, legend(page, 1).values()))) == 2


def test_a_legend_lists_only_what_is_drawn(page):
    for title in ("Cactus plot", "Performance profile"):
        assert list(legend(page, 2, title)) == ["greedy", "stuck"]
        curves = drawing(page, 2, title).findall(f".//{SVG}g[@id='axes_1']/{SVG}g/{SVG}path")
        listed = set(map(colour, legend(page, 2, title).values()))
        assert listed <= {colour(x.get("style")) for x in curves}
    assert "With no such run: stuck." in page.inner_text("#part2 figcaption")


def test_exact_solvers_are_told_from_heuristics(page):
    assert "Exact: astar. Heuristic: greedy." in page.inner_text("#findings")
    assert re.search(r"astar\s+exact", page.inner_text("#part1 table"))
    lines = legend(page, 1)
    assert "dasharray" in lines["greedy"] and "dasharray" not in lines["astar (exact)"]
    assert page.inner_text("#part1 .key").split() == ["exact", "heuristic"]


def test_a_finding_keeps_a_gap_of_zero(page):
    assert "is 0% for astar (where it found one) and 200.0% for" in page.inner_text("#findings")


def test_the_bound_the_unit_of_size_and_each_time_limit_are_given(page):
    table = " ".join(page.locator("#part1 table").nth(1).inner_text().split())
    assert "objective bound gap" in table and "greedy feasible 6 1.50 300.0% (b)" in table
    assert "size (squares)" in drawing(page, 1, "Time against size").itertext()
    assert "path: 10 s; queens: 3 s" in page.inner_text("#method")
    assert "Time limit: 3 s." in page.inner_text("#part2")


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_text_in_pictures_is_nine_pixels_high(page, screen):
    page.set_viewport_size(screen)
    for title in ("route 4", "Cactus plot"):
        picture = drawing(page, 1, title)
        shown = page.locator(f'#part1 img[alt="{title}"]').bounding_box()["width"]
        scale = shown / float(picture.get("viewBox").split()[2])
        sizes = [re.search(r"([\d.]+)px", x.get("style"))[1] for x in picture.iter(f"{SVG}text")]
        assert min(map(float, sizes)) * scale >= 9


def test_a_scrolled_table_keeps_its_solvers_in_view(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    for box in page.locator("#part1 .scroll").all():
        assert box.evaluate("(box) => (box.scrollLeft = 1000, box.scrollLeft)") > 100
        cell = box.get_by_text("greedy").first
        cell.evaluate("(cell) => window.scrollBy(0, cell.getBoundingClientRect().top - 100)")
        x, y = (cell.bounding_box()[key] + 10 for key in "xy")
        assert page.evaluate(f"document.elementFromPoint({x}, {y}).textContent") == "greedy"
