"""A load test that passed its thresholds still says what went wrong."""

import signal
import socket

import pytest

from crowd import FIELD, hosted
from loading import all_playing, load, loading, wait_for_progress
from programs import run


@pytest.mark.slow
def test_a_server_that_froze_passes_with_warnings_in_the_json_and_the_headline(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        server, page = crowd.server, tmp_path / "report.html"
        with loading(server.address, "--players", 4, "--json", "--html", page) as tester:
            wait_for_progress(tester, all_playing(4))
            server.process.send_signal(signal.SIGSTOP)
            try:
                wait_for_progress(tester, r".* 0/4 connected.*")
            finally:
                server.process.send_signal(signal.SIGCONT)
            wait_for_progress(tester, all_playing(4))
    codes = [warning["code"] for warning in tester.report["warnings"]]
    assert tester.process.returncode == 0 and {"low_delivery", "reconnects", "interrupted"} <= set(codes)
    assert "<header class='doubt'>" in page.read_text()
    assert f"<h1>4 players passed, with {len(codes)} warnings</h1>" in page.read_text()


@pytest.mark.slow
def test_what_the_tester_asked_for_is_no_warning(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        report, _ = load(crowd.server.address, "--players", 4, "--seconds", 3, "--reconnects", 3000, "--latency", 300)
    codes = {warning["code"] for warning in report["warnings"]}
    assert report["resumes"] > 0 and not codes & {"reconnects", "interrupted", "metrics_unread"}


def test_long_latency_and_unread_metrics_are_warnings_in_the_table(tmp_path):
    with hosted(tmp_path, FIELD | {"snapshot_rate": 2}) as crowd:
        table = run("tickbox-load", crowd.server.address, "--players", 1, "--seconds", 2.5,
                    "--metrics", f"http://127.0.0.1:{crowd.server.http_port}/nothing").stdout
    assert "Warning        Input latency was" in table and "Warning        The server's metrics" in table
    assert "1 player passed, with" in table


def test_with_no_server_it_says_that_nothing_answered_and_measures_no_latency():
    with socket.socket(type=socket.SOCK_DGRAM) as silent:
        silent.bind(("127.0.0.1", 0))
        report, _ = load(f"127.0.0.1:{silent.getsockname()[1]}", "--players", 3, "--seconds", 0.5, status=1)
    assert (report["verdict"], report["refused"]) == ("Nothing answered", 3)
    assert report["input_latency_ms"] == {"p50": None, "p90": None, "p99": None}
