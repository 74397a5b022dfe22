from itertools import pairwise

import pytest

import knightboard as kb

PLACE = """(state) => {
  const { left, top } = stage.canvas.getBoundingClientRect();
  return [left + screenX(stage.scene, state), top + screenY(stage.scene, state)];
}"""
COLOUR = """(state) => {
  const [x, y] = [screenX(stage.scene, state), screenY(stage.scene, state)];
  return [...stage.pen.getImageData(x, y + 3, 1, 1).data.slice(0, 3)]; // clear of its edge
}"""


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's page, which must raise no error and ask for nothing but itself."""
    context = browser.new_context(offline=True, viewport={"width": 1100, "height": 700})
    page, faults, path = context.new_page(), [], tmp_path / "graph.html"
    page.on("pageerror", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def open_page(result):
        kb.write_graph(path, result)
        page.goto(path.as_uri())
        return settled(page)

    yield open_page
    context.close()
    assert not faults


def settled(page):
    page.wait_for_selector("#graph[aria-busy=false]")
    return page


def tree(size, **more):
    def children(n):
        return [(k, 3 * n + k, 1) for k in (1, 2, 3) if 3 * n + k < size]

    problem = kb.StateSpace(0, children, lambda n: n in (size // 2, size - 1), **more)
    return kb.solve(problem, "bfs", record=True, exhaust=True)


def test_a_route_page_pans_zooms_and_shows_the_clicked_square(show):
    result = kb.solve(kb.ShortestPath(kb.Board.empty(20, 20)), "bfs", record=True)
    page, squares = show(result), list(result.graph)
    x, y = page.evaluate(PLACE, 50)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y + 30)
    page.mouse.up()
    assert page.evaluate(PLACE, 50) == pytest.approx([x + 60, y + 30], abs=1)
    assert page.inner_text("#state-title").startswith("Square (0, 0)")  # a drag is no click
    before = page.evaluate("stage.scene.scaleX")
    page.mouse.wheel(0, -200)
    page.wait_for_function(f"() => stage.scene.scaleX > {1.5 * before}")
    assert page.evaluate(PLACE, 50) == pytest.approx([x + 60, y + 30], abs=2)
    page.mouse.click(x + 60, y + 30)
    assert page.inner_text("#state-title").startswith(f"Square {squares[50]}")
    assert page.locator("#state canvas").count() == 1
    page.click("#to-start")
    for square in result.solution[1:4]:
        page.keyboard.press("ArrowDown")
        assert page.inner_text("#state-title").startswith(f"Square {square}")


def test_states_are_shaded_by_depth_and_goals_and_the_solution_are_marked(show):
    page = show(tree(13))
    colours = [page.evaluate(COLOUR, state) for state in range(13)]
    assert colours[2] == colours[3] != colours[8] == colours[9]
    assert colours[6] == colours[12] == [255, 198, 26]
    red = page.evaluate("""() => {
      const middle = (of) => (of(stage.scene, 1) + of(stage.scene, 6)) / 2;
      return stage.pen.getImageData(middle(screenX), middle(screenY), 1, 1).data;
    }""")
    assert red[0] > 200 and red[1] < 100


def test_twenty_thousand_states_lie_apart_and_each_can_be_picked(show):
    page = show(tree(20_000))
    assert "20,000 states" in page.inner_text("#outcome")
    places = "new Set(Array.from(stage.scene.layout.x, (x, n) => `${x} ${states.depth[n]}`)).size"
    assert page.evaluate(places) == 20_000
    page.click("#next-goal")
    page.click("#locate")
    settled(page).mouse.click(*page.evaluate(PLACE, 10_001))
    assert page.inner_text("#state") == "10001"
    page.click("text=Rings")
    page.check("#all-edges")
    page.fill("#shown", "100")
    assert settled(page).inner_text("#shown-count") == "100 states"


def test_the_tidy_tree_keeps_a_unit_between_neighbours(show):
    problem = kb.ShortestPath(kb.Board.empty(15, 15))
    for solver in ("dfs", "bestfirst"):
        page = show(kb.solve(problem, solver, record=True, exhaust=True))
        tidy = page.evaluate("tidyTree()")
        places = sorted(zip(tidy["y"], tidy["x"], strict=True))
        assert all(a[0] < b[0] or b[1] - a[1] > 0.999 for a, b in pairwise(places))


def test_a_states_text_is_shown_as_text(show):
    text = "</script><b>bold</b> & <!-- /* scripts */"
    page = show(tree(1, text=lambda n: text, name=text))
    assert page.inner_text("#state") == text
    assert text in page.text_content("#problem")


def test_a_klondike_page_lays_out_the_table_as_cards(show):
    deal = kb.Klondike.from_number(1)
    page = show(kb.solve(deal, "bestfirst", max_nodes=50, record=True))
    piles = [pile.locator(".card").count() for pile in page.locator(".pile").all()]
    assert piles == [1, 2, 3, 4, 5, 6, 7]
    assert page.locator(".pile .down").count() == 21
    assert len(set(page.locator(".card:not(.gap)").all_inner_texts())) == 52
