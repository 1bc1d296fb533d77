"""The admin API's operations on matches and players, across workers."""

import time
from urllib.parse import urlsplit

import jwt
import pytest

from admin_api import administered
from crowd import FIELD, field_with
from web import BareClient

ONE_COIN = field_with({"kind": "coin", "x": 200, "y": 105})


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with administered(tmp_path_factory.mktemp("game"), ONE_COIN, "--threads", 3) as pair:
        yield pair


def playing(crowd, **keys):
    """Returns the client, and its match's path."""
    client = crowd.join(**keys or {"create": True})
    crowd.until(lambda: client.state == "playing")
    return client, f"/matches/{client.welcome['match']}"


def test_matches_are_created_on_every_worker_and_joined_by_their_codes(tmp_path):
    with administered(tmp_path, FIELD, "--threads", 3, "--max-matches", 3) as (crowd, api):
        made = [api.post("/matches", private=private) for private in (True, False, True)]
        assert [(match["private"], match["state"], match["players"]) for match in made] == [
            (True, "lobby", []), (False, "lobby", []), (True, "lobby", [])]
        assert sorted(match["worker"] for match in made) == [0, 1, 2]
        assert api.refusal("POST", "/matches")[:2] == (503, "full")
        assert crowd.join().welcome["match"] == made[1]["code"]
        for match in made:
            client = crowd.join(match=match["code"], name=f"in {match['code']}")
            assert client.port == match["port"]
            assert api.get(f"/matches/{match['code'].lower()}")["players"][-1]["name"] == f"in {match['code']}"
        status = api.get("/status")
        assert (status["matches"], status["players"], status["max_matches"]) == (3, 4, 3)
        assert {worker["port"]: worker["players"] for worker in status["workers"]} == {
            match["port"]: 1 if match["private"] else 2 for match in made}


def test_an_empty_match_waits_for_as_long_as_it_was_asked_to(running):
    crowd, api = running
    patient, hasty = (f"/matches/{api.post('/matches', private=True, wait_s=wait)['code']}" for wait in (600, 1))
    crowd.until(lambda: api.request("GET", hasty).status == 404)
    assert api.get(patient)["state"] == "lobby"


def test_pages_of_matches_skip_none_though_earlier_ones_close(tmp_path):
    with administered(tmp_path, FIELD, "--threads", 3) as (_, api):
        codes = sorted(api.post("/matches", private=True)["code"] for _ in range(9))
        seen, page = [], {"next": None}
        for _ in range(3):
            page = api.get("/matches?limit=3" + (f"&after={page['next']}" if seen else ""))
            seen += [match["code"] for match in page["matches"]]
            api.post(f"/matches/{seen[-1]}/end")
        assert (seen, page["next"]) == (codes, None)


def test_a_match_shows_its_players_as_they_are(tmp_path):
    name = '<b>"Åsa"\\'
    with administered(tmp_path, ONE_COIN | {"teams": ["red", "blue"]}, "--bots", 1, "--silence-timeout", 1) as pair:
        crowd, api = pair
        client, path = playing(crowd, name=name)
        crowd.join(match=client.welcome["match"], spectate=True)
        client.move = (1, 0)
        scorer = crowd.until(lambda: next((each for each in client.entities.values() if each.score == 10), None))
        match = api.get(path)
        person, bot = match["players"]
        assert person == {"id": client.me.id, "name": name, "account": None, "team": "red", "score": client.me.score,
                          "away": False, "bot": False}
        assert (bot["name"], bot["team"], bot["bot"]) == ("Bot 1", "blue", True)
        assert [each["id"] for each in match["players"] if each["score"] == 10] == [scorer.id]
        assert (match["people"], match["bots"], match["spectators"]) == (1, 1, 1) and match["played_ms"] > 0
        assert api.refusal("POST", f"{path}/players/{bot['id']}/kick")[:2] == (409, "is_bot")

        crowd.running.remove(client)
        crowd.until(lambda: api.get(path)["players"][0]["away"])
        api.post(f"{path}/players/{person['id']}/kick")
        assert crowd.refusal(match=match["code"], resume=client.welcome["resume"])[0] == "kicked"


def test_a_pause_holds_against_the_leader_until_the_host_resumes(running):
    crowd, api = running
    client, path = playing(crowd)
    paused = api.post(f"{path}/pause")
    assert (paused["state"], paused["held"]) == ("paused", True)
    crowd.until(lambda: client.state == "paused")
    client.send("pause", on=False)
    crowd.play_ticks(client, 12)
    assert api.post(f"{path}/pause") == paused
    resumed = api.post(f"{path}/resume")
    assert (resumed["state"], resumed["held"]) == ("playing", False)
    crowd.until(lambda: client.state == "playing")
    client.send("pause", on=True)
    crowd.until(lambda: client.state == "paused")
    assert api.post(f"{path}/resume")["state"] == "playing"


