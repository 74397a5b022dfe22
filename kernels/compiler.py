"""Every use of numba, its private parts among them. Importing this module loads numba.

It registers nothing with numba for good, so other numba code in the process is left alone.
"""

import contextlib
import pickle
import re
import sys
import threading
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np

from knightboard.kernels import cache as disk
from knightboard.kernels import integers
from knightboard.kernels.interrupts import HeldInterrupt
from knightboard.kernels.sources import fingerprint, is_ours, named_by
from knightboard.support.clock import off_clock, thread_clock
from knightboard.support.errors import InputError
from knightboard.support.notices import notify

OLDEST, FIRST_UNTESTED = (0, 61), (0, 69)  # as in pyproject.toml
_IS_TESTED = OLDEST <= tuple(map(int, re.findall(r"\d+", numba.__version__))) < FIRST_UNTESTED
_INSTALL = "pip install 'numba>={}.{},<{}.{}'".format(*OLDEST, *FIRST_UNTESTED)
_THIS_SOURCE = Path(__file__).read_bytes()

_interrupt = HeldInterrupt()
_building = threading.Lock()
_dispatchers: dict[tuple[FunctionType, bool, bool], Any] = {}


def compile_kernel(function: FunctionType, allocates: bool) -> Callable[..., Any]:
    """The compiled form of a kernel. Each new signature is compiled or loaded off the clock."""
    if numba.config.DISABLE_JIT:
        return function
    with _building, _interrupt, _blaming_an_untested_numba():
        _finish_loading()
        dispatcher = _dispatcher(function, allocates, is_entry=True)
        compile_signature = type(dispatcher).compile

    def announce(event: Any) -> None:
        if event.data["dispatcher"] is dispatcher:
            _announce(hasattr(dispatcher, "is_kept"))

    def compile_off_clock(signature: Any) -> Any:
        # Between two passes, Ctrl-C is neither lost nor leaves LLVM half done.
        with (
            off_clock(),
            _interrupt,
            _blaming_an_untested_numba(),
            _listening("numba:run_pass", lambda _: _interrupt.deliver()),
            _listening("numba:compile", announce),
        ):
            return compile_signature(dispatcher, signature)

    dispatcher.compile = compile_off_clock
    return dispatcher


def compile_for(compiled: Any, arguments: tuple[Any, ...]) -> None:
    """Compile and keep what a call with these arguments would, without making the call."""
    if not numba.config.DISABLE_JIT:
        compiled.compile(tuple(map(numba.typeof, arguments)))


@contextlib.contextmanager
def compiling_off_clock() -> Iterator[None]:
    """Stop this thread's clock whenever numba compiles or loads anyone's code in it."""
    clock = thread_clock()
    with contextlib.ExitStack() as stack:
        with off_clock(), _blaming_an_untested_numba():
            _finish_loading()
            stack.enter_context(
                _listening("numba:compiler_lock", lambda _: clock.pause(), clock.resume)
            )
        yield


def _finish_loading() -> None:
    """Do now what numba leaves to a first call, outside its compiler's lock and so on the clock."""
    numba.typeof(np.zeros(1))  # imports numpy.ma
    if _IS_TESTED:
        numba.core.entrypoints.init_all()  # reads the metadata of every installed package


def _dispatcher(function: FunctionType, allocates: bool, is_entry: bool) -> Any:
    """numba's form of a function: a copy whose globals name the compiled forms of its helpers."""
    if (key := (function, allocates, is_entry)) in _dispatchers:
        return _dispatchers[key]
    options = {
        "nogil": True,
        "error_model": "numpy",
        "forceinline": hasattr(function, "is_inlined"),
        "_nrt": allocates,
        # The wrappers take longer to compile than most helpers do.
        "no_cfunc_wrapper": True,
        "no_cpython_wrapper": not is_entry,
    }
    namespace = {"__name__": function.__module__}
    copy = FunctionType(function.__code__, namespace, None, function.__defaults__)
    dispatcher = _dispatchers[key] = numba.njit(**options)(copy)

    def translated(original: dict[str, Any]) -> dict[str, Any]:
        return {name: translate(value) for name, value in named_by(function, original).items()}

    def translate(value: Any) -> Any:
        if not is_ours(value, function):
            return value
        if isinstance(value, ModuleType):
            module = ModuleType(value.__name__)
            vars(module).update(translated(vars(value)))
            return module
        return _instructions().get(value) or _dispatcher(value, allocates, is_entry=False)

    namespace.update(translated(function.__globals__))
    if _IS_TESTED:  # Another numba could misread what is stored, and so run anything.
        with contextlib.suppress(RuntimeError, OSError):  # no folder is writable
            dispatcher._cache, dispatcher.is_kept = _cache(function, options), True
    return dispatcher


