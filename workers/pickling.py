"""Pickling for another process, functions of scripts, notebooks and tests included."""

import importlib.machinery
import io
import sys
import threading
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from knightboard.solvers.external.source import is_users
from knightboard.support.errors import InputError

_registering = threading.Lock()


def packed(value: Any, name: str) -> bytes:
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
    if not file or not is_users(file) or name == "__main__" or name.startswith("knightboard."):
        return False
    spec, folders = None, None
    for part in name.split("."):
        spec = importlib.machinery.PathFinder.find_spec(part, folders)
        if spec is None or spec.origin is None:
            return True
        folders = spec.submodule_search_locations or []
    return spec is None or spec.origin != file


class Sealed:
    """A value that is pickled once, however often it is sent."""

    def __init__(self, value: Any, name: str) -> None:
        self.value, self._pickled = value, packed(value, name)

    def __reduce__(self) -> tuple[Any, ...]:
        return cloudpickle.loads, (self._pickled,)
