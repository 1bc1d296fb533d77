"""`require`, in game files, rules and controllers."""

import json

import pytest

from crowd import FIELD, hosted
from programs import Lua, tickbox, write_game
from ruled import at_start, play, run_rules


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())


def refusal(folder, code, **options):
    return run_rules(folder, at_start(code), 1, **options).stderr


def test_a_module_runs_once_under_any_spelling(tmp_path):
    write(tmp_path, {"lib/Count.lua": "\ufeffprint('ran', ...)\r\nreturn {}\r\n", "pack/init.lua": "WORD = 'global'"})
    rules = at_start("""print(require "lib/count" == first, require("LIB.COUNT") == first, require [[pack]], WORD)""")
    played = play(tmp_path, rules, preamble="local first = require 'lib.Count'")
    assert played.log == ["ran lib.Count", "true true true global"]


@pytest.mark.parametrize("call", ['require("spells." .. a.name)', 'require(("spells.%s"):format(a.name))',
                                  'select(2, pcall(require, "spells.a"))', 'require --[[ why ]] ( "spells.a" )'])
def test_a_rule_can_require_a_name_that_it_computes(tmp_path, call):
    write(tmp_path, {"spells/a.lua": "return 'fire'", "spells/b.lua": "this is not Lua"})
    assert play(tmp_path, at_start(f"print({call})")).log == ["fire"]


@pytest.mark.parametrize("name, reason", [
    ("../outside", "expected a name such as"), ("/etc/hostname", "expected a name such as"), ("", "expected a name"),
    ("a\\0b", "expected a name"), ("x" * 300, "expected a name"), ("game", "game.lua is not a module"),
    ("missing.one", "the game's folder has no missing/one.lua"), ("ping.lua", 'leave out the ".lua"'),
    ("ping", "require each other in a circle"), ("twin", "it could mean TWIN.lua or Twin.lua"),
    ("broken", "broken.lua:2: "),
])
def test_a_module_that_cannot_be_had_is_explained(tmp_path, name, reason):
    write(tmp_path, {"outside.lua": "", "game/ping.lua": "require 'pong'", "game/pong.lua": "require 'ping'",
                     "game/Twin.lua": "", "game/TWIN.lua": "", "game/broken.lua": "\nreturn return"})
    assert reason in refusal(tmp_path / "game", f'require "{name}"')


def test_an_error_with_no_line_names_the_module_of_its_rule(tmp_path):
    write(tmp_path, {"bot.lua": "\n\nreturn function() return 5 end"})
    done = run_rules(tmp_path, "bot = require 'bot'", 1, players=[{"name": "a", "bot": True}])
    assert "bot.lua:3: on.bot: expected it to return a table" in done.stderr


def test_check_warns_of_a_missing_module_but_not_of_a_mention(tmp_path):
    write_game(tmp_path, """-- require "comment"
        local text, quest = [==[ ]] require "long" ]==] .. 'require "short" \\' require "x"', { require = print }
        return { world = { w = 99, h = 99 }, kinds = { player = { w = 1, h = 1 } },
                 objects = { { kind = "spawn", x = 0, y = 0 } },
                 on = { death = function() quest.require "member" print(text .. require "later") end } }""")
    [warning] = json.loads(tickbox("check", tmp_path, "--json").stdout)["warnings"]
    assert "it requires later.lua" in warning


def test_a_controller_cannot_keep_anything_in_a_module(tmp_path):
    kinds = {"player": {"w": 10, "h": 10, "controller": "own.lua"}}
    write(tmp_path, {"own.lua": "local lib = require 'lib' return function() lib.step() end",
                     "lib.lua": "local count = 0\nreturn { step = function() count = count + 1 end }"})
    assert "lib.lua:2: a controller cannot change `count`" in refusal(tmp_path, "", kinds=kinds)
    write(tmp_path, {"lib.lua": "local self = {}\nreturn { step = function() table.insert(self, 1) end }"})
    assert "lib.lua:2: cannot set 1" in refusal(tmp_path, "", kinds=kinds)
    write(tmp_path, {"own.lua": "return function() require 'lib' end"})
    assert "only while its file runs" in refusal(tmp_path, "", kinds=kinds)


def test_a_module_counts_for_watch_and_the_digest_and_its_path_is_not_told(tmp_path):
    game, data = tmp_path / "game", tmp_path / "data"
    write(game, {"lib/end.lua": "return function(match) match:finish() end", "unused.lua": ""})
    with hosted(game, FIELD | {"on": Lua("{ message = require 'lib.end' }")}, "--watch", "--data", data) as crowd:
        client = crowd.join()
        crowd.until(lambda: client.state == "playing" and list(data.glob("replays/*.tbxr")))
        [replay] = data.glob("replays/*.tbxr")

        def is_same_game():
            return json.loads(tickbox("replay", replay, "--verify", "--json").stdout)["verification"]["same_game"]

        write(game, {"unused.lua": "-- changed"})
        assert is_same_game()
        write(game, {"lib/end.lua": "return function() error('oops') end"})
        assert not is_same_game()
        crowd.until_logged("reloaded: each match")
        later = crowd.join(create=True)
        later.send("message", name="x")
        assert crowd.until(lambda: later.bye)["reason"] == "lib/end.lua:1: oops"
