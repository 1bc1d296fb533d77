"""The LÖVE module, in LuaJIT against a server. The scripts assert too: one that fails exits with 1."""

import shutil

import pytest

from programs import ROOT, Lua, write_game
from sdk import LOVE, OPTIMISED, WALK, guide_code, luajit, luajit_environment, output_of
from serving import Server

RULES = Lua("""{
  join = function(match, event)
    match.shared.wave = 3
    event.player.shared.class = event.player.options.class
  end,
  message = function(match, event) match:send_to(event.player, event.name, event.data) end,
  press = function(match, event) match:send(event.button, { event.player.facing_x, event.player.facing_y }) end,
}""")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    kinds = {**WALK["kinds"], "player": {**WALK["kinds"]["player"], "facing": "aim"}}
    game = {**WALK, "kinds": kinds, "teams": ["red", "blue"], "buttons": ["fire"], "on": RULES}
    with Server(write_game(tmp_path_factory.mktemp("game"), game)) as running:
        yield running


@pytest.fixture
def play(server):
    """Runs a script whose `client` is playing in a match of its own, and asserts that it gets to its end."""
    def run(script):
        assert luajit(f"""address = "{server.address}"
            client = join {{ address = address, name = "Ada", create = true, options = {{ class = "archer" }} }}
            wait_until(function() return client:match().state == "playing" end, client)
            {script}
            print "done" """).endswith("done\n")
    return run


def test_the_world_reads_as_plain_tables_with_nil_for_none(play):
    play("""
        local match, you = client:match(), client:you()
        same({ match.game, match.w, match.you, match.leader }, { "walk", 400, you.id, you.id })
        same({ match.winner, match.time_left, match.view_w, you.owner, client:reason(), client:find(nil) }, {})
        same({ you.name, you.x, you.is_you, you.team, you.color }, { "Ada", 20, true, 1, { 1, 0.2, 0 } })
        same({ match.shared, you.shared }, { { wave = 3 }, { class = "archer" } })
        same(type(match.tick), "number")
        same(client:walls()(), { x = 100, y = 0, w = 10, h = 200, one_way = false, visible = true })
        same(client:teams()(), { name = "red", score = 0 })
        local names = {}
        for entity in client:entities() do names[entity.kind] = true end
        for button in client:buttons() do names[#names + 1] = button end
        same(names, { "jump", "dash", "fire", player = true, coin = true })""")


def test_moving_onto_a_coin_brings_an_event_and_a_score(play):
    play("""
        client:move(1, 0)
        local event = wait_for_event("pickup", client)
        same({ event.entity, event.value }, { client:you().id, 10 })
        wait_until(function() return client:you().score >= 10 and client:stats().inputs_confirmed > 0 end, client)""")


def test_a_button_and_the_aim_reach_the_rules(play):
    play("""
        client:aim(0, -5)
        assert(client:button("fire", true) and client:button("fire", false) and not client:button("fly", true))
        local event = wait_for_event("custom", client)
        same({ event.name, event.data }, { "fire", { 0, -1 } })""")


def test_a_pause_is_an_event_from_one_state_to_another(play):
    play("""
        assert(client:ready(true) and client:pause(true))
        local event = wait_for_event("state", client)
        same({ event.from, event.to }, { "playing", "paused" })""")


def test_data_of_any_shape_comes_back_from_the_rules_as_it_went(play):
    play(r"""
        local nested = { list = { 1, -2.5, "é", false, { deep = { {} } } }, big = 2 ^ 40, bytes = "\0\255", [""] = "" }
        for _, value in ipairs { nested, { 1, 2 }, {}, "text", 0.1, true, false, ("x"):rep(254) } do
          assert(client:send("echo", value))
          same(wait_for_event("custom", client).data, value)
        end
        assert(client:send("echo"))
        same(wait_for_event("custom", client).data, nil)""")


def test_a_mistake_raises_an_error_that_names_it_at_the_games_line(play):
    play(r"""
        local loop = {}
        loop.loop = loop
        fails("there is no option 'adress'", function() tickbox.connect { adress = address } end)
        fails("timeout must be a number, not string", function() tickbox.connect { timeout = "5" } end)
        fails("the options must be a table", function() tickbox.connect(address) end)
        fails("name must not hold a zero byte", function() tickbox.connect { name = "a\0" } end)
        fails("bad options: a function cannot be sent", function() tickbox.connect { options = { print } } end)
        fails("there is no option 'lag'", function() client:impair { lag = 1 } end)
        fails("with a colon", function() client.update() end)
        fails("with a colon", function() client.close(1) end)
        fails("y must be a number, not nil", function() client:move(1) end)
        fails("name is 1 to 32 bytes", function() client:send("") end)
        fails("limit of 256 bytes", function() client:send("a", ("x"):rep(255)) end)
        fails("nested past the limit", function() client:send("a", loop) end)
        fails("only strings for keys", function() client:send("a", { 1, nil, 3 }) end)
        fails("must be finite", function() client:send("a", 0 / 0) end)""")


