"""What `tickbox-load` reads from /metrics, and its HTML report."""

import os

import pytest

from browser import Tab, chromium, take_console_errors, take_requested_addresses
from loading import all_playing, http_address, load, loading, mock_site, refusing, wait_for_progress
from serving import PATIENCE, Server

MARKUP = "<img src=x onerror='alert(1)'>&amp;</li>"


def answer_with_metrics(request):
    """Between two readings, 90 ticks take up to 1 ms and 10 up to 5 ms. Those before the first were all slow."""
    count = len(request.server.requests)
    request.reply(200, f"""# TYPE tickbox_tick_seconds histogram
tickbox_tick_seconds_bucket{{le="0.001"}} {90 * count}
tickbox_tick_seconds_bucket{{le="0.005"}} {100 * count}
tickbox_tick_seconds_bucket{{le="+Inf"}} {100 * count + 5000}
tickbox_tick_seconds_sum {0.075 * count + 500}
tickbox_tick_seconds_count {100 * count + 5000}
tickbox_tick_seconds_counterfeit 7
process_resident_memory_bytes 1.2e+07
""")


def scrape(site, *flags, **environment):
    """No player gets in, so that only the metrics take time."""
    with mock_site(refusing("no")) as game:
        return load(f"ws://{game.address}", "--players", 1, "--seconds", 0.1, "--max-refused", 1, "--metrics",
                    f"http://{site.address}/metrics", "--max-tick", 4, *flags, status=1, env=os.environ | environment)


def test_the_servers_figures_are_of_the_run_alone():
    with mock_site(answer_with_metrics) as site:
        report, _ = scrape(site, "--max-memory", 13)
    assert report["server"] == {"tick_ms": {"mean": 0.75, "p99": 4.6}, "cpu": None, "memory_mb": 12}
    assert report["broken"] == [{"threshold": "max-tick", "bound": 4, "found": 4.6}]
    assert "Authorization" not in site.requests[0].headers


def test_it_reads_a_real_servers_metrics():
    with Server("coins") as server:
        with loading(server.address, "--players", 2, "--metrics", f"http://{http_address(server)}/metrics",
                     "--json") as tester:
            wait_for_progress(tester, all_playing(2))
    figures = tester.report["server"]
    assert min(*figures["tick_ms"].values(), figures["cpu"], figures["memory_mb"]) > 0


def test_the_admin_token_comes_from_the_environment_or_a_file(tmp_path):
    (tmp_path / "token").write_bytes(b"\xef\xbb\xbffrom-a-file\r\n")
    with mock_site(answer_with_metrics) as site:
        scrape(site, TICKBOX_ADMIN_TOKEN="from-the-environment")
        scrape(site, "--admin-token-file", tmp_path / "token", TICKBOX_ADMIN_TOKEN="from-the-environment")
    assert site.requests[0].headers["Authorization"] == "Bearer from-the-environment"
    assert site.requests[-1].headers["Authorization"] == "Bearer from-a-file"


def test_metrics_go_through_no_proxy_and_follow_no_redirect():
    with mock_site(answer_with_metrics) as elsewhere:
        with mock_site(lambda request: request.reply(302, Location=f"http://{elsewhere.address}/")) as site:
            _, messages = scrape(site, http_proxy=elsewhere.address, all_proxy=elsewhere.address, no_proxy="")
    assert "HTTP status 302" in messages and not elsewhere.requests


@pytest.mark.parametrize("status, body, complaint", [
    (401, "", "HTTP status 401; give TICKBOX_ADMIN_TOKEN"),
    (200, "<html>{ }\ntickbox_tick_seconds_count NaN\ntickbox_tick_seconds_bucket{", "the page has no tickbox_tick")])
def test_metrics_that_cannot_be_read_are_named_once_and_keep_no_threshold(status, body, complaint):
    with mock_site(lambda request: request.reply(status, body)) as site:
        report, messages = scrape(site)
    assert messages.count(f"could not read the server's metrics: {complaint}") == 1
    assert report["broken"] == [{"threshold": "max-tick", "bound": 4, "found": None}]


@pytest.mark.slow
def test_the_report_plots_the_run_loads_nothing_and_keeps_text_as_text(tmp_path):
    played, refused = tmp_path / "played.html", tmp_path / "refused.html"
    with Server("coins") as server, mock_site(answer_with_metrics) as site:
        with loading(server.address, "--players", 3, "--metrics", f"http://{site.address}", "--html", played) as tester:
            wait_for_progress(tester, all_playing(3))
    with mock_site(refusing(MARKUP)) as site:
        address = f"ws://{site.address}/<b>"
        load(address, "--players", 1, "--seconds", PATIENCE, "--html", refused, status=1)

    with chromium() as driver:
        take_requested_addresses(driver)
        tab = Tab(driver, played.as_uri())
        count = len(tab.texts("header li"))  # one is for the interruption
        assert tab.texts("h1") == [f"3 players passed, with {count} warning{'s' * (count > 1)}"]
        assert tab.texts("figure:has(.curve) h3") == ["Players", "Input latency", "Delivery", "Bytes", "Server tick",
                                                      "Memory", "Prediction", "CPU"]
        assert {"Server tick, p99 4.60 ms", "Server memory 12.0 MB"} < set(tab.texts(".tiles div"))
        assert Tab(driver, played.as_uri(), size=(360, 700)).overflowing_in_a_wide_font() == []
        tab = Tab(driver, refused.as_uri())
        assert tab.texts("h1") == ["1 player failed"] and tab.texts("header small") == [f"Load test of {address}"]
        assert f"1 not connected: {MARKUP}" in tab.texts("header li")
        assert take_console_errors(driver) == []
        assert set(take_requested_addresses(driver)) == {played.as_uri(), refused.as_uri()}
