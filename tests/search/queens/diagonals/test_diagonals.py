"""The search by diagonals, and restarts, against brute force, backtracking and CP-SAT."""

from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.kernels import rng
from knightboard.problems.budget import Budget, Run
from knightboard.problems.queens.random_instances import blocked_squares, excluded_diagonals
from knightboard.search.queens import masks
from knightboard.search.queens.diagonals import choices, pairs, restarts, search
from knightboard.search.queens.diagonals.cover import Cover
from knightboard.search.queens.diagonals.lines import Lines
from knightboard.search.queens.forward import Forward
from knightboard.solvers.queens import by_diagonals, contest


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def excluded(n, diagonals, seed, piece="queen"):
    return excluded_diagonals(kb.Queens(n, piece=piece), Random(seed), diagonals=diagonals, free=4)


def drawn(seed, sizes):
    """Closed diagonals, scattered blocks and placed pieces, which may leave nothing open."""
    random = Random(seed)
    n = random.choice(sizes)
    squares = [(row, column) for row in range(n) for column in range(n)]
    blocked = set(random.sample(squares, int(n * n * random.choice([0, 0, 0.05, 0.2]))))
    piece = random.choice(["queen", "amaze"]) if n > 9 else "queen"
    for _ in range(random.randint(max(n - 9, 0), n // 2 if piece == "amaze" and n < 14 else n)):
        slope, (row, column) = random.choice([-1, 1]), random.choice(squares)
        row, column = random.choice([(row, column), (0, column), (row, 0)])
        blocked |= {(r, c) for r, c in squares if c - column == slope * (r - row)}
    placed = random.sample(squares, min(n, random.choice([0, 0, 0, 1, 2])))
    return kb.Queens(n, piece=piece, placed=placed, blocked=sorted(blocked))


def lines_of(problem):
    leaps = problem.piece == "amaze"
    return Lines(masks.board(problem.n, leaps, problem.placed, problem.blocked), leaps)


def finished(work):
    try:
        while True:
            next(work)
    except StopIteration as end:
        return end.value


def counted(problem):
    lines = lines_of(problem)
    every, total = finished(pairs.Pairing(lines, 0).every(1 << 30)), 0
    for pair in range(len(every.places)):
        cover = Cover(lines, every.taken(pair))
        while not cover.advance(50):
            pass
        total += cover.found
    return total


def decided(problem, seed=0, method=search.Search):
    searching = method(lines_of(problem), seed)
    while not searching.advance():
        pass
    assert searching.placement is None or kb.check(problem, searching.placement)
    return searching.placement is not None


def agree(problem, seed, truth):
    verdicts = [decided(problem, seed, x) for x in (search.Search, restarts.Restarts)]
    assert (seed, counted(problem), verdicts) == (seed, truth, [truth > 0] * 2)


def brute_force(problem, columns=()):
    row = len(columns)
    if row == problem.n:
        return set(problem.placed) <= set(enumerate(columns))
    leaps = {(1, 2), (2, 1)} if problem.piece == "amaze" else ()
    return sum(
        brute_force(problem, (*columns, column))
        for column in range(problem.n)
        if (row, column) not in problem.blocked
        and not any(
            abs(column - c) in (0, row - r) or (row - r, abs(column - c)) in leaps
            for r, c in enumerate(columns)
        )
    )


@pytest.mark.parametrize("seeds", [range(40), slow(range(40, 3000))])
def test_small_boards_agree_with_brute_force(seeds):
    verdicts = set()
    for seed in seeds:
        problem = drawn(seed, range(1, 9))
        truth = brute_force(problem)
        agree(problem, seed, truth)
        verdicts.add(truth > 0)
    assert verdicts == {True, False}


@pytest.mark.parametrize("seeds", [range(6), slow(range(6, 2000))])
def test_larger_boards_agree_with_backtracking(seeds, monkeypatch):
    """Little effort at a time makes the search sample, list again, and return to a pair."""
    monkeypatch.setattr(search, "_FIRST_LIMIT", 2)
    monkeypatch.setattr(restarts, "_FIRST_LIMIT", 2)
    monkeypatch.setattr(search, "_FIRST_EFFORT", 256)
    monkeypatch.setattr(pairs, "_SLICE", 600)
    for seed in seeds:
        problem = drawn(seed, range(10, 15))
        truth = kb.count(problem, "backtracking", threads=1).count
        agree(problem, seed, truth)


@pytest.mark.slow
def test_verdicts_at_the_threshold_agree_with_cpsat():
    for seed in range(300):
        problem = excluded(12 + seed % 4, 9 + seed % 4, seed)
        assert decided(problem) == (kb.solve(problem, "cpsat", threads=1).status == "feasible")


@pytest.mark.parametrize("seed", range(20))
def test_a_walk_finds_exactly_the_choices_within_its_ranges(seed):
    random = np.random.default_rng(seed)
    offsets = np.sort(random.choice(np.arange(-7, 8), 12, replace=False))
    forced = random.random(12) < 0.1
    family = choices.Family(7, offsets, offsets % 2, forced, random.normal(size=12))
    low = int(random.integers(30, 130))
    walk = family.walk(choices.Ranges((low, low + 40), (3, 4)), rng.state(seed))
    found = []
    while not choices.is_over(walk):
        found += [tuple(offsets[taken]) for taken in choices.advance(walk, 7).taken]
    assert sorted(found) == [
        some
        for some in combinations(offsets, 7)
        if sum(some) == 0
        and set(offsets[forced]) <= set(some)
        and low <= sum(x * x for x in some) <= low + 40
        and sum(x % 2 for x in some) in (3, 4)
    ]


def test_pairs_that_are_too_many_prove_nothing(monkeypatch):
    lines = lines_of(kb.Queens(10))
    for name in ("_MOST_CHOICES", "_MOST_PAIRS"):
        with monkeypatch.context() as patch:
            patch.setattr(pairs, name, 5)
            patch.setattr(pairs, "_SLICE", 100)
            assert finished(pairs.Pairing(lines, 0).every(1 << 30)) is None


@pytest.mark.parametrize(("seed", "status"), [(3, "feasible"), (9, "infeasible")])
def test_auto_decides_excluded_diagonals(seed, status):
    result = kb.solve(excluded(26, 25, seed))
    assert result.status == status
    assert status == "feasible" or "open diagonals" in result.reason


@pytest.mark.slow
@pytest.mark.parametrize(("n", "piece"), [(64, "queen"), (40, "amaze")])
def test_the_widest_boards(n, piece):
    assert decided(excluded(n, n - 8, 0, piece))


def test_the_same_seed_gives_the_same_placement():
    first, again, other = (
        contest.solve(excluded(30, 29, 0), Run(seed=seed)).solution for seed in (5, 5, 6)
    )
    assert first == again != other


def scattered(n, blocks, seed, **rules):
    squares = [(row, column) for row in range(n) for column in range(n)]
    return kb.Queens(n, blocked=Random(seed).sample(squares, blocks), **rules)


def test_the_local_search_wins_where_the_tree_is_vast():
    problem = blocked_squares(kb.Queens(64), Random(1), blocked=3500)
    answer = contest.solve(problem, Run())
    assert answer.stats["steps"] > 0 and kb.check(problem, answer.solution)


def test_forward_checking_knows_roughly_how_far_it_is():
    def search():
        return Forward(masks.board(11, False, (), ()), False)

    whole, part = search(), search()
    while not whole.advance():
        pass
    for quarters in (1, 2, 3):
        part.advance(whole.expanded // 4)
        assert part.share_done() == pytest.approx(quarters / 4, abs=0.05)


def test_a_contest_that_is_stopped_claims_nothing():
    answer = contest.solve(scattered(48, 1900, 0), Run(budget=Budget(1e-9)))
    assert (answer.solution, answer.status) == (None, None)
    assert "time limit" in answer.reason


@pytest.mark.slow
@pytest.mark.parametrize("alone", ["_check_forward", "_choose_diagonals", "_restart", "_model"])
def test_each_complete_method_can_win_the_contest(alone, monkeypatch):
    for name in {"_check_forward", "_choose_diagonals", "_restart", "_eject", "_model"} - {alone}:
        monkeypatch.setattr(contest._Contest, name, lambda *_: True)
    for seed in range(60):
        problem = drawn(seed, range(4, 9))
        answer = contest.solve(problem, Run())
        assert (answer.status == "infeasible") == (brute_force(problem) == 0)
        assert answer.solution is None or kb.check(problem, answer.solution)


@pytest.mark.slow
def test_the_contest_agrees_with_cpsat_on_scattered_blocks_and_on_a_torus():
    statuses = set()
    for seed in range(120):
        piece, wrap = ["queen", "amaze"][seed % 2], ["none", "none", "both"][seed % 3]
        n, blocks = (20, 250) if wrap == "none" else (13, 70)
        problem = scattered(n, blocks, seed, piece=piece, wrap=wrap)
        answer, status = contest.solve(problem, Run()), kb.solve(problem, "cpsat").status
        assert (answer.status == "infeasible") == (status == "infeasible")
        assert answer.solution is None or kb.check(problem, answer.solution)
        statuses.add((wrap, status))
    assert len(statuses) == 4


def totals(n, diagonals):
    """By the dark ones among n diagonals whose offsets add up to 0: the sums of their squares."""
    reached = {(0, 0, 0): 1}  # a bit for each sum of squares
    for left, (offset, dark) in zip(range(len(diagonals), 0, -1), sorted(diagonals), strict=True):
        reached = {key: squares for key, squares in reached.items() if key[0] + left >= n}
        for (size, total, darks), squares in list(reached.items()):
            if size < n and total + offset * (n - size) <= 0:  # later offsets are greater
                key = size + 1, total + offset, darks + dark
                reached[key] = reached.get(key, 0) | squares << offset**2
    return [reached.get((n, 0, darks), 0) for darks in range(n + 1)]


@pytest.mark.slow
def test_large_boards_without_a_pair_have_none_by_dynamic_programming():
    """No other solver refutes boards of this size, so the sums are worked out in another way."""
    refuted = 0
    for seed in range(40):
        n = (26, 30)[seed % 2]
        problem = excluded(n, n - 1, seed)
        squares = {(r, c) for r in range(n) for c in range(n)} - set(problem.blocked)
        rising = totals(n, {(r + c - n + 1, (r + c) % 2) for r, c in squares})
        falling = totals(n, {(c - r, (r + c) % 2) for r, c in squares})
        whole = n * (n * n - 1) // 3
        has_pair = any(
            first >> part & second >> whole - part & 1
            for first, second in zip(rising, falling, strict=True)
            for part in range(whole + 1)
        )
        assert ("open diagonals" in (kb.solve(problem).reason or "")) == (not has_pair)
        refuted += not has_pair
    assert 5 < refuted < 35


@pytest.mark.parametrize("seeds", [range(1), slow(range(1, 40))])
def test_auto_counts_as_backtracking_does(seeds):
    for seed in seeds:
        problem = excluded(18, 15, seed)
        if seed % 3 == 2:
            problem = replace(problem, piece="amaze")
        tally = kb.count(problem, threads=2)
        assert (tally.count, tally.complete) == (kb.count(problem, "backtracking").count, True)


def test_a_count_that_is_stopped_says_so():
    assert not by_diagonals.count(excluded(26, 25, 6), Run(budget=Budget(1e-9))).complete


def test_auto_counts_by_diagonals_only_where_whole_ones_are_blocked(monkeypatch):
    assert "open diagonals" in kb.count(excluded(26, 25, 9)).reason
    monkeypatch.delattr(by_diagonals, "count")
    problem = scattered(20, 260, 0)
    assert kb.count(problem).count == kb.count(problem, "backtracking").count
