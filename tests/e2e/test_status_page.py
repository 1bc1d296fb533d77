"""The status page, in a real browser."""

import re

import pytest

from admin_api import TOKEN, administered, one_worker_stuck
from browser import Tab, take_console_errors, take_requested_addresses
from crowd import FIELD, hosted
from serving import wait_until

MARKUP = '<img src=x> "a\\b"'


@pytest.fixture
def visit(driver):
    tabs = []

    def open_tab(server, **options):
        tabs.append(Tab(driver, server.wait_for_output(r"See how it runs: (http://\S+)")[1], **options))
        return tabs[-1]

    yield open_tab
    for tab in tabs:
        tab.close()
    assert [error for error in take_console_errors(driver)
            if "Failed to load resource" not in error and "WebSocket connection" not in error] == []


def sign_in(tab, token=TOKEN):
    tab.text("#sign-in")
    tab.element("#token").send_keys(token + "\n")


def test_with_no_admin_token_a_local_visitor_sees_plots_and_public_matches(tmp_path, visit):
    with hosted(tmp_path, FIELD | {"name": MARKUP}, "--threads", 3, "--silence-timeout", 25) as crowd:
        public, _ = crowd.join(), crowd.join(create=True)
        crowd.refusal(match="NOSUCH")
        tab = visit(crowd.server)
        assert "--admin-token-file" in tab.text("#api-off") and not tab.texts("#sign-in")
        tab.wait_for("#game, #condition", MARKUP, "Running")
        tab.wait_for("#matches .code", public.welcome["match"])
        assert tab.element("#matches a").get_property("href").endswith(f"/?match={public.welcome['match']}&spectate")
        assert tab.texts("#refusals li") == ["no such match 1"] and len(tab.texts("#workers li")) == 3
        crowd.until(lambda: "L" in tab.element(".line").get_dom_attribute("d"))
        captions = tab.texts("figcaption")
        assert re.fullmatch(r"Tick time Mean [\d.]*[1-9][\d.]* ms 99th percentile [\d.]*[1-9][\d.]* ms", captions[0])
        assert re.match(r"Traffic Sent [1-9][\d.]* k?B/s", captions[1])
        assert captions[2] == "People Players 2 Spectators 0"


def test_figures_are_worked_out_from_the_rise_between_two_readings(tmp_path, visit):
    def scrape(fast, slow, seconds, sent):
        return (f'# HELP t_count 9\nt_bucket{{le="0.001"}} {fast}\nt_bucket{{le="0.003"}} {fast + slow}\n'
                f't_bucket{{le="+Inf"}} {fast + slow}\nt_sum {seconds}\nt_count {fast + slow}\nsent {sent}\n')

    script = """return import("./status/reading.js").then(({ Interval, Reading }) => {
                    const interval = new Interval(new Reading(arguments[0]), new Reading(arguments[1]));
                    interval.end.atMs = interval.start.atMs + 2000;
                    return [interval.mean("t"), interval.quantile("t", 0.25), interval.quantile("t", 0.75),
                            interval.perSecond("sent")];
                })"""
    with hosted(tmp_path, FIELD) as crowd:
        figures = visit(crowd.server).run(script, scrape(900, 0, 1, 500), scrape(950, 50, 1.15, 800))
    assert figures == pytest.approx([0.0015, 0.0005, 0.002, 150])


def test_the_token_shows_private_matches_and_players_and_stays_in_its_tab(tmp_path, visit, driver):
    with administered(tmp_path, FIELD, "--threads", 3, "--silence-timeout", 25) as (crowd, api):
        code = crowd.join(create=True, name=MARKUP).welcome["match"]
        tab = visit(crowd.server, size=(360, 700), touch=True)
        sign_in(tab, "wröng ☃")
        assert tab.text("#trouble") == "That is not this server's admin token."
        sign_in(tab)
        tab.wait_for("#matches td:first-child", f"{code} private")
        assert tab.run("return [document.documentElement.scrollWidth, document.querySelector('.scroll').scrollWidth"
                       " - document.querySelector('.scroll').clientWidth]") == [360, 0]
        tab.driver.refresh()
        tab.click("[aria-label^=Who]")
        tab.wait_for("#players span", MARKUP)
        api.post(f"/matches/{code}/end")
        tab.wait_for("#players-note, #matches-note", "None is open.", f'No match has the code "{code}".')
        assert crowd.server.metrics()['tickbox_refusals_total{reason="admin_token"}'] == 1
        assert not any(TOKEN in address for address in take_requested_addresses(driver))
        assert TOKEN not in tab.run("return JSON.stringify([localStorage, document.cookie])")
        tab.click("#roster-close")
        tab.click("#sign-out")
        assert tab.text("#sign-in") and tab.run("return sessionStorage.length") == 0


@pytest.mark.slow
def test_watch_gets_into_a_private_match_on_a_server_that_needs_tokens(tmp_path, visit, driver):
    (tmp_path / "secret").write_text("s" * 32)
    with administered(tmp_path, FIELD, "--secret-file", tmp_path / "secret", "--threads", 3) as (crowd, api):
        code = api.post("/matches", private=True)["code"]
        tab = visit(crowd.server)
        sign_in(tab)
        others = set(driver.window_handles)
        tab.click("#matches a")
        status_handle, [tab.handle] = tab.handle, wait_until(lambda: set(driver.window_handles) - others)
        wait_until(lambda: api.get(f"/matches/{code}")["spectators"] == 1)
        assert tab.text("#spectating") and tab.texts("#take-seat") == []
        assert TOKEN not in tab.run("return JSON.stringify(sessionStorage)")
        tab.close()
        tab.handle = status_handle


