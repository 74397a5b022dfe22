"""Every pruning rule and bound, held against search that prunes nothing."""

import heapq
from functools import cache
from itertools import count
from random import Random

import pytest

import knightboard as kb
from knightboard.problems.klondike.endgames import endgame
from knightboard.search.klondike import space
from knightboard.search.klondike.game import CARDS, PLACES, Game

RANKS = "A23456789TJQK"
LOST, TOO_BIG = "lost", "too big"


def fits(card, pile):
    if not pile:
        return card[0] == "K"
    return card[0] + pile[-1][0] in RANKS and (card[1] in "DH") != (pile[-1][1] in "DH")


def successors(state, draw):
    """The rules once more, as plainly as they can be put. Piles are sorted, and nothing else."""
    piles, stock, waste, home = state
    if stock:
        yield (piles, stock[draw:], waste + stock[:draw], home), 1
    elif waste:
        yield (piles, waste, (), home), 0
    lifted = [(waste[-1:], None, piles, waste[:-1], home)] if waste else []
    for suit, height in enumerate(home):
        if height:
            lower = (*home[:suit], height - 1, *home[suit + 1 :])
            lifted.append(((RANKS[height - 1] + "CDHS"[suit],), None, piles, waste, lower))
    for index, pile in enumerate(piles):
        for at in (at for at, card in enumerate(pile) if "<" not in card):
            rest = pile[: max(at - 1, 0)] + tuple(card.strip("<>") for card in pile[:at][-1:])
            left = (*piles[:index], rest, *piles[index + 1 :])
            lifted.append((pile[at:], index, left, waste, home))
    for run, source, piles, waste, home in lifted:
        suit = "CDHS".index(run[0][1])
        if len(run) == 1 and RANKS.index(run[0][0]) == home[suit]:
            higher = (*home[:suit], home[suit] + 1, *home[suit + 1 :])
            yield (tuple(sorted(piles)), stock, waste, higher), 1
        for index, pile in enumerate(piles):
            if index != source and fits(run[0], pile):
                after = sorted((*piles[:index], pile + run, *piles[index + 1 :]))
                yield (tuple(after), stock, waste, home), 1


def fewest_moves(problem, most_states):
    """The true distance, by A* with the one bound that needs no argument: a move for each card."""
    heights = {top[1]: RANKS.index(top[0]) + 1 for top in problem.foundations}
    home = tuple(heights.get(suit, 0) for suit in "CDHS")
    start = (tuple(sorted(problem.piles)), problem.stock, problem.waste, home)
    order, costs = count(0, -1), {start: 0}
    queue = [(0, 0, 0, start)]
    while queue and len(costs) < most_states:
        _, _, cost, state = heapq.heappop(queue)
        if sum(state[3]) == 52:
            return cost
        for after, step in successors(state, problem.draw):
            if cost + step < costs.get(after, 999):
                costs[after] = cost + step
                heapq.heappush(
                    queue, (cost + step - sum(after[3]), next(order), cost + step, after)
                )
    return TOO_BIG if queue else LOST


@cache
def solved_endgames(seeds, most_cards, most_states):
    cases = []
    for seed in seeds:
        random = Random(seed)
        problem = endgame(random, random.randint(1, most_cards), random.choice((1, 3)))
        if (truth := fewest_moves(problem, most_states)) != TOO_BIG:
            cases.append((problem, truth))
    return cases


def quick_cases():
    return solved_endgames(range(160), 16, 800)


def assert_exact(problem, truth, solver, **settings):
    result = kb.solve(problem, solver, **settings)
    expected = ("infeasible", None) if truth == LOST else ("optimal", truth)
    assert (result.status, result.objective) == expected, f"\n{problem}"


def assert_decides(problem, truth, solver="auto"):
    result = kb.solve(problem, solver)
    if truth == LOST:
        assert result.status == "infeasible", f"\n{problem}"
    else:
        assert result.objective >= truth >= (result.bound or 0), f"\n{problem}"


def test_the_endgames_are_varied():
    truths = [truth for _, truth in quick_cases()]
    assert len(truths) > 100 and truths.count(LOST) > 8 and max(set(truths) - {LOST}) > 18


@pytest.mark.parametrize("solver", ["auto", "bestfirst", "dfs"])
def test_verdicts_equal_unpruned_search(solver):
    for problem, truth in quick_cases():
        assert_decides(problem, truth, solver)


@pytest.mark.parametrize("solver", ["astar", "astar,estimate=foundation"])
@pytest.mark.parametrize("record", [False, True])
def test_fewest_moves_equal_unpruned_search(solver, record):
    for problem, truth in quick_cases():
        assert_exact(problem, truth, solver, record=record)


