"""The inside of a worker process: it takes tasks from a pipe, one at a time."""

import contextlib
import os
import pickle
import signal
import sys
import threading
from dataclasses import replace
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

from knightboard.problems.reading.notations import notation_text
from knightboard.solvers.external.base import OwnSolver
from knightboard.solvers.external.function import describe
from knightboard.solvers.external.process import end_tree, kill_group_on_close
from knightboard.support import notices
from knightboard.support.errors import InputError
from knightboard.support.stored import flat
from knightboard.workers.attempt import attempt
from knightboard.workers.meter import Meter, SharedReading
from knightboard.workers.task import Row, Task, empty_row
from knightboard.workers.warm_up import WARM_UP_SECONDS, ImportsOffClock, is_cold, warm_up


def serve(pipe: Connection, lifeline: Connection, shared_path: str) -> None:
    """Answer each request with a row, perhaps after some notices."""
    shared = SharedReading(shared_path)
    shared.unlink()
    _detach(lifeline)
    pid, sending = os.getpid(), threading.Lock()

    def send(message: Any) -> None:
        if os.getpid() == pid:  # a solver's forked child must not speak for it
            with sending:
                pipe.send_bytes(pickle.dumps(message))

    notices.listeners.append(send)
    meter = Meter(shared)
    sys.meta_path.insert(0, ImportsOffClock())
    problem, solver, loaded = b"", b"", None
    with contextlib.suppress(EOFError, OSError):
        while os.getpid() == pid:
            new_problem, new_solver, label, settings = pickle.loads(pipe.recv_bytes())
            problem = new_problem or problem
            solver, loaded = (new_solver, None) if new_solver else (solver, loaded)
            try:
                if loaded is None:
                    loaded = _load(solver)
                # Unpickled for each run, so that none finds what another has cached on it.
                task = Task(pickle.loads(problem), loaded, *settings)
            except (Exception, SystemExit) as error:
                known = isinstance(error, InputError)
                message = str(error) if known else f"{label} cannot be loaded: {describe(error)}"
                blank: Any = None
                send(empty_row(Task(blank, None, *settings), label, "crashed", message, 0.0))
            else:
                send(_answer(task, problem, label, meter))
    os._exit(0)


def _load(pickled: bytes) -> Any:
    solver = pickle.loads(pickled)
    if isinstance(solver, OwnSolver) and solver.in_process:
        if os.path.isdir(solver.folder):  # on another machine it may not be
            os.chdir(solver.folder)
        solver.folder = os.getcwd()
        sys.dont_write_bytecode = True  # cached bytecode can outlive a quick edit of its source
        solver.load()
    return solver


def _answer(task: Task, problem: bytes, label: str, meter: Meter) -> Row:
    if task.probe:
        notation = task.solver.notation
        code = task.solver.fingerprint() + ("" if notation is None else notation_text(notation))
        facts: Row = {"seeded": task.solver.seeded(), "fingerprint": code}
        facts["options"] = flat(task.solver.options())
        return empty_row(task, label, "ok", None, 0.0) | facts
    if is_cold(task):
        limit = min(task.time_limit or WARM_UP_SECONDS, WARM_UP_SECONDS)
        row = meter.measure(task, limit, partial(warm_up, task, label))
        if row["outcome"] == "memory":  # the same peak, reached again, would not show
            return row
        task = replace(task, problem=pickle.loads(problem))
    return meter.measure(task, task.time_limit, partial(attempt, task, label))


def _detach(lifeline: Connection) -> None:
    """Leave the terminal to the parent, and end when the parent does."""
    if sys.platform != "win32":
        os.setsid()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # drops a Ctrl-C that came during start-up
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        kill_group_on_close(lifeline.fileno(), os.getpid())
    signal.signal(signal.SIGINT, signal.SIG_IGN if sys.platform == "win32" else signal.SIG_DFL)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)

    def watch() -> None:
        with contextlib.suppress(EOFError, OSError):
            lifeline.recv_bytes()
        end_tree(os.getpid())
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
