"""What a kernel is made from: its own code, and the helpers and constants that it names."""

import hashlib
import pickle
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, TypeGuard


def is_ours(value: object, user: FunctionType) -> TypeGuard[FunctionType | ModuleType]:
    """Whether a value is a function or a module of this package, or of the one that uses it."""
    if not isinstance(value, FunctionType | ModuleType):
        return False
    module = value.__name__ if isinstance(value, ModuleType) else value.__module__
    homes = (__name__, user.__module__)
    return any(module.partition(".")[0] == home.partition(".")[0] for home in homes)


def named_by(function: FunctionType, namespace: dict[str, Any]) -> dict[str, Any]:
    """The entries of a namespace that a function names. A kernel is given as its own source."""
    names = (name for code in _codes(function.__code__) for name in code.co_names)
    found = {name: namespace[name] for name in names if name in namespace}
    return {
        name: getattr(value, "__wrapped__", value) if is_ours(value, function) else value
        for name, value in found.items()
    }


def fingerprint(kernel: FunctionType) -> str:
    """A hash of all the code and constants that a kernel reaches, in whichever file they are."""
    digest, functions = hashlib.sha256(), [kernel]
    for function in functions:
        digest.update(repr((function.__defaults__, vars(function))).encode())
        for code in _codes(function.__code__):
            constants = [x for x in code.co_consts if not isinstance(x, CodeType)]
            digest.update(repr((code.co_code, code.co_names, constants)).encode())
        values = list(named_by(function, function.__globals__).values())
        for value in values:
            if not is_ours(value, function):
                digest.update(_constant(value))
            elif isinstance(value, ModuleType):
                values += named_by(function, vars(value)).values()
            else:
                if value not in functions:
                    functions.append(value)
                digest.update(f"{value.__name__} {functions.index(value)}".encode())
    return digest.hexdigest()


def _codes(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _constant(value: object) -> bytes:
    if isinstance(value, ModuleType):
        return value.__name__.encode()
    # A class is pickled by name, without a named tuple's fields or an enum's values.
    members = [repr(getattr(value, name, None)) for name in ("_fields", "__members__")]
    return pickle.dumps((value, members))