def test_a_resume_straight_after_a_pause_is_not_lost(running):
    crowd, api = running
    _, path = playing(crowd)
    for _ in range(5):
        assert [api.post(f"{path}/{verb}")["state"] for verb in ("pause", "resume")] == ["paused", "playing"]


@pytest.mark.parametrize("verb", ["pause", "resume"])
def test_a_lobby_has_no_round_to_pause(running, verb):
    _, api = running
    code = api.post("/matches", private=True)["code"]
    assert api.refusal("POST", f"/matches/{code}/{verb}") == (
        409, "not_in_round", "no round is running: the state is lobby")


@pytest.mark.parametrize("body, told", [({}, "the host ended the match"), ({"reason": "100% é %s"}, "100% é %s")])
def test_ending_a_match_tells_everyone_in_it_why(running, body, told):
    crowd, api = running
    (client, path), (_, other) = playing(crowd), playing(crowd)
    spectator = crowd.join(match=client.welcome["match"], spectate=True)
    browser = BareClient(crowd.server).join(match=client.welcome["match"])
    assert len(api.post(f"{path}/end", **body)["players"]) == 2
    assert crowd.bye_of(client) == crowd.bye_of(spectator) == ("match_closed", told)
    assert browser.expect("bye")["reason"] == told
    assert api.refusal("POST", f"{path}/end")[:2] == (404, "no_such_match")
    assert api.get(other)["state"] == "playing"


def test_a_kick_removes_only_that_player(running):
    crowd, api = running
    stayer, path = playing(crowd, create=True, name="Stays")
    goer = crowd.join(match=stayer.welcome["match"], name="Goes")
    kick = f"{path}/players/{goer.setup['id']}/kick"
    assert api.post(kick, reason="be kind")["name"] == "Goes"
    assert crowd.bye_of(goer) == ("kicked", "be kind")
    assert [player["name"] for player in api.get(path)["players"]] == ["Stays"]
    for missing in kick, f"{path}/players/x/kick":
        assert api.refusal("POST", missing)[:2] == (404, "no_such_player")


def test_a_match_whose_first_player_is_on_the_way_can_be_seen_but_not_changed(tmp_path):
    with administered(tmp_path, FIELD, "--threads", 2) as (crowd, api):
        crowd.join(create=True)
        dawdler = crowd.connect(create=True)
        dawdler.take_control = lambda redirect: None
        match = crowd.until(lambda: next((each for each in api.get("/matches")["matches"] if each["worker"]), None))
        assert api.get(f"/matches/{match['code']}")["players"] == []
        assert api.refusal("POST", f"/matches/{match['code']}/end")[:2] == (409, "not_started")


def test_a_link_to_watch_has_no_token_where_none_is_needed(running):
    _, api = running
    code = api.post("/matches", private=True)["code"]
    assert api.post(f"/matches/{code}/watch") == {"link": f"/?match={code}&spectate", "token": None, "expires_at": None}


def test_a_token_to_watch_admits_one_spectator_to_that_match(tmp_path):
    (tmp_path / "secret").write_text("s" * 32)
    with administered(tmp_path, FIELD, "--secret-file", tmp_path / "secret", "--threads", 3) as (crowd, api):
        code = [api.post("/matches", private=True)["code"] for _ in range(2)][1]
        watch = api.post(f"/matches/{code}/watch")
        assert urlsplit(watch["link"]).fragment == f"token={watch['token']}"
        crowd.join_sdk(token=watch["token"])
        match = api.get(f"/matches/{code}")
        assert (match["people"], match["spectators"], api.get("/status")["needs_tokens"]) == (0, 1, True)
        assert crowd.closing_of(crowd.connect_sdk(token=watch["token"]))[0] == "token_reused"


def test_a_player_has_the_account_that_its_token_named(tmp_path):
    (tmp_path / "secret").write_text("s" * 32)
    with administered(tmp_path, FIELD, "--secret-file", tmp_path / "secret") as (crowd, api):
        code = api.post("/matches", private=True)["code"]
        claims = {"sub": "account-7", "name": "Ann", "match": code, "exp": int(time.time()) + 600}
        crowd.join_sdk(token=jwt.encode(claims, "s" * 32))
        [player] = api.get(f"/matches/{code}")["players"]
        assert (player["name"], player["account"]) == ("Ann", "account-7")


def test_draining_warns_players_refuses_new_matches_and_ends_with_the_last(tmp_path):
    with administered(tmp_path, FIELD, "--threads", 3) as (crowd, api):
        client, path = playing(crowd)
        assert crowd.server.request("GET", "/readyz").status == 200
        assert api.post("/drain")["draining"] and api.post("/drain")["draining"]
        assert crowd.until(lambda: client.notice)["code"] == "draining"
        assert api.refusal("POST", "/matches")[:2] == (503, "draining")
        assert [crowd.server.request("GET", probe).status for probe in ("/healthz", "/readyz")] == [200, 503]
        assert crowd.server.metrics()["tickbox_draining"] == 1
        api.post(f"{path}/end")
        crowd.until(lambda: crowd.server.process.poll() is not None)
