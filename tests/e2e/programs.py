"""Runs the built programs, and writes games for them. TICKBOX_BUILD names another build folder."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TICKBOX_BUILD", ROOT / "build" / "test"))

# A sanitizer's report must not pass for a refusal, which also exits with 1.
os.environ["ASAN_OPTIONS"] = os.environ["UBSAN_OPTIONS"] = "exitcode=99"


class Lua(str):
    """Source that to_lua leaves as it is."""


def to_lua(value):
    if isinstance(value, Lua):
        return value
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {to_lua(item)}" for key, item in value.items()) + " }"
    if isinstance(value, (list, tuple)):
        return "{ " + ", ".join(map(to_lua, value)) + " }"
    return json.dumps(value, ensure_ascii=False)


def write_game(folder, game):
    """`game` is the file's text, or the table that it returns."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "game.lua").write_text(game if isinstance(game, str) else f"return {to_lua(game)}\n", encoding="utf-8")
    return folder


def run(program, *arguments, status=0, **options):
    command = [BUILD / program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", timeout=300, **options)
    assert status in (None, done.returncode), done.stderr
    return done


def tickbox(*arguments, **options):
    return run("tickbox", *arguments, **options)


def simulate(scratch, game, script, *flags):
    """Returns the outcome. `game` is a folder or a bundled game's name."""
    (scratch / "script.json").write_text(json.dumps(script))
    return json.loads(tickbox("simulate", game, scratch / "script.json", *flags).stdout)
