import pytest

import knightboard as kb


@pytest.mark.parametrize(
    ("shape", "settings", "expected"),
    [
        ((3, 4), {}, 16),
        ((3, 7), {}, 104),
        ((5, 5), {"start": (2, 2)}, 64),
        ((3, 10), {"closed": True}, 16),
        ((5, 6), {"closed": True, "clues": {(2, 3): 17}}, 8),
        ((3, 3), {"closed": True}, 0),
    ],
)
def test_the_published_counts(shape, settings, expected):
    result = kb.count(kb.Tour(kb.Board.empty(*shape), **settings), "cpsat", threads=2)
    assert (result.count, result.complete) == (expected, True)


@pytest.mark.parametrize("step", [((0, 0), (1, 2)), ((1, 2), (0, 0))])
def test_a_side_constraint_may_fix_either_direction_of_a_cycle(step):
    model = kb.model(kb.Tour(kb.Board.empty(5, 6), (0, 0), closed=True))
    model.cp.add(model.arcs[step] == 1)
    tour = model.solve().solution
    assert step in zip(tour, tour[1:] + tour[:1], strict=True)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("clued", [(), (9,), (4, 20)])
def test_a_hint_sets_every_variable_to_a_solution(closed, clued):
    board = kb.Board.empty(6)
    tour = kb.solve(kb.Tour(board, (2, 3), closed=True)).solution
    model = kb.model(kb.Tour(board, closed=closed, clues={tour[at]: at + 1 for at in clued}))
    model.hint(tour)
    found = model.solve(parameters={"fix_variables_to_their_hinted_value": True}).solution
    at = found.index(tour[0])
    assert found[at:] + found[:at] == tour


@pytest.mark.parametrize("solver", ["auto", "backtracking", "cpsat"])
def test_counting_up_to_symmetry_is_refused(solver):
    with pytest.raises(kb.InputError, match="symmetry"):
        kb.count(kb.Tour(kb.Board.empty(3)), solver, unique=True)
