"""The exceptions that knightboard raises on purpose."""


class InputError(ValueError):
    """Bad input. The message names the cause, the place and the fix."""


class SolverError(RuntimeError):
    """A solver gave an invalid solution, or made a claim that its own answer refutes."""
