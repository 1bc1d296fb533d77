"""The page, in a real browser against a real server."""

import math
import re
import signal
import subprocess
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys

from browser import take_console_errors
from crowd import FIELD, PLAYER, field_with
from programs import Lua, tickbox
from sdk import luajit_environment
from serving import PATIENCE, wait_until

COIN_AHEAD = field_with({"kind": "coin", "x": 250, "y": 100})
LONG_FIELD = FIELD | {"world": {"w": 60000, "h": 200}}
PHONE = {"size": (390, 760), "touch": True}

# Tells the page's strip of shared values what the server last heard.
ECHO = FIELD | {
    "buttons": ["fire", "throw"],
    "kinds": {"player": PLAYER | {"facing": "aim"}},
    "on": {"press": Lua("""function(match, event)
        match.shared[event.button] = event.player.facing_y < -0.9 and "up" or "level"
    end""")},
}


def x_of(name, seen_by):
    return next(entity.x for entity in seen_by.entities if entity.name == name)


def wait_until_still(name, seen_by):
    def stays_for_ten_ticks():
        x, tick = x_of(name, seen_by), seen_by.tick
        wait_until(lambda: seen_by.tick >= tick + 10)
        return x_of(name, seen_by) == x

    wait_until(stays_for_ten_ticks, f"{name} to stop")


def test_a_player_takes_a_coin_by_keyboard_while_c_and_luajit_clients_see_it_move(site):
    crowd = site.host(COIN_AHEAD)
    page = site.open()
    page.type("#name", "Ada" + Keys.ENTER)
    code = page.text("#match-code")
    in_c = crowd.join_sdk(name="C", match=code)
    command = ["luajit", Path(__file__).with_name("page_witness.lua"), crowd.server.address, code, "Ada", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=luajit_environment()) as in_lua:
        assert in_lua.stdout.readline() == "watching\n"
        page.wait_for("#scores li", "Ada 0", "C 0", "Lua 0")
        start = x_of("Ada", in_c)

        page.hold(Keys.ARROW_RIGHT)
        page.wait_for("#scores .you", "Ada 10")
        page.release(Keys.ARROW_RIGHT)

        crowd.until(lambda: x_of("Ada", in_c) >= start + 100)
        assert in_lua.communicate(timeout=PATIENCE)[0] == "moved\n"


@pytest.mark.slow
def test_a_second_tab_lands_in_the_same_match_under_the_remembered_name(site):
    site.host(FIELD, "--bots", 1)
    code = site.open().join("Ada")
    second = site.open()
    second.click("#start")
    assert second.text("#match-code") == code
    second.wait_for("#scores .name", "Ada", "Bot 1", "Ada (2)")


def test_markup_in_names_and_shared_values_stays_text(site):
    markup = "<img src=x onerror=alert(1)>"
    rule = Lua("function(match, event) match.shared[event.player.name] = event.player.name end")
    crowd = site.host(FIELD | {"players": {"min": 3}, "on": {"join": rule}})
    page = site.open()
    crowd.join_sdk(name=markup, match=page.join("<u>Ada</u>"))
    page.wait_for("#scores .name", "<u>Ada</u>", markup)
    page.wait_for("#screen-list .name", "<u>Ada</u>", markup)
    assert f"{markup} {markup}" in page.texts("#totals li")
    assert page.run("return document.querySelectorAll('u, img[onerror]').length") == 0


@pytest.mark.slow
def test_too_long_a_name_is_cut_between_characters(site):
    site.host(FIELD)
    page = site.open()
    page.join("a" + "é" * 20)
    page.wait_for("#scores .name", "a" + "é" * 15)


@pytest.mark.slow
def test_a_spectator_comes_from_the_list_chooses_whom_to_follow_and_joins_in(site):
    crowd = site.host(FIELD)
    ann, _ = crowd.join_sdk(name="Ann"), crowd.join_sdk(name="Bob")
    page = site.open("?name=Ada")
    page.wait_for("#matches small", "2 of 16 players")
    page.click(f"[aria-label='Watch {ann.code}']")
    page.wait_for("#followed", "Ann")
    page.tap(Keys.ARROW_RIGHT)
    page.wait_for("#followed", "Bob")
    page.click("#scores button")
    page.wait_for("#followed", "Ann")
    assert page.texts("#scores .name") == ["Ann", "Bob"]
    page.click("#take-seat")
    page.wait_for("#scores .name", "Ann", "Bob", "Ada")


@pytest.mark.slow
def test_the_invite_link_and_the_code_lead_into_a_private_match(site):
    site.host(FIELD)
    host = site.open()
    code = host.join("Ada", "#create")
    host.click("#invite")
    link = host.element("#invitation-link").get_property("value")
    assert link == f"{site.address}?match={code}"

    friend = site.open(link.removeprefix(site.address))
    friend.wait_for("#start", f"Join match {code}")
    assert friend.join("Bob") == code
    friend.click("#leave")
    friend.type("#code", code.lower() + Keys.ENTER)
    friend.wait_for("#scores .name", "Ada", "Bob")


