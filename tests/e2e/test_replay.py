"""Recording rounds on a real server, and `tickbox replay` on the files in another process."""

import json
import os
import random
import re
import resource
import shutil
import struct
import subprocess
from contextlib import ExitStack
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from browser import page_address
from crowd import FIELD, Crowd, field_with, hosted
from programs import BUILD, ROOT, Lua, tickbox, write_game
from replay_file import (AWAY, INPUT, JOIN, LEAVE, MESSAGE, READY, REQUEST, SAMPLE, SIGNATURE, START, TICKS, Block,
                         finished_in, read_blocks, records_of, replays_in, summarise, write_blocks)
from serving import PATIENCE, Server

GAMES = ["coins", "crossing", "platformer", "shooter", "football", "asteroids"]

# All that a client can say changes its state, and what it remembers from round to round changes the next.
ATTENTIVE = field_with({"kind": "coin", "x": 250, "y": 100}) | {
    "round": {"countdown": 0, "restart": 0.1, "score_to_win": 10},
    "players": {"ready": True},
    "teams": ["red", "blue"],
    "on": {
        "join": Lua("function(match, event) event.player.speed = event.options and event.options.speed or 600 end"),
        "message": Lua("function(match, event) match.data.said = (match.data.said or 0) + event.data end"),
        "tick": Lua("function(match) match.shared.said, match.shared.luck = match.data.said, math.random(9) end"),
    },
}
BRIEF = FIELD | {"round": {"countdown": 0, "restart": 0.05, "time_limit": 0.1}}


def verify(path, *flags):
    summary = summarise(path, "--verify", *flags)
    assert summary["verification"]["verified"] and summary["verification"]["ticks"] >= summary["ticks"]
    return summary


def refusal(path, *flags):
    return tickbox("replay", path, *flags, status=1).stderr


def with_short_rounds(name, folder):
    game = shutil.copytree(ROOT / "server" / "games" / name, folder / name)
    source, changes = re.subn(r"time_limit = \d+", "time_limit = 1.5, countdown = 0.1, restart = 0.2",
                              (game / "game.lua").read_text())
    assert changes == 1
    (game / "game.lua").write_text(source)
    return game


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    """Each game's data folder, after a few rounds with bots, a pause, and lossy players who come and go."""
    folder = tmp_path_factory.mktemp("bundled")
    with ExitStack() as stack:
        crowd, leaders, loads = stack.enter_context(Crowd()), [], []
        for name in GAMES:
            server = stack.enter_context(Server(with_short_rounds(name, folder), "--bots", 2,
                                                "--data", folder / f"{name}-data"))
            leaders.append(crowd.join(port=server.port, name="Leader"))
            loads.append(subprocess.Popen(
                [BUILD / "tickbox-load", server.address, "--players=3", "--seconds=3.5", "--latency=60", "--jitter=20",
                 "--loss=10", "--churn=1500", "--reconnects=1000", f"--match={leaders[-1].welcome['match']}"],
                stdout=subprocess.DEVNULL))
            stack.callback(loads[-1].wait, PATIENCE)
        for leader in leaders:
            # Only a round that is being played can be paused.
            crowd.until(lambda: leader.state == "paused" or leader.send("pause", on=True)
                        or crowd.play_ticks(leader, 2))
            leader.send("pause", on=False)
        crowd.until(lambda: all(load.poll() is not None for load in loads))
        crowd.until(lambda: all(len(finished_in(folder / f"{name}-data")) >= 2 for name in GAMES))
    return {name: folder / f"{name}-data" for name in GAMES}


