"""The checkers of tours, queens and Klondike against a second, naive statement of the rules."""

from itertools import combinations, pairwise
from random import Random

import naive
from hypothesis import assume, given
from hypothesis import strategies as st

import knightboard as kb
from knightboard.problems.kinds import kind_named

RANDOMS = st.integers(0, 10**6).map(Random)
RANKS = "A23456789TJQK"


def mutations(random, solution, strangers):
    """The solution; then a swap, a drop, a repeat, and each stranger in place of one item."""
    yield solution
    for _ in range(4):
        a, b = (random.randrange(len(solution)) for _ in range(2))
        swapped = list(solution)
        swapped[a], swapped[b] = swapped[b], swapped[a]
        yield swapped
        yield solution[:a] + solution[a + 1 :]
        yield [*solution[:a], solution[b], *solution[a:]]
        for item in [solution[b], *strangers(solution[a])]:
            yield [*solution[:a], item, *solution[a + 1 :]]
    yield solution[::-1]
    yield solution[1:] + solution[:1]


def solved(kind, random, sizes, solver, **settings):
    for _ in range(30):
        problem = kind_named(kind).generate(random, random.choice(sizes), **settings)
        if solution := kb.solve(problem, solver).solution:
            return problem, list(solution)
    return assume(False)


def is_tour(problem, tour):
    rows = str(problem.board).split()
    squares = [(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x not in "RB"]
    if sorted(tour) != squares or (problem.closed and len(tour) < 3):
        return False
    if problem.start not in (None, tour[0]) or problem.end not in (None, tour[-1]):
        return False
    if any(tour[number - 1] != square for square, number in problem.clues):
        return False
    twins, lap = set(problem.board.teleports), tour + tour[:1] * problem.closed
    crossings = [{a, b} == twins for a, b in pairwise(lap)]
    for at, (a, b) in enumerate(pairwise(lap)):
        # On a closed tour the step before the first is the last.
        has_landed = (at > 0 or problem.closed) and not crossings[at - 1]
        must_cross = a in twins and has_landed and problem.teleport == "forced"
        if not crossings[at] and (must_cross or not naive.is_move(problem, a, b)):
            return False
    return True


@given(RANDOMS)
def test_tours(random):
    problem, tour = solved(
        "tour",
        random,
        [3, 4, 5],
        "backtracking",
        barrier=random.choice(["either", "long-first", "both"]),
        teleport=random.choice(["forced", "optional"]),
    )
    rows, columns = problem.board.shape

    def strangers(square):
        r, c = square
        return [(r + rows, c), (r - rows, c), (r, c - columns), (r + 0.5, c)]

    assert is_tour(problem, tour)
    for mutant in mutations(random, tour, strangers):
        assert bool(kb.check(problem, mutant)) == is_tour(problem, mutant), mutant


def is_placement(problem, columns):
    pieces = set(enumerate(columns))
    gaps = [(abs(a - c), abs(b - d)) for (a, b), (c, d) in combinations(pieces, 2)]
    return (
        len(columns) == problem.n
        and set(columns) == set(range(problem.n))
        and pieces >= set(problem.placed)
        and pieces.isdisjoint(problem.blocked)
        and all(down != across for down, across in gaps)
        and (problem.piece == "queen" or all(down * across != 2 for down, across in gaps))
    )


@given(RANDOMS, st.sampled_from([("queens", [1, 4, 5, 6, 7]), ("amazes", [10, 11])]))
def test_queens_and_amazes(random, family):
    problem, columns = solved(family[0], random, family[1], "backtracking")
    assert is_placement(problem, columns)
    for mutant in mutations(random, columns, lambda c: [c + problem.n, c - problem.n, c + 0.5]):
        assert bool(kb.check(problem, mutant)) == is_placement(problem, mutant), mutant


def accepts(place, pile, cards):
    rank, suit = RANKS.index(cards[0][0]), cards[0][1]
    if place == "F":
        return len(cards) == 1 and rank == len(pile)
    if not pile:
        return cards[0][0] == "K"
    return RANKS.index(pile[-1][0]) == rank + 1 and (pile[-1][1] in "HD") != (suit in "HD")


def moves_to_win(problem, moves):
    """The objective; None if a move is illegal, or if the game is not won."""
    places = {str(number): list(pile) for number, pile in enumerate(problem.piles, 1)}
    stock, places["W"] = list(problem.stock), list(problem.waste)
    home = {suit: [] for suit in "CDHS"}
    for rank, suit in problem.foundations:
        home[suit] = [x + suit for x in RANKS[: RANKS.index(rank) + 1]]
    for move in moves:
        if move == "draw" and stock:
            places["W"], stock = places["W"] + stock[: problem.draw], stock[problem.draw :]
        elif move == "recycle" and places["W"] and not stock:
            places["W"], stock = [], places["W"]
        elif isinstance(move, str) and len(move) == 6 and move[2] == ":":
            card, source, target = move[:2], move[3], move[5]
            places["F"] = home[card[1]]
            if source == target or target == "W" or not {source, target} <= places.keys():
                return None
            pile = places[source]
            if card not in (pile[-1:] if source in "WF" else pile):
                return None
            cards = pile[pile.index(card) :]
            if not accepts(target, places[target], cards):
                return None
            places[target] += cards
            del pile[-len(cards) :]
            pile[-1:] = [x.strip("<>") for x in pile[-1:]]
        else:
            return None
    is_won = sum(map(len, home.values())) == 52
    return len(moves) - moves.count("recycle") if is_won else None


@given(RANDOMS)
def test_klondike(random):
    problem, win = solved("klondike", random, [1, 2, 3, 4], "auto", draw=random.choice([1, 3]))

    def strangers(move):
        elsewhere = [move[:5] + random.choice("012345678WF")] if ":" in move else []
        return [*elsewhere, "draw", "recycle", -1, 0.5]

    assert moves_to_win(problem, win) is not None
    for mutant in mutations(random, win, strangers):
        assert kb.check(problem, mutant).objective == moves_to_win(problem, mutant), mutant
