"""One route, one tour and one placement, as programs of many sorts print them."""

import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_of
from knightboard.problems.solution_files import says_none
from knightboard.support.stored import plain

PATH, ROUTE = kb.ShortestPath(kb.Board.empty(8), (0, 0), (3, 6)), [(0, 0), (1, 2), (2, 4), (3, 6)]
TOUR, GRID = kb.Tour(kb.Board.empty(3, 4)), " 1  4  7 10\n12  9  2  5\n 3  6 11  8\n"
STEPS = sorted(
    ((r, c) for r in range(3) for c in range(4)), key=lambda x: int(GRID.split()[4 * x[0] + x[1]])
)
FOUR, PICTURE = kb.Queens(4), ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"
BOARD = "K . . . . . . .\n" + ". . 1 . . . . .\n" * 7


def read(problem, text, **settings):
    solution = kb.read_solution(problem, text, **settings)
    assert kb.check(problem, solution).reason is None
    return kind_of(problem).tidy(problem, solution)


def test_a_lone_pair_is_a_route_of_one_square():
    assert read(kb.ShortestPath(PATH.board, (2, 3), (2, 3)), "[2, 3]") == [(2, 3)]


def test_a_grid_that_is_no_tour_is_stored_as_its_numbers():
    assert plain(kb.read_solution(TOUR, GRID.replace(" 8", "13")))[2] == [3, 6, 11, 13]


def each(form, squares=ROUTE, gap="\n"):
    return gap.join(
        form.format(r=r, c=c, n=n, R=r + 1, C=c + 1) for n, (r, c) in enumerate(squares)
    )


@pytest.mark.parametrize(
    "text",
    [
        "> knightMoves([0,0],[3,6])\n=> Done in 3 moves! Here's how:\n" + each("  [{r},{c}]"),
        "Shortest path from (0, 0) to (3, 6):\n" + each("({r}, {c})", gap=" -> ") + "\nCost: 3",
        "Start: (0,0)\nEnd: (3,6)\nPath: " + each("({r},{c})", gap=", ") + "\nNodes: 1,234",
        "Start: (0,0)\nEnd: (3,6)\nMoves: (1,2) (2,4) (3,6)",
        "Start: (0,0)\nMove 1: (1,2)\nJump: (2,4)\nEnd: (3,6)",
        "Board: 8 8\nTeleports: (5,5) (6,6)\nPath (3 moves): "
        + each("{r},{c}", gap=" ")
        + " cost 3",
        "3\n" + each("{r} {c}") + "\n0.002\n",
        each("{r} {c}") + "\n17\n",
        "8x8\n" + each("{r},{c}") + "\ntook 2 ms\n2024-05-01 10:00:00",
        each("Step {n}: ({r}, {c}) cost {n}"),
        each("Move no.{n}: Knight to row {r}, column {c}"),
        each("{n}. ({r}, {c})"),
        each("{n}) {r} {c}"),
        each("{n}: {r} {c}"),
        each("{n} ({r}, {c})"),
        each("({r}, {c}) plain"),
        each("Point(x={c}, y={r})", gap=", "),
        each('{{"x": {c}, "y": {r}}}', gap=", ").join("[]").replace("[", "path = ["),
        each("<{r},{c}>", gap=" "),
        each("{{{r}, {c}}}", gap=", ").join("{}"),
        each("[{r}][{c}]", gap=" => "),
        each("pos({r}, {c})", gap=", "),
        each("{r}/{c}", gap=" "),
        each("(np.int64({r}), np.int64({c}))", gap=", "),
        each("\x1b[32m({r}, {c})\x1b[0m", gap=" ---> "),
        "[[0. 0.]\n [1. 2.]\n [2. 4.]\n [3. 6.]]",
        "[\n  [ 0, 0 ], [ 1, 2 ],\n  [ 2, 4 ], [ 3, 6 ]\n]\ndone",
        "step,row,col\n" + each("{n},{r},{c}"),
        ",x,y\n" + each("{n},{c},{r}"),
        "(0,0) -> (1,2)\n(1,2) -> (2,4)\n(2,4) -> (3,6)",
        "Move from a8 to c7\nMove from c7 to e6\nMove from e6 to g5",
        "1. Na8-c7 2. Nc7-e6 3. Ne6-g5",
        "a8c7 c7e6 e6g5",
        "* a8\n* c7-\n* e6\n* g5",
        str((3, ROUTE)),
        str((ROUTE, 3)),
        each("({r},{c}) {n}"),
        each("({r},{c}) W"),
        "8 8\n" + each("{r} {c}"),
        "3 3\n" + each("({r},{c})"),
        "Exported 2024-01-05 by A-star\n" + each("> {r} {c}"),
        "Path from (0,0) to (3,6): " + each("({r},{c})", gap=" "),
        f"start=(0, 0) path={ROUTE} end=(3, 6)",
        '{"start": [0, 0], "cost": 3, "path": [[0, 0], [1, 2], [2, 4], [3, 6]]}',
        each('{{"row": {r}, "col": {c}}}', gap=", ").join("[]"),
        "1.Nc7 2.Nxe6 3.Ng5+",
        "1. c7\n2. e6\n3. g5",
        "♞c7 ♞e6 ♞g5",
        '["a8", "c7", "e6", "g5"]',
        "Solver v2\nA8 C7 E6 G5.",
        each("Knight at ({r}, {c})\n" + BOARD),
        BOARD + each("{r} {c}") + "\n" + BOARD,
        "BFS: a8 c7 e6 g5\nA star: (0,0) (1,2) (2,4) (3,6)",
        each("{r} {c}") + "\nand again\n" + each("{r} {c}"),
    ],
)
def test_routes(text):
    assert read(PATH, text) == ROUTE


