"""Faults that only a browser shows. The tests share their pages, and each starts from the top."""

import pytest

import knightboard as kb
from knightboard.cli.main import main

DESKTOP, PHONE = {"width": 1100, "height": 700}, {"width": 390, "height": 664}
IN_VIEW = """() => Array.from({ length: stage.scene.shown }).filter((_, n) => {
  const [x, y] = [screenX(stage.scene, n), screenY(stage.scene, n)];
  return x >= 0 && y >= 0 && x <= stage.scene.width && y <= stage.scene.height;
}).length"""
PIXELS = """(colour) => {
  const { data } = stage.pen.getImageData(0, 0, stage.canvas.width, stage.canvas.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) {
    count += colour.every((value, k) => Math.abs(data[at + k] - value) < 45);
  }
  return count;
}"""


def opened(browser, path):
    page, faults = browser.new_page(offline=True, viewport=DESKTOP), []
    page.on("pageerror", faults.append)
    page.goto(path.as_uri())
    yield page
    page.close()
    assert not faults


def settled(page):
    page.wait_for_selector("#graph[aria-busy=false]")
    return page


@pytest.fixture(scope="module")
def loaded(browser, tmp_path_factory):
    path = tmp_path_factory.mktemp("viewer") / "deal.html"
    main(["klondike", "1", "--solver", "bestfirst", "--max-nodes", "400", "--graph", str(path)])
    yield from opened(browser, path)


@pytest.fixture
def deal(loaded):
    loaded.evaluate("showFirst(stateCount), select(0), stage.fit()")
    return settled(loaded)


@pytest.fixture(scope="module")
def route(browser, tmp_path_factory):
    """A search that stops far from its end."""
    path = tmp_path_factory.mktemp("viewer") / "route.html"
    problem = kb.ShortestPath(kb.Board.empty(30), (0, 0), (29, 28))
    kb.write_graph(path, kb.solve(problem, "bfs", max_nodes=8, record=True))
    yield from map(settled, opened(browser, path))


def test_each_move_highlights_its_own_card(deal):
    moves = deal.evaluate("""() => edges.source.map((source, edge) => {
      const inTree = data.arrivals[edges.target[edge]] === edge;
      if (!moveName(edge).includes(":") || (inTree && edge % 10)) return null;
      select(source);
      byId("moves-out").children[edgesFrom(source).indexOf(edge)].firstChild.click();
      const cards = Array.from(document.querySelectorAll(".moved"), (card) => card.textContent);
      return [moveName(edge), cards, inTree];
    }).filter(Boolean)""")
    faces = str.maketrans({"C": "♣", "D": "♦", "H": "♥", "S": "♠", "T": "10"})
    assert sum(not in_tree for *_, in_tree in moves) > 50
    assert [x for x in moves if x[1] != [x[0].partition(":")[0].translate(faces)]] == []


@pytest.mark.parametrize("pan", [0, 5000])
def test_zooming_in_keeps_a_state_in_view(deal, pan):
    deal.evaluate(f"stage.pan({pan}, 0)")
    before = deal.evaluate("stage.zoom")
    for _ in range(6):
        deal.keyboard.press("+")
        assert deal.evaluate(IN_VIEW)
    assert deal.evaluate("stage.zoom") > 2 * before


def test_all_edges_can_be_seen_and_have_a_key(deal):
    orange = [212, 136, 51]
    before = deal.evaluate(PIXELS, orange)
    assert not deal.is_visible("#other-key")
    deal.check("#all-edges")
    assert settled(deal).evaluate(PIXELS, orange) > before + 250
    assert "already known" in deal.inner_text("#other-key") and deal.is_visible("#other-key")
    deal.uncheck("#all-edges")


def test_the_keys_work_after_a_replay(deal):
    parent = deal.evaluate("states.depth.findIndex((_, n) => childrenOf(n).length > 1)")
    deal.evaluate(f"select({parent})")
    deal.click("#shown")
    shown = deal.input_value("#shown")
    deal.keyboard.press("ArrowDown")
    first = deal.evaluate("stage.selected")
    deal.keyboard.press("ArrowRight")
    assert parent < first < deal.evaluate("stage.selected") and deal.input_value("#shown") == shown
    deal.focus("#shown")  # as by Tab, where left and right belong to the slider
    deal.keyboard.press("ArrowLeft")
    deal.keyboard.press("ArrowUp")
    assert deal.evaluate("stage.selected") == parent
    assert int(deal.input_value("#shown")) == int(shown) - 1


def test_a_state_that_the_replay_hides_is_not_selected(deal):
    way = deal.evaluate("select(stateCount - 1), pathTo(stateCount - 1)")
    deal.fill("#shown", "20")
    expected = max(x for x in way if x < 20)
    assert deal.evaluate("stage.selected") == expected
    assert deal.inner_text("#state-title").removesuffix("solution") == f"State {expected}"


def test_a_phone_shows_the_graph_and_the_state_together(deal):
    deal.set_viewport_size(PHONE)
    graph, table = (deal.locator(x).bounding_box() for x in ("#graph", ".table"))
    size = deal.evaluate("[document.documentElement.scrollWidth, document.body.scrollHeight]")
    deal.set_viewport_size(DESKTOP)
    assert size == list(PHONE.values())
    assert graph["height"] > 180 and graph["y"] < table["y"] < PHONE["height"] - 150


def test_the_page_names_the_deal_and_explains_its_moves(deal, route):
    assert deal.text_content("#problem") == "klondike 1"
    assert "Klondike deal, draw 3" in deal.inner_text("#outcome")
    assert "TH:3>5 moves the ten of hearts" in deal.inner_text("#notation")
    assert "(row, column)" in route.inner_text("#notation")


def test_the_end_is_marked_before_the_search_reaches_it(route, deal):
    assert route.is_visible("#end-key") and not deal.is_visible("#end-key")
    assert route.evaluate("""() => {
      const { scaleX, scaleY, shiftX, shiftY } = stage.scene;
      const [x, y] = [27.5 * scaleX + shiftX + 1, 29 * scaleY + shiftY];
      return [...stage.pen.getImageData(x, y, 1, 1).data.slice(0, 3)];
    }""") == pytest.approx([11, 87, 208], abs=40)
