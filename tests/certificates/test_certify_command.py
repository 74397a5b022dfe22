"""`--certify`, and what `verify` makes of a stored result with and without a certificate."""

import json
from pathlib import Path

import pytest

import knightboard as kb
from knightboard.verification import stored_claims


def test_verify_checks_the_certificate_and_solves_nothing(cli, monkeypatch):
    code, out, _ = cli("longest", "6", "--certify", "--save", "r.json")
    assert code == 0 and "a certificate of the type 'cases'" in out
    monkeypatch.setattr(stored_claims, "Task", None)
    code, out, _ = cli("verify", "r.json")
    assert code == 0 and "proved by its certificate" in out


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"certificate": {"type": "potentials", "potentials": []}}, "must have 5 entries, not 0"),
        ({"certificate": {"type": "magic"}}, "unknown type 'magic'"),
        ({"certificate": 7}, "must be a table"),
        ({"status": "infeasible", "solution": None, "objective": None}, "not that there is no"),
    ],
)
def test_a_wrong_certificate_fails(change, reason, cli):
    stored = json.loads(cli("path", "5", "--certify", "--json").out)
    Path("r.json").write_text(json.dumps(stored | change))
    code, out, _ = cli("verify", "r.json")
    assert code == 1 and "FAILED r.json" in out and reason in out


def test_the_output_says_why_there_is_none(cli):
    code, out, _ = cli("tour", "3x8", "--closed", "--certify")
    assert code == 1 and "no certificate; the claim rests on a cited theorem" in out
    code, out, error = cli("queens", "3", "--certify", "--json")
    assert code == 1 and "certificate" not in json.loads(out) and "rests on search" in error
    assert "certificate" not in cli("queens", "3").out


def test_only_a_result_can_be_certified(cli):
    code, _, error = cli("queens", "6", "--certify", "--count")
    assert code == 2 and "--certify has no use with --count" in error
    code, _, error = cli("tour", "4", "--certify", "--explain", "--json")
    assert code == 2 and "add --save" in error


@pytest.mark.parametrize(
    ("author", "stats", "witness", "ending"),
    [
        ("auto", {}, "backtracking", ", which shares the code of the proof with auto"),
        ("auto", {}, "cpsat", ""),
        ("auto", {"workers": 1}, "cpsat", ", which shares the code of the proof with auto"),
        ("cpsat,linearization_level=2", {"workers": 1}, "auto", ""),
        ("backtracking", {}, "backtracking", ", which shares the proof: it made the claim"),
        ("mine.py:solve", {}, "auto", ""),
    ],
)
def test_a_confirmation_says_when_it_shares_the_proof(author, stats, witness, ending):
    stored = kb.solve(kb.LongestPath(kb.Board.empty(3))).to_dict()
    claim = stored_claims.read_claim(stored | {"solver": author, "stats": stats}, "r.json")
    again = {"solver": witness, "stats": {"workers": 1} if witness == "cpsat" else {}}
    assert stored_claims._confirmed(claim, again) == f"confirmed by {witness}{ending}"


@pytest.mark.slow
def test_verify_says_so_too(cli):
    cli("queens", "3", "--save", "r.json")
    assert "confirmed by backtracking, which shares the code" in cli("verify", "r.json").out
