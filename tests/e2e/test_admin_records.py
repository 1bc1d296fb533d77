"""Results, the leaderboard and replays, through the admin API."""

from urllib.parse import quote

import pytest

from admin_api import administered
from crowd import field_with
from serving import wait_until

COIN = {"kind": "coin", "x": 200, "y": 105}
ONE_COIN = field_with(COIN, round={"countdown": 0, "score_to_win": 10, "restart": 600})
ODD_NAME = "a+b &c=d/'é%"


def win_a_round(crowd, name):
    client = crowd.join(create=True, name=name)
    client.move = (1, 0)
    crowd.until(lambda: client.state == "game_over" and client.round.winner)
    return client.welcome["match"]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Yields the API, and the matches' codes with the newest first."""
    folder = tmp_path_factory.mktemp("game")
    with administered(folder, ONE_COIN, "--threads", 3, "--data", folder / "data") as (crowd, api):
        yield api, [win_a_round(crowd, name) for name in ("Ann", ODD_NAME, "Ann")][::-1]


def test_results_come_newest_first_and_each_by_its_id(played):
    api, codes = played
    page = api.get("/results")
    assert [(each["match"], each["winner"]) for each in page["results"]] == list(zip(codes, ["Ann", ODD_NAME, "Ann"]))
    assert page["next"] is None
    assert api.get(f"/results/{page['results'][1]['id']}") == page["results"][1]
    for missing in "nothing", "%ff'":
        assert api.refusal("GET", f"/results/{missing}")[:2] == (404, "no_such_result")
    assert api.server.metrics()["tickbox_results_stored_total"] == 3


def test_results_can_be_those_of_one_match_or_player(played):
    api, codes = played
    for query, wanted in [(f"match={codes[2]}", codes[2:]), (f"player={quote(ODD_NAME, safe='')}", codes[1:2]),
                          ("player=Ann", codes[::2]), (f"player=Ann&match={codes[1]}", [])]:
        assert [each["match"] for each in api.get(f"/results?{query}")["results"]] == wanted


def test_the_leaderboard_adds_up_rounds(played):
    api, _ = played
    ann = {"rank": 1, "player": None, "name": "Ann", "rounds": 2, "wins": 2, "score": 20, "best": 10}
    assert api.get("/leaderboard?limit=1&order=score")["leaderboard"] == [ann]
    assert [(row["rank"], row["name"]) for row in api.get("/leaderboard?offset=1")["leaderboard"]] == [(2, ODD_NAME)]
    assert api.get("/leaderboard?game=another")["leaderboard"] == []
    assert api.refusal("GET", "/leaderboard?order=luck") == (400, "bad_request", "order: expected wins, score or best")


def test_each_result_has_its_replay_in_the_list(played):
    api, _ = played
    ids = sorted((result["id"] for result in api.get("/results")["results"]), reverse=True)
    wait_until(lambda: len(api.get("/replays")["replays"]) == len(ids))
    first = api.get("/replays?limit=2")
    second = api.get(f"/replays?limit=2&before={first['next']}")
    assert [replay["id"] for replay in first["replays"] + second["replays"]] == ids and second["next"] is None
    assert api.server.request("HEAD", second["replays"][0]["file"]).status == 200


def test_a_round_that_finishes_between_two_pages_shifts_nothing(tmp_path):
    with administered(tmp_path, ONE_COIN, "--data", tmp_path / "data") as (crowd, api):
        oldest = [win_a_round(crowd, "Ann") for _ in range(2)][0]
        cursor = api.get("/results?limit=1")["next"]
        win_a_round(crowd, "Ann")
        page = api.get(f"/results?limit=1&before={cursor}")
        assert ([each["match"] for each in page["results"]], page["next"]) == ([oldest], None)


def test_a_round_that_the_host_ends_leaves_a_replay_and_no_result(tmp_path):
    with administered(tmp_path, ONE_COIN, "--data", tmp_path / "data") as (crowd, api):
        client = crowd.join()
        crowd.until(lambda: client.state == "playing" and client.clock > 10)
        api.post(f"/matches/{client.welcome['match']}/end")
        finished = win_a_round(crowd, "Ann")
        assert [each["match"] for each in api.get("/results")["results"]] == [finished]
        crowd.until(lambda: any(client.welcome["match"] in each["id"] for each in api.get("/replays")["replays"]))


def test_a_database_that_cannot_be_read_is_an_error_and_not_an_empty_list(tmp_path):
    with administered(tmp_path, ONE_COIN, "--data", tmp_path / "data") as (_, api):
        (tmp_path / "data").rename(tmp_path / "moved")
        for path in "/results", "/results/any", "/leaderboard":
            assert api.refusal("GET", path)[:2] == (503, "storage")
