"""Matches that outlive their process, and seats that outlive their client."""

import json
import os
import shutil
import signal

import pytest

from crowd import FIELD, hosted
from programs import BUILD, tickbox, write_game
from restarting import KEEPSAKE, SAMPLE, lasting
from saving import bank
from serving import Server
from tokens import SECRET, mint

CUSTOM = 6


def identity(client):
    return client.code, client.you, client.leader, client.me.score, client.me.name


def heard(client):
    return sum(event.type == CUSTOM for event in client.events)


def verify(crowd, result):
    file = crowd.data / "replays" / f"{result['id']}.tbxr"
    report = json.loads(tickbox("replay", file, "--verify", "--json").stdout)
    assert report["ending"] == "finished"


@pytest.mark.parametrize("holds_a_coroutine", [False, True])
def test_players_come_back_from_restarts_and_kills_and_the_round_has_one_result_and_one_replay(
        tmp_path, holds_a_coroutine):
    with lasting(tmp_path) as crowd:
        crowd.start()
        ann = crowd.join_sdk(name="Ann", create=True)
        bea = crowd.join_sdk(name="Bea", match=ann.code)
        watcher = crowd.join_sdk(match=ann.code, spectate=True)
        crowd.until(lambda: ann.state == "playing")
        ann.order("send", "hold" if holds_a_coroutine else "nothing")
        for times in range(1, 4):
            crowd.score(bea)
            before = identity(ann), identity(bea)
            if times == 2:
                crowd.until_written(ann)
                crowd.kill()
                crowd.start()
            else:
                crowd.restart()
            crowd.until_back(ann, bea, watcher, times=times)
            assert (identity(ann), identity(bea)) == before and ann.notice_code == ""
        bea.order("send", "win")
        crowd.until(lambda: ann.winner == bea.you)
        crowd.kill()
        crowd.start()
        crowd.until_back(ann, bea, watcher, times=4)
        crowd.until(lambda: ann.winner == bea.you)
        crowd.score(ann)
        crowd.until(lambda: heard(watcher) >= 6)
        assert heard(ann) == heard(bea) == heard(watcher) == 6
        [result] = crowd.api.get("/results")["results"]
        assert {path.stat().st_mode & 0o077 for path in [crowd.matches, *crowd.matches.glob("*.match")]} == {0}
    verify(crowd, result)
    assert not list(crowd.matches.glob("*.match"))


def test_the_number_of_threads_may_change(tmp_path):
    with lasting(tmp_path) as crowd:
        crowd.start("--threads", 3)
        clients = [crowd.join_sdk(create=True) for _ in range(3)]
        codes = [client.code for client in clients]
        for times, threads in enumerate([1, 2], 1):
            crowd.until_written(clients[-1])
            crowd.kill()
            crowd.start("--threads", threads)
            crowd.until_back(*clients, times=times)
            assert [client.code for client in clients] == codes


def test_a_match_keeps_its_game_until_its_round_ends(tmp_path):
    game = shutil.copytree(KEEPSAKE, tmp_path / "game")
    with lasting(tmp_path, game) as crowd:
        crowd.start()
        ann = crowd.join_sdk()
        crowd.score(ann)
        write_game(game, (game / "game.lua").read_text().replace("score + 1", "score + 100"))
        crowd.restart()
        crowd.until_back(ann)
        crowd.score(ann)
        bea = crowd.join_sdk(create=True)
        bea.order("send", "score")
        crowd.until(lambda: bea.me.score == 100)


@pytest.mark.parametrize("change, cause", [(("return {", "retur {"), "game.lua"),
                                           (("name = ", "tick_rate = 30, name = "), "tick_rate")])
def test_a_restart_is_refused_if_the_game_on_disk_will_not_do(tmp_path, change, cause):
    game = shutil.copytree(KEEPSAKE, tmp_path / "game")
    with lasting(tmp_path, game) as crowd:
        crowd.start()
        ann = crowd.join_sdk()
        write_game(game, (game / "game.lua").read_text().replace(*change))
        crowd.api.post("/restart")
        assert cause in crowd.until(lambda: crowd.api.get("/status")["restart_refused"])
        crowd.score(ann)
        assert ann.resumes == 0


def test_a_restart_is_refused_if_the_program_on_disk_will_not_start(tmp_path):
    program, server = tmp_path / "tickbox", Server(KEEPSAKE, "--data", tmp_path)
    program.symlink_to(BUILD / "tickbox")
    server.command[0] = program
    with server:
        program.unlink()
        for cause in "no such file", "status 3":
            server.process.send_signal(signal.SIGUSR2)
            server.wait_for_log(f"the restart is refused.*{cause}")
            program.write_text("#!/bin/sh\nexit 3\n")
            program.chmod(0o755)


def test_a_restart_needs_data():
    with Server("coins") as server:
        server.process.send_signal(signal.SIGUSR2)
        server.wait_for_log("the restart is refused.*--data")


