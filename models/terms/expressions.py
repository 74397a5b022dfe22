"""Each term as a linear expression."""

from knightboard.models.terms.geometry import meeting_pairs
from knightboard.models.terms.vocabulary import Expression, Vocabulary, total
from knightboard.problems.terms.linear import Term
from knightboard.problems.terms.measures import (
    Cost,
    Intersections,
    Measure,
    Moves,
    On,
    Pieces,
    Position,
    Turns,
)


def expression(model: Vocabulary, term: Term) -> Expression:
    for measure, _ in term.parts:
        if measure not in model._measured:
            model._measured[measure] = _measure(model, measure)
    return total(factor * model._measured[x] for x, factor in term.parts) + term.constant


def _measure(model: Vocabulary, measure: Measure) -> Expression:
    board = model.problem._ground
    match measure:
        case On(region):
            weights = region.weights(board).tolist()
            return total(
                weights[r][c] * x for (r, c), x in model._stands().items() if weights[r][c]
            )
        case Cost() if model.problem._form == "placement":
            return total(int(board.costs[square]) * x for square, x in model._stands().items())
        case Cost():
            return total(int(board.costs[to]) * x for (_, to), x in model._moves().items())
        case Pieces():
            return total(model._stands().values())
        case Moves():
            return total(model._moves().values())
        case Turns():
            return model._turns()
        case Intersections():
            lines = model._lines
            pairs = meeting_pairs(lines, model._budget)
            return total(model._all(lines[one], lines[other]) for one, other in pairs)
        case Position(square):
            return model._position(square)
    raise NotImplementedError(f"the term {measure.name} has no expression")
