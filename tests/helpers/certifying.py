"""Certifying the claims that a property test meets."""

from collections import deque

import knightboard as kb
from knightboard.problems.certificates.checking import makes_claim
from knightboard.problems.terms.problem import is_varied

_recent = deque(maxlen=8)


def certified(result):
    """The result after `certify`, whose outcome must be in order either way."""
    result = kb.certify(result)
    if result.certificate is not None:
        assert (verdict := kb.check_certificate(result)), (verdict.reason, result.to_json())
    elif makes_claim(vars(result)):
        assert result.uncertified and not kb.check_certificate(result)
        assert result.problem.kind != "path" or is_varied(result.problem), result.to_json()
    return result


def certify_once(result):
    """Several solvers make the same claim in a row, and a certificate depends on nothing else."""
    claim = (result.status, result.objective, result.bound, result.problem)
    if claim not in _recent:
        _recent.append(claim)
        certified(result)
    return result
