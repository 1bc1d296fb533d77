"""How tests/bench/run judges its measurements. Taking them is no part of the tests."""

import sys

import pytest

from programs import ROOT

sys.path.append(str(ROOT / "tests/bench"))

from contestants import GAMES, Sample  # noqa: E402
from table import MEASURES, ROWS, Row, judge  # noqa: E402


def result(row, ours, theirs, doubts=()):
    samples = {"ours": [Sample({"cpu_us": value}) for value in ours],
               "theirs": [Sample({"cpu_us": value}, list(doubts)) for value in theirs]}
    cells, sound = judge(row, samples)
    return cells[-1], sound


def test_the_rows_use_every_measurement_and_no_other():
    assert {name for row in ROWS for name in (row.subject, row.peer) if name} == set(MEASURES)


def test_the_arenas_differ_only_in_their_players():
    plain, controlled = ((GAMES[game] / "game.lua").read_text().splitlines()[1:] for game in ("arena", "controlled"))
    assert {line.split()[0] for line in set(plain) ^ set(controlled)} == {"player", "buttons"}


def test_a_ratio_is_of_the_medians():
    row = Row("cpu", "cpu_us", "ours", "theirs", 1.25)
    assert result(row, [5, 5, 99], [1, 4, 4]) == ("met", True)
    assert result(row, [1, 5.1, 5.1], [4, 4, 99]) == ("MISSED", False)


@pytest.mark.parametrize("ours, theirs, met", [(0.5, 0, True), (3, 3, True), (1, 0, False), (3, 2, False)])
def test_either_of_two_targets_will_do(ours, theirs, met):
    assert result(Row("late", "cpu_us", "ours", "theirs", 1, under=1), [ours], [theirs])[1] == met


def test_a_doubt_about_the_peer_flags_the_row():
    assert result(Row("cpu", "cpu_us", "ours", "theirs", 2), [1], [1], ["busy"]) == ("met, FLAGGED", False)
