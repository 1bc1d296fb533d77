"""One game, seed and script give one outcome, whatever built the simulation."""

import json
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from programs import BUILD, ROOT, simulate
from scenarios import request

GAME = Path(__file__).parent / "determinism"

# Changing this makes old replays, and clients that predict with older code, disagree with the server.
PINNED_HASH = "675a9dc19b822a17"


def script_of(seed):
    dice = random.Random(1)  # only random() is the same in every version of Python
    steps = [request(300, "paused"), request(320, "playing"), {"tick": 1500, "player": "b", "leave": True}]
    for tick in range(0, 1500, 9):
        for player in "abc":
            sticks = {stick: [2 * dice.random() - 1, 2 * dice.random() - 1] for stick in ("move", "aim")}
            buttons = [button for button in ("jump", "dash", "fire") if dice.random() < 0.4]
            steps.append({"tick": tick, "player": player, "buttons": buttons, **sticks})
    players = ["a", "b", "c", {"name": "bot", "bot": True}, {"name": "late", "bot": True, "joins": 200}]
    return {"players": players, "ticks": 1700, "seed": seed, "steps": steps}


def build(compiler, level):
    folder = BUILD / "determinism" / f"{compiler}{level}"
    settings = [f"-DCMAKE_C_COMPILER={compiler}", f"-DCMAKE_C_FLAGS={level}", "-DTICKBOX_TESTS=ON"]
    for command in ["cmake", "-GNinja", "-S", ROOT, "-B", folder, *settings], ["ninja", "-C", folder, "play_script"]:
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder / "play_script"


def test_the_hash_is_pinned_for_a_match_in_which_everything_happens(tmp_path):
    outcome = simulate(tmp_path, GAME, script_of(7))
    assert {event["type"] for event in outcome["events"]} >= {"contact", "bump", "pickup", "hit", "death", "press"}
    assert (outcome["round"], outcome["state"], outcome["hash"]) == (2, "playing", PINNED_HASH)


def test_another_seed_gives_another_hash(tmp_path):
    assert simulate(tmp_path, GAME, script_of(8), "--summary")["hash"] != PINNED_HASH


def test_gcc_and_clang_at_o0_and_o2_give_one_outcome(tmp_path):
    expected = simulate(tmp_path, GAME, script_of(7))
    with ThreadPoolExecutor(2) as pool:
        programs = list(pool.map(build, ["gcc", "gcc", "clang", "clang"], ["-O2", "-O0", "-O2", "-O0"]))
    for program in programs:
        played = subprocess.run([program, GAME, tmp_path / "script.json"], capture_output=True, check=True)
        assert json.loads(played.stdout) == expected, program
