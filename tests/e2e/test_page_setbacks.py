"""What the page tells a player when things do not go as planned."""

import signal

import pytest
from selenium.webdriver.common.keys import Keys

from admin_api import administered
from crowd import FIELD, PLAYER, field_with
from programs import Lua
from serving import wait_until

pytestmark = pytest.mark.slow

SHORT_RACE = field_with({"kind": "coin", "x": 250, "y": 100},
                        round={"countdown": 0, "score_to_win": 10, "restart": 600})
SMALL_PHONE = {"size": (320, 568), "touch": True}
# A WebSocket fails while `isCut` is set, as when the network is down.
CUTTABLE = """{
    const Real = WebSocket;
    window.sockets = [];
    window.WebSocket = function (url) {
        sockets.push(new Real(window.isCut ? url.replace("/play", "/nowhere") : url));
        const socket = sockets.at(-1);
        socket.addEventListener("message", (event) => socket.isCut && event.stopImmediatePropagation());
        return socket;
    };
}"""


def administer(site, game):
    crowd, api = site.enter_context(administered(site.folder, game))
    return site.use(crowd), api


def open_cuttable(site, query=""):
    site.expects_failed_requests = True
    page = site.open(query)
    page.run(CUTTABLE)
    return page


def cut(page, is_cut=True):
    page.run("""window.isCut = arguments[0];
                if (isCut) for (const socket of sockets) Object.assign(socket, { isCut, send() {}, close() {} })""",
             is_cut)


def test_an_invite_outlasts_a_failed_connection_and_the_complaint_goes_when_the_server_is_back(site):
    code = site.host(FIELD).join_sdk(create=True).code
    page = open_cuttable(site, f"?match={code}")
    cut(page)
    page.click("#start")
    assert "cannot be reached" in page.text("#refusal")
    cut(page, False)
    page.wait_for("#refusal")
    assert page.join("Ada") == code and "match" not in page.driver.current_url


def test_the_code_box_takes_a_link_or_a_spaced_code_and_no_blank(site):
    crowd = site.host(FIELD)
    code, page = crowd.join_sdk(create=True).code, site.open()
    page.type("#code", "   " + Keys.ENTER)
    assert page.texts("#play") == []
    for typed in f"{site.address}?match={code}", f" {code[:3].lower()} {code[3:]}":
        page.type("#code", typed + Keys.ENTER)
        page.wait_for("#match-code", code)
        page.click("#leave")
    assert crowd.server.log.count("opened") == 1


def test_an_operators_pause_offers_no_resume_and_a_newcomer_sees_the_same_clock(site):
    _, api = administer(site, FIELD | {"round": {"countdown": 0, "time_limit": 600}})
    leader = site.open()
    code = leader.join("Ann")
    leader.wait_for("#round", "Round 1")
    api.post(f"/matches/{code}/pause")
    leader.wait_for("#screen-note, #screen-action, #pause",
                    "The server has paused the match, and no player can resume it.")
    clock = leader.text("#clock")
    newcomer = site.open(f"?match={code}")
    newcomer.join("Ada")
    assert clock[:2] in ("10", "9:") and newcomer.text("#clock") == clock
    api.post(f"/matches/{code}/resume")
    wait_until(lambda: leader.texts("#pause"))


def test_the_others_are_told_when_a_paused_leader_drops_and_its_name_fits_a_small_phone(site):
    site.host(FIELD)
    leader = open_cuttable(site)
    code = leader.join("W" * 32, "#create")
    other = site.open(f"?match={code}", **SMALL_PHONE)
    other.join("Ada")
    leader.click("#pause")
    other.wait_for("#screen-note", f"{'W' * 32} can resume.")
    card = other.element("#screen .card").rect
    assert card["x"] >= 0 and card["x"] + card["width"] <= 320
    cut(leader)
    wait_until(lambda: "has lost the connection" in other.text("#screen-note"))


def test_a_result_stands_when_its_winner_leaves(site):
    crowd = site.host(SHORT_RACE)
    page = site.open()
    winner = crowd.join(name="Ann", match=page.join("Ada"))
    winner.move = (1, 0)
    crowd.until(lambda: page.texts("#screen-title") == ["Ann wins!"])
    winner.send("leave")
    crowd.until(lambda: page.texts("#feed li")[-1:] == ["Ann left"])
    assert page.texts("#screen-title, #screen-list li") == ["Ann wins!", "1 Ann 10", "2 Ada 0"]


