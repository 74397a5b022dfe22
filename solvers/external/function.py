"""A user's solver in Python."""

import copy
import functools
import hashlib
import importlib
import importlib.machinery
import importlib.util
import inspect
import os
import sys
import threading
import traceback
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from knightboard.problems.base import Problem
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.kinds import KINDS
from knightboard.problems.results import Answer, Result
from knightboard.solvers.external.base import OwnSolver, SolverCrash
from knightboard.solvers.external.keywords import Keywords, keywords, without_options
from knightboard.solvers.external.output import renotated
from knightboard.solvers.external.source import is_users, object_hash, source_hash
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError, SolverError
from knightboard.support.values import brief

_importing = threading.RLock()
_files: dict[str, tuple[bytes, ModuleType]] = {}  # by path: the source that ran, and its module


class Function(OwnSolver):
    """A function of the problem, which may also take the `Keywords`."""

    texts: Mapping[str, str] = {}  # the options, as they were written

    @abstractmethod
    def find(self) -> Callable[..., Any]:
        """The function itself."""

    @cached_property
    def _loaded(self) -> tuple[Callable[..., Any], Keywords]:
        with off_clock():
            function = self.find()
            return function, keywords(function, self.label, self.texts)

    def load(self) -> None:
        _ = self._loaded

    def seeded(self) -> bool:
        return "seed" in self._loaded[1].offered

    def options(self) -> dict[str, Any]:
        return {**self._loaded[1].defaults, **self._loaded[1].given}

    def __call__(self, problem: Problem, run: Run) -> Answer:
        function, accepted = self._loaded
        # The checker's problem must be out of the solver's reach. A state space is its own code.
        with off_clock():
            given = copy.deepcopy(problem) if problem.kind in KINDS else problem
            arguments = copy.deepcopy(accepted.of(run))  # an option's list is each run's own
        try:
            with _compiling_off_clock():
                answer = _as_answer(function(given, **arguments))
        except (MemoryError, OutOfTime):
            raise
        except (Exception, SystemExit) as error:
            raise SolverCrash(f"{self.label} raised {describe(error)}") from error
        with off_clock():
            if given is not problem and _differs(given, problem):
                raise SolverError(f"{self.label} changed the problem it was given; work on a copy")
            return renotated(problem, answer, self.notation) if self.notation else answer


class GivenFunction(Function):
    """A function that a script or a notebook handed over."""

    def __init__(self, label: str, function: Callable[..., Any], folder: str) -> None:
        self.label, self.function, self.folder = label, function, folder

    def find(self) -> Callable[..., Any]:
        return self.function

    def method(self) -> str:
        return function_name(self.function, options=False)

    def fingerprint(self) -> str:
        return object_hash(self.function) + source_hash([])


class NamedFunction(Function):
    """`file.py:function` or `module:function`, and then any options."""

    def __init__(self, label: str, text: str, folder: str) -> None:
        self.label, self.folder = label, folder
        text, self.texts = without_options(text)
        self.home, _, self.name = (part.strip() for part in text.rpartition(":"))
        self.is_file = self.home.lower().endswith(".py") or not _is_dotted(self.home)
        if not self.home or not _is_dotted(self.name):
            raise InputError(
                f"cannot read the solver {brief(text)}; write file.py:function, "
                "module:function or cmd:PROGRAM"
            )
        if self.is_file and not os.path.isfile(self.path):
            raise InputError(f"{self.home}: no such file; check the name and the folder")

    @property
    def path(self) -> str:
        return os.path.normpath(os.path.join(self.folder, os.path.expanduser(self.home)))

    def method(self) -> str:
        return f"{self.home}:{self.name}"

    def _module(self) -> ModuleType:
        # Last on the path, so that a neighbour such as queue.py cannot shadow a library.
        neighbours = os.path.dirname(self.path) if self.is_file else self.folder
        with _importing:
            if neighbours not in sys.path:
                sys.path.append(neighbours)
            try:
                return _run_file(self.path) if self.is_file else importlib.import_module(self.home)
            except (Exception, SystemExit) as error:
                raise InputError(f"{self.home} cannot be imported: {describe(error)}") from error

    def find(self) -> Callable[..., Any]:
        module = self._module()
        function: Any = module
        for part in self.name.split("."):
            function = getattr(function, part, None)
        if not callable(function):
            names = [
                name
                for name, value in vars(module).items()
                if inspect.isfunction(value) and value.__module__ == module.__name__
            ]
            has = ", ".join(names[:10]) or "none"
            raise InputError(f"{self.home} has no function {brief(self.name)}; it has {has}")
        return function

    def fingerprint(self) -> str:
        file = getattr(self._module(), "__file__", None)
        options = "".join(f",{key}={text}" for key, text in sorted(self.texts.items()))
        return self.name + options + source_hash([file] if file else [])


def function_name(function: Any, *, options: bool = True) -> str:
    if isinstance(function, functools.partial):
        given = [f"{key}={brief(value)}" for key, value in function.keywords.items() if options]
        return ",".join([function_name(function.func, options=options), *given])
    return str(getattr(function, "__name__", type(function).__name__))


def _is_dotted(text: str) -> bool:
    return all(part.isidentifier() for part in text.split("."))


def _run_file(path: str) -> ModuleType:
    """A file as a module, run again whenever its text has changed."""
    source = Path(path).read_bytes()
    if path in _files and _files[path][0] == source:
        return _files[path][1]
    name = "knightboard_own_" + hashlib.sha256(os.fsencode(path)).hexdigest()[:12]
    loader = importlib.machinery.SourceFileLoader(name, path)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Not through the loader: its cached bytecode misses an edit made within the same second.
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    _files[path] = source, module
    return module


def _compiling_off_clock() -> AbstractContextManager[None]:
    """While a solver that uses numba runs, its kernels compile off the clock, as ours do."""
    if "numba" not in sys.modules:
        return nullcontext()
    with off_clock():
        from knightboard.kernels.compiler import compiling_off_clock
    return compiling_off_clock()


def _as_answer(value: Any) -> Answer:
    if isinstance(value, Result) and value.edited:  # its proofs are not of this problem
        return Answer(value.solution, reason="the result of an edited model", stats=value.stats)
    if isinstance(value, Result):
        claims = {key: getattr(value, key) for key in ("status", "bound", "reason", "stats")}
        return Answer(value.solution, **claims)
    answer = value if isinstance(value, Answer) else Answer(value)
    if isinstance(answer.solution, Iterator):  # its work is done now, on the solver's clock
        return replace(answer, solution=list(answer.solution))
    return answer


def _differs(given: Problem, original: Problem) -> bool:
    try:
        return bool(given != original)
    except Exception:  # a field that is gone, or that now holds an array
        return True


def describe(error: BaseException) -> str:
    """An exception in one line, with the last place in the user's code that it passed."""
    frames = traceback.extract_tb(error.__traceback__)
    text = " ".join(str(error).split())[:300]
    summary = type(error).__name__ + (f": {text}" if text else "")
    for frame in reversed(frames):
        if is_users(frame.filename):
            # A function that was pickled, or typed at a prompt, has no file to name.
            home = f"in {frame.name}" if frame.filename[:1] == "<" else Path(frame.filename).name
            return f"{summary} ({home}, line {frame.lineno})"
    return summary
