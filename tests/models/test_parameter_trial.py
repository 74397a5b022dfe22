"""CP-SAT's parameters never make a count or a proof false."""

import parameter_trial as trial
import pytest

import knightboard as kb
from knightboard.models import cpsat
from knightboard.models.listing_parameters import SAFE_WHEN_LISTING

UNSAFE = [
    "fill_tightened_domains_in_response=true",
    "use_probing_search=true",
    "check_drat_proof=true",
    'filter_subsolvers=["probing"]',
    "cut_level=1 use_probing_search: true",
]


@pytest.mark.parametrize("problem", [kb.Queens(6), kb.Tour(kb.Board.empty(3, 4))])
@pytest.mark.parametrize("option", UNSAFE)
def test_an_unsafe_parameter_is_refused_by_name(problem, option):
    for job in (kb.count, lambda *arguments: list(kb.solutions(*arguments))):
        with pytest.raises(kb.InputError, match="is not safe") as caught:
            job(problem, f"cpsat,{option}")
        assert str(caught.value).split()[3] in option


@pytest.mark.parametrize(
    "options",
    [
        "use_probing_search=false,symmetry_level=0",
        "use_symmetry_in_lp=true,linearization_level=3,add_lp_constraints_lazily=false",
    ],
)
def test_other_parameters_count_rightly(options):
    count = kb.count(kb.Queens(8), f"cpsat,{options}")
    assert (count.count, count.complete) == (92, True)


@pytest.mark.parametrize("log", ["check_lrat_proof", "output_lrat_proof", "output_drat_proof"])
def test_a_proof_log_does_not_abort_a_count(log, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    count = kb.count(kb.Queens(6), f"cpsat,{log}=true,linearization_level=2")
    assert (count.count, count.complete) == (4, True)


def test_a_repeat_is_never_counted_or_listed(monkeypatch):
    monkeypatch.setattr(cpsat, "require_safe", lambda *_, **__: None)
    listed, solver = [], "cpsat,use_probing_search=true"
    with pytest.raises(kb.SolverError, match="twice"):
        kb.count(kb.Queens(6), solver, time_limit=20)
    with pytest.raises(kb.SolverError, match="twice"):
        listed.extend(map(tuple, kb.solutions(kb.Queens(6), solver, time_limit=20)))
    assert 0 < len(listed) == len(set(listed))


@pytest.mark.parametrize(
    ("options", "threads"),
    [
        ("cut_max_active_count_value=0", 1),
        ("check_drat_proof=true,interleave_search=true", 1),
        ("output_drat_proof=true", 2),
    ],
)
def test_what_aborts_the_process_is_refused(options, threads):
    with pytest.raises(kb.InputError, match="aborts"):
        kb.solve(kb.Queens(6), f"cpsat,{options}", threads=threads)


@pytest.mark.slow
@pytest.mark.parametrize("name", trial.FIELDS)
def test_the_trial_of_one_parameter(name):
    jobs = {job for parameters in trial.tries(name) for job, _, _ in trial.faults(parameters)}
    may_abort = name in ("cut_max_active_count_value", "check_drat_proof", "output_drat_proof")
    assert may_abort or "solving" not in jobs  # the values that abort are refused
    assert name not in SAFE_WHEN_LISTING or "listing" not in jobs


@pytest.mark.slow
def test_the_trial_sees_a_miscount():
    assert list(trial.faults({"fill_tightened_domains_in_response": True}))


@pytest.mark.slow
def test_the_trial_of_mixes():
    assert [x for mix in trial.mixes(SAFE_WHEN_LISTING, 60) for x in trial.faults(mix)] == []