@pytest.mark.parametrize(
    "text",
    [
        "Here!\n ----\n3|  1  4  7 10 |\n2| 12  9  2  5 |\n1|  3  6 11  8 |\n ----\n 1 2 3 4",
        "1 2 3 4\n" + GRID,
        "   0  1  2  3\n0  1  4  7 10\n1 12  9  2  5\n2  3  6 11  8",
        ",0,1,2,3\n0,1,4,7,10\n1,12,9,2,5\n2,3,6,11,8",
        "A: 1 4 7 10 :A\nB: 12 9 2 5 :B\nC: 3 6 11 8 :C",
        "Row 0: 1 4 7 10\nRow 1: 12 9 2 5\nRow 2: 3 6 11 8",
        "┌──┬──┬──┬──┐\n│ 1│ 4│ 7│10│\n├──┼──┼──┼──┤\n│12│ 9│ 2│ 5│\n│ 3│ 6│11│ 8│\n└──┴──┴──┴──┘",
        "|a|b|c|d|\n|---|---|---|---|\n|1|4|7|10|\n|12|9|2|5|\n|3|6|11|8|",
        "[ 1][ 4][ 7][10]\n[12][ 9][ 2][ 5]\n[ 3][ 6][11][ 8]",
        "board = array([[ 1,  4,  7, 10],\n [12,  9,  2,  5],\n [ 3,  6, 11,  8]], dtype=int32)",
        "Output: [[0,3,6,9],[11,8,1,4],[2,5,10,7]]",
        "[[0,3,6,9],[11,8,1,4],[2,5,10,7]]",
        "{{1, 4, 7, 10}, {12, 9, 2, 5}, {3, 6, 11, 8}}",
        "((1 4 7 10) (12 9 2 5) (3 6 11 8))",
        ",,1,4,7,10\n,,12,9,2,5\n,,3,6,11,8",
        "3 4\n0 0\n" + GRID.replace("\n", "\n\n") + "84 tries\n12",
        "1 0 0 0\n0 0 0 0\n0 0 0 0\nsolving\n" + GRID,
        "0 -1 -1 -1\n-1 -1 -1 -1\n-1 -1 -1 -1\n\n0 3 6 9\n11 8 1 4\n2 5 10 7",
        GRID + "\n" + GRID,
        GRID + each("({r},{c})", STEPS, " "),
        "Start (1, 1)\n" + each("{R} {C}", STEPS) + "\n" + GRID,
        "Origin: (0, 0)\n" + each("({r},{c})", STEPS, " ") + "\nFinal square: (1, 0)",
        each("Move {n}: {R},{C}", STEPS),
        each("{r} {c}", STEPS[:2], " ") + "\n" + each("{r} {c}", STEPS[2:], " "),
        "\n".join(each("{r} {c}", STEPS[at : at + 2], " ") for at in range(0, 12, 2)),
    ],
)
def test_tours(text):
    assert read(TOUR, text) == STEPS


