"""Keeping out of a worker's times what only a first run pays: imports, and first calls."""

import contextlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from knightboard.problems.budget import Run
from knightboard.problems.kinds import kind_of
from knightboard.solvers.choice import built_in, is_own
from knightboard.support.clock import off_clock
from knightboard.workers.task import Row, Task, empty_row

WARM_UP_SECONDS = 0.05

_warm: set[tuple[Any, ...]] = set()


def is_cold(task: Task) -> bool:
    """True for this process's first task of a built-in solver on such a problem of about this size.

    A solver may turn to other code as its problems grow, or gain constraints.
    """
    if is_own(task.solver):
        return False
    kind = kind_of(task.problem)
    sort = task.problem.kind, kind.variant(task.problem), kind.size(task.problem).bit_length()
    known = len(_warm)
    _warm.add((sort, task.solver, task.count, task.unique))
    return len(_warm) > known


def warm_up(task: Task, label: str, run: Run) -> Row:
    """Start the task, and discard how it ends: the run that counts will meet any fault again."""
    with contextlib.suppress(BaseException):
        chosen = built_in(task.problem.kind, task.solver)
        # An option of free text names a file, such as a checkpoint, that must not gain work.
        files = {x.name: x.default for x in chosen.entry.options if x.read is str and not x.choices}
        options = chosen.options | files | ({"unique": task.unique} if task.count else {})
        run.trace = []
        function = chosen.function(task.problem, "count" if task.count else "solve")
        run.budget.restart()
        function(task.problem, run, **options)
    return empty_row(task, label, "ok", None, run.budget.elapsed())


class ImportsOffClock:
    """At the head of `sys.meta_path`, it stops the clock for imports, a user's own included."""

    @off_clock()
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = _Loader(spec.loader)  # type: ignore[assignment]
                return spec
        return None


class _Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_loader"), name)

    @off_clock()
    def create_module(self, spec: ModuleSpec) -> Any:
        return self._loader.create_module(spec)

    @off_clock()
    def exec_module(self, module: ModuleType) -> None:
        if (spec := getattr(module, "__spec__", None)) and spec.loader is self:
            module.__loader__ = spec.loader = self._loader
        self._loader.exec_module(module)