@pytest.mark.parametrize("most", [6, pytest.param(8, marks=pytest.mark.slow)])
def test_astar_equals_bfs(most):
    small = [(problem, truth) for problem, truth in quick_cases() if truth == LOST or truth <= most]
    assert len(small) > 30
    for problem, truth in small:
        assert_exact(problem, truth, "bfs,prune=false")
        assert_exact(problem, truth, "bfs")
        assert_exact(problem, truth, "astar")


def test_the_bound_never_exceeds_the_distance_along_a_shortest_win():
    tight = 0
    for problem, truth in quick_cases():
        if truth == LOST:
            continue
        game, moves = Game(problem), kb.solve(problem, "astar").solution
        table = game.start
        for made, move in enumerate(move for move in moves if move != "recycle"):
            weak, strong = space.cards_left(table), space.moves_left(game, table)
            assert weak <= strong <= truth - made
            tight += weak < strong == truth - made
            table = after(game, table, move)
    assert tight > 100


def after(game, table, move):
    if move == "draw":
        return game.turn(table)[1]
    return game.move(table, CARDS[move[:2]], PLACES.index(move[3]), PLACES.index(move[5]))[1]


# Each is won, and a solver with the named fault calls it lost. The fewest moves come from
# unpruned search; None stands where that is out of its reach.
TRAPS = {
    "safe by the other colour alone": (
        [], "JS KD 7S QD TS 9S KS 6S 8S QS", "", "KC JD KH 5S", 3, 34),
    "nothing comes back": ([], "JS KS QS", "", "KC KD KH TS", 3, 8),
    "no pile is ever cleared": (
        ["9S", "<9H> KH QC JH TS", "8S", "<6S> KC", "TH", "7S", "KS"], "QS JS QH", "",
        "JC KD 8H 5S", 1, 21),
    "no pile is cleared for a king in the talon": (
        ["JS", "TS", "QD", "8S", "<6S> <JD> <9C> <TC> 9S", "QS"], "KD KC 7S QC JC KS", "",
        "8C TD KH 5S", 3, 30),
    "no parent is fetched for a card at home": (
        ["KC", "<9C> <9S> TC"], "TS JC QS KS JS QC", "", "8C KD KH 8S", 1, 24),
    "no parent is fetched for a parent": (
        ["<QS> <9D> <KC> <JH> TD"], "KH KS JD QH KD QD", "", "QC 8D TH JS", 1, 22),
    "no twin is fetched to take a load": (
        ["<7C> <JH> <JD> <9H> <9D> <7H> <7D> TS", "TH 9S 8H", "TD"],
        "8C 9C TC JC QC KC 8D QD KD QH KH JS QS KS", "", "6C 6D 6H 8S", 1, None),
    "safe talon cards are forced in draw 3": (
        ["<KS> <TC> KD", "<7C> <9D> 8C"], "QC KC 6D 9C 7D JD JC QD 8D TD", "", "6C 5D KH QS", 3,
        None),
    "the last talon card is forced in mid-pass": (
        ["<KS> <KC> <KD> <JC> 9S", "<TH> <KH> <JS> <TD> QS JH TC"], "8S JD 9H QC QD 9C 7H",
        "QH 8H TS 8C", "7C 9D 6H 7S", 3, 35),
    "the rest of this pass is forgotten": (
        ["9H", "KH QC JH", "9D", "8D", "<KS> <2H> TH"], "QH TD KC 3H 7D QD 6H JD 7H KD 8H 4H 5H",
        "", "JC 6D AH QS", 3, 36),
    "the dead-end test takes nothing back": (
        ["<8H> 9H", "TH"], "KH JH QH", "", "KC KD 7H KS", 3, 20),
    "the dead-end test never frees a parent": (
        ["<9H> <KH> <QS> QD JS TD", "<KC> <JH> <QH> TH"], "KD 9D JD KS", "", "QC 8D 8H TS", 3, 21),
    "the table ignores what is in reach": (
        ["TD", "<JH> <6D> <QD> <QC> <KD> 8D"], "KC 9D QH 7D JD KH", "", "JC 5D TH KS", 3, 35),
    "no load steps across": (["<KS> <9D> <JS> TD"], "QD KD JD QS", "", "KC 8D KH TS", 3, 22),
}  # fmt: skip


@pytest.mark.parametrize("fault", TRAPS)
def test_positions_that_a_bolder_rule_loses(fault):
    piles, stock, waste, foundations, draw, fewest = TRAPS[fault]
    problem = kb.Klondike(piles, stock, waste=waste, foundations=foundations, draw=draw)
    assert kb.solve(problem, "auto").solution
    assert kb.solve(problem, "bestfirst").solution
    if fewest:
        assert_exact(problem, fewest, "astar")
        assert_exact(problem, fewest, "astar", record=True)


@pytest.mark.slow
def test_larger_endgames():
    for problem, truth in solved_endgames(range(1000, 1500), 26, 5000):
        assert_decides(problem, truth)
        assert_exact(problem, truth, "astar")
