import math

import pytest

import knightboard as kb
from knightboard.problems.budget import Budget, OutOfTime, Run
from knightboard.search.placements import backtracking as placements
from knightboard.search.placements.incumbent import Incumbent
from knightboard.search.simple_paths import backtracking as simple_paths
from knightboard.solvers.turns import Method, Rota, cpsat_limit, take_turns


class Racer:
    """It needs so many seconds: in all if it resumes, and in one turn if not."""

    def __init__(self, needs, resumes):
        self.needs, self.turns, self.seeds, self.has_won = needs, [], [], False
        self.method = Method(self.work, resumes=resumes)

    def work(self, run, seconds):
        left = self.needs - sum(self.turns) * self.method.resumes
        self.has_won = seconds >= left
        self.turns.append(min(seconds, left))
        self.seeds.append(run.seed)
        return True


def race(*racers):
    take_turns([x.method for x in racers], Run(seed=7), lambda: any(x.has_won for x in racers))
    return sum(sum(x.turns) for x in racers)


@pytest.mark.parametrize("needs", [0.3, 1, 7, 50, 1000])
def test_a_method_that_never_ends_costs_a_bounded_factor(needs):
    assert race(Racer(math.inf, True), Racer(needs, True)) <= 2.5 * needs
    assert race(Racer(math.inf, True), Racer(needs, False)) <= 4 * needs


def test_only_a_method_that_starts_afresh_changes_its_seed():
    resuming, afresh = Racer(5, True), Racer(math.inf, False)
    race(resuming, afresh)
    assert set(resuming.seeds) == {7}
    assert afresh.seeds[0] == 7 and len(set(afresh.seeds)) == len(afresh.seeds) > 1


def test_a_method_that_cannot_return_lets_the_others_keep_up():
    rival = Racer(math.inf, False)
    rival.method.due = 1
    rota = Rota([rival.method], Run(), lambda: False)
    rota.keep_up(0.75)
    assert not rival.turns
    rota.keep_up(0.75)
    rota.keep_up(0.75)
    assert len(rival.turns) == 1 and rival.turns[0] < math.inf


def test_the_last_method_gets_one_endless_turn():
    turns = []
    last = Method(lambda run, seconds: not turns.append(seconds), due=1)
    take_turns([Method(lambda run, seconds: False), last], Run(), lambda: False)
    assert turns == [math.inf]
    assert cpsat_limit(Run(), math.inf) == {}


def test_a_turn_that_runs_out_of_its_share_of_time_does_not_end_the_others():
    limits, winner = [], Racer(1, True)

    def late(run, seconds):
        limits.append(run.budget.time_limit)
        raise OutOfTime

    methods = [Method(late, resumes=False), winner.method]
    take_turns(methods, Run(budget=Budget(1000)), lambda: winner.has_won)
    assert winner.has_won and max(limits) < 1000


def test_a_search_ends_a_turn_of_a_fraction_of_its_work():
    board = kb.Board.empty(6)
    for search in (
        placements.Search(Incumbent(kb.Covering(board, "knight"), Run())),
        simple_paths.Search(kb.Tour(board, minimize="turns"), Run()),
    ):
        search.improve(0.5)
        before = search.work
        search.improve(0.5)
        assert search.work > before