def test_a_closed_client_refuses_calls_and_what_was_read_stays(play):
    play("""
        local you, next_entity = client:you(), client:entities()
        client:close()
        client:close()
        collectgarbage()
        same({ client:status(), you.name }, { "closed", "Ada" })
        fails("has been closed", function() client:update() end)
        fails("has been closed", function() next_entity() end)""")


@pytest.mark.parametrize("parting", ["guest:close()", "guest = nil collectgarbage()", "guest:leave() guest:update()"])
def test_a_client_that_is_closed_collected_or_leaving_gives_up_its_seat(play, parting):
    play(f"""
        guest = join {{ address = address, name = "Bo", match = client:match().code }}
        {parting}
        local start = os.time()
        same(wait_for_event("leave", client).name, "Bo")
        assert(os.time() - start < 10, "it only timed out")""")


def test_a_refusal_is_a_status_with_a_reason_and_a_code(play):
    play("""
        local lost = tickbox.connect { address = address, match = "NOSUCH" }
        same({ lost:status(), lost:match(), lost:you(), lost:entities()() }, { "connecting" })
        assert(not lost:send("early"))
        wait_until(function() return lost:status() == "closed" end, lost)
        same({ lost:reason() }, { "no such match: none has that code", "no_such_match" })""")


def test_a_listed_match_can_be_watched(play):
    play("""
        local player, lister = join { address = address }, tickbox.connect { address = address, list = true }
        wait_until(function() return select(2, lister:reason()) == "listed" end, lister)
        local listing = lister:listings()()
        same({ listing.code, listing.players }, { player:match().code, 1 })
        local watcher = join { address = address, match = listing.code, spectate = true }
        assert(watcher:follow(player:match().you) and not watcher:you())
        wait_until(function() return watcher:find(player:match().you) end, watcher, player)""")


def test_added_latency_shows_in_the_stats(play):
    play("""
        client:impair { latency_ms = 200 }
        wait_until(function() return client:stats().round_trip_ms > 150 end, client)""")


def test_a_controller_is_predicted_by_the_librarys_own_lua_beside_luajit():
    """A stall of a busy machine loses inputs, so this waits for a run of snapshots with no fault."""
    with Server(ROOT / "tests/web/ship") as server:
        assert luajit(f"""client = join {{ address = "{server.address}", latency_ms = 100 }}
            client:move(0.6, -0.8)
            client:button("fire", true)
            wait_until(function()
              same(client:controller_error(), "")
              for entity in client:entities() do
                if entity.predicted_id then return true end
              end
            end, client)
            wait_until(function() return client:stats().mispredictions > 0 end, client)
            client:send("calm")
            local start = client:stats()
            wait_until(function()
              local now = client:stats()
              assert(not client:misprediction():find "digest", client:misprediction())
              if now.corrections > start.corrections or now.mispredictions > start.mispredictions then start = now end
              return now.snapshots >= start.snapshots + 40
            end, client)
            local state = client:you().state
            same({{ state.thrusting, state.survived, state.caught }}, {{ true, 5, state.ticks }})
            print(client:you().angle ~= 0 and client:controller_error() == "")""") == "true\n"


def test_the_guides_data_is_sent(play):
    play(guide_code("lua")[1] + 'same(wait_for_event("custom", client).data, { id = 7, path = { 1, 2, 3 } })')


@pytest.fixture
def bare():
    """An environment that says nothing of where the library is."""
    return {key: value for key, value in luajit_environment().items() if key not in ("TICKBOX_LIBRARY", "LD_PRELOAD")}


def test_the_library_is_found_beside_the_module(tmp_path, bare):
    shutil.copy(LOVE / "tickbox.lua", tmp_path)
    shutil.copy(OPTIMISED / "libtickbox.so", tmp_path)
    assert luajit("print(type(tickbox))", env={**bare, "LUA_PATH": f"{tmp_path}/?.lua"}) == "table\n"


def test_the_library_is_found_on_the_systems_path(bare):
    assert luajit("print(type(tickbox))", env={**bare, "LD_LIBRARY_PATH": str(OPTIMISED)}) == "table\n"


def test_a_missing_library_is_an_error_that_says_where_it_looked(tmp_path, bare):
    missing = str(tmp_path / "missing.so")
    message = output_of("luajit", "-e", 'print(pcall(require, "tickbox"))', env={**bare, "TICKBOX_LIBRARY": missing})
    assert "set TICKBOX_LIBRARY" in message and missing in message
