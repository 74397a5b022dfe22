"""Animations, pictures of where a solver gave up, and --show."""

import html
import json
import re

import pytest
from matplotlib.figure import Figure
from PIL import Image

import knightboard as kb
from knightboard.cli.main import main

QUEENS = kb.Queens(6)


def command(capsys, line):
    return main(line.split()), *capsys.readouterr()


@pytest.mark.parametrize("width", [1100, 360])
def test_the_page_steps_plays_and_slides_in_a_browser(browser, tmp_path, width):
    steps = list(kb.steps(QUEENS, "steepest", seed=1))
    kb.animate(QUEENS, "<b>x</b>=steepest", tmp_path / "steps.html", seed=1)
    page, errors = browser.new_page(viewport={"width": width, "height": 700}), []
    page.on("pageerror", errors.append)
    page.goto((tmp_path / "steps.html").as_uri())

    def require_shown(step):
        assert re.fullmatch(f"Step {step.number}, .*: {step.cost}", page.inner_text("#caption"))
        board = page.locator("#board image").bounding_box()
        boxes = [x.bounding_box() for x in page.locator("#pieces use").all()]
        centres = [
            (x[at] + x[size] / 2 - board[at]) * 6 / board[size] - 0.5
            for x in boxes
            for at, size in (("y", "height"), ("x", "width"))
        ]
        assert centres == pytest.approx([x for s in enumerate(step.state) for x in s], abs=0.1)
        assert bool(page.get_attribute("#attacks", "d")) == bool(step.cost)

    require_shown(steps[0])
    page.click("#next")
    require_shown(steps[1])
    page.keyboard.press("ArrowLeft")
    require_shown(steps[0])
    page.fill("#slider", "2")
    require_shown(steps[2])
    assert page.get_attribute("#past", "d").count("L") == 2
    page.select_option("#speed", "30")
    page.click("#play")
    page.wait_for_function("document.getElementById('outcome').textContent")
    require_shown(steps[-1])
    assert page.inner_text("#play") == "Play"
    assert page.inner_text("h1").startswith("<b>x</b>")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    board, chart = (page.locator(x).bounding_box() for x in ("#board", "#chart"))
    assert (chart["x"] > board["x"] + board["width"]) == (width > 600)
    assert not errors


def test_a_notebook_gets_the_same_page_in_a_frame_of_its_own(tmp_path):
    animation = kb.animate(QUEENS, "backtracking", tmp_path / "steps.html", frames=3)
    source = re.search('sandbox="allow-scripts".* srcdoc="([^"]*)"', animation._repr_html_())[1]
    assert html.unescape(source) == (tmp_path / "steps.html").read_text()
    assert animation.result.solution == kb.solve(QUEENS, "backtracking").solution


def test_a_gif_has_the_start_the_steps_asked_for_and_the_end(tmp_path):
    kb.animate(QUEENS, "backtracking", tmp_path / "steps.gif", frames=3, every=2)
    with Image.open(tmp_path / "steps.gif") as gif:
        assert gif.n_frames == 5


@pytest.mark.parametrize(
    ("problem", "name", "settings", "words"),
    [
        (QUEENS, "steps.png", {}, r"\.gif"),
        (QUEENS, "steps.gif", {"frames": 2000}, "up to 1,000 frames"),
        (QUEENS, "steps.html", {"every": 0}, "every"),
        (kb.Queens(10**6), "steps.html", {}, "up to 200 squares a side"),
    ],
)
def test_what_cannot_be_animated_is_refused(tmp_path, problem, name, settings, words):
    with pytest.raises(kb.InputError, match=words):
        kb.animate(problem, "min-conflicts", tmp_path / name, **settings)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("problem", "solver", "words"),
    [
        (kb.Queens(3), "steepest", "attacking pair"),
        (kb.Tour(kb.Board.empty(4)), "warnsdorff", "the walk ends on"),
    ],
)
def test_a_picture_shows_what_is_wrong_where_a_solver_gave_up(problem, solver, words):
    axes = kb.plot(kb.solve(problem, solver), Figure().add_subplot())
    assert words in axes.get_title("left")
    assert "fault" in {artist.get_gid() for artist in axes.get_children()}


def test_show_prints_the_search_as_far_as_asked_and_then_its_end(capsys):
    code, out, _ = command(capsys, "queens 4 --solver backtracking --show --frames 3")
    assert code == 0
    assert re.findall("Step (.*);", out) == ["0, start", "1, move", "2, move", "2, undo", "8, end"]
    assert "The steps between 2 and 8 are left out." in out
    assert "Step 2, move; empty rows: 2\nQ . . .\n. . Q .\n. . . .\n. . . .\n" in out


def test_the_command_says_where_a_solver_gave_up(capsys):
    _, out, _ = command(capsys, "queens 4 --solver annealing,initial=[0,1,2,3] --max-steps 1")
    assert "stopped by the step limit of 1" in out
    assert re.search(r"Where it gave up \(\d attacking pairs: .*\):\n[Q. ]{7}\n", out)
    _, out, err = command(capsys, "queens 3 --solver steepest --show --json")
    assert len(json.loads(out)["last"]) == 3
    assert "Step 0, start" in err


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("queens 6 --animate steps.gif", "auto has no steps to watch; use backtracking"),
        ("queens 6 --solver steepest --frames 5", "goes with --show or --animate"),
        ("queens 6 --count --max-steps 5", "no use with --count"),
    ],
)
def test_the_flags_are_refused_where_they_would_do_nothing(capsys, line, words):
    code, _, err = command(capsys, line)
    assert code == 2
    assert words in err
