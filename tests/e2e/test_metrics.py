"""/metrics, /healthz and /readyz: who may read them, and that what they say is so."""

import os
import re
import time
from pathlib import Path

import msgpack
import pytest

from admin_api import TOKEN, administered, one_worker_stuck
from crowd import FIELD, hosted
from loading import loading
from programs import ROOT, Lua, tickbox
from relay import Relay
from serving import Server, wait_until
from web import BareClient


@pytest.fixture(scope="module")
def idle(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("game"), FIELD | {"name": 'a"b\\c} 1'}, "--threads", 3) as crowd:
        yield crowd.server


def figures(server, *names):
    metrics = server.metrics()
    return [metrics[f"tickbox_{name}"] for name in names]


def test_each_metric_has_help_a_type_and_one_row_in_the_guide(idle):
    response = idle.request("GET", "/metrics")
    assert response.headers["content-type"].startswith("text/plain; version=0.0.4")
    described = dict(re.findall(r"^# HELP (\w+) .+\n# TYPE \1 (\w+)$", response.text, re.M))
    assert {re.match(r"(\w+?)(_bucket|_sum|_count)?\b", name)[1] for name in idle.metrics()} == set(described)
    rows = re.findall(r"^\| `((?:tickbox|process)_\w+)\S*` \| (\w+) \|", (ROOT / "docs/admin.md").read_text(), re.M)
    assert sorted(rows) == sorted(described.items())


def test_every_reason_for_a_refusal_is_there_from_the_start(idle):
    reasons = re.findall(r'ROW\(\w+, "(\w+)"', (ROOT / "server/hub/metrics.h").read_text())
    refusals = {name: value for name, value in idle.metrics().items() if name.startswith("tickbox_refusals_total")}
    assert reasons and refusals == {f'tickbox_refusals_total{{reason="{reason}"}}': 0 for reason in reasons}


def test_the_games_name_stays_text(idle):
    version = re.search(r"[\d.]+", tickbox("--version").stdout)[0]
    assert idle.metrics()[rf'tickbox_build_info{{version="{version}",game="a\"b\\c}} 1"}}'] == 1


def test_histograms_are_cumulative_and_count_every_workers_ticks(idle):
    metrics = wait_until(lambda: (now := idle.metrics())["tickbox_tick_seconds_count"] > 180 and now)
    uptime = time.time() - metrics["process_start_time_seconds"]
    assert 60 * uptime < metrics["tickbox_tick_seconds_count"] + metrics["tickbox_ticks_skipped_total"] < 181 * uptime
    for name in "tickbox_tick_seconds", "tickbox_tick_lateness_seconds":
        buckets = [value for key, value in metrics.items() if key.startswith(f"{name}_bucket")]
        assert buckets == sorted(buckets) and metrics[f'{name}_bucket{{le="+Inf"}}'] == metrics[f"{name}_count"]
        assert metrics[f"{name}_sum"] > 0
    loads = [key for key in metrics if "worker_load" in key]
    assert loads == [f'tickbox_worker_load{{worker="{n}"}}' for n in range(3)]


def test_memory_and_cpu_time_are_the_kernels(idle):
    metrics = idle.metrics()
    stat = Path(f"/proc/{idle.process.pid}/stat").read_text().split()
    assert metrics["process_cpu_seconds_total"] == pytest.approx(
        (int(stat[13]) + int(stat[14])) / os.sysconf("SC_CLK_TCK"), abs=0.1)
    assert metrics["process_resident_memory_bytes"] == pytest.approx(int(stat[23]) * os.sysconf("SC_PAGESIZE"), rel=0.2)


def test_people_are_counted_over_all_workers_as_they_come_and_go(tmp_path):
    with hosted(tmp_path, FIELD, "--threads", 3, "--bots", 1, "--max-matches", 7, "--max-clients", 9) as crowd:
        players = [crowd.join(create=True) for _ in range(3)]
        BareClient(crowd.server).join(match=players[2].welcome["match"], spectate=True).next_tick()
        crowd.refusal(match="NOSUCH")
        names = "players", "bots", "matches", "joins_total", 'refusals_total{reason="no_such_match"}'
        assert figures(crowd.server, *names, "max_matches", "max_clients") == [3, 3, 3, 4, 1, 7, 9]
        crowd.join(match=players[1].welcome["match"], spectate=True)
        for player in players[::2]:
            player.close()
        crowd.until(lambda: figures(crowd.server, *names, "spectators") == [1, 1, 1, 5, 1, 1])


def test_bytes_are_those_that_a_relay_carried(tmp_path):
    with hosted(tmp_path, FIELD) as crowd, Relay(crowd.server.port) as relay:
        client = crowd.join(port=relay.port)
        crowd.play_ticks(client, 20)
        client.close()
        crowd.until(lambda: figures(crowd.server, "players", "received_bytes_total", "sent_bytes_total") ==
                    [0, *(sum(map(len, datagrams)) for datagrams in relay.carried)])


