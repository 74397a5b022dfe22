"""The files in inputs/ are written as public programs and collections write theirs."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import knightboard as kb

INPUTS = Path(__file__).with_name("inputs")
QUEENS = ["row-strings", "numpy-floats", "blank-cells", "braces", "fen", "pairs-and-picture"]
TELEPORT = "valid with --notation one-teleport, where .* teleports, (1, 2) and (1, 4)"

ROWS = [
    ("tour 5 --start 0,0 --check tour-from-0.txt", 0, ["true", "moves from 0"]),
    ("tour 5 --check tour-pairs-from-1.txt", 0, ["true", "count from 1"]),
    ("queens 4 --check queens-pairs-from-1.txt", 0, ["true", "count from 1"]),
    *((f"queens 4 --check queens-{x}.txt", 0, ["true"]) for x in QUEENS),
    *(
        (f"tour 5 --check tour-{x}.txt", 0, ["true"])
        for x in ("numbered-title", "trailer", "labelled")
    ),
    *((f"tour ring.map --check ring-{x}.txt", 0, ["true"]) for x in ("blank-hole", "dashes")),
    *(
        row
        for x in ("entry", "exit")
        for words in [f"path teleport.map --check teleport-{x}-only.txt"]
        for row in [
            (words, 1, TELEPORT.split(".*")),
            (f"{words} --notation one-teleport", 0, ["true"]),
        ]
    ),
    ("path map-one-cell-a-line.txt", 1, ["one square wide", "--shape 3x4"]),
    ("path map-one-cell-a-line.txt --shape 3x4", 0, ["to (2, 3) on 3x4"]),
    ("path map-number-header.txt", 0, ["lines 1, 2 and 3 were passed over", "on 3x4"]),
    ("tour ring-zeros.txt", 2, ["give --open-squares 0;"]),
    ("tour ring-zeros.txt --open-squares 0 --check ring-dashes.txt", 0, ["true"]),
    ("path 8 --start a1 --check route-pgn.txt", 0, ["true", "no-start", "from (7, 0) to (3, 2)"]),
    ("queens diagonals.param", 1, ["5 queens, 5 blocked"]),
    ("queens diagonals.param --diagonals 0", 0, ["5 queens\n"]),
    ("path tiny.scen", 2, ["Moving AI scenario", "compare path", "--scenario N"]),
    ("path tiny.scen --scenario 2", 0, ["from (0, 0) to (2, 0)"]),
]
SAVED = {
    "as it is": lambda text: text.encode(),
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "Excel": lambda text: text.replace("\n", ",,\r\n").encode("utf-8-sig"),
}


@pytest.fixture
def inputs(cli):
    shutil.copytree(INPUTS, ".", dirs_exist_ok=True)
    return cli


@pytest.mark.parametrize("form", SAVED)
@pytest.mark.parametrize(("words", "code", "phrases"), ROWS, ids=[row[0] for row in ROWS])
def test_the_table(inputs, form, words, code, phrases):
    for name in filter(Path.exists, map(Path, words.split())):
        name.write_bytes(SAVED[form](name.read_text()))
    ran = inputs(*words.split())
    assert ran.code == code and all(x in ran.out + ran.err for x in phrases), ran


def test_deals():
    assert kb.Klondike.load(INPUTS / "deal-foundation-key.json") == kb.Klondike.from_number(5)
    text = (INPUTS / "deal-foundation-key.json").read_text()
    numbered = (
        text.replace('"A', '"1').replace('"J', '"11').replace('"Q', '"12').replace('"K', '"13')
    )
    assert kb.Klondike.parse(numbered) == kb.Klondike.from_number(5)
    digits = (INPUTS / "deal-digits.txt").read_text()
    deal = kb.Klondike.parse(f"# a comment\n{digits}")
    assert deal.piles[:3] == (("KC",), ("<QC>", "6C"), ("<JC>", "<5C>", "KD"))
    assert deal.stock[0] == "JH" and deal.stock[-1] == "AS"
    for wrong, message in [
        (digits * 2, "line 2: a second"),
        (digits[3:], "153"),
        ("145", "card 1"),
    ]:
        with pytest.raises(kb.InputError, match=message):
            kb.Klondike.parse(wrong)


def test_excluded_diagonals(tmp_path):
    (file := tmp_path / "d.param").write_text("n = 4\nnumdiags = 2\ndiags = [[1, 1], [5, 0]]")
    assert kb.Queens.load(file).blocked == ((0, 1), (1, 0), (2, 0), (3, 1))
    assert kb.Queens.load(file, diagonals=1, piece="amaze") == kb.Queens(
        4, piece="amaze", blocked=[(0, 1), (1, 0)]
    )
    with pytest.raises(kb.InputError, match="at most 2"):
        kb.Queens.load(file, diagonals=3)
    for text, message in [
        ("n = 4\ndiags = [[7, 1]]", "line 2: .* no diagonal"),
        ("n = 4\nnumdiags = 2\ndiags = [[1, 1]]", "numdiags is 2, but diags has 1"),
        ("n = 90000000\ndiags = [[80000000, 1]]", "exclude fewer"),
    ]:
        file.write_text(text)
        with pytest.raises(kb.InputError, match=message):
            kb.Queens.load(file)


@pytest.mark.slow
@pytest.mark.parametrize("number", range(1, 7))
def test_published_verdicts_of_excluded_diagonals(outside, number):
    problem = kb.Queens.load(outside / f"queens/diag-21-4-{number}.param", diagonals=19)
    assert kb.solve(problem).status == ("infeasible" if number == 5 else "feasible")


@pytest.mark.parametrize(
    "text",
    [
        "    . 0 0\n    1 . 0 0\n    . . . 0",
        " xx\ns xx\n   x",
        'A puzzle\n"-00-",\n"1-00",\n"---0"',
        ",x,x,\nS,,x,x\n,,,x",
        "#xx#\n\nS#xx\n\n###x",
    ],
)
def test_pictures_of_the_squares_to_visit(text):
    assert str(kb.Board.parse(text, open_squares="0x")) == "R..R\nSR..\nRRR."


def test_what_a_picture_cannot_hold():
    assert str(kb.Board.parse("x x\n\nxxx\nxxx", open_squares="x")) == ".R.\nRRR\n...\n..."
    for text, message in [
        ("0 0 .\n0 7 0", "line 2: '7'"),
        ("0.\n0o", "line 2: 'O'"),
        ("..", "no square"),
    ]:
        with pytest.raises(kb.InputError, match=message):
            kb.Board.parse(text, open_squares="0")
    with pytest.raises(kb.InputError, match="has 4 squares, not the 6"):
        kb.Board.parse("....", shape=(2, 3))
    with pytest.raises(kb.InputError, match="none is read"):
        kb.generate("path", shape="2x3")


def test_scenarios_are_instances_of_a_suite(inputs):
    from knightboard.experiments.suites.suite_file import read_suite

    Path("suite.toml").write_text('[[problems]]\nkind = "path"\ninstances = ["*.scen"]')
    Path("tiny.scen").write_text(Path("tiny.scen").read_text().replace("tiny", "maps/dao/tiny"))
    found = read_suite("suite.toml", {}).instances
    assert {name: x.problem.end for name, x in found.items()} == {
        "path tiny.scen #1": (2, 2),
        "path tiny.scen #2": (2, 0),
        "path tiny.scen #3": (1, 0),
    }
    Path("tiny.map").write_text("....\n....\n....")
    assert "line 2: says that the map is 3 wide" in inputs("path", "tiny.scen", "--scenario", 1).err
    Path("tiny.map").unlink()
    assert "was not found" in inputs("path", "tiny.scen", "--scenario", 1).err
    Path("tiny.scen").rename("tiny.txt")
    assert "Moving AI scenario" in inputs("path", "tiny.txt").err


PATH = kb.ShortestPath(kb.Board.empty(4, 5), (0, 0), (2, 4))


def program(text):
    return f"cmd:{sys.executable} -S -c 'print(\"{text}\")'"


def test_notations_from_python():
    route = [(0, 0), (1, 2), (2, 4)]
    assert kb.read_solution(PATH, "3,2 5,3", notation="from-1, xy,no-start") == route
    assert kb.read_solution(PATH, "a4 c3 e2", notation={"from-1", "xy"}) == route
    assert kb.read_solution(PATH, "1,1 2,3 3,5") == route
    assert kb.read_solution(PATH, "1,1 2,3 3,5", notation="none") == [(1, 1), (2, 3), (3, 5)]
    assert kb.check(PATH, [(2, 1), (4, 2)], notation="xy,no-start").objective == 2
    assert (
        kb.solve(PATH, lambda _: iter([(2, 1), (4, 2)]), notation="xy,no-start").solution == route
    )
    assert (
        kb.check(kb.Queens(5, placed=[(1, 0)]), [2, 4, 1, 3, 5], notation="from-1").valid is False
    )
    assert kb.check(kb.Queens(5, placed=[(1, 0)]), [2, 4, 1, 3, 5], notation="xy,from-1")
    for call, message in [
        (lambda: kb.check(PATH, route, notation="yx"), "from-1"),
        (lambda: kb.check(kb.Queens(4), [], notation="no-start"), "it has from-1,xy"),
        (lambda: kb.solve(PATH, notation="xy"), "a solver of your own"),
    ]:
        with pytest.raises(kb.InputError, match=message):
            call()


def test_notations_of_a_program(cli):
    Path("path.json").write_text(PATH.to_json())
    for text in (
        "0,0 2,1 4,2",
        json.dumps({"solution": [[0, 0], [2, 1], [4, 2]]}).replace('"', '\\"'),
    ):
        words = ["path", "path.json", "--solver", program(text)]
        assert "it is valid with --notation xy, where the column" in cli(*words).err
        assert cli(*words, "--notation", "xy").code == 0


@pytest.mark.slow
def test_notations_in_workers(cli):
    Path("path.json").write_text(PATH.to_json())
    cli("path", "path.json", "--save-case", "case.json")
    solver = ["--solver", program("0,0 2,1 4,2")]
    for words in (["compare", "path", "path.json"], ["verify", "case.json"]):
        ran = cli(*words, *solver)
        assert ran.code == 1 and "--notation xy" in " ".join(ran.out.split())
        assert cli(*words, *solver, "--notation", "xy").code == 0  # so the stored run is not reused

    def from_1(problem):
        route = kb.solve(problem, "networkx").solution
        return [(row + 1, column + 1) for row, column in route] if route else None

    assert not kb.crosscheck("path", from_1, instances=5)
    assert kb.crosscheck("path", from_1, instances=20, notation="from-1")


def test_a_route_that_leaves_the_board_is_not_read_from_1(cli):
    Path("route").write_text("4,5 6,6 7,8")
    ran = cli("path", 8, "--check", "route")
    assert ran.code == 1 and "valid with --notation from-1" in ran.out
    assert cli("path", 8, "--start", "3,4", "--check", "route").code == 0
