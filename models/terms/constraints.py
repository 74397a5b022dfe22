"""Each built-in constraint, added to a model."""

from collections.abc import Callable

from ortools.sat.python.cp_model import INT_MAX, INT_MIN, Domain

from knightboard.models.terms.expressions import expression
from knightboard.models.terms.geometry import meeting_cliques
from knightboard.models.terms.vocabulary import Vocabulary, total
from knightboard.problems.squares import Square
from knightboard.problems.terms.constraints import Avoid, NoRevisit, Stated, Symmetric, Visit
from knightboard.problems.terms.linear import Comparison, Term
from knightboard.problems.terms.measures import Intersections

# What each relation allows of its left side less its right.
DIFFERENCES = {
    "<=": Domain(INT_MIN, 0),
    "<": Domain(INT_MIN, -1),
    "==": Domain(0, 0),
    "!=": Domain(0, 0).complement(),
    ">=": Domain(0, INT_MAX),
    ">": Domain(1, INT_MAX),
}


def post(model: Vocabulary, constraint: Stated) -> None:
    model._budget.check()
    match constraint:
        case Comparison(left, relation, right):
            _compare(model, left, right, DIFFERENCES[relation])
        case Visit(squares, ordered=True):
            model._require_order(squares)
        case Visit(squares):
            stands = model._stands()
            for square in squares:
                model.cp.add(stands.get(square, 0) >= 1)
        case Avoid(region):
            avoided = region.weights(model.problem._ground)
            model.cp.add(total(x for square, x in model._stands().items() if avoided[square]) == 0)
        case NoRevisit():
            for times in model._stands().values() if model.problem._form == "walk" else ():
                model.cp.add(times <= 1)
        case Symmetric(name):
            _mirror(model, _image(name, *model.problem._ground.shape))
        case _:
            raise NotImplementedError(f"the constraint {constraint} has no model")


def _compare(model: Vocabulary, left: Term, right: Term, allowed: Domain) -> None:
    if not _forbids_intersections(left, right, allowed):
        model._require(expression(model, left) - expression(model, right), allowed)
        return
    for clique in meeting_cliques(model._ways, model._budget):
        model.cp.add_at_most_one(move for line in clique for move in model._ways[line])


def _forbids_intersections(left: Term, right: Term, allowed: Domain) -> bool:
    """Whether it says `intersections == 0`, however that is written."""
    parts = [*left.parts, *((measure, -factor) for measure, factor in right.parts)]
    if [measure for measure, _ in parts] != [Intersections()]:
        return False
    without, factor = left.constant - right.constant, parts[0][1]
    with_some = (without + factor, INT_MAX) if factor > 0 else (INT_MIN, without + factor)
    return allowed.contains(without) and allowed.intersection_with(Domain(*with_some)).is_empty()


def _image(symmetry: str, rows: int, columns: int) -> Callable[[int, int], Square]:
    return {
        "half-turn": lambda r, c: (rows - 1 - r, columns - 1 - c),
        "quarter-turn": lambda r, c: (columns - 1 - c, r),
        "left-right": lambda r, c: (r, columns - 1 - c),
        "top-bottom": lambda r, c: (rows - 1 - r, c),
        "diagonal": lambda r, c: (c, r),
    }[symmetry]


def _mirror(model: Vocabulary, image: Callable[[int, int], Square]) -> None:
    """A piece or a line is there just if its image is."""
    if model.problem._form == "placement":
        present = {frozenset([square]): x for square, x in model._stands().items()}
    else:
        present = {frozenset(line): x for line, x in model._lines.items()}
    for squares, flag in present.items():
        model._budget.check()
        model.cp.add(flag == present.get(frozenset(image(*x) for x in squares), 0))