@pytest.fixture(scope="module")
def attentive(tmp_path_factory):
    """The game's folder, and the replay of its second round."""
    folder = tmp_path_factory.mktemp("attentive")
    with hosted(folder / "game", ATTENTIVE, "--data", folder) as crowd:
        ann = crowd.join(name="Ann", options={"speed": 300})
        ann.send("message", name="say", data=7)
        for number in (1, 2):
            ann.move = (0, 0)
            crowd.until(lambda: ann.round.number == number and ann.state == "lobby")
            ann.send("ready", on=True)
            crowd.until(lambda: ann.state == "playing")
            crowd.play_ticks(ann, 45)
            ann.move = (1, 0)
            crowd.until(lambda: len(finished_in(folder)) == number)
    return folder / "game", replays_in(folder)[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_every_round_of_a_bundled_game_verifies(bundled, name):
    replays = replays_in(bundled[name])
    summaries = [verify(path) for path in replays]
    assert [summary["round"] for summary in summaries] == list(range(1, len(replays) + 1))
    assert {summary["game"] for summary in summaries} == {name}
    records = records_of(replays[-1])
    assert {record[0] for record in records} >= {START, TICKS, INPUT, JOIN, LEAVE, REQUEST}
    assert {record[1] for record in records if record[0] == JOIN} == {0, 1}  # people and bots


def test_what_the_rules_remember_of_earlier_rounds_is_in_the_file(attentive):
    _, replay = attentive
    summary = verify(replay)
    assert {record[0] for record in records_of(replay)} >= {READY, MESSAGE}
    assert (summary["round"], summary["ending"], summary["state"]) == (2, "finished", "game_over")
    assert summary["id"] == replay.stem and summary["events"]["pickup"] == 1
    assert [(each["name"], each["team"], each["score"]) for each in summary["players"]] == [("Ann", "red", 10)]
    assert summary["winner"]["name"] == "Ann"
    text = tickbox("replay", replay, "--verify").stdout
    assert 'Winner    "Ann"' in text and f"all {summary['verification']['ticks']} ticks have the recorded hash" in text


def alter(replay, path, change):
    """`change(record, tick)` edits one record, and then gives true. Returns that record's tick."""
    blocks, tick = read_blocks(replay), 0
    for block in [block for block in blocks if block.type == "J"]:
        records = block.values
        for record in records:
            if change(record, tick):
                block.values = records
                write_blocks(path, blocks)
                return tick
            tick += record[1] if record[0] == TICKS else 0
    raise AssertionError("no record was altered")


def test_an_altered_input_names_its_tick(attentive, tmp_path):
    _, replay = attentive
    first_tick = summarise(replay)["first_tick"]

    def halve_the_move(record, tick):
        if record[0] == INPUT and tick > first_tick and record[2] & 1 and record[3]:
            record[3] //= 2
            return True

    tick = alter(replay, tmp_path / "altered", halve_the_move)
    verification = summarise(tmp_path / "altered", "--verify", status=1)["verification"]
    assert (verification["first_difference"], verification["ticks"]) == (tick, tick - first_tick)
    assert f"tick {tick} is the first that differs" in refusal(tmp_path / "altered", "--verify")


def test_an_altered_message_of_an_earlier_round_is_found(attentive, tmp_path):
    def say_more(record, _):
        if record[0] == MESSAGE:
            record[3] = bytes([8])
            return True

    alter(attentive[1], tmp_path / "altered", say_more)
    summary = summarise(tmp_path / "altered", "--verify", status=1)
    assert 0 <= summary["verification"]["first_difference"] - summary["first_tick"] <= 1


@pytest.mark.parametrize("dropped", ["C", "J"])
def test_a_file_with_a_hole_in_its_journal_does_not_verify(attentive, tmp_path, dropped):
    blocks = read_blocks(attentive[1])
    del blocks[max(index for index, block in enumerate(blocks[:-4]) if block.type == dropped)]
    assert "error:" in refusal(write_blocks(tmp_path / "holed", blocks), "--verify")


def test_a_file_without_its_journal_is_summarised_and_says_why_it_cannot_be_verified(attentive, tmp_path):
    head, *rest = [block for block in read_blocks(attentive[1]) if block.type not in "CJ"]
    path = write_blocks(tmp_path / "late", [head, Block("N", 0, b"it was \x1b too long"), *rest])
    assert summarise(path) == summarise(attentive[1]) | {"verifiable": False}
    assert "cannot be verified: it was ? too long" in refusal(path, "--verify")


def test_the_game_is_found_or_given_and_a_different_one_is_named(attentive, tmp_path):
    game, replay = attentive
    blocks = read_blocks(replay)
    blocks[0].contents = json.dumps(json.loads(blocks[0].contents) | {"folder": "/no/such/folder"}).encode()
    moved = write_blocks(tmp_path / "moved", blocks)
    assert "give its folder with --game" in refusal(moved, "--verify")
    assert summarise(moved)["round"] == 2

    source = (game / "game.lua").read_text()
    saved_on_windows = write_game(tmp_path / "crlf", "\ufeff" + source.replace("\n", "\r\n"))
    assert verify(moved, "--game", saved_on_windows)["verification"]["same_game"]
    done = tickbox("replay", moved, "--verify", "--game", write_game(tmp_path / "noted", source + "-- a note"))
    assert "is not the recorded game" in done.stderr
    said = refusal(moved, "--verify", "--game", write_game(tmp_path / "changed", source.replace("250", "260")))
    assert "is not the recorded game" in said and "differs" in said


def test_a_bundled_game_is_found_by_its_name_on_another_machine(tmp_path):
    with Server("coins", "--data", tmp_path) as server, Crowd(server) as crowd:
        crowd.join()
        crowd.until(lambda: replays_in(tmp_path))
    blocks = read_blocks(*replays_in(tmp_path))
    blocks[0].contents = json.dumps(json.loads(blocks[0].contents) | {"folder": str(tmp_path)}).encode()
    assert verify(write_blocks(tmp_path / "moved", blocks))["verification"]["same_game"]


@pytest.mark.slow
def test_a_file_cut_anywhere_verifies_up_to_the_cut(attentive, tmp_path):
    data, blocks = attentive[1].read_bytes(), read_blocks(attentive[1])
    shown_from = next(block.end for block in blocks if block.type == "V")
    lengths = {block.end - back for block in blocks[:-1] for back in (0, 1)} | {0, 5, 20, len(data) - 1}
    for length in sorted(lengths | set(random.Random(1).sample(range(len(data)), 4))):
        (cut := tmp_path / "cut").write_bytes(data[:length])
        if length < blocks[0].end:
            assert re.search("not a Tickbox replay|cut off", refusal(cut))
            continue
        summary = verify(cut) if length >= shown_from else summarise(cut)
        ticks = [block.tick + 1 for block in blocks if block.type in "KV" and block.end <= length]
        assert (summary["ending"], summary["ticks"]) == ("cut", max(ticks, default=0))


def test_a_killed_server_leaves_replays_that_verify(tmp_path):
    server = Server("shooter", "--bots", 3, "--data", tmp_path).__enter__()
    try:
        with Crowd(server) as crowd:
            player = crowd.join()
            crowd.until(lambda: any(read_blocks(path)[-1].tick > 60 for path in replays_in(tmp_path)))
            seen_tick = player.tick
    finally:
        server.discard()
    summary = verify(*replays_in(tmp_path))
    assert summary["ending"] == "cut" and summary["first_tick"] + summary["ticks"] > seen_tick - 120


def test_a_player_who_drops_is_away_in_the_journal(tmp_path):
    with hosted(tmp_path / "game", FIELD, "--data", tmp_path) as crowd:
        first = crowd.join()
        crowd.until(lambda: first.state == "playing")
        crowd.running.remove(first)
        second = crowd.join(match=first.welcome["match"], resume=first.welcome["resume"])
        crowd.play_ticks(second, 2)
    replay, = replays_in(tmp_path)
    assert [record[2] for record in records_of(replay) if record[0] == AWAY][:2] == [1, 0]
    assert verify(replay)["ending"] == "abandoned"


def test_rounds_on_both_sides_of_a_saved_game_verify_with_their_own(tmp_path):
    faster = BRIEF | {"kinds": {"player": BRIEF["kinds"]["player"] | {"speed": 700}}}
    with hosted(tmp_path / "game", BRIEF, "--data", tmp_path, "--watch", "--bots", 1) as crowd:
        crowd.join().move = (1, 0)
        crowd.until(lambda: finished_in(tmp_path))
        write_game(tmp_path / "game", faster)
        crowd.until_logged("now runs the saved game")
        before = len(replays_in(tmp_path))
        crowd.until(lambda: len(finished_in(tmp_path)) > before + 2)
    replays = replays_in(tmp_path)
    assert verify(replays[0], "--game", write_game(tmp_path / "old", BRIEF))["verification"]["same_game"]
    assert verify(replays[-1])["verification"]["same_game"]


def test_the_oldest_replays_make_way_under_the_cap(tmp_path):
    (tmp_path / "replays").mkdir()
    old = [tmp_path / "replays" / f"old-{name}.tbxr" for name in "cba"]
    for age, path in enumerate(old):
        path.write_bytes(bytes(1_000_000))
        os.utime(path, (age, age))
    (kept := tmp_path / "replays" / "notes.txt").write_text("not a replay")
    with hosted(tmp_path / "game", BRIEF, "--data", tmp_path, "--max-replay-mb", 2) as crowd:
        crowd.join()
        crowd.until(lambda: len(list(kept.parent.glob("2*.tbxr"))) >= 2)
    assert [path.exists() for path in [*old, kept]] == [False, True, True, True]


def test_a_cap_of_zero_records_nothing(tmp_path):
    with hosted(tmp_path / "game", BRIEF, "--data", tmp_path, "--max-replay-mb", 0) as crowd:
        player = crowd.join()
        crowd.until(lambda: player.round.number > 1)
    assert not (tmp_path / "replays").exists()


def test_a_full_disk_is_reported_and_tried_again_while_the_match_goes_on(tmp_path):
    with hosted(tmp_path / "game", FIELD, "--data", tmp_path, "--bots", 2) as crowd:
        player, unlimited = crowd.join(), resource.getrlimit(resource.RLIMIT_FSIZE)
        replay, = crowd.until(lambda: replays_in(tmp_path))
        crowd.until(lambda: replay.stat().st_size > len(crowd.server.log) + 200)  # the log is a file too
        resource.prlimit(crowd.server.process.pid, resource.RLIMIT_FSIZE, (replay.stat().st_size + 50, unlimited[1]))
        crowd.until_logged("replays cannot be written")
        crowd.play_ticks(player, 10)
        metrics = urlopen(page_address(crowd.server) + "metrics").read().decode()
        assert re.search(r"^tickbox_replay_write_errors_total [1-9]", metrics, re.MULTILINE)
        stuck_at = verify(replay)["ticks"]
        resource.prlimit(crowd.server.process.pid, resource.RLIMIT_FSIZE, unlimited)
        crowd.until_logged("replays are being written again")
    summary = verify(replay)
    assert summary["ending"] == "abandoned" and summary["ticks"] > stuck_at + 10


def test_a_replay_is_served_by_its_name_and_nothing_else_is(tmp_path):
    with hosted(tmp_path / "game", BRIEF, "--data", tmp_path) as crowd:
        crowd.join()
        replay = crowd.until(lambda: finished_in(tmp_path))[0]
        shutil.copy(replay, tmp_path / "outside.tbxr")
        address = page_address(crowd.server) + "replays/"
        for name in (replay.name, replay.stem):
            assert urlopen(address + name).read() == replay.read_bytes()
        for name in ("", ".", "../outside", "..%2Foutside.tbxr", "%2e%2e/outside", replay.stem[:-1], "x" * 3000):
            with pytest.raises(HTTPError, match="404"):
                urlopen(address + name)


def test_the_sample_of_version_1_is_summarised_as_it_always_was():
    assert summarise(SAMPLE).items() >= json.loads(SAMPLE.with_suffix(".json").read_text()).items()


def test_a_later_block_type_is_passed_over(tmp_path):
    blocks = read_blocks(SAMPLE)
    blocks.insert(3, Block("?", 1 << 30, b"\xc1 anything"))
    assert summarise(write_blocks(tmp_path / "later", blocks)) == summarise(SAMPLE) | {"format": 2}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x10]) + data[at + 1:]


