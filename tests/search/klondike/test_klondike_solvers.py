"""The solvers on whole deals: known answers, budgets, and the two ways of running a kernel."""

import csv

import pytest

import knightboard as kb
from knightboard.problems.budget import Run
from knightboard.reports.views.choice import view_of
from knightboard.search.klondike import slices
from knightboard.search.klondike.game import Game
from knightboard.search.klondike.space import score
from knightboard.search.klondike.win import WinSearch

SOLVERS = ["auto", "astar", "bestfirst", "bfs", "dfs"]
DEAL = kb.Klondike.from_number(1)
HARD = kb.Klondike.from_number(54)
LOST = kb.Klondike.from_number(148)
EIGHT_MOVES = kb.Klondike([], "JS KS QS", foundations="KC KD KH TS")


def known_deals(outside):
    with open(outside / "klondike" / "verdicts.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert {"winnable", "unwinnable"} <= {row["verdict"] for row in rows}
    assert any(row["fewest_moves"] for row in rows)
    for row in rows:
        yield kb.Klondike.load(outside / "klondike" / row["file"], draw=int(row["draw"])), row


def test_auto_decides_the_public_deals_as_others_do(outside):
    for deal, row in known_deals(outside):
        result = kb.solve(deal, max_nodes=2_000_000)
        assert result.status != "unknown", row
        assert row["verdict"] in ("", "unwinnable" if result.solution is None else "winnable"), row


@pytest.mark.slow
def test_astar_proves_the_published_fewest_moves(outside):
    for deal, row in known_deals(outside):
        if row["fewest_moves"]:
            result = kb.solve(deal, "astar")
            assert (result.status, result.objective) == ("optimal", int(row["fewest_moves"]))


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_finished_game_needs_no_move(solver):
    result = kb.solve(kb.Klondike([], foundations="KC KD KH KS"), solver)
    assert (result.solution, result.objective) == ([], 0)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("nodes", [0, 1, 100, 150])
def test_the_node_budget_holds(solver, nodes):
    result = kb.solve(HARD, solver, max_nodes=nodes)
    assert result.status == "unknown" and result.reason
    assert result.stats["expanded"] <= nodes


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_depth_budget_counts_moves_and_proves_no_loss(solver):
    assert kb.solve(EIGHT_MOVES, solver, max_depth=8).objective == 8
    assert kb.solve(EIGHT_MOVES, solver, max_depth=7).status == "unknown"
    assert kb.solve(EIGHT_MOVES, solver, max_depth=0).status == "unknown"


@pytest.mark.parametrize("solver", SOLVERS)
def test_the_time_limit_holds(solver):
    result = kb.solve(HARD, solver, time_limit=0.01)
    assert result.status == "unknown" and "time" in result.reason


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_solver_records_and_exhausts(solver):
    first = kb.solve(EIGHT_MOVES, solver, record=True, max_depth=8)
    whole = kb.solve(EIGHT_MOVES, solver, record=True, max_depth=8, exhaust=True)
    assert first.solution and whole.solution
    assert len(whole.graph) >= len(first.graph) > 8
    assert whole.stats["expanded"] >= first.stats["expanded"]


@pytest.mark.parametrize("solver", ["auto", "astar"])
def test_exhaust_goes_on_after_the_first_win(solver):
    first = kb.solve(EIGHT_MOVES, solver, record=True)
    longer = kb.solve(EIGHT_MOVES, solver, exhaust=True)
    assert longer.solution and longer.stats["expanded"] > first.stats["expanded"]


def test_a_recorded_state_reads_as_the_printed_table():
    graph = kb.solve(DEAL, record=True, max_nodes=1).graph
    assert next(iter(graph.nodes.values()))["text"] == view_of(DEAL).text(DEAL, None)


def test_astar_reports_a_rising_bound_when_it_stops():
    early, late = (kb.solve(DEAL, "astar", max_nodes=nodes) for nodes in (10, 900))
    assert 52 < early.bound < late.bound <= kb.solve(DEAL).objective
    assert kb.solve(DEAL, "astar,estimate=foundation", max_nodes=900).bound < late.bound


def test_astar_stops_when_its_memory_is_full():
    result = kb.solve(HARD, "astar,memory=1")
    assert result.status == "unknown" and "memory" in result.reason
    assert 10_000 < result.stats["states"] < 2**20 / 56


@pytest.mark.parametrize("solver", ["auto", "astar"])
def test_plain_and_compiled_kernels_take_the_same_steps(solver, monkeypatch):
    def outcomes():
        results = [kb.solve(deal, solver, max_nodes=600, seed=3) for deal in (DEAL, HARD, LOST)]
        return [(x.status, x.solution, x.bound, x.stats) for x in results]

    monkeypatch.setattr(slices, "is_loaded", lambda kernel: True)
    compiled = outcomes()
    monkeypatch.setattr(slices, "is_loaded", lambda kernel: False)
    assert slices.PLAIN_NODES > 600
    assert outcomes() == compiled


def test_a_tiny_table_and_stack_cost_time_but_no_answer():
    roomy = kb.solve(LOST)
    search = WinSearch(Game(LOST), seed=0, table_bytes=2048)
    search.stack = search.stack[:3].copy()
    cramped = search.solve(Run())
    assert roomy.status == cramped.status == "infeasible"
    assert cramped.stats["expanded"] > roomy.stats["expanded"] > 100


def test_seeds_change_the_order_and_never_the_verdict():
    results = [kb.solve(LOST, seed=seed) for seed in range(4)]
    assert {result.status for result in results} == {"infeasible"}
    assert len({result.stats["positions"] + result.stats["dead_ends"] for result in results}) > 1


def test_the_score_counts_cards_left_hidden_and_blocked_and_empty_piles():
    game = Game(kb.Klondike(["<8H> <KH> 9H", "TH"], "JH QH", foundations="KC KD 7H KS"))
    assert score(game, game.start, foundation=1000, hidden=100, blocked=10, empty=1) == 6220 - 5


def test_the_weights_of_bestfirst_change_its_search():
    usual = kb.solve(DEAL, "bestfirst", max_nodes=200)
    for option in ("foundation=0", "hidden=0,blocked=0", "empty=50"):
        other = kb.solve(DEAL, f"bestfirst,{option}", max_nodes=200)
        assert (other.stats, other.solution) != (usual.stats, usual.solution), option


@pytest.mark.parametrize(
    "solver", ["astar,estimate=best", "astar,memory=0", "auto,memory=-1", "bestfirst,hidden=nan"]
)
def test_bad_options_are_refused(solver):
    with pytest.raises(kb.InputError, match=solver.split(",")[1].partition("=")[0]):
        kb.solve(DEAL, solver)
