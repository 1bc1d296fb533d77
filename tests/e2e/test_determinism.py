"""One game, seed and script give one outcome, whatever built the simulation."""

import json
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from programs import BUILD, ROOT, run, simulate
from scenarios import request

GAME = Path(__file__).parent / "determinism"

# The state at every tick, by simulation version. None of these may change: a change needs a new version.
PINNED_HASHES = {1: "7879a082537f43ed", 2: "4f93ef0a2f1b0430"}
PINNED_HASH = PINNED_HASHES[max(PINNED_HASHES)]
PINNED_SCENE_HASH = "f9eb6b87c7221023"  # of slopes and bodies, in the newest version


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


def build(folder, source, compiler, level, *targets):
    settings = [f"-DCMAKE_C_COMPILER={compiler}", f"-DCMAKE_C_FLAGS={level}", "-DTICKBOX_TESTS=ON", "-DTICKBOX_WEB=OFF"]
    for command in ["cmake", "-GNinja", "-S", source, "-B", folder, *settings], ["ninja", "-C", folder, *targets]:
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


def play(folder, scratch, seed, version=0):
    """Returns the outcome, and the hash of every tick."""
    (scratch / "script.json").write_text(json.dumps(script_of(seed)))
    command = [folder / "play_script", GAME, scratch / "script.json", str(version)]
    played = subprocess.run(command, capture_output=True, check=True)
    outcome, every_tick = played.stdout.decode().rstrip().rsplit("\n", 1)
    return json.loads(outcome), every_tick


def test_the_hash_of_every_tick_is_pinned_for_a_match_in_which_everything_happens(tmp_path):
    outcome, every_tick = play(BUILD, tmp_path, 7)
    assert outcome == simulate(tmp_path, GAME, script_of(7))
    assert {event["type"] for event in outcome["events"]} >= {"contact", "bump", "pickup", "hit", "death", "press"}
    assert (outcome["round"], outcome["state"], every_tick) == (2, "playing", PINNED_HASH)


@pytest.mark.parametrize("version", PINNED_HASHES)
def test_each_simulation_version_still_runs_as_it_did(tmp_path, version):
    assert play(BUILD, tmp_path, 7, version)[1] == PINNED_HASHES[version]


def test_another_seed_gives_another_hash(tmp_path):
    assert play(BUILD, tmp_path, 8)[1] != PINNED_HASH


@pytest.mark.slow
@pytest.mark.parametrize("compiler, level", [("gcc", "-O2"), ("gcc", "-O0"), ("clang", "-O2"), ("clang", "-O0")])
def test_each_compiler_gives_the_same_state_at_every_tick(tmp_path, compiler, level):
    folder = build(BUILD / "determinism" / f"{compiler}{level}", ROOT, compiler, level, "play_script")
    assert play(folder, tmp_path, 7) == play(BUILD, tmp_path, 7)


def test_the_hash_of_a_scene_with_slopes_and_bodies_is_pinned():
    assert run("scene_hash").stdout.strip() == PINNED_SCENE_HASH


@pytest.mark.slow
@pytest.mark.parametrize("compiler, runner", [
    (["gcc", "-O2"], []),
    (["clang", "-O0"], []),
    (["clang", "-O2", "--target=wasm32-wasi"], ["node", ROOT / "tests/web/run_wasi.mjs"]),
    (["aarch64-linux-gnu-gcc", "-O2", "-static"], ["qemu-aarch64"]),
], ids=["gcc", "clang", "WebAssembly", "aarch64"])
def test_slopes_and_bodies_move_the_same_on_every_platform(tmp_path, compiler, runner):
    sources = [*ROOT.glob("protocol/motion/*.c"), ROOT / "common/base/memory.c",
               ROOT / "tests/unit/simulation/driver/scene_hash.c"]
    flags = ["-ffp-contract=off", f"-I{ROOT}/common", f"-I{ROOT}/protocol", "-o", tmp_path / "program"]
    subprocess.run([*compiler, *flags, *sources], check=True)
    assert subprocess.check_output([*runner, tmp_path / "program"], text=True).strip() == PINNED_SCENE_HASH


def add_last_row(path, row):
    text, added = re.subn(r"\n(?=// clang-format on)", lambda _: f" \\\n    {row}\n", path.read_text(), count=1)
    assert added
    path.write_text(text)


@pytest.mark.slow
def test_an_unused_field_and_body_member_change_no_hash_and_spoil_no_replay(tmp_path):
    source = shutil.copytree(ROOT, tmp_path / "source", ignore=shutil.ignore_patterns("build", ".*", "node_modules"))
    add_last_row(source / "protocol/motion/fields.h", "ROW(unused, WHOLE, 7, 0, 9, true, NULL)")
    add_last_row(source / "protocol/motion/body.h", "ROW(int64_t, unused)")
    folder = build(tmp_path / "build", source, "gcc", "-O0", "play_script", "tickbox")
    assert play(folder, tmp_path, 7)[1] == PINNED_HASH
    replays = sorted((ROOT / "tests/samples/replays").glob("*/*.tbxr"))
    assert {replay.read_bytes()[8] for replay in replays} == {1, 2}
    for replay in replays:
        run(folder / "tickbox", "replay", replay, "--verify", "--game", replay.parent)