def test_a_damaged_or_old_or_crashing_checkpoint_costs_only_its_own_match(tmp_path):
    with lasting(tmp_path) as crowd:
        crowd.start()
        cut, damaged, crashing, old, torn = clients = [crowd.join_sdk(create=True) for _ in range(5)]
        crowd.until_written(torn)
        crowd.kill()
        files = {client: crowd.matches / f"{client.code}.match" for client in clients}
        files[cut].write_bytes(files[cut].read_bytes()[:40])
        files[damaged].write_bytes(files[damaged].read_bytes().replace(damaged.code.encode(), b"AAAAAA"))
        files[crashing].with_suffix(".crashes").write_text("xx")
        os.utime(files[old], (0, 0))
        files[torn].write_bytes(files[torn].read_bytes()[:-1])
        crowd.start()
        crowd.until_back(torn)
        assert {crowd.closing_of(client)[0] for client in clients[:4]} == {"cannot_resume"}
        assert crowd.server.metrics()["tickbox_matches_set_aside_total"] == 3 == len([*crowd.matches.glob("*.aside")])


def test_a_folder_that_cannot_be_written_costs_recovery_and_not_play(tmp_path):
    with lasting(tmp_path) as crowd:
        crowd.start()
        ann = crowd.join_sdk()
        crowd.until_written(ann)
        crowd.matches.rename(tmp_path / "away")
        crowd.until(lambda: crowd.server.metrics()["tickbox_matches_unprotected"] == 1)
        crowd.until_logged("checkpoints cannot be written")
        crowd.score(ann)
        assert crowd.api.request("POST", "/restart").status == 409
        (tmp_path / "away").rename(crowd.matches)
        crowd.until_logged("checkpoints are being written again")
        crowd.until(lambda: crowd.server.metrics()["tickbox_matches_unprotected"] == 0)
        crowd.restart()
        crowd.until_back(ann)
        assert ann.me.score == 1


def test_two_servers_on_one_folder_keep_to_their_own_matches(tmp_path):
    with hosted(tmp_path / "game", FIELD, "--data", tmp_path) as first:
        first.join()
        first.until(lambda: list(tmp_path.glob("matches/*/*.match")))
        with Server(tmp_path / "game", "--data", tmp_path, "--public-metrics") as second:
            assert second.metrics()["tickbox_matches"] == 0
        assert len(list(tmp_path.glob("matches/*/*.match"))) == 1


def test_a_used_token_stays_used(tmp_path):
    (tmp_path / "secret").write_text(SECRET)
    with lasting(tmp_path, KEEPSAKE, "--secret-file", tmp_path / "secret") as crowd:
        crowd.start()
        token = mint(sub="ann")
        crowd.join_sdk(token=token)
        crowd.kill()
        crowd.start()
        assert crowd.closing_of(crowd.connect_sdk(token=token))[0] == "token_reused"


def test_a_saved_value_goes_on_from_the_revived_match(tmp_path):
    for visit in range(3):
        with bank(tmp_path, "--data", tmp_path) as crowd:
            client = crowd.enter("ann")
            assert client.me.values["gold"] == 5 * visit
            assert ("joined again" in crowd.server.log) == (visit > 0)
            crowd.earn(client, 5)
            crowd.until(lambda: crowd.api.get("/saved?account=ann")["saved"] == {"gold": 5 * visit + 5})
            crowd.kill()


def test_a_checkpoint_of_format_1_goes_on(tmp_path):
    with lasting(tmp_path) as crowd:
        shutil.copytree(SAMPLE / "matches", crowd.matches, copy_function=shutil.copy)
        crowd.start()
        ann = crowd.join_sdk(resume=(SAMPLE / "resume-key").read_text().strip())
        assert (ann.me.name, ann.me.score, ann.state) == ("Ann", 2, "playing")
        crowd.score(ann)


def test_a_resume_key_gives_a_new_client_the_seat(tmp_path):
    with lasting(tmp_path, KEEPSAKE, "--threads", 2) as crowd:
        crowd.start()
        crowd.join_sdk()
        first = crowd.join_sdk(name="Ann", create=True)
        crowd.score(first)
        before, key = identity(first), first.resume_key
        first.order("suspend")
        second = crowd.join_sdk(resume=key)
        assert first.reason_code == "suspended" and identity(second) == before
        third = crowd.join_sdk(resume=key)
        assert crowd.closing_of(second)[0] == "joined_elsewhere"
        crowd.score(third)
        crowd.until(lambda: heard(third) == 1)
        third.order("leave")
        crowd.closing_of(third)
        for stale in key, "nonsense":
            assert crowd.closing_of(crowd.connect_sdk(resume=stale))[0] == "cannot_resume"


def test_only_the_lone_host_of_a_private_match_has_a_long_grace(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"grace": 0}}) as crowd:
        host, stranger = crowd.join_sdk(name="host", create=True), crowd.join_sdk(name="stranger")
        host.order("suspend")
        stranger.order("suspend")
        crowd.until_logged('"stranger" timed out')
        assert crowd.join_sdk(resume=host.resume_key).me.name == "host"
