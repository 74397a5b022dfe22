"""Exit codes."""

ANSWER = 0
DEFINITE_NO = 1
BAD_INPUT = 2
GAVE_UP = 3
INTERNAL_ERROR = 4
INTERRUPTED = 130
BROKEN_PIPE = 141  # as a shell reports a program that SIGPIPE ended

BY_STATUS = {"optimal": ANSWER, "feasible": ANSWER, "infeasible": DEFINITE_NO, "unknown": GAVE_UP}
