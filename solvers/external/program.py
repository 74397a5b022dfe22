"""A user's solver as a program in any language. No shell is involved."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import threading
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from knightboard.problems.base import Problem
from knightboard.problems.budget import OutOfTime, Run
from knightboard.problems.kinds import KINDS, kind_of
from knightboard.problems.results import Answer
from knightboard.problems.terms.problem import is_varied
from knightboard.solvers.external.base import OwnSolver, SolverCrash, leeway
from knightboard.solvers.external.output import read_output
from knightboard.solvers.external.process import end_group, end_tree, ending, kill_group_on_close
from knightboard.solvers.external.source import files_hash, named_code
from knightboard.support.clock import off_clock
from knightboard.support.errors import InputError, SolverError
from knightboard.support.files import decode
from knightboard.support.stored import FORMAT
from knightboard.support.values import brief

_PLACEHOLDER = re.compile(r"\{(map|start|end|n|seed)\}")
_WATCH_SECONDS = 0.02
_OUTPUT_BYTES, _OUTPUT_BYTES_PER_SIZE = 2**24, 100


class Program(OwnSolver):
    """`cmd:PROGRAM ARGS`. It gets the problem as JSON on standard input, and in placeholders."""

    in_process = False

    def __init__(self, label: str, command: str, folder: str) -> None:
        self.label, self.folder = label, folder
        try:  # a backslash in a Windows path is no escape
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise InputError(f"cannot split the command {brief(command)}: {error}") from None
        if not words:
            raise InputError("cmd: needs a program, as cmd:./solver")
        self.program, self.arguments = _executable(words[0], folder), words[1:]
        self.wanted = {name for word in self.arguments for name in _PLACEHOLDER.findall(word)}

    def seeded(self) -> bool:
        return not self.wanted or "seed" in self.wanted

    def fingerprint(self) -> str:
        words = {part for word in self.arguments for part in (word, word.partition("=")[2])}
        files = filter(os.path.isfile, (os.path.join(self.folder, word) for word in words))
        code = named_code(" ".join(self.arguments), Path(self.folder))
        return shlex.join(self.arguments) + files_hash([self.program, *files, *code], self.folder)

    def refusal(self, problem: Problem) -> str | None:
        if problem.kind not in KINDS:
            return f"{self.label} is a program, and this problem exists only in Python"
        kind = kind_of(problem)
        if why := kind.why_unstorable(problem):
            return f"{self.label} is a program, and this problem {why}, which exists only in Python"
        if is_varied(problem) and (told := sorted(self.wanted & {"map", "n"})):
            return (
                f"{self.label} takes {{{told[0]}}}, which states no constraint and no objective; "
                "leave it out, and read the JSON on standard input"
            )
        known = [*kind.placeholders(problem), "seed"]
        if self.wanted <= set(known):
            return None
        known += ["map"] if kind.write_instance(problem) else []
        if missing := sorted(self.wanted - set(known)):
            has = ", ".join(f"{{{name}}}" for name in known)
            return f"{self.label} asks for {{{missing[0]}}}, but this problem has only {has}"
        return None

    def __call__(self, problem: Problem, run: Run) -> Answer:
        with ExitStack() as stack:
            with off_clock():
                if refusal := self.refusal(problem):
                    raise InputError(refusal)
                words = self._words(problem, run, stack)
                given, out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
                request = {"format": FORMAT, "problem": problem.to_dict(), "seed": run.seed}
                request["time_limit"] = run.budget.time_limit
                given.write(json.dumps(request).encode() + b"\n")
                given.seek(0)
                most = _OUTPUT_BYTES + _OUTPUT_BYTES_PER_SIZE * kind_of(problem).size(problem)
            code = self._execute(words, (given, out, err), run, most)
            with off_clock():
                out.seek(0)
                return self._answer(problem, out.read(most), code, _last_line(err))

    def _words(self, problem: Problem, run: Run, stack: ExitStack) -> list[str]:
        kind = kind_of(problem)
        values = kind.placeholders(problem) | {"seed": str(run.seed)}
        if "map" in self.wanted and (instance := kind.write_instance(problem)):
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="knightboard-"))
            values["map"] = os.path.join(folder, "instance" + instance[0])
            Path(values["map"]).write_text(instance[1], encoding="utf-8")
        return [
            self.program,
            *(_PLACEHOLDER.sub(lambda m: values[m[1]], x) for x in self.arguments),
        ]

    def _execute(self, words: list[str], files: tuple[IO[bytes], ...], run: Run, most: int) -> int:
        """Run to the end, and return the exit code. Files, unlike pipes, never block it."""
        done, overran, limit = threading.Event(), threading.Event(), run.budget.time_limit

        def guard() -> None:
            """End a program that overruns or floods, so that the wait for it need not poll."""
            with suppress(OSError, ValueError):  # the run is over, and its files are closed
                while not done.wait(_WATCH_SECONDS):
                    if limit is not None and run.budget.elapsed() > limit + leeway(limit):
                        overran.set()
                    if overran.is_set() or _size(files[1]) > most:
                        end_tree(process.pid)
                        break
                    if _size(files[2]) > _OUTPUT_BYTES:  # only its last line is of use
                        files[2].seek(0)
                        files[2].truncate()

        with ExitStack() as stack:
            reader, writer = os.pipe()
            stack.callback(os.close, writer)
            stack.callback(os.close, reader)
            try:
                process = subprocess.Popen(
                    words,
                    stdin=files[0],
                    stdout=files[1],
                    stderr=files[2],
                    cwd=self.folder,
                    start_new_session=True,
                    pass_fds=[reader] if os.name == "posix" else [],
                )
            except OSError as error:
                raise SolverCrash(f"{self.label} cannot be started ({error.strerror})") from None
            try:
                kill_group_on_close(reader, process.pid)
                threading.Thread(target=guard, daemon=True).start()
                process.wait()
            finally:
                done.set()
                (end_tree if process.returncode is None else end_group)(process.pid)
                process.wait()
        if overran.is_set():
            raise OutOfTime
        if _size(files[1]) > most:
            raise SolverError(f"{self.label} printed more than {most // 2**20:,} MiB")
        return process.returncode

    def _answer(self, problem: Problem, output: bytes, code: int, complaint: str) -> Answer:
        crash = SolverCrash(f"{self.label} {ending(code)}" + (complaint and f": {complaint}"))
        try:
            answer = read_output(problem, decode(output, "its output"), self.notation)
        except InputError as error:
            if code:
                raise crash from None
            raise SolverError(f"{self.label} gave no readable answer: {error}") from None
        # Many programs say "none exists" or "gave up" with an exit code too.
        if code < 0 or (code and answer.solution is not None):
            raise crash
        return answer


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _last_line(file: IO[bytes]) -> str:
    file.seek(max(_size(file) - 2000, 0))
    last = file.read(2000).strip().rpartition(b"\n")[2]
    with suppress(InputError):  # what is not text says nothing
        return decode(last, "").rpartition("\n")[2].strip()[:300]
    return ""


def _executable(name: str, folder: str) -> str:
    local = os.path.normpath(os.path.join(folder, os.path.expanduser(name)))
    if found := shutil.which(local if os.path.dirname(name) else name):
        return os.path.abspath(found)
    if not os.path.isfile(local):
        raise InputError(f"no program {brief(name)} was found; check its name, or build it first")
    if not os.path.dirname(name):
        raise InputError(f"the program {brief(name)} is not on the PATH; write ./{name}")
    raise InputError(f"{name} is not executable; use chmod +x, or name its interpreter first")