@pytest.mark.slow
def test_a_hidden_tab_lets_go_of_its_keys_and_keeps_its_player(site):
    crowd = site.host(LONG_FIELD)
    page = site.open()
    witness = crowd.join_sdk(match=page.join("Ada"))
    page.run("document.onvisibilitychange = () => { window.wasHidden ||= document.hidden; }")
    start = x_of("Ada", witness)
    page.hold("d")
    crowd.until(lambda: x_of("Ada", witness) > start)

    site.open()
    wait_until_still("Ada", witness)
    # Longer than a client waits before it takes its connection for dropped.
    hidden_until, stop = witness.tick + 150, x_of("Ada", witness)
    crowd.until(lambda: witness.tick >= hidden_until)

    assert page.run("return window.wasHidden")
    page.wait_for("#screen")
    assert x_of("Ada", witness) == stop
    page.release("d")
    page.hold("a")
    crowd.until(lambda: x_of("Ada", witness) < stop)
    page.release("a")


def test_a_round_goes_from_ready_through_a_countdown_and_a_pause_to_its_winner(site):
    rounds = {"countdown": 1.5, "score_to_win": 10, "restart": 600}
    site.host(COIN_AHEAD | {"players": {"ready": True}, "round": rounds})
    page = site.open()
    page.join("Ada")
    page.wait_for("#screen-list li", "Ada Not ready")
    page.run("""const screen = document.getElementById("screen");
                window.screens = new Set();
                new MutationObserver(() => screens.add(screen.dataset.screen)).observe(screen, { attributes: true })""")
    page.tap(Keys.ENTER)
    page.wait_for("#round", "Round 1")
    assert page.run("return screens.has('countdown')")
    page.tap("p")
    page.wait_for("#screen-title", "Paused")
    page.click("#screen-action")
    page.hold("d")
    page.wait_for("#screen-title", "You win!")
    page.release("d")
    assert page.texts("#screen-list li") == ["1 Ada 10"]


@pytest.mark.slow
def test_only_the_leader_is_offered_the_pause(site):
    site.host(FIELD)
    leader = site.open()
    code = leader.join("Ann")
    leader.click("#pause")
    leader.wait_for("#screen-action", "Resume")
    other = site.open(f"?match={code}")
    other.join("Ada")
    other.wait_for("#screen-note", "Ann can resume.")
    assert other.texts("#pause, #screen-action") == []


@pytest.mark.slow
def test_a_game_without_pauses_offers_none(site):
    site.host(FIELD | {"players": {"pause": False}})
    page = site.open()
    page.join("Ann")
    page.wait_for("#round", "Round 1")
    assert page.texts("#pause") == []


@pytest.mark.slow
def test_a_refusal_and_a_closed_match_each_say_why(site):
    crowd = site.host(FIELD)
    page = site.open("?match=NOSUCH")
    page.click("#start")
    page.wait_for("#refusal", "No such match: none has that code.")
    player = crowd.join_sdk()
    page.click(f"[aria-label='Watch {player.code}']")
    page.wait_for("#match-code", player.code)
    player.order("leave")
    page.wait_for("#refusal", "Every player has left.")


@pytest.mark.slow
def test_a_stalled_server_shows_as_reconnecting_until_the_player_is_back(site):
    server = site.host(FIELD).server
    page = site.open()
    code = page.join("Ada")
    server.process.send_signal(signal.SIGSTOP)
    try:
        page.wait_for("#screen-title", "Reconnecting…")
    finally:
        server.process.send_signal(signal.SIGCONT)
    page.wait_for("#screen")
    assert page.texts("#match-code, #scores .name") == [code, "Ada"]


@pytest.mark.slow
def test_the_overlay_adds_lag_and_draws_the_servers_position(site):
    site.host(FIELD)
    page = site.open()
    page.join("Ada")
    assert page.count_pixels("#ff7ad9") == 0
    page.tap("n")
    wait_until(lambda: page.count_pixels("#ff7ad9"))
    page.element("#lag").send_keys(Keys.END)
    page.wait_for("#lag-value", "500 ms")
    wait_until(lambda: re.match(r"Round trip ([4-9]\d\d|\d{4,}) ms", page.text("#figures")))
    page.tap("n")
    page.wait_for("#network")


def host_with_controller(site, body, player, **settings):
    (site.folder / "own.lua").write_text(f"return function(self, input, world) {body} end")
    kinds = {"player": player | {"controller": "own.lua"}}
    site.host(FIELD | {"buttons": ["fire"], "kinds": kinds} | settings)


