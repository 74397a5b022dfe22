"""CP-SAT models: the exact baselines."""

from knightboard.support.memory import LEAST_COMPILED_MIB, require_memory

require_memory(LEAST_COMPILED_MIB)  # before any module here loads CP-SAT
