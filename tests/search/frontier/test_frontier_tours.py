"""`frontier` on tours: published counts, other solvers, and its own limits."""

from random import Random

import numpy as np
import pytest

import knightboard as kb
from knightboard.graphs.tours.graph import tour_graph
from knightboard.problems.budget import Run
from knightboard.problems.tours.generator import awkward_tour
from knightboard.search.frontier import tables
from knightboard.search.frontier.counting import count_cycles
from knightboard.search.frontier.orders import swept
from knightboard.search.frontier.patterns import WIDE
from knightboard.search.frontier.plan import plan
from knightboard.search.frontier.tour_networks import networks
from knightboard.solvers.tours import counting

slow = pytest.mark.slow


def rectangle(rows, columns, **rules):
    return kb.Tour(kb.Board.empty(rows, columns), **rules)


def counted(problem, solver="frontier", **options):
    result = kb.count(problem, solver, **options)
    assert result.complete, result.reason
    return result.count


@pytest.mark.parametrize(
    ("rows", "columns", "tours"),
    [
        *[(3, 8, 0), (3, 10, 16), (3, 12, 176), (3, 14, 1536), (4, 9, 0), (5, 5, 0)],
        *[(5, 6, 8), (5, 8, 44202), (10, 5, 13311268), (6, 6, 9862), (6, 7, 1067638)],
        (3, 100, 4861943174181138724903568742746024250554974208),
        (6, 8, 55488142),
        pytest.param(6, 9, 3374967940, marks=slow),
        pytest.param(6, 10, 239187240144, marks=slow),
        pytest.param(6, 16, 16378998506224697063588, marks=slow),
        pytest.param(7, 8, 34524432316, marks=slow),
    ],
)
def test_published_counts_of_closed_tours(rows, columns, tours):
    assert counted(rectangle(rows, columns, closed=True)) == tours


def test_published_counts_of_open_tours():
    three = [counted(rectangle(3, n)) for n in range(4, 13)]
    assert three == [16, 0, 0, 104, 792, 1120, 6096, 21344, 114496]
    assert [counted(rectangle(4, n)) for n in range(5, 9)] == [164, 1488, 12756, 62176]
    starts = [None, (0, 0), (2, 2)]
    assert [counted(rectangle(5, 5, start=start)) for start in starts] == [1728, 304, 64]


@pytest.mark.parametrize(
    ("side", "tours"), [(6, 6637920), pytest.param(7, 165575218320, marks=slow)]
)
def test_published_counts_of_open_tours_on_squares(side, tours):
    assert counted(rectangle(side, side), threads=2) == tours


def small_problem(seed):
    random = Random(seed)
    piece, side = random.choice(
        [*[("knight", 5)] * 4, ("wazir", 5), ("camel", 5), ("0,2+1,2", 4), ("king", 3), ("rook", 3)]
    )
    rules = {
        "piece": piece,
        "clues": (),
        "barrier": random.choice(["either", "long-first", "both"]),
        "teleport": random.choice(["forced", "optional"]),
    }
    if random.random() < 0.15:
        rules["wrap"], side = random.choice(["columns", "both"]), 3
    if random.random() < 0.2:
        rules["pairs"], side = 2, min(side, 4)
    return awkward_tour(random, random.randint(3, side), rules)


def agree(seeds):
    """Returns how many of these problems have a tour, and how many `cpsat` counted too."""
    toured = modelled = 0
    for seed in seeds:
        problem = small_problem(seed)
        truth = counted(problem, "backtracking")
        assert counted(problem) == truth, seed
        assert kb.solve(problem, "frontier").status == ("feasible" if truth else "infeasible"), seed
        if truth < 200:
            assert counted(problem, "cpsat") == truth, seed
            modelled += 1
        toured += truth > 0
    return toured, modelled


def test_it_agrees_with_the_other_solvers():
    toured, modelled = agree(range(60))
    assert toured > 15 and modelled > 40