def way_of_ship(page, color):
    """A ship is heaviest at the back, so it points from its pixels' mean to the middle of their box."""
    script = """const canvas = document.getElementById("canvas");
                const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
                const places = [];
                new Uint32Array(data.buffer).forEach((pixel, place) => pixel === arguments[0] && places.push(place));
                return [(place) => place % canvas.width, (place) => Math.floor(place / canvas.width)].map((axis) => {
                    const values = places.map(axis).sort((a, b) => a - b);
                    const lead = (values[0] + values.at(-1)) / 2 - values.reduce((a, b) => a + b, 0) / values.length;
                    return Math.abs(lead) > 4 ? Math.sign(lead) : 0;
                })"""
    return tuple(page.run(script, int.from_bytes(bytes.fromhex(color[1:] + "ff"), "little")))


@pytest.mark.slow
def test_a_ship_points_along_its_angle_even_when_that_is_zero(site):
    turn = "if input.move_x ~= 0 or input.move_y ~= 0 then self.angle = math.atan(input.move_y, input.move_x) end"
    host_with_controller(site, turn, {"radius": 30, "color": "#12ab34", "angle": -math.pi / 2})
    page = site.open()
    page.join("Ada")
    wait_until(lambda: way_of_ship(page, "#12ab34") == (0, -1))
    for key, way in [("a", (-1, 0)), ("d", (1, 0))]:
        page.hold(key)
        wait_until(lambda: way_of_ship(page, "#12ab34") == way)
        page.release(key)


def test_the_overlay_names_a_mispredicted_value_as_text(site):
    # It differs in every tick, so that a late input on a busy machine cannot replace the text.
    refuel = Lua("function(match) for _, each in ipairs(match.players) do each.state['<b>fuel</b>'] = 5 end end")
    host_with_controller(site, "self.state['<b>fuel</b>'] = 3", PLAYER | {"state": Lua("{ ['<b>fuel</b>'] = 3 }")},
                         on={"tick": refuel})
    page = site.open("?lag=100")
    page.join("Ada")
    page.wait_for("#prediction", "Last mispredicted: state.<b>fuel</b>: predicted 3, server 5")


@pytest.mark.slow
def test_the_overlay_says_why_the_controller_has_stopped_and_the_game_goes_on(site):
    host_with_controller(site, "self.vx = 60", PLAYER)
    page = site.open("?lag=100")
    page.command("Network.setBlockedURLs", urls=["*/tickbox-lua.wasm"])
    page.join("Ada")
    assert re.fullmatch("The controller has stopped: .*Lua.*", page.text("#prediction"))
    assert page.texts("#menu") == [] and page.texts("#scores li")
    assert all("tickbox-lua.wasm" in error for error in take_console_errors(site.driver))


def test_a_predicted_beam_flashes_once(site):
    site.host(FIELD)
    script = """const { BeamFinder } = await import("./draw/beams.js");
                const row = (id, predictedId) => [0, 1, 2].map((place) => ({
                    id: id + place, predictedId: predictedId && predictedId + place, kind: "spark", visible: true,
                    x: 50 * place, y: 0, w: 6, h: 6, priority: 0 }));
                const finder = new BeamFinder(), own = 2 ** 31;
                return [[], row(own, own), row(7, own), row(10, 0)].map((entities) => finder.find(entities).length)"""
    assert site.open().run(script) == [0, 1, 0, 1]


@pytest.mark.slow
def test_the_mouse_aims_and_the_games_buttons_are_on_the_keys_that_are_shown(site):
    site.host(ECHO)
    page = site.open()
    page.join("Ada")
    assert {"Click J Fire", "Right click K Throw"} <= set(page.texts("#hints li"))
    page.tap("k")
    page.wait_for("#totals li", "throw level")
    # The field fills the canvas, and the player stands near a quarter of the way across it.
    above = page.middle_of("#canvas", dx=-175, dy=-170)
    page.command("Input.dispatchMouseEvent", type="mousePressed", button="left", buttons=1, **above)
    page.wait_for("#totals li", "fire up", "throw level")


def test_a_phone_moves_with_the_stick_while_it_presses_a_button(site):
    crowd = site.host(ECHO)
    page = site.open(**PHONE)
    witness = crowd.join_sdk(match=page.join("Ada"))
    start = x_of("Ada", witness)
    page.touch(page.middle_of("#stick", dx=50), page.middle_of("[data-button=fire]"))
    page.wait_for("#totals li", "fire level")
    crowd.until(lambda: x_of("Ada", witness) > start + 50)
    assert page.run("return document.documentElement.scrollWidth") == PHONE["size"][0]