@cache
def _instructions() -> dict[Any, Any]:
    """What stands for each function of `integers` in compiled code."""
    from numba.core.cgutils import false_bit

    def counting(count: Callable[[Any, Any], Any]) -> Any:
        def instruction(_typing: Any, word: Any) -> Any:
            def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
                return count(builder, context.cast(builder, arguments[0], word, numba.uint64))

            return numba.int64(word), emit

        return numba.extending.intrinsic(instruction)

    return {
        integers.uint64: numba.uint64,
        integers.int64: numba.int64,
        integers.int32: numba.int32,
        integers.popcount: counting(lambda builder, word: builder.ctpop(word)),
        integers.trailing_zeros: counting(lambda builder, word: builder.cttz(word, false_bit)),
    }


def _cache(function: FunctionType, options: dict[str, Any]) -> Any:
    from numba.core.caching import FunctionCache

    kept, chosen = FunctionCache(function), numba.config.CACHE_DIR
    folder = Path(chosen, disk.SUBFOLDER) if chosen else Path(kept.cache_path)
    kept._cache_file = _Files(folder, function, options)
    return kept


class _Files:
    """Stands in for numba's index and data files."""

    def __init__(self, folder: Path, function: FunctionType, options: dict[str, Any]) -> None:
        self.folder, self.function, self.options = folder, function, options

    def _path(self, key: Any) -> Path:
        function, config = self.function, numba.config
        settings = (self.options, config.BOUNDSCHECK, config.OPT, config.DEBUGINFO_DEFAULT)
        compiler = (numba.__version__, np.__version__, sys.version, _THIS_SOURCE, settings)
        origin = (key, _layouts(key[0]), fingerprint(function), compiler)
        return disk.entry(self.folder, function, origin)

    def load(self, key: Any) -> Any:
        stored = disk.read(self._path(key))
        return None if stored is None else pickle.loads(stored)

    def save(self, key: Any, data: Any) -> None:
        disk.write(self._path(key), numba.core.serialize.dumps(data))


def _layouts(types: Any) -> list[Any]:
    """The classes and fields of the named tuples among some types, which their names leave out."""
    return [
        (getattr(x, "instance_class", None), getattr(x, "fields", None), _layouts(x))
        for x in types
        if isinstance(x, numba.types.BaseTuple)
    ]


def _listening(
    kind: str, started: Callable[[Any], None], ended: Callable[[], None] = lambda: None
) -> Any:
    """A block in which this thread's events of one kind are reported."""
    from numba.core import event

    thread = threading.get_ident()

    class Listener(event.Listener):
        def on_start(self, happened: Any) -> None:
            if threading.get_ident() == thread:
                started(happened)

        def on_end(self, _: Any) -> None:
            if threading.get_ident() == thread:
                ended()

    return event.install_listener(kind, Listener())


@cache
def _announce(is_kept: bool) -> None:
    how = "only this once" if is_kept else "set NUMBA_CACHE_DIR to a writable folder to keep it"
    if not _IS_TESTED:
        how = f"every time, since numba {numba.__version__} is untested; {_INSTALL}"
    notify(f"compiling, off the time limit ({how})")


@contextlib.contextmanager
def _blaming_an_untested_numba() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if _IS_TESTED or isinstance(error, MemoryError):
            raise
        raise InputError(
            f"knightboard does not work with numba {numba.__version__}; run {_INSTALL}"
        ) from error
