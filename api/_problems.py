"""`Problem`, with every kind imported, so that `Problem.from_dict` knows them all."""

from knightboard.problems.base import Problem as Problem
from knightboard.problems.kinds import KINDS, kind_named

for _name in KINDS:
    kind_named(_name)
