import copy
import pickle

import numpy as np
import pytest

import knightboard as kb

MAP = "S.WL\n.RB.\nT..T\n...E"


def test_letters_costs_and_markers():
    board = kb.Board.parse(MAP)
    assert board.costs.tolist() == [[1, 1, 2, 5], [1, 0, 0, 1], [1, 1, 1, 1], [1, 1, 1, 1]]
    assert board.terrain[0].tolist() == ["S", ".", "W", "L"]
    assert (board.start, board.end, board.teleports) == ((0, 0), (3, 3), ((2, 0), (2, 3)))
    assert str(board) == MAP
    assert [board.is_open(x) for x in [(0, 0), (1, 1), (1, 2), (-1, 0), (0, 4)]] == [1, 0, 0, 0, 0]


def test_costs_change_and_add_letters():
    board = kb.Board.parse("S.Lm", costs={"l": 4, "M": 7, ".": 3})
    assert board.costs.tolist() == [[3, 3, 4, 7]]


@pytest.mark.parametrize(
    "costs", [{"L": 0}, {"L": 1.5}, {"L": True}, {"R": 2}, {"LL": 2}, {"#": 1}, {"L": 10**10}, [1]]
)
def test_bad_costs(costs):
    with pytest.raises(kb.InputError):
        kb.Board.parse(MAP, costs=costs)


def test_a_board_cannot_be_changed():
    source = np.ones((2, 2), np.int32)
    for board in (kb.Board.parse(MAP), kb.Board.from_array(source)):
        for same in (board, pickle.loads(pickle.dumps(board)), copy.deepcopy(board)):
            assert same == board and hash(same) == hash(board)
            with pytest.raises(ValueError, match="read-only"):
                same.costs[0, 0] = 9
            with pytest.raises(ValueError, match="read-only"):
                same.terrain[0, 0] = "W"
            with pytest.raises(AttributeError):
                same.costs = None
    source[0, 0] = 7
    assert board.cost((0, 0)) == 1


def test_from_array():
    costs = np.array([[3, 0, 2], [4, 5, 6]]).T
    board = kb.Board.from_array(costs, barriers=costs == 5, teleports=([0, 0], np.array([2, 1])))
    assert str(board) == "T.\nRB\n.T"
    assert board.costs.tolist() == [[3, 4], [0, 0], [2, 6]]
    assert kb.Board.from_dict(board.to_dict()) == board


@pytest.mark.parametrize(
    ("costs", "settings", "message"),
    [
        ([[1, -1]], {}, r"\(0, 1\) is -1"),
        ([[1, 1.5]], {}, r"\(0, 1\) is 1.5"),
        ([[1, np.nan]], {}, "nan"),
        ([[1], [1, 2]], {}, "rectangular"),
        ([1, 2], {}, "rectangular"),
        ([[1, 1]], {"barriers": [[True]]}, "shape"),
        ([[1, 1]], {"barriers": [(0, 2)]}, "not a list of squares"),
        (np.ma.masked_equal([[1, 9]], 9), {}, "masked"),
        ([[1, 0]], {"teleports": [(0, 0), (0, 1)]}, "on rock"),
        ([[1, 1]], {"teleports": [(0, 0), (0, 0)]}, "two different"),
    ],
)
def test_bad_arrays(costs, settings, message):
    with pytest.raises(kb.InputError, match=message):
        kb.Board.from_array(costs, **settings)


@pytest.mark.parametrize("style", ["scatter", "walls", "lakes"])
def test_terrain_maps_are_seeded_and_keep_their_density(style):
    board = kb.terrain_map(60, 80, style=style, density=0.2, teleports=True, seed=4)
    assert board == kb.terrain_map(60, 80, style=style, density=0.2, teleports=True, seed=4)
    assert board != kb.terrain_map(60, 80, style=style, density=0.2, teleports=True, seed=5)
    assert (board.costs == 0).mean() == pytest.approx(0.2, abs=0.02)
    assert len(board.teleports) == 2 and {"W", "L"} <= set(str(board))
    assert kb.terrain_map(1, style=style, density=0.9).is_open((0, 0))
