"""What the catalogues of tours and of longest routes both say of the solver `frontier`."""

from knightboard.solvers.board_limits import up_to_moves
from knightboard.solvers.entry import Option

MEMORY_MIB = 2048
MEMORY = Option("memory", int, MEMORY_MIB, "MiB for its tables of patterns", least=1)

too_large_to_plan = up_to_moves(250_000)
