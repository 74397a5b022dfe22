"""Texts in which a label, a second list or a slip of the pen changes what the answer is."""

import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_of

TOUR, FLAT = kb.Tour(kb.Board.empty(3, 4)), [1, 4, 7, 10, 12, 9, 2, 5, 3, 6, 11, 8]
CELLS = [FLAT.index(number) for number in range(1, 13)]
STEPS = [divmod(cell, 4) for cell in CELLS]
PATH, ROUTE = kb.ShortestPath(kb.Board.empty(8), (0, 0), (3, 6)), [(0, 0), (1, 2), (2, 4), (3, 6)]
FREE, FOUR = kb.LongestPath(kb.Board.empty(8), "any", "any"), kb.Queens(4)


def read(problem, text):
    solution = kb.read_solution(problem, text)
    assert kb.check(problem, solution).reason is None
    return kind_of(problem).tidy(problem, solution)


@pytest.mark.parametrize(
    "text",
    [
        " ".join(map(str, FLAT)),
        str(FLAT),
        "Tour: " + ",".join(str(x - 1) for x in FLAT) + "\n84 tries",
        "[1 4 7 10;12 9 2 5;3 6 11 8]",
        "\\begin{tabular}{|*{4}{c|}}\\hline % a tour\n\\textbf{1} & 4 & 7 & 10 \\\\ \\hline\n"
        "12 & 9 & 2 & 5 \\\\\n$3$ & 6 & 11 & 8\n\\end{tabular}\n\\caption{On 3 4}",
        r"\left[\begin{matrix}1 & 4 & 7 & 10\\12 & 9 & 2 & 5\\3 & 6 & 11 & 8\end{matrix}\right]",
        "\n".join(f"{x}: {divmod(at, 4)}" for at, x in enumerate(FLAT)),
        "P = [" + ", ".join(f"{r + 1}-{c + 1}" for r, c in STEPS) + "] .",
    ],
)
def test_tours(text):
    assert read(TOUR, text) == STEPS


def test_a_wrong_flat_tour_is_invalid():
    text = " ".join(map(str, [*FLAT[:-2], 8, 11]))
    assert "move 7" in kb.check(TOUR, kb.read_solution(TOUR, text)).reason


@pytest.mark.parametrize(
    ("gap", "numbers"), [(" ", CELLS), (" -> ", CELLS), (" ", [1, 1, *FLAT]), (" ", FLAT[2:])]
)
def test_other_lines_of_numbers_are_not_taken_for_squares(gap, numbers):
    with pytest.raises(kb.InputError, match="one move number for each square"):
        kb.read_solution(TOUR, gap.join(map(str, numbers)))


@pytest.mark.parametrize(
    "text",
    [
        "| x | y |\n|---|---|\n" + "".join(f"| {c} | {r} |\n" for r, c in ROUTE),
        "   col  row\n" + "".join(f"{at}    {c}    {r}\n" for at, (r, c) in enumerate(ROUTE)),
        "step & x & y \\\\\n" + "".join(f"{r} & {c} & {r} \\\\\n" for r, c in ROUTE),
        "".join(f"{3 - r}: ({r}, {c})\n" for r, c in ROUTE),
        "a8 c7 e6 g5 in 3 moves",
    ],
)
def test_routes(text):
    assert read(PATH, text) == ROUTE


@pytest.mark.parametrize(
    "text",
    [
        "Q_3 = 1\nQ_1 = 2\nQ_4 = 3\nQ_2 = 4",
        "Row 3: 2\nRow 2: 0\nRow 1: 3\nRow 0: 1",
        "Column 0: 2\nColumn 1: 0\nColumn 2: 3\nColumn 3: 1",
        "".join(f"Queen {c} is in row {r}\n" for c, r in enumerate([3, 1, 4, 2], 1)),
        "".join(f"Queen {r} -> column {c}\n" for r, c in enumerate([2, 4, 1, 3], 1)),
        "Generation 12: best = [1, 3, 0, 2] fitness = 6",
        "q = array1d(1..4, [2, 4, 1, 3]);",
        " & Q & & \\\\\n & & & \\queen \\\\\nQ & & & \\\\\n & & Q & \\\\",
    ],
)
def test_placements(text):
    assert read(FOUR, text) == [1, 3, 0, 2]


def test_a_placement_is_wrong_if_its_labels_make_it_so():
    assert not kb.check(FOUR, kb.read_solution(FOUR, "x[1] = 1\nx[0] = 3\nx[2] = 0\nx[3] = 2"))


@pytest.mark.parametrize(
    ("problem", "text", "cause"),
    [
        (FOUR, "x[0] = 1\nx[1] = 3\nx[1] = 0\nx[3] = 2", "line 3: the labels"),
        (FOUR, "Expected: [1, 3, 0, 2] Got: [1, 3, 2, 0]", "two solutions"),
        (FOUR, ".Q..\n...Q\nQ...\n..Q.\nGot:\n.Q..\n...Q\n....\n....", "line 6: a second"),
        (kb.Covering(kb.Board.empty(3), "queen"), "Q..\n.Q.\n...\nthen\nQ..\n...\n...", "second"),
        (FREE, "a1 b3 c5 eG", "'eG' is not a square"),
        (FREE, "Path: al b3 c5", "'al' is not a square"),
        (FREE, "1. Na1 2. Nb3 3. Ncs", "'Ncs' is not a square"),
        (FREE, "1. a1\n2. b3\n3. cS", "line 3"),
        (FREE, "a1\nb3\ncc5", "line 3"),
    ],
)
def test_refusals(problem, text, cause):
    with pytest.raises(kb.InputError, match=cause):
        kb.read_solution(problem, text)