@pytest.mark.parametrize("spoil, said", [
    (lambda data, head: b"<html>" + data, "not a Tickbox replay"),
    (lambda data, head: data[:8] + struct.pack("<I", 3) + data[12:], "format version 3"),
    (lambda data, head: flipped(data, len(head) + 11), "fails its check"),
    (lambda data, head: flipped(data, len(head) + 20), "does not unpack"),
    (lambda data, head: SIGNATURE + Block("H", 0, b"[" * 60000).pack(), "head"),
    (lambda data, head: head + Block("V", 0, b"").pack(size=1 << 31), "limit of 4 MiB"),
    (lambda data, head: head + Block("V", 0, bytes(1 << 24)).pack(size=10), "does not unpack"),
    (lambda data, head: head + Block("V", 0, b"\xdd\xff\xff\xff\xff").pack(), "malformed"),
    (lambda data, head: head + Block("J", 0, b"\x92\x01\x01").pack(), "cannot be read"),
    (lambda data, head: head + Block("J", 0, b"\x95\0\0\0\0\0" + b"\x92\x01\x7f" * 9).pack(), "cannot be read"),
])
def test_a_damaged_file_is_refused_with_the_cause(attentive, tmp_path, spoil, said):
    data = attentive[1].read_bytes()
    (tmp_path / "spoilt").write_bytes(spoil(data, data[:read_blocks(attentive[1])[0].end]))
    assert said in refusal(tmp_path / "spoilt", "--verify")


def test_a_folder_that_cannot_be_made_stops_the_server_at_its_start(tmp_path):
    (tmp_path / "replays").write_text("a file")
    assert "replays" in tickbox("serve", "coins", "--port=0", "--http-port=0", "--data", tmp_path, status=1).stderr
