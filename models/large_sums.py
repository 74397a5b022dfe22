"""Whether a model's sums are too large for all of CP-SAT's presolve to be trusted."""

from itertools import chain

from ortools.sat.python import cp_model

# The presolve of constraints that include one another has been seen to lose solutions once the
# coefficients of one outgrow 32 bits in all (OR-Tools 9.15). This leaves a wide margin.
_LARGE = 2**22


def has_large_sums(cp: cp_model.CpModel, rules: range) -> bool:
    """True if the coefficients of the objective, or of a linear constraint, add up to `_LARGE`.

    The constraints at `rules` are passed over: those of the puzzle are many, and have no weights.
    """
    proto = cp.proto
    places = chain(range(rules.start), range(rules.stop, len(proto.constraints)))
    # Reading a part that is not there would create it.
    sums = [x.linear for at in places if (x := proto.constraints[at]).has_linear()]
    objective = [proto.objective] if proto.has_objective() else []
    return any(sum(map(abs, x.coeffs)) >= _LARGE for x in chain(objective, sums))
