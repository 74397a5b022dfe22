"""Pickling for another process, functions of scripts, notebooks and tests included."""

import importlib.machinery
import io
import sys
import threading
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from knightboard.solvers.choice import built_in, is_own
from knightboard.solvers.external.choice import own_solver
from knightboard.solvers.external.source import is_users
from knightboard.support.errors import InputError

_registering = threading.Lock()


class PickledSolver(NamedTuple):
    label: str
    data: bytes
    own: bool
    affinity: bytes  # only solvers with the same affinity may share a process


def pickle_solver(solver: Any, kind: str) -> PickledSolver:
    if isinstance(solver, PickledSolver):
        return solver
    if not is_own(solver):
        return PickledSolver(built_in(kind, solver).label, dumps(solver, solver), False, b"")
    own = own_solver(solver)
    data = dumps(own, own.label)
    return PickledSolver(own.label, data, True, data if own.in_process else b"")


def dumps(value: Any, name: str) -> bytes:
    """`value` as bytes that a worker can unpickle."""
    file = io.BytesIO()
    pickler = _Pickler(file)
    with _registering:
        try:
            pickler.dump(value)
        except Exception as error:
            raise InputError(
                f"{name} cannot be sent to a worker process ({error}); "
                "make what cannot be pickled inside the function"
            ) from error
        finally:
            for module in pickler.registered:
                cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):
    """cloudpickle names the functions of any loaded module, even one that no import can find."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.registered: list[ModuleType] = []

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType | type):
            module = sys.modules.get(value.__module__)
            known = cloudpickle.list_registry_pickle_by_value()
            if module and module.__name__ not in known and _is_out_of_reach(module):
                cloudpickle.register_pickle_by_value(module)
                self.registered.append(module)
        return super().reducer_override(value)


def _is_out_of_reach(module: ModuleType) -> bool:
    file, name = getattr(module, "__file__", None), module.__name__
    if not file or not is_users(file) or name == "__main__":
        return False
    spec, folders = None, None
    for part in name.split("."):
        spec = importlib.machinery.PathFinder.find_spec(part, folders)
        if spec is None or spec.origin is None:
            return True
        folders = spec.submodule_search_locations or []
    return spec is None or spec.origin != file


class PickledOnce:
    """A value that is pickled once, however often it is sent."""

    def __init__(self, value: Any, name: str) -> None:
        self.value, self._pickled = value, dumps(value, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return cloudpickle.loads, (self._pickled,)
