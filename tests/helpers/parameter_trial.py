"""Try CP-SAT's parameters, past our own refusals, on problems whose answers are known.

`python parameter_trial.py [NAME...]` prints a line of JSON for each value of each parameter, with
what went wrong in listing and in solving. Each try has a process of its own, as some abort.
"""

import json
import os
import resource
import signal
import sys
import tempfile
from functools import cache
from random import Random

from ortools.sat import sat_parameters_pb2
from ortools.sat.python import cp_model

import knightboard as kb
from knightboard.models import cpsat
from knightboard.problems.budget import Budget, Run

FIELDS = sat_parameters_pb2.SatParameters.DESCRIPTOR.fields_by_name
SECONDS = 2
# Some faults need company: a linear relaxation, or subsolvers that take turns on one worker.
COMPANY = [{}, {"linearization_level": 2}, {"interleave_search": True}]
LISTED = [
    kb.Queens(3),
    kb.Queens(6),
    kb.Queens(8),
    kb.Queens(8, placed=[(3, 1)], blocked=[(0, 0), (5, 6)]),
    kb.Queens(10, piece="amaze"),
    kb.Tour(kb.Board.empty(3, 4)),
    kb.Tour(kb.Board.empty(5), start=(2, 2)),
    kb.Tour(kb.Board.empty(5, 6), closed=True),
    kb.Tour(kb.Board.empty(3, 10), closed=True),
    kb.Tour(kb.Board.empty(4, 5), start=(0, 0), clues={(1, 2): 2}),
]
SOLVED = [
    kb.Queens(6),
    kb.Tour(kb.Board.empty(3, 5)),
    kb.ShortestPath(kb.terrain_map(6, seed=1)),
    kb.LongestPath(kb.Board.empty(4), (0, 0), (3, 3)),
    kb.LongestPath(kb.terrain_map(5, seed=2), maximize="cost"),
    kb.LongestPath(kb.Board.empty(5), (0, 0), (1, 2), maximize="moves"),
    kb.LongestPath(kb.terrain_map(6, seed=3), maximize="cost"),
]
# These take too long for every number, so only switches and mixes meet them.
LISTED_TOO = [kb.Queens(9), kb.Tour(kb.Board.empty(5), start=(0, 0), clues={(4, 4): 9})]
SOLVED_TOO = [
    kb.Tour(kb.Board.empty(4, 6), closed=True),
    kb.ShortestPath(kb.terrain_map(10, seed=4)),
    kb.LongestPath(kb.terrain_map(7, seed=5), maximize="cost"),
]
SUBSOLVERS = ["[]", '["no_lp"]', '["probing"]', '["core", "max_lp", "quick_restart"]']
TEXTS = {
    "default_restart_algorithms": ["NO_RESTART", "FIXED_RESTART", "LUBY_RESTART"],
    "subsolver_params": ['{name: "main" use_probing_search: true}', '{name: "x" cut_level: 0}'],
} | {name: SUBSOLVERS[1:] for name in FIELDS if name.endswith("subsolvers") and "num" not in name}


def values(name):
    """Every other choice, or numbers at both extremes and in between."""
    field = FIELDS[name]
    if name in TEXTS:
        return TEXTS[name]
    if field.enum_type:
        return [x.name for x in field.enum_type.values if x.number != field.default_value]
    choices = {
        field.TYPE_BOOL: [False, True],
        field.TYPE_STRING: ["x"],
        field.TYPE_DOUBLE: [0.0, 0.5, 1.0, 1e6],
    }.get(field.type, [0, 1, 2, 3, 10**6] if "level" in name else [0, 1, 3, 10**6])
    if name in ("num_workers", "num_search_workers"):
        choices = [1, 2, 8]
    return [x for x in choices if x != field.default_value]


def tries(name):
    for value in values(name):
        for company in [{}] if is_number({name: value}) else COMPANY:
            yield company | {name: value}


