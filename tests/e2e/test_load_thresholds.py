"""`tickbox-load`'s thresholds, and its search for the load that breaks one."""

import signal
import time

import pytest

from crowd import FIELD, hosted
from loading import all_playing, load, loading, wait_for_progress
from relay import loopback_socket
from serving import PATIENCE, Server

# Short steps, and bounds that no machine is too slow for.
SEARCH = ["--find-capacity", "--seconds", 0.2, "--min-delivered", 0, "--max-p99", 4999, "--max-players", 16]


def names(broken):
    return [each["threshold"] for each in broken]


def search(address, *flags):
    """On a busy machine the tester can fall behind at any load, and rightly ends there: that run is made again."""
    deadline = time.monotonic() + PATIENCE
    while True:
        with loading(address, *SEARCH, *flags, "--json") as tester:
            tester.process.wait(PATIENCE)
        if tester.report["capacity"]["ended_by"] != "tester" or time.monotonic() > deadline:
            return tester


def test_each_broken_threshold_is_named_and_no_other():
    with Server("coins") as server:
        with loading(server.address, "--players", 4, "--latency", 60, "--loss", 20, "--min-delivered", 0.99,
                     "--max-p50", 50, "--max-p99", 4999, "--max-bytes", 1, "--max-corrections", 1,
                     "--max-late-inputs", 1, "--json") as tester:
            wait_for_progress(tester, all_playing(4))
    report = tester.report
    assert tester.process.returncode == 1 and not report["passed"]
    assert names(report["broken"]) == ["min-delivered", "max-p50", "max-bytes"]
    assert report["broken"][0] == {"threshold": "min-delivered", "bound": 0.99, "found": report["delivered"]}
    assert "broke --min-delivered 0.99: delivery was 0." in tester.messages


def test_a_run_may_allow_refusals(tmp_path):
    with hosted(tmp_path, FIELD, "--max-clients", 2) as crowd:
        with loading(crowd.server.address, "--players", 3, "--max-refused", 1) as tester:
            wait_for_progress(tester, r".* 2/3 connected .*")
    assert tester.process.returncode == 0 and "3 players passed" in tester.output


def test_what_was_not_measured_keeps_no_threshold():
    with loopback_socket() as silent:
        report, messages = load(f"127.0.0.1:{silent.getsockname()[1]}", "--seconds", 0.1, "--max-refused", 16,
                                "--max-p99", 100, status=1)
    assert report["broken"] == [{"threshold": "max-p99", "bound": 100, "found": None}]
    assert "was not measured" in messages


def test_the_search_names_the_number_and_the_threshold(tmp_path):
    with hosted(tmp_path, FIELD, "--max-clients", 5) as crowd:
        tester = search(crowd.server.address, "--players", 2, "--html", tmp_path / "report.html")
    found = tester.report["capacity"]
    assert tester.process.returncode == 0 and tester.report["connected"] == 5
    assert (found["players"], found["ended_by"], found["failed_at"]) == (5, "threshold", 6)
    assert names(found["broken"]) == ["max-refused"]
    assert [(step["players"], step["held"]) for step in found["steps"]] == [
        (2, True), (4, True), (8, False), (6, False), (5, True)]
    assert "<h1>5 players</h1>" in (tmp_path / "report.html").read_text()


def test_the_search_stops_at_its_ceiling():
    with Server("coins") as server:
        found = search(server.address, "--players", 2, "--max-players", 3).report["capacity"]
    assert (found["players"], found["ended_by"], found["failed_at"]) == (3, "max_players", None)


def test_a_search_in_which_no_load_holds_fails():
    with Server("coins") as server:
        tester = search(server.address, "--players", 2, "--max-bytes", 1)
    assert tester.process.returncode == 1
    assert (tester.report["capacity"]["players"], tester.report["capacity"]["failed_at"]) == (0, 1)


@pytest.mark.slow
def test_the_search_does_not_blame_the_server_for_a_slow_tester():
    with Server("coins") as server, loading(server.address, *SEARCH, "--players", 1, "--json") as tester:
        while tester.process.poll() is None:
            for number, seconds in (signal.SIGSTOP, 0.06), (signal.SIGCONT, 0.02):
                tester.process.send_signal(number)
                time.sleep(seconds)
    found = tester.report["capacity"]
    assert found["ended_by"] == "tester" and found["steps"][-1]["tester"]["bottleneck"]


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_search_can_be_interrupted_before_any_load_has_held(tmp_path, form):
    with Server("coins") as server:
        with loading(server.address, "--find-capacity", "--players", 1, "--html", tmp_path / "out", *form) as tester:
            server.wait_for_log("joined")
    assert tester.process.returncode == 1 and "interrupt" in tester.output
    assert "The search was interrupted" in (tmp_path / "out").read_text()
