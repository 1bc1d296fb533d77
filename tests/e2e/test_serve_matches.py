"""Who gets into which match, and what they may do there."""

from collections import Counter

import pytest

from crowd import FIELD, hosted
from plain_client import AWAY


def code_of(client):
    return client.welcome["match"]


def names_seen_by(client):
    return sorted(player.name for player in client.all_of("player"))


def listing(crowd):
    client = crowd.connect("list")
    return dict(crowd.until(lambda: client.matches)["items"])


def test_a_rush_of_players_fills_matches_and_overfills_none(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"max": 4}}) as crowd:
        clients = [crowd.connect() for _ in range(10)]
        crowd.until(lambda: all(client.round for client in clients))
        assert sorted(Counter(map(code_of, clients)).values()) == [2, 4, 4]


def test_a_private_match_is_joined_only_by_its_code(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        host = crowd.join(create=True)
        assert crowd.refusal(spectate=True)[0] == "no_such_match"
        stranger, friend = crowd.join(), crowd.join(match=code_of(host).lower())
        assert code_of(friend) == code_of(host) != code_of(stranger)
        assert list(listing(crowd)) == [code_of(stranger)]


def test_bots_give_their_seats_to_people_and_take_them_back(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"max": 3}}, "--bots", 5) as crowd:
        ann = crowd.join(name="Ann")
        assert names_seen_by(ann) == ["Ann", "Bot 1", "Bot 2"]
        bob, cat = crowd.join(name="Bob"), crowd.join(name="Cat")
        assert names_seen_by(cat) == ["Ann", "Bob", "Cat"]
        assert crowd.refusal(match=code_of(ann)) == ("full", "the match is full")
        bob.send("leave")
        crowd.until(lambda: names_seen_by(cat) == ["Ann", "Bot 1", "Cat"])
        assert listing(crowd)[code_of(ann)][1:] == [2, 3, 1]


def test_a_full_server_says_so_and_still_lets_its_players_resume(tmp_path):
    with hosted(tmp_path, FIELD, "--max-clients", 2) as crowd:
        first, _ = crowd.join(), crowd.join(spectate=True)
        assert crowd.refusal() == ("full", "the server is full")
        again = crowd.join(match=code_of(first), resume=first.welcome["resume"])
        assert again.me.id == first.me.id and not again.me.status.flags & AWAY
        assert crowd.bye_of(first)[0] == "replaced"


def test_a_wrong_key_resumes_nothing(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        player = crowd.join()
        for key in bytes(16), player.welcome["resume"][:15]:
            assert crowd.refusal(match=code_of(player), resume=key)[0] == "cannot_resume"


def test_spectators_have_a_limit_of_their_own(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"max": 1, "spectators": 1}}) as crowd:
        code = code_of(crowd.join())
        assert crowd.join(match=code, spectate=True).round.players == 1
        assert crowd.refusal(match=code, spectate=True) == ("full", "the match is full of spectators")


def test_players_join_and_leave_in_the_middle_of_a_round(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        ann = crowd.join(name="Ann")
        crowd.until(lambda: ann.state == "playing")
        bob = crowd.join(name="Bob")
        assert (bob.state, names_seen_by(bob)) == ("playing", ["Ann", "Bob"])
        crowd.running.remove(bob)
        bob.close()
        crowd.until(lambda: ann.events_of("leave") and names_seen_by(ann) == ["Ann"])
        assert [event.name for event in ann.events_of("join") + ann.events_of("leave")] == ["Ann", "Bob", "Bob"]
        assert (ann.state, ann.round.number) == ("playing", 1)


def test_a_match_closes_when_only_bots_and_spectators_are_left(tmp_path):
    with hosted(tmp_path, FIELD, "--bots", 2) as crowd:
        player, spectator = crowd.join(), crowd.join(spectate=True)
        player.send("leave")
        assert crowd.bye_of(spectator) == ("match_closed", "every player has left")
        assert crowd.refusal(match=code_of(player))[0] == "no_such_match"


def test_only_the_first_player_pauses_and_the_next_inherits_that(tmp_path):
    with hosted(tmp_path, FIELD, "--bots", 1) as crowd:
        first, second = crowd.join(), crowd.join()

        def state_after_asking(client, pause):
            client.matches = None
            client.send("pause", on=pause)
            client.send("list", version=1)  # its answer shows that the request has been read
            crowd.until(lambda: client.matches)
            crowd.play_ticks(client, 3)
            return client.state

        crowd.until(lambda: second.state == "playing")
        assert state_after_asking(second, True) == "playing"
        assert state_after_asking(first, True) == "paused"
        assert state_after_asking(second, False) == "paused"
        first.send("leave")
        crowd.until(lambda: second.round.leader == second.me.id)
        assert state_after_asking(second, False) == "playing"


@pytest.mark.slow
def test_a_silent_player_is_away_for_the_grace_time_and_then_gone(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"grace": 0.2}}) as crowd:
        silent, witness = crowd.join(name="Ann"), crowd.join(name="Bob")
        crowd.running.remove(silent)
        crowd.until(lambda: witness.events_of("leave"))
        crowd.server.wait_for_log(r'"Ann" lost the connection\n.*"Ann" timed out')
        assert crowd.refusal(match=code_of(silent), resume=silent.welcome["resume"])[0] == "cannot_resume"