@pytest.mark.slow
def test_a_gamepad_moves_aims_and_presses(site):
    crowd = site.host(ECHO)
    page = site.open()
    witness = crowd.join_sdk(match=page.join("Ada"))
    start = x_of("Ada", witness)
    page.run("""const buttons = Array.from({ length: 16 }, (_, place) => ({ pressed: place === 7 }));
                navigator.getGamepads = () => [null, { connected: true, axes: [1, 0, 0, -1], buttons }]""")
    page.wait_for("#totals li", "fire up")
    crowd.until(lambda: x_of("Ada", witness) > start + 50)
    assert "RT Fire" in page.texts("#hints li")


@pytest.mark.slow
def test_the_camera_follows_a_player_to_what_was_out_of_sight(site):
    kinds = {"player": PLAYER, "flag": {"w": 60, "h": 200, "color": "#12ab34", "solid": True}}
    site.host(field_with({"kind": "flag", "x": 700, "y": 0}, world={"w": 4000, "h": 200}, view={"w": 400, "h": 300},
                         kinds=kinds))
    page = site.open()
    page.join("Ada")
    assert page.count_pixels("#12ab34") == 0
    page.hold("d")
    wait_until(lambda: page.count_pixels("#12ab34"))
    page.release("d")


@pytest.mark.slow
def test_jump_and_dash_are_offered_only_where_the_player_has_them(site):
    falling = PLAYER | {"control": "platformer", "gravity": 2000, "jump": 400}
    floor = {"kind": "wall", "x": 0, "y": 130, "w": 400, "h": 20}
    site.host(field_with(floor, kinds={"player": PLAYER | {"dash": 500}}))
    page = site.open()
    page.join("Ada")
    wait_until(lambda: "Shift Dash" in page.texts("#hints li"))
    assert "Space Jump" not in page.texts("#hints li")
    site.close()

    site.host(field_with(floor, kinds={"player": falling}))
    page = site.open()
    page.join("Ada")
    wait_until(lambda: "Space Jump" in page.texts("#hints li"))
    assert "Shift Dash" not in page.texts("#hints li")


@pytest.mark.slow
def test_a_row_of_specks_is_joined_into_a_beam(site):
    shoot = Lua("""function(match, event)
        for x = 150, 350, 100 do match:spawn("spark", { x = x, y = 50 }) end
    end""")
    spark = {"radius": 2, "color": "#12ab34", "collidable": False}
    site.host(FIELD | {"buttons": ["fire"], "kinds": {"player": PLAYER, "spark": spark}, "on": {"press": shoot}})
    page = site.open()
    page.join("Ada")
    page.wait_for("#screen")
    # The beam fades at once, so only a look at every frame is sure to catch it.
    page.run("""const canvas = document.getElementById("canvas");
                (function look() {
                    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height / 2);
                    window.lit = new Uint32Array(data.buffer).filter((pixel) => pixel === 0xff34ab12).length;
                    if (lit < 1000) requestAnimationFrame(look);
                })()""")
    page.tap("j")
    wait_until(lambda: page.run("return lit") >= 1000, "more of the colour than three specks have")


def test_a_token_in_the_link_joins_once_and_leaves_the_address_bar(site):
    (site.folder / "secret").write_text("0123456789abcdef" * 2)
    site.host(FIELD, "--secret-file", site.folder / "secret")
    page = site.open()
    page.click("#start")
    assert "by invitation" in page.text("#refusal")

    token = tickbox("token", "--secret-file", site.folder / "secret", "--player", "Ada").stdout.strip()
    page.driver.get(f"{site.address}#token={token}")
    wait_until(lambda: page.driver.current_url == site.address)
    page.wait_for("#refusal, #name, #create")
    page.click("#start")
    page.wait_for("#scores .you", "Ada 0")
    assert page.texts("#invite") == []

    second = site.open(f"?lag=0&token={token}")
    second.click("#start")
    assert "works only once" in second.text("#refusal")
    assert second.driver.current_url == f"{site.address}?lag=0"


def test_the_page_and_the_sdk_hear_that_the_server_is_draining(site):
    crowd = site.host(FIELD)
    page, in_c = site.open(), crowd.join_sdk()
    page.join("Ada")
    assert (page.texts("#notice"), in_c.notice_code) == ([], "")
    crowd.server.process.send_signal(signal.SIGTERM)
    assert "server" in page.text("#notice")
    crowd.until(lambda: in_c.notice_code == "draining")


def test_a_reload_goes_straight_back_to_the_same_seat_and_leaving_forgets_it(site):
    crowd = site.host(FIELD)
    host = site.open()
    code = host.join("Ann", "#create")
    watcher = site.open(f"?match={code}&spectate")
    watcher.text("#round")
    for times, tab in enumerate([host, watcher], 1):
        tab.driver.refresh()
        tab.text("#round")
        crowd.until_logged("resumed", times)
        assert tab.element("#match-code").get_property("textContent") == code
    watcher.click("#leave")
    watcher.text("#start")
    watcher.driver.refresh()
    watcher.text("#start")
    assert crowd.server.log.count("joined") == 2
