"""The text form, as someone types it who makes mistakes."""

import contextlib
import re
from random import Random

import pytest

import knightboard as kb
from knightboard.problems.terms.parsing import parse_constraint

PROBLEM = kb.LongestPath(kb.Board.empty(4))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cost + 2turns < 3", "column 9: a sign is missing; multiply as 2 * turns"),
        ("moves =< 3", "column 7: write <="),
        ("on('W' < 3", "column 3: this bracket is never closed"),
        ("on('W) < 3", "column 4: this quote is never closed"),
        ("moves <", "column 7: it ends too soon"),
        ("MOVES < 3", "did you mean moves?"),
        ("Symmetric(half-turn)", "column 11: letters, names and files go in quotes"),
        ("moves < 3 or cost < 2", "column 14: all constraints hold together"),
        ("moves < 1,000", "write numbers without commas"),
        ("'moves < 3'", "leave out the quotes"),
        ("on('a\0.txt') < 1", "column 4: this is no text"),
        ("  on(“W”)  ≤  on(array([[1, 2]])) + tuns", "column 37: unknown name 'tuns'"),
        ("cost + " * 30 + "tuns < 3", "cost + tuns < 3', column 211: unknown name"),
    ],
)
def test_a_mistake_gets_its_place_in_the_text_as_typed(text, message):
    with pytest.raises(kb.InputError, match=re.escape(message)):
        PROBLEM.where(text)


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("moves\n≤ 07", "moves <= 7"),
        ("2 × on(‘w’) − cost ≠ 1", "2 * on('W') - cost != 1"),
        ("kb.Visit((1, 2), ordered=true)", "Visit((1, 2), ordered=True)"),
    ],
)
def test_what_can_mean_one_thing_is_taken(text, meant):
    assert str(parse_constraint(text)) == meant


def test_a_slip_gives_an_input_error_or_a_constraint_that_reads_back():
    texts = [
        "on('W') + 2 * turns <= 40",
        "Visit((0, 3), 'b2', ordered=True)",
        "position((1, 2)) < on([(0, 1), (2, 3)])",
        f"on(array({[[1, 2, 3, 4]] * 4})) != -3",
    ]
    slips = [*"()[]{},.'\"=<>!+-*/\\ _019eWé\n≤“\0\ud800", "None", " not ", " if ", "**", *[""] * 9]
    random, taken = Random(0), 0
    for _ in range(3000):
        text = random.choice(texts)
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text) + 1)
            text = text[:at] + random.choice(slips) + text[at + random.choice((0, 1, 3)) :]
        problem = None
        with contextlib.suppress(kb.InputError):
            problem = PROBLEM.where(text)
        if problem:
            taken += 1
            assert type(problem).from_json(problem.to_json()) == problem
    assert taken > 20
