"""However a solution is dressed up, right or wrong, it is judged as the bare one is."""

import re
from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.problems.kinds import kind_of
from knightboard.problems.reading.notations import every_notation

ABOVE = [
    "",
    "Result",
    "Run 3 of 10, seed 7",
    "n = 8",
    "Size: 6x6",
    "=====",
    "Searching...\nFound it!",
]
BELOW = ["", "took 2 ms", "Time: 0.031", "84 tries", "-----", "Expanded 1,234 nodes.\nBye"]
SQUARES = ["({}, {})", "[{},{}]", "{{{}, {}}}", "{},{}", "{} {}", "({}.0, {}.0)", "row {}, col {}"]
PROBLEMS = [
    kb.Tour(kb.Board.empty(5)),
    kb.Tour(kb.Board.empty(5, 6), (0, 0), closed=True),
    kb.Tour(kb.Board.parse("R....\n.....\n.....\n.....\n.....")),
    kb.Queens(5),
    kb.Queens(8),
    kb.ShortestPath(kb.Board.parse("S.......\n..T..W..\n........\n.....T..\n.L.....E")),
    kb.LongestPath(kb.Board.empty(4, 5), "any", "any"),
    kb.Packing(kb.Board.empty(4), piece="king"),
]


@pytest.fixture(scope="module", params=PROBLEMS, ids=lambda x: kind_of(x).describe(x))
def solved(request):
    problem = request.param
    solution = kb.solve(problem, "cpsat").solution
    return problem, list(enumerate(solution) if problem.kind == "queens" else solution)


def shape_of(problem):
    return (problem.n, problem.n) if problem.kind == "queens" else problem.board.shape


def corrupted(random, squares, shape):
    squares, (at, other) = list(squares), random.sample(range(len(squares)), 2)
    match random.randrange(5):
        case 0:
            squares[at], squares[other] = squares[other], squares[at]
        case 1:
            squares[at] = (random.randint(0, shape[0]), random.randint(0, shape[1]))
        case 2:
            del squares[at]
        case 3:
            squares.insert(at, squares[at])
        case 4:
            squares[at] = (squares[at][0], squares[at][1] + 1)
    return squares


def as_list(random, squares, shape):
    form, gap = random.choice(SQUARES), random.choice([" ", " -> ", "; ", "\n", "\n"])
    words = [form.format(*square) for square in squares]
    if random.random() < 0.2 and all(row < shape[0] for row, _ in squares):
        words = [f"{'abcdefghij'[column]}{shape[0] - row}" for row, column in squares]
    if gap == "\n" and random.random() < 0.5:
        step = random.choice(["Move {}: ", "{}: ", "Step {}) at "])
        words = [step.format(at) + word for at, word in enumerate(words, 1)]
    is_flat = form == "{} {}" and gap != "\n"  # on one line, these would be a list of columns
    return random.choice(["", "Answer: "] * (gap != "\n") or [""]) + (
        "\n" if is_flat else gap
    ).join(words)


def as_grid(random, cells):
    gap = random.choice([" ", ", ", "\t", ";", " | "])
    left, right = ("| ", " |") if "|" in gap else random.choice([("", ""), ("[", "]"), ("{", "},")])
    rows = [left + gap.join(row) + right for row in cells]
    if not left and random.random() < 0.5:
        rows = [f"{len(rows) - at}{gap}{row}" for at, row in enumerate(rows)]
        names = random.choice(["abcdefgh", "12345678"])[: len(cells[0])]
        rows.insert(random.choice([0, len(rows)]), gap + gap.join(names))
    return random.choice(["\n", "\n\n", "\n+---+---+\n"]).join(rows)


def dressed(random, problem, squares):
    shape = shape_of(problem)
    fits = len(set(squares)) == len(squares) and (np.array(squares) < shape).all()
    forms = [as_list(random, squares, shape)]
    if fits and problem.kind in ("tour", "queens", "pack"):
        is_tour = problem.kind == "tour"
        cells = np.full(shape, random.choice([".", "--", "-1"] if is_tour else ".-_0"), "U9")
        first, number = random.randrange(2), random.choice(["{}", "{:02}", "{}.0"])
        piece = (
            "1" if cells[0, 0] == "0" else random.choice("K♚*" if problem.kind == "pack" else "Q♛X")
        )
        for at, square in enumerate(squares, first):
            cells[square] = number.format(at) if is_tour else piece
        forms = random.choice([forms, [as_grid(random, cells)], [as_grid(random, cells), *forms]])
    text = "\n".join([random.choice(ABOVE), "\nOr:\n".join(forms), random.choice(BELOW)])
    return text.replace("\n", random.choice(["\n", "\r\n", "  \n"]))


@pytest.mark.parametrize(
    "seeds", [range(60), pytest.param(range(60, 1500), marks=pytest.mark.slow)]
)
def test_the_verdict_never_changes(solved, seeds):
    problem, solution = solved
    verdicts = set()
    for random in map(Random, seeds):
        squares = (
            corrupted(random, solution, shape_of(problem)) if random.random() < 0.6 else solution
        )
        bare, text = kb.check(problem, squares), dressed(random, problem, squares)
        verdict = kb.check(problem, kb.read_solution(problem, text))
        assert (verdict.valid, verdict.objective) == (bare.valid, bare.objective), text
        verdicts.add(verdict.valid)
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    "seeds", [range(60), pytest.param(range(60, 1500), marks=pytest.mark.slow)]
)
def test_a_mistyped_number_is_never_read_as_a_valid_solution(solved, seeds):
    problem, solution = solved
    for random in map(Random, seeds):
        text = as_list(random, solution, shape_of(problem))
        number = random.choice(
            list(re.finditer(r"(?<![.\d])(?<!Move )(?<!Step )\d+(?![\d:])", text))
        )
        # After its letter, more letters would make a chess square a word like any other.
        typos = ["?", "1.5"] + ["O", "NaN"] * (not text[number.start() - 1].isalpha())
        text = text[: number.start()] + random.choice(typos) + text[number.end() :]
        try:
            assert not kb.check(problem, kb.read_solution(problem, text)), text
        except kb.InputError as error:
            assert "the line is" in str(error)


def test_each_notation_is_undone(solved):
    problem, solution = solved
    kind, twins = kind_of(problem), getattr(getattr(problem, "board", None), "teleports", ())
    for notation in every_notation(kind.notations):
        for left_out in twins if "one-teleport" in notation and twins else [None]:
            squares = [x for x in solution if x != left_out]
            squares = np.array(
                squares[1:]
                if "no-start" in notation and isinstance(problem.start, tuple)
                else squares
            )
            squares = squares[:, :: -1 if "xy" in notation else 1] + ("from-1" in notation)
            read = kb.read_solution(problem, str(squares), notation=notation)
            assert kind.tidy(problem, read) == kind.tidy(problem, solution), notation