@pytest.mark.parametrize("hole", ["  ", "--", "..", " 0", "-1", "XX", "##", " *", "__", " R"])
def test_holes(hole):
    ring = kb.Tour(kb.Board.parse("...\n.R.\n..."))
    for first in (0, 1):
        rows = [" {0}  {3}  {6}", " {5} {hole}  {1}", " {2}  {7}  {4}"]
        text = "\n".join(rows).format(*range(first, 9), hole=hole)
        assert read(ring, f"Found:\n{text}\n8 tries")[:2] == [(0, 0), (1, 2)]


def test_a_closed_tour_may_list_its_first_square_again():
    ring = kb.Tour(kb.Board.parse("...\n.R.\n..."), closed=True)
    assert len(read(ring, "a3 c2 a1 b3 c1 a2 c3 b1 a3")) == 8
    assert not kb.check(TOUR, kb.read_solution(TOUR, each("{r} {c}", [*STEPS, (0, 0)])))


@pytest.mark.parametrize(
    "text",
    [
        "4\n1 3 0 2\n2 solutions",
        "Solution 1 of 2: [1, 3, 0, 2] (found in 26 steps)",
        "n = 4\nq = [2, 4, 1, 3];\n----------",
        "N=4\n1\n3\n0\n2\nTime: 5",
        "Queens at 1, 3, 0, 2.",
        "array([1, 3, 0, 2])",
        "2413",
        "(1\n3\n0\n2)",
        "N-Queens\nSolution #1: 2 4 1 3",
        "4 queens: (1 3 0 2)",
        "x[1] = 2\nx[2] = 4\nx[3] = 1\nx[4] = 3",
        "[1. 3. 0. 2.]",
        "{0: 1, 1: 3, 2: 0, 3: 2}",
        "{(0, 1), (1, 3), (2, 0), (3, 2)}",
        "Row 0: 1\nRow 1: 3\nRow 2: 0\nRow 3: 2",
        "4\n0 1\n1 3\n2 0\n3 2",
        "Qb4 Qd3 Qa2 Qc1",
        each("Queen {n} is in row {r}, column {c}", enumerate([1, 3, 0, 2])),
        PICTURE.replace(".", "_") + each("row: {R}| Column: {C}", enumerate([1, 3, 0, 2])),
        "  a b c d\n4 . Q . . 4\n3 . . . Q 3\n2 Q . . . 2\n1 . . Q . 1\n  a b c d",
        " 0123\n0.Q..\n1...Q\n2Q...\n3..Q.",
        "  1 2 3 4\n1 0 1 0 0\n2 0 0 0 1\n3 1 0 0 0\n4 0 0 1 0",
        "+---+---+---+---+\n"
        + "".join(
            "|" + "|".join(f" {x} " for x in row.split()).replace(".", " ") + "|\n+---+\n"
            for row in PICTURE.splitlines()
        ),
        "|_|Q|_|_|\n|_|_|_|Q|\n|Q|_|_|_|\n|_|_|Q|_|",
        "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]",
        ",Q,,\n,,,Q\nQ,,,\n,,Q,",
        *(
            PICTURE.replace("Q", piece).replace(".", empty)
            for piece, empty in ["♛□", "X-", "*.", "Q*", "Qx", "XO", "Q#", "#."]
        ),
        PICTURE.replace("Q", "True").replace(".", "False"),
        str([row.split() for row in PICTURE.splitlines()]),
        '[[".Q..","...Q","Q...","..Q."]]',
        "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
        "0 1 0 0 0 0 0 1 1 0 0 0 0 0 1 0",
        "FEN: 1Q2/3Q/Q3/2Q1 w - - 0 1",
        ". . . .\n" * 4 + "Done\n" + PICTURE,
        "1 3 0 2\n1 3 0 2\n\n" + PICTURE,
    ],
)
def test_placements(text):
    assert read(FOUR, text) == [1, 3, 0, 2]