@pytest.mark.slow
def test_from_elsewhere_nothing_shows_until_the_token_is_given(tmp_path, visit):
    with administered(tmp_path, FIELD) as (crowd, _):
        tab = visit(crowd.server)
        tab.command("Network.setExtraHTTPHeaders", headers={"X-Forwarded-For": "203.0.113.9"})
        tab.driver.refresh()
        assert tab.text("#sign-in") and not tab.texts("#live")
        sign_in(tab)
        tab.wait_for("#condition", "Running")


@pytest.mark.slow
def test_it_says_when_the_server_stalls_drains_and_has_gone(tmp_path, visit):
    with administered(tmp_path, FIELD, "--silence-timeout", 25) as (crowd, api):
        client = crowd.join()
        tab = visit(crowd.server)
        sign_in(tab)
        tab.wait_for("#condition, #sign-out", "Running", "Sign out")
        with one_worker_stuck(crowd.server):
            tab.wait_for("#condition", "Stalled")
        api.post("/drain")
        tab.wait_for("#condition", "Draining")
        api.post(f"/matches/{client.welcome['match']}/end")
        crowd.until(lambda: crowd.server.process.poll() is not None)
        tab.wait_for("#condition", "Not answering")


def act(tab, label):
    tab.click(f'[aria-label="{label}"]')
    tab.wait_for(".confirm h2", f"{label}?")
    tab.click("#confirm-yes")


@pytest.mark.slow
def test_an_operator_finds_and_kicks_a_player_and_pauses_resumes_and_ends_a_match(tmp_path, visit):
    with administered(tmp_path, FIELD, "--threads", 2) as (crowd, api):
        kicked, other = crowd.join_sdk(name="Жанна", create=True), crowd.join_sdk(name="Bob")
        tab, code = visit(crowd.server, size=(1200, 900)), other.code
        sign_in(tab)
        tab.text("#sign-out")
        tab.element("#player-name").send_keys("жАН")
        tab.wait_for("#found span, #found small", "Жанна", f"{kicked.code} · id {kicked.me.id}")
        tab.click("#found button")
        tab.click("#confirm-no")
        assert len(api.get("/players")["players"]) == 2
        act(tab, "Kick Жанна")
        assert crowd.closing_of(kicked)[0] == "kicked"
        tab.wait_for("#outcome, #found-note", "Жанна was kicked.", "Nobody of that name is playing.")
        for verb, state in ("Pause", "paused"), ("Resume", "playing"):
            act(tab, f"{verb} match {code}")
            crowd.until(lambda: other.state == state)
        act(tab, f"End match {code}")
        assert crowd.closing_of(other)[0] == "match_closed"
        act(tab, "Restart the server")
        wait_until(lambda: "--data" in tab.text("#outcome"), "the refusal, in place of the last outcome")
        act(tab, "Drain the server")
        crowd.until(lambda: crowd.server.process.poll() == 0)


@pytest.mark.slow
def test_results_the_leaderboard_and_replays_are_listed_and_a_restart_is_made(tmp_path, visit):
    game = FIELD | {"round": {"countdown": 0, "time_limit": 0.1, "restart": 0.1}}
    with administered(tmp_path, game, "--data", tmp_path / "data") as (crowd, api):
        ann = crowd.join_sdk(name=MARKUP)
        crowd.until(lambda: len(api.get("/results")["results"]) > 20)
        ann.order("leave")
        crowd.until_logged("closed")
        results = api.get("/results")["results"]
        tab = visit(crowd.server, size=(1200, 900))
        sign_in(tab)
        tab.click("#records-next")
        tab.wait_for("#records td:nth-child(3)", *(str(result["round"]) for result in results[20:]))
        assert tab.element("#records a").get_attribute("href").endswith(f"/?replay={results[20]['id']}")
        tab.click("#show-leaderboard")
        tab.wait_for("#records td:nth-child(2)", MARKUP)
        tab.click("#show-replays")
        wait_until(lambda: results[0]["id"] in tab.texts("#records td"))
        act(tab, "Restart the server")
        crowd.until(lambda: crowd.server.output.count("Play in a browser") == 2)


@pytest.mark.slow
def test_others_wrong_tokens_do_not_sign_the_operator_out_but_signing_out_clears_the_screen(tmp_path, visit):
    with administered(tmp_path, FIELD, "--spare", "none") as (crowd, api):
        code = api.post("/matches", private=True)["code"]
        tab = visit(crowd.server)
        sign_in(tab)
        tab.wait_for("#matches td:first-child", f"{code} private")
        wait_until(lambda: api.refusal("GET", "/status", token="wrong")[0] == 429)
        assert "limit" in tab.text("#trouble") and tab.texts("#sign-in, #sign-out") == ["Sign out"]
    tab.wait_for("#condition", "Not answering")
    tab.click("#sign-out")
    assert code not in tab.run("return document.body.innerHTML")
    sign_in(tab, "anything")
    assert "has not been checked" in tab.text("#trouble") and tab.texts("#sign-out") == []


@pytest.mark.slow
def test_the_form_comes_once_the_server_has_a_token_and_uptime_is_by_the_servers_clock(tmp_path, visit):
    with hosted(tmp_path, FIELD) as crowd:
        port, tab = crowd.server.http_port, visit(crowd.server)
        tab.text("#api-off")
    tab.run("Date.now = () => 0")
    with administered(tmp_path, FIELD, "--http-port", port):
        tab.wait_for("#api-off")
        sign_in(tab)
        wait_until(lambda: re.search(r"up [1-9]\d? s$", tab.text("#about")))
        tab.driver.get(f"http://127.0.0.1:{port}/status/")
        tab.text("#sign-out")