@slow
@pytest.mark.parametrize("batch", range(5))
def test_it_agrees_with_them_on_thousands_of_boards(batch):
    toured, modelled = agree(range(1000 * batch + 60, 1000 * batch + 1060))
    assert toured > 300 and modelled > 800


@slow
def test_one_way_moves_make_directed_cycles():
    board = kb.Board.parse("B.....\n......\n......\n......\n.....B")
    problem = kb.Tour(board, barrier="long-first", closed=True)
    assert tour_graph(problem, Run().budget).one_way
    assert counted(problem) == counted(problem, "backtracking") > 0


def test_any_order_gives_the_same_count_in_either_layout():
    run, layouts = Run(), set()
    ((network, _),) = networks(tour_graph(rectangle(3, 12, closed=True), run.budget))
    for seed in range(6):
        noise = np.random.default_rng(seed).random(network.size) * 2 * seed
        steps = plan(network, swept(network, np.argsort(network.place[:, 1] + noise)), lambda: None)
        assert count_cycles(steps, tables.Tables(run, 500), 0, [], lambda *_: None) == 176
        layouts.add(steps.layout)
    assert WIDE in layouts and len(layouts) == 2


def test_small_buckets_on_several_threads_give_the_same_answers(monkeypatch):
    monkeypatch.setattr(tables, "_BUCKET", 500)
    problem = rectangle(5, 8, closed=True)
    assert counted(problem, threads=3) == 44202
    one, three = (kb.solve(problem, "frontier", threads=n).solution for n in (1, 3))
    assert one == three is not None


def test_a_cut_that_is_too_wide_stops_it_at_once():
    result = kb.count(rectangle(20, 20, closed=True), "frontier")
    assert (result.count, result.complete, result.stats["patterns"]) == (0, False, 0)
    assert "41 places, and frontier takes up to 24" in result.reason
    assert kb.solve(rectangle(20, 20), "frontier").status == "unknown"


def test_it_stops_at_its_memory():
    problem = rectangle(7, 8, closed=True)
    result = kb.count(problem, "frontier,memory=4")
    assert not result.complete and "outgrew 4 MiB" in result.reason
    assert 16 * result.stats["largest_table"] <= 4 << 20
    assert kb.solve(problem, "frontier,memory=4").status == "unknown"


def test_it_refuses_what_it_cannot_honour(tmp_path):
    with pytest.raises(kb.InputError, match="takes no clues"):
        kb.count(rectangle(5, 5, clues={(0, 0): 3}), "frontier")
    with pytest.raises(kb.InputError, match="does not take the constraint"):
        kb.count(rectangle(6, 6, closed=True).where(kb.Symmetric("half-turn")), "frontier")
    with pytest.raises(kb.InputError, match="only of a count"):
        kb.solve(rectangle(5, 5), f"frontier,checkpoint={tmp_path}/a.jsonl")


def test_auto_counts_by_it_only_where_it_will_finish():
    narrow = kb.count(rectangle(3, 40, closed=True))
    assert narrow.complete and narrow.stats["method"] == "frontier"
    wide = kb.count(rectangle(10, 10, closed=True), time_limit=0.1)
    assert not wide.complete and wide.stats["method"] == "backtracking"
    dense = kb.count(rectangle(5, 5, piece="king"))  # small, but with far too many to list
    assert (dense.count, dense.stats["method"]) == (729237344, "frontier")


def test_the_estimate_leaves_auto_time_to_count():
    assert kb.count(rectangle(8, 8, closed=True), time_limit=0.5).count > 0


def test_auto_says_when_only_memory_keeps_it_from_frontier(monkeypatch, capsys):
    monkeypatch.setattr(counting, "MEMORY_MIB", 0)
    result = kb.count(rectangle(3, 14, closed=True))
    assert (result.count, result.stats["method"]) == (1536, "backtracking")
    assert "frontier,memory=" in capsys.readouterr().err
