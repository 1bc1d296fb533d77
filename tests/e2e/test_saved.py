"""Saved players in --data: when they are stored, one account in two places, and the admin API."""

import json
import shutil
import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from crowd import hosted
from programs import ROOT
from saving import BANK, bank
from tokens import mint

PLAYER_WON = 1


def run_sql(data, sql):
    with closing(sqlite3.connect(data / "results.sqlite", timeout=30, isolation_level=None)) as database:
        return database.execute(sql).fetchall()


def stored(data):
    return {account: json.loads(value) for account, value in run_sql(data, "SELECT account, value FROM saved")}


def test_a_value_survives_leaving_and_a_restart_with_what_the_leave_rule_adds(tmp_path):
    account = "Zoë'; DROP TABLE saved;--/?&"
    with bank(tmp_path, "--data", tmp_path, "--threads", 2) as crowd:
        client, stays = crowd.enter(account), crowd.enter("bea")
        assert client.me.values == {"gold": 0, "account": account}
        crowd.earn(client, 5)
        client.send("message", name="tip", data=2)
        crowd.leave(client)
        assert crowd.gold_of(account) == 7
        crowd.earn(stays, 1)
        crowd.earn(stays, 2)
    with bank(tmp_path, "--data", tmp_path) as crowd:
        assert [crowd.gold_of(who) for who in (account, "bea", "new")] == [7, 3, 0]
    assert stored(tmp_path) == {account: {"gold": 7}, "bea": {"gold": 3}}


def test_a_change_is_stored_while_the_player_stays(tmp_path):
    with bank(tmp_path, "--data", tmp_path) as crowd:
        crowd.earn(crowd.enter("ann"), 4)
        crowd.until(lambda: stored(tmp_path) == {"ann": {"gold": 4}})


def test_a_told_result_has_its_saved_values_after_a_kill(tmp_path):
    for visit in range(4):
        with bank(tmp_path, "--data", tmp_path) as crowd:
            client = crowd.enter("ann", create=True)
            assert client.me.values["gold"] == 10 * visit
            crowd.earn(client, 10, "win")
            crowd.until(lambda: client.round.outcome == PLAYER_WON)
            crowd.kill()


@pytest.mark.parametrize("value, cause", [("{oops", "not JSON"), ("[1]", "expected an object"),
                                          (json.dumps({"a": "x" * 40000}), "past the limit")],
                         ids=lambda text: text[:8])
def test_a_value_that_cannot_be_read_refuses_the_join_and_is_left_alone(tmp_path, value, cause):
    with bank(tmp_path, "--data", tmp_path, "--threads", 2) as crowd:
        run_sql(tmp_path, f"INSERT INTO saved VALUES ('bank', 'ann', 'r', '{value}', 0)")
        crowd.enter("bea")
        token = mint(sub="ann")
        assert crowd.bye_of(crowd.ask("ann", token, create=True))[0] == "load_failed"
        crowd.until_logged(cause)
        assert run_sql(tmp_path, "SELECT value FROM saved") == [(value,)]
        run_sql(tmp_path, """UPDATE saved SET value = '{"gold": 9}'""")
        assert crowd.enter("ann", token=token).me.values["gold"] == 9


def test_a_value_past_the_limit_names_it_and_costs_nobody_what_they_had(tmp_path):
    with bank(tmp_path, "--data", tmp_path) as crowd:
        hoarder, other = crowd.enter("ann"), crowd.enter("bea")
        crowd.earn(hoarder, 1)
        crowd.until(lambda: stored(tmp_path))
        crowd.earn(other, 2)
        hoarder.send("message", name="hoard")
        assert "past the limit of 32768 bytes" in crowd.bye_of(other)[1]
    assert stored(tmp_path) == {"ann": {"gold": 1}, "bea": {"gold": 2}}


def test_an_account_has_one_seat_in_a_match(tmp_path):
    with bank(tmp_path, "--data", tmp_path) as crowd:
        first = crowd.enter("ann")
        crowd.earn(first, 3)
        second = crowd.enter("ann")
        assert crowd.bye_of(first)[0] == "joined_elsewhere"
        assert (second.setup["id"], second.me.values["gold"], second.round.players) == (first.setup["id"], 3, 1)
        stale = crowd.ask("ann", match=first.welcome["match"], resume=first.welcome["resume"])
        assert crowd.bye_of(stale)[0] == "cannot_resume"
        crowd.earn(second, 1, "win")
        crowd.until(lambda: second.round.outcome == PLAYER_WON)
        crowd.until(lambda: second.events_of("state"))
        assert run_sql(tmp_path, "SELECT who, wins FROM totals") == [("ann", 1)]
        assert crowd.api.get("/matches")["matches"][0]["people"] == 1


def test_another_match_gets_the_account_once_the_first_has_stored_it(tmp_path):
    with bank(tmp_path, "--data", tmp_path, "--threads", 2) as crowd:
        first = crowd.enter("ann")
        crowd.earn(first, 3)
        first.send("message", name="tip", data=4)
        crowd.until(lambda: first.me.values.get("tip"))
        second = crowd.enter("ann", create=True)
        assert (crowd.bye_of(first)[0], second.me.values["gold"]) == ("joined_elsewhere", 7)
        assert crowd.server.metrics()["tickbox_saved_refused_total"] == 0


def test_the_admin_api_reads_and_deletes_and_a_seat_cannot_write_back(tmp_path):
    account = "a/b &ö"
    path = f"/saved?account={quote(account, safe='')}"
    with bank(tmp_path, "--data", tmp_path) as crowd:
        assert crowd.api.get(path)["saved"] is None
        client = crowd.enter(account)
        crowd.earn(client, 6)
        crowd.until(lambda: crowd.api.get(path)["saved"] == {"gold": 6})
        assert crowd.api.get(path + "&game=other")["saved"] is None
        assert crowd.api.call("DELETE", path)["saved"] is None
        crowd.earn(client, 1)
        assert crowd.bye_of(client) == ("saved_elsewhere", "your account's saved data has been deleted")
        assert (crowd.gold_of(account), crowd.api.get(path)["refused"]) == (0, [])
        assert crowd.api.refusal("GET", "/saved")[:2] == (400, "bad_request")


def test_the_log_says_why_nothing_is_kept(tmp_path):
    with bank(tmp_path) as crowd:
        crowd.enter("ann")
        crowd.until_logged("give --data or --backend")
    with hosted(tmp_path, BANK, "--data", tmp_path) as crowd:
        crowd.join()
        crowd.until_logged("account comes from a join token")


@pytest.mark.parametrize("sample, gold, rounds", [("results-1.sqlite", 0, 2), ("results-2.sqlite", 10, 1)])
def test_each_format_opens_whole_and_takes_saved_values(tmp_path, sample, gold, rounds):
    shutil.copy(ROOT / "tests/samples" / sample, tmp_path / "results.sqlite")
    with bank(tmp_path, "--data", tmp_path) as crowd:
        assert len(crowd.api.get("/results")["results"]) == rounds
        crowd.earn(crowd.enter("ann"), 1)
    assert stored(tmp_path) == {"ann": {"gold": gold + 1}}