@pytest.mark.parametrize(
    "text",
    [
        "2 bishops\nB . .\n. . B\n. . .\n",
        "3 B . .\n2 . . B\n1 . . .\n  a b c",
        "Best: 2\n(1,1) (2,3)",
        "B2/2B/3",
    ],
)
def test_packings(text):
    assert read(kb.Packing(kb.Board.empty(3), piece="bishop"), text) == [(0, 0), (1, 2)]


def test_moves_of_klondike():
    deal = kb.Klondike.from_number(1)
    text = "Deal 1\ndraw three\nby me\nwon!\nMoves: draw\n2. TH:3>5\nrecycle\ntook 2 ms"
    assert kb.read_solution(deal, text) == ["draw", "TH:3>5", "recycle"]


@pytest.mark.parametrize(
    ("problem", "text", "lines"),
    [
        (PATH, "One: a8 c7 e6 g5\nOther: a8 c7 e8 f6", (1, 2)),
        (PATH, "0 0\n1 2\noops\n2 4\n3 6", (1, 4)),
        (TOUR, GRID + "\n" + GRID.replace(" 4 ", " 5 "), (1, 5)),
        (TOUR, GRID + each("{r} {c}", STEPS[::-1]), (1, 4)),
        (FOUR, PICTURE + "Or:\n(0,2) (1,0) (2,3) (3,1)", (1, 6)),
        (FOUR, '[[".Q..","...Q","Q...","..Q."],\n["..Q.","Q...","...Q",".Q.."]]', (1, 2)),
    ],
)
def test_two_solutions_that_differ_are_refused_with_both_lines(problem, text, lines):
    with pytest.raises(kb.InputError, match="line {1}: a second .* on line {0}, ".format(*lines)):
        kb.read_solution(problem, text)


@pytest.mark.parametrize(
    "last", ["3 O", "(3, x)", "(3,", "3,NaN", "NaN,6", "six,6", "3.5 6", "x=3,y=", "g5g", "#REF!,6"]
)
def test_a_damaged_square_is_never_passed_over(last):
    free = kb.LongestPath(kb.Board.empty(8), "any", "any")
    for text in (f"0 0\n1 2\n2 4\n{last}", f"{last}\n2 4\n1 2\n0 0"):
        with pytest.raises(kb.InputError, match="the line is") as refusal:
            kb.read_solution(free, text)
        assert repr(last) in str(refusal.value)
    with pytest.raises(kb.InputError, match="line 3"):
        kb.read_solution(free, f"Move 0: 0 0\nMove 1: 1 2\nMove 2: {last}".replace("#", ""))


@pytest.mark.parametrize(
    "text",
    [
        "None",
        "null\n",
        "[]",
        "-1",
        "False",
        "Path: None",
        "No route",
        "Keine Lösung",
        "No path found",
        "Failed",
        "8x8\nNo path from (0,0) to (1,1)",
    ],
)
def test_ways_to_say_that_there_is_none(text):
    assert says_none(text)


@pytest.mark.parametrize(
    "text",
    [
        *("", " \n", "0 0", "a1 b3", "Path: (0,0)", "{}", "Error: file not found", "usage: x MAP"),
        *("Found a path!", "True", "YES", "TODO", "Segmentation fault", "Enter start:", "maps/one"),
    ],
)
def test_what_does_not_say_so(text):
    assert not says_none(text)
