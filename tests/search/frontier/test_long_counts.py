"""A count may have more than the 4,300 digits that Python turns into text."""

import csv
from dataclasses import replace

import pytest

import knightboard as kb
from knightboard.support.values import digits, grouped
from knightboard.verification.cases import save_proved

LONG = 7**9000


def test_a_message_shortens_it():
    assert grouped(13311268) == "13,311,268"
    assert grouped(10**5000 + 7) == "100,000,000,000,000...000,000,000,000,007 (5,001 digits)"


def test_a_case_refuses_it(tmp_path):
    counted = replace(kb.count(kb.Tour(kb.Board.empty(3, 4))), count=LONG)
    assert digits(LONG) in counted.to_json()
    with pytest.raises(kb.InputError, match="up to 4,300 digits"):
        save_proved(tmp_path / "case.toml", counted)


@pytest.mark.slow
def test_a_comparison_stores_it_and_verify_confirms_it(tmp_path):
    problem = kb.Tour(kb.Board.empty(3, 9000), closed=True)
    counted = kb.count(problem)
    assert counted.complete and counted.count > 10**4300
    (tmp_path / "count.json").write_text(counted.to_json())
    assert kb.verify(tmp_path / "count.json")
    kb.compare([problem], ["frontier"], count=True, time_limit=100, out=tmp_path / "runs")
    assert kb.load_runs(tmp_path / "runs").to_dataframe()["count"].tolist() == [counted.count]
    with open(tmp_path / "runs" / "runs.csv", encoding="utf-8-sig") as file:
        assert [row["count"] for row in csv.DictReader(file)] == [digits(counted.count)]