def test_a_websockets_bytes_count_too(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        browser = BareClient(crowd.server)
        browser.send("list")
        browser.expect("matches")
        assert figures(crowd.server, "sent_bytes_total", "received_bytes_total") == [
            browser.bytes_received, len(msgpack.packb({"type": "list", "version": 1}))]


def test_loss_and_round_trips_are_those_of_the_clients():
    with Server("coins") as server, loading(server.address, "--players", 16, "--loss", 20, "--latency", 100):
        wait_until(lambda: figures(server, "snapshots_sent_total")[0] > 1500, step=lambda: time.sleep(0.1))
        sent, lost, trips, seconds = figures(server, "snapshots_sent_total", "snapshots_lost_total",
                                             "round_trip_seconds_count", "round_trip_seconds_sum")
    assert 0.1 < lost / sent < 0.3
    assert 0.1 <= seconds / trips < 0.5


@pytest.mark.slow
def test_inputs_are_late_only_when_they_miss_their_ticks(tmp_path):
    with hosted(tmp_path, FIELD) as crowd:
        client = crowd.join()
        send = client.send_inputs

        def measure():
            start = figures(crowd.server, "inputs_total", "late_inputs_total", "snapshots_lost_total")
            crowd.until(lambda: figures(crowd.server, "inputs_total")[0] > start[0])
            end = figures(crowd.server, "inputs_total", "late_inputs_total", "snapshots_lost_total")
            return [after - before for before, after in zip(start, end)]

        client.send_inputs = lambda tick, _: send(tick + 10, [[30, 0, 0, 0]])
        crowd.until(lambda: measure() == [60, 0, 0])
        client.send_inputs = lambda tick, runs: send(tick - 10, runs)
        crowd.until(lambda: measure() == [60, 60, 0])


def test_script_time_is_most_of_a_tick_whose_rules_are_busy_and_none_without_rules(tmp_path):
    busy = FIELD | {"on": {"tick": Lua("function() for _ = 1, 80000 do end end")}}
    shares = []
    for game in FIELD, busy:
        with hosted(tmp_path, game) as crowd:
            crowd.play_ticks(crowd.join(), 40)
            script, ticks = figures(crowd.server, "script_seconds_total", "tick_seconds_sum")
            shares.append(script / ticks)
    assert shares[0] == 0 and 0.2 < shares[1] < 1.5  # rules also run as a player joins, outside any tick


def test_dropped_log_entries_are_counted(tmp_path):
    game = FIELD | {"on": {"join": Lua("function() for n = 1, 15 do print(n) end end")}}
    with hosted(tmp_path, game, "--max-log-rate", 1) as crowd:
        crowd.join()
        assert figures(crowd.server, "log_dropped_total") == [5]


PROXIED = {"X-Forwarded-For": "203.0.113.9"}


def test_a_request_through_a_proxy_is_not_local(idle):
    response = idle.request("GET", "/metrics", headers=PROXIED)
    assert (response.status, response.json["error"]["code"]) == (403, "local_only")
    assert [idle.request("GET", probe, headers=PROXIED).status for probe in ("/healthz", "/readyz")] == [200, 200]


def test_from_elsewhere_metrics_need_the_admin_token(tmp_path):
    with administered(tmp_path, FIELD) as (crowd, _):
        assert [crowd.server.request("GET", "/metrics", token=token, headers=PROXIED).status
                for token in (None, "wrong", TOKEN)] == [401, 401, 200]


def test_a_flag_opens_the_metrics_and_nothing_else(tmp_path):
    with administered(tmp_path, FIELD, "--public-metrics") as (crowd, _):
        assert [crowd.server.request("GET", path, headers=PROXIED).status
                for path in ("/metrics", "/api/v1/status")] == [200, 401]


@pytest.mark.parametrize("path", ["/metrics", "/healthz", "/readyz"])
def test_they_take_get_and_head_alone(idle, path):
    assert [idle.request(method, path).status for method in ("GET", "HEAD", "POST")] == [200, 200, 405]


def test_health_fails_while_any_one_worker_is_stuck_and_then_recovers(tmp_path):
    with administered(tmp_path, FIELD, "--threads", 3) as (crowd, api):
        server, codes = crowd.server, [api.post("/matches")["code"] for _ in range(3)]
        with one_worker_stuck(server):
            wait_until(lambda: server.request("GET", "/healthz").status == 503, step=lambda: time.sleep(0.05))
            assert server.request("GET", "/readyz").json["error"]["code"] == "stalled"
            assert figures(server, "matches") == [3] and not api.get("/status")["ticking"]
            assert sorted(api.request("GET", f"/matches/{code}").status for code in codes) == [200, 200, 503]
            assert [api.request("POST", "/matches").status for _ in range(3)] == [201] * 3
        wait_until(lambda: server.request("GET", "/readyz").status == 200)
        assert figures(server, "ticks_skipped_total")[0] > 60
