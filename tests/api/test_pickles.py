"""Pickles name modules, so those that a release wrote must still load after any move."""

import json
import lzma
import pickle
from pathlib import Path

import pytest

import knightboard as kb

SAMPLES = Path(__file__).parents[1] / "formats" / "pickles"
CONTENTS = json.loads((SAMPLES / "contents.json").read_text())


def unpickled(name):
    return pickle.loads((SAMPLES / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", CONTENTS)
def test_a_pickle_opens_whole(name):
    found = {
        key: value.to_dict() if hasattr(value, "to_dict") else vars(value)
        for key, value in unpickled(name).items()
    }
    assert json.loads(json.dumps(found)) == CONTENTS[name]


def test_a_pickled_problem_is_the_same_problem_as_a_new_one():
    for key, problem in unpickled("problems").items():
        fresh = kb.Problem.from_dict(CONTENTS["problems"][key])
        assert (problem, hash(problem), repr(problem)) == (fresh, hash(fresh), repr(fresh))
        assert kb.solve(problem).objective == CONTENTS["results"][key]["objective"]


def test_a_pickled_result_keeps_its_graph():
    assert len(unpickled("results")["recorded klondike"].graph) > 3


def test_a_huge_pickled_solution_opens():
    result = pickle.loads(lzma.decompress((SAMPLES / "packed.pickle.xz").read_bytes()))
    assert len(result.solution) == 317**2 and kb.check(result.problem, result.solution)


def test_pickled_cases_checks_and_comparisons_open(monkeypatch):
    monkeypatch.chdir(SAMPLES.parent)
    old = unpickled("verification")
    (case,) = old["generate"]
    assert kb.check(case.problem, case.expected.solution).objective == case.expected.objective
    assert str(old["verify"]) == str(kb.verify("case.toml", solvers="auto"))
    assert old["crosscheck"].passed == 3
    assert old["load_runs"].to_markdown() == kb.load_runs("comparison").to_markdown()