def mixes(names, number, size=25):
    """Random sets of these parameters, at values that let a count finish."""
    random, model, usable = Random(1), kb.model(kb.Queens(6)), {}
    for name in sorted(names):
        for value in values(name) if name != "cut_max_active_count_value" else [1.0]:
            solver = cpsat._solver(Run(0, 1, Budget(SECONDS)), {name: value}, enumerate_all=True)
            if (
                "log" not in name
                and "rat_" not in name
                and solver.solve(model.cp) == cp_model.OPTIMAL
            ):
                usable.setdefault(name, []).append(value)
    for _ in range(number):
        yield {name: random.choice(usable[name]) for name in random.sample(list(usable), size)}


def is_number(parameters):
    (name, value), *others = parameters.items()
    return not others and type(value) in (int, float) and "level" not in name


@cache
def known(few):
    """The models, with the answers of the native solvers."""
    listed = [(kb.model(x), kb.count(x).count) for x in LISTED + ([] if few else LISTED_TOO)]
    for model, _ in listed:
        if isinstance(model.problem, kb.Tour):
            model._keep_one_way()
    return listed, [(kb.model(x), kb.solve(x)) for x in SOLVED + ([] if few else SOLVED_TOO)]


class Listing(cp_model.CpSolverSolutionCallback):
    def __init__(self, model):
        super().__init__()
        self.model, self.seen, self.fault = model, set(), None

    def on_solution_callback(self):
        solution = tuple(self.model._read(self.value))
        if solution in self.seen or not kb.check(self.model.problem, solution):
            self.fault = "a repeat" if solution in self.seen else "an invalid solution"
            self.stop_search()
        self.seen.add(solution)


def listing_fault(parameters):
    for model, truth in known(is_number(parameters))[0]:
        solver = cpsat._solver(Run(0, 1, Budget(SECONDS)), parameters, enumerate_all=True)
        listing = Listing(model)
        status = solver.solve(model.cp, listing)
        complete = status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
        if listing.fault or (complete and len(listing.seen) != truth):
            return f"{model.problem!r:.40}: {listing.fault or len(listing.seen)}, not {truth}"
        if not complete and solver.wall_time > SECONDS * 0.9:
            break  # it would spend the time limit on the others too
    return None


def solving_fault(parameters):
    for model, truth in known(is_number(parameters))[1]:
        run = Run(0, 1, Budget(SECONDS))
        solver = cpsat._solver(run, {**model._parameters, **parameters}, enumerate_all=False)
        status = solver.solve(model.cp)
        if status == cp_model.INFEASIBLE and truth:
            return f"{model.problem.kind}: infeasible"
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            if not kb.check(model.problem, model._read(solver.value)):
                return f"{model.problem.kind}: an invalid solution"
            sign = -1 if model.problem.kind == "longest" else 1
            if truth.objective and sign * (solver.best_objective_bound - truth.objective) > 1e-6:
                return f"{model.problem.kind}: the bound {solver.best_objective_bound}"
        elif solver.wall_time > SECONDS * 0.9:
            break
    return None


def apart(function, parameters):
    """What `function` finds wrong, in a child whose files and log are thrown away."""
    known(is_number(parameters))
    reader, writer = os.pipe()
    with tempfile.TemporaryDirectory() as folder:
        if (child := os.fork()) == 0:
            try:
                os.chdir(folder)
                cpsat.require_safe = lambda *_, **__: None
                for stream in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                resource.setrlimit(resource.RLIMIT_CPU, (3 * SECONDS, 3 * SECONDS))
                os.write(writer, (function(parameters) or "").encode())
            except Exception as error:
                os.write(writer, repr(error)[:200].encode())
            finally:
                os._exit(0)
        os.close(writer)
        with open(reader) as pipe:
            fault = pipe.read()
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code == -signal.SIGKILL:  # out of CPU time, having claimed nothing
        return None
    return f"ended by signal {-code}" if code else fault or None


def faults(parameters):
    """What goes wrong in each job, with the fewest of these parameters that still do it."""
    for job, function in (("listing", listing_fault), ("solving", solving_fault)):
        if fault := apart(function, culprits := parameters):
            for name in parameters:
                fewer = {key: x for key, x in culprits.items() if key != name}
                if fewer and (again := apart(function, fewer)):
                    fault, culprits = again, fewer
            yield job, culprits, fault


def report(parameters):
    print(json.dumps({"parameters": parameters, "faults": list(faults(parameters))}), flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or FIELDS:
        for parameters in tries(name):
            report(parameters)