def test_the_last_round_promises_no_next_and_its_result_stays_on_the_menu(site):
    crowd = site.host(SHORT_RACE)
    site.expects_failed_requests = True
    page = site.open()
    page.join("Ada")
    page.wait_for("#round", "Round 1")
    crowd.server.process.send_signal(signal.SIGTERM)
    page.text("#notice")
    page.hold("d")
    page.wait_for("#screen-title, #screen-note", "You win!")
    page.release("d")
    assert page.text("#refusal") == "You win! The server is shutting down."


def test_a_player_kicked_while_away_is_told_so(site):
    _, api = administer(site, FIELD)
    page = open_cuttable(site)
    match = f"/matches/{page.join('Ada')}"
    cut(page)
    [player] = wait_until(lambda: [each for each in api.get(match)["players"] if each["away"]])
    api.post(f"{match}/players/{player['id']}/kick", reason="no camping")
    cut(page, False)
    page.wait_for("#refusal", "No camping.")


def test_a_spectator_who_cannot_join_in_keeps_watching_and_its_chips_keep_the_focus(site):
    rule = Lua("{ tick = function(match) match.players[match.tick // 9 % #match.players + 1].score = match.tick end }")
    crowd = site.host(FIELD | {"players": {"max": 2}, "on": rule})
    code, _ = crowd.join_sdk(name="Ann").code, crowd.join_sdk(name="Ann")
    page = site.open(f"?match={code}&spectate")
    page.click("#take-seat")
    page.wait_for("#feed li, #followed", "The match is full.", "Ann")
    page.run("window.chip = document.querySelector('#scores button'); chip.focus()")
    for order in [["Ann", "Ann (2)"], ["Ann (2)", "Ann"]] * 2:
        page.wait_for("#scores .name", *order)
    assert page.run("return document.activeElement === chip")


def test_each_player_has_a_colour_of_its_own_whatever_the_ids(site):
    skip_ids = Lua('{ join = function(match) for _ = 1, 15 do match:spawn("coin", { x = 0, y = 0 }) end end }')
    crowd = site.host(FIELD | {"on": skip_ids})
    page = site.open()
    code = page.join("Ada")
    for name in "Bob", "Cy":
        crowd.join_sdk(name=name, match=code)
    page.wait_for("#scores .name", "Ada", "Bob", "Cy")
    colors = page.run("return [...document.querySelectorAll('#scores .chip')].map((chip) => chip.style.cssText)")
    assert len(set(colors)) == 3


def test_on_a_small_phone_a_weapon_waits_for_its_aim_and_leaving_asks_first(site):
    first_shot = Lua("""{ press = function(match, event)
        match.shared[event.button] = match.shared[event.button] or event.player.facing_y < -0.9 and "up" or "level"
    end }""")
    site.host(FIELD | {"buttons": ["fire", "throw"], "kinds": {"player": PLAYER | {"facing": "aim", "dash": 500}},
                       "on": first_shot})
    page = site.open(**SMALL_PHONE)
    page.join("Ada")
    page.wait_for("[data-button=fire]", "Fire drag to aim")
    assert page.element("#canvas").rect["height"] > 400 and page.element("#leave").rect["height"] >= 44
    page.touch(page.middle_of("[data-button=throw]"))
    page.touch()
    page.wait_for("#totals li", "throw level")
    start, end = page.middle_of("[data-button=fire]"), page.middle_of("[data-button=fire]", dy=-40)
    page.run("performance.now = ((at, now) => () => at + (now() - at) / 10)(performance.now(), "
             "performance.now.bind(performance))")  # so that a slow test is not taken for a resting finger
    page.touch(start)
    page.command("Input.dispatchTouchEvent", type="touchMove", touchPoints=[end | {"id": 0}])
    page.run("delete performance.now")
    page.wait_for("#totals li", "fire up", "throw level")
    page.touch()
    page.click("#leave")
    page.click("#confirm-no")
    page.click("#leave")
    page.click("#confirm-yes")
    page.text("#start")
