"""`tickbox new`: it writes a game that works, and harms nothing that is there."""

import json
import os
import shlex

import pytest

from programs import ROOT, tickbox, write_game

SMALL = {"world": {"w": 99, "h": 99}, "kinds": {"player": {"w": 9, "h": 9}}}


def report(game):
    return json.loads(tickbox("check", game, "--json").stdout)


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_a_new_game_is_coins_under_its_own_name_with_editor_completion(tmp_path):
    tickbox("new", "mine", cwd=tmp_path)
    folder = tmp_path / "mine"
    assert files(folder) == [".luarc.json", "game.lua", "level.tmx", "script.json", "tickbox.lua", "tiles.png",
                             "tiles.tsx"]
    assert report(folder) == {**report("coins"), "name": "mine"}
    [library] = json.loads((folder / ".luarc.json").read_text())["workspace.library"]
    assert (folder / library).read_text() == (ROOT / "server" / "tickbox.lua").read_text()
    assert not (folder / library).is_symlink()


@pytest.mark.parametrize("game", ["platformer", "crossing", "shooter", "football", "asteroids", "dungeon"])
def test_any_bundled_game_can_be_the_start(tmp_path, game):
    tickbox("new", tmp_path / "mine", "--from", game)
    assert report(tmp_path / "mine") == {**report(game), "name": "mine"}
    assert set(files(tmp_path / "mine")) == {*files(ROOT / "server" / "games" / game), ".luarc.json", "tickbox.lua"}


@pytest.mark.parametrize("name", ["plain", "Zoë's \"best\" $game", "-dash"])
def test_the_printed_commands_work_for_any_name(tmp_path, name):
    printed = tickbox("new", "--", name, cwd=tmp_path).stdout
    check, simulate, serve = [shlex.split(line)[1:] for line in printed.splitlines() if line.startswith("  tickbox")]
    assert f"Game {name}:" in tickbox(*check, cwd=tmp_path).stdout
    assert json.loads(tickbox(*simulate, cwd=tmp_path).stdout)["state"] == "playing"
    assert serve[:2] == ["serve", check[1]]


def test_an_empty_folder_gives_the_game_its_name(tmp_path):
    (tmp_path / "here").mkdir()
    tickbox("new", ".", cwd=tmp_path / "here")
    assert report(tmp_path / "here")["name"] == "here"


@pytest.mark.parametrize("target", ["taken", "taken/notes.txt"])
def test_nothing_is_overwritten(tmp_path, target):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "notes.txt").write_text("mine")
    assert "already exists" in tickbox("new", tmp_path / target, status=1).stderr
    assert files(tmp_path) == ["taken", "taken/notes.txt"]
    assert (tmp_path / "taken" / "notes.txt").read_text() == "mine"


def test_a_folder_is_copied_without_its_hidden_files_even_into_itself(tmp_path):
    write_game(tmp_path, {"objects": [{"kind": "spawn", "name": "older", "x": 0, "y": 0}], "name": "old", **SMALL})
    for path in (tmp_path / "art" / "hero.txt", tmp_path / ".git" / "HEAD"):
        path.parent.mkdir()
        path.write_text("text")
    copy = tmp_path / "copy"
    tickbox("new", copy, "--from", tmp_path)
    assert files(copy) == [".luarc.json", "art", "art/hero.txt", "game.lua", "script.json", "tickbox.lua"]
    assert report(copy)["name"] == "copy"
    assert json.loads(tickbox("simulate", copy, copy / "script.json").stdout)["state"] == "playing"


def test_a_name_that_cannot_be_changed_is_a_warning(tmp_path):
    write_game(tmp_path / "old", SMALL)
    assert "still called" in tickbox("new", tmp_path / "copy", "--from", tmp_path / "old").stderr


def test_a_failure_leaves_nothing_behind(tmp_path):
    for name in "level.tmx", "tiles.tsx":
        (tmp_path / name).write_bytes((ROOT / "server" / "games" / "coins" / name).read_bytes())
    reaches_out = write_game(tmp_path / "reaches out", {"level": "../level.tmx", "kinds": SMALL["kinds"]})
    has_pipe = write_game(tmp_path / "has pipe", SMALL)
    os.mkfifo(has_pipe / "pipe")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    for name, source, complaint in [
        ("copy", reaches_out, "outside its folder"),
        ("copy", has_pipe, "expected a file or a folder"),
        ("copy", "coinz", "coins, crossing"),
        ("x" * 65, "coins", "at most 64 bytes"),
        ("absent/copy", "coins", "no such file"),
    ]:
        assert complaint in tickbox("new", elsewhere / name, "--from", source, status=1).stderr
        assert files(elsewhere) == []
