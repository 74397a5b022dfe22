"""A user's solver whose answers are kept unread, so that they can all be read together."""

from collections.abc import Sequence, Set
from copy import copy

from knightboard.problems.base import Problem
from knightboard.problems.budget import Run
from knightboard.problems.kinds import kind_of
from knightboard.problems.results import Answer
from knightboard.solvers.external.base import OwnSolver
from knightboard.solvers.external.program import Program
from knightboard.support.errors import InputError, SolverError
from knightboard.support.files import decode

_KEPT_BYTES, _KEPT_BYTES_PER_SIZE = 2**20, 100


def recording(solver: OwnSolver) -> OwnSolver:
    """The solver, claiming nothing. Its stats hold what it `printed`, or what it `returned`."""
    if not isinstance(solver, Program):
        return _RecordedFunction(solver)
    recorded = copy(solver)
    recorded.__class__ = _RecordedProgram
    return recorded


class _RecordedProgram(Program):
    def _answer(self, problem: Problem, output: bytes, code: int, complaint: str) -> Answer:
        most = _KEPT_BYTES + _KEPT_BYTES_PER_SIZE * kind_of(problem).size(problem)
        if len(output) > most:
            raise SolverError(f"{self.label} printed more than {most // 2**20:,} MiB")
        try:
            text = decode(output, "its output")
        except InputError:
            text = output.decode(errors="replace")
        return Answer(stats={"printed": text, "code": code, "complaint": complaint})


class _RecordedFunction(OwnSolver):
    def __init__(self, function: OwnSolver) -> None:
        self.function, self.label, self.folder = function, function.label, function.folder

    def load(self) -> None:
        self.function.load()

    def seeded(self) -> bool:
        return self.function.seeded()

    def fingerprint(self) -> str:
        return ""  # no run is stored

    def __call__(self, problem: Problem, run: Run) -> Answer:
        answer = self.function(problem, run)
        solution = answer.solution
        if isinstance(solution, str):
            return Answer(stats={"printed": solution, "code": 0, "complaint": ""})
        solution = list(solution) if isinstance(solution, Sequence | Set) else solution
        claims = {key: getattr(answer, key) for key in ("status", "bound", "reason")}
        return Answer(stats={"returned": {"solution": solution, **claims}})
