"""docs/tutorial.md: its files and commands, run as they stand, do what it says."""

import json
import re
import shlex
import subprocess

import pytest

from programs import BUILD, ROOT, run

TEXT = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"Replace `(\S+)`:\n\n```\w+\n(.*?)```", TEXT, re.DOTALL))
NEW, CHECK, SIMULATE, SERVE, LOAD = map(shlex.split, re.findall(r"```sh\n(.*?)```", TEXT, re.DOTALL))


@pytest.fixture
def folder(tmp_path):
    run(*NEW, cwd=tmp_path)
    for name, text in FILES.items():
        assert (tmp_path / name).exists()
        (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path


def test_check_prints_what_the_tutorial_shows(folder):
    assert f"```text\n{run(*CHECK, cwd=folder).stdout}```" in TEXT
    assert (folder / "heist.svg").exists()


def test_the_script_robs_bob(folder):
    outcome = json.loads(run(*SIMULATE, cwd=folder).stdout)
    scores = {entity["name"]: entity["score"] for entity in outcome["entities"] if entity["kind"] == "player"}
    assert f"Ann has {scores['ann']} points and Bob has {scores['bob']}." in TEXT


def test_bots_lay_mines_and_win_a_round(folder):
    script = {"players": [{"name": name, "bot": True} for name in "abc"], "ticks": 91 * 60, "seed": 1}
    (folder / "heist" / "script.json").write_text(json.dumps(script))
    events = json.loads(run(*SIMULATE, cwd=folder).stdout)["events"]
    assert any(event.get("button") == "mine" for event in events)
    assert next(event["tick"] for event in events if event.get("to") == "game_over") < 90 * 60


def test_the_hosted_game_takes_eight_players(folder):
    # Any free port stands in for the default, which may be in use.
    with subprocess.Popen([BUILD / SERVE[0], *SERVE[1:], "--port", "0"], cwd=folder, stdout=subprocess.PIPE,
                          encoding="utf-8") as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
            load = [address if word == "127.0.0.1:7777" else word for word in LOAD]
            assert address in load
            figures = json.loads(run(*load, "--seconds", 2, "--json").stdout)
        finally:
            server.terminate()
    assert (figures["connected"], figures["disconnects"], server.returncode) == (8, 0, 0)
