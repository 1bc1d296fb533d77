"""The server under Agones, as tests/e2e/sidecar.py plays it, and behind mapped ports."""

import json
import os
import signal
import sys
from contextlib import contextmanager
from urllib.error import HTTPError

import pytest
import yaml

from crowd import FIELD, Crowd, hosted
from deploying import ADMIN_TOKEN, DEPLOY, SECRET, fetch
from loading import http_address
from programs import Lua, tickbox
from relay import Relay
from sdk import output_of
from serving import Server
from sidecar import Sidecar


@pytest.fixture
def sidecar(monkeypatch):
    with Sidecar() as made, Sidecar() as proxy:
        monkeypatch.setenv("AGONES_SDK_HTTP_PORT", str(made.port))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")  # dead, and to be ignored
        monkeypatch.delenv("no_proxy", raising=False)
        monkeypatch.delenv("NO_PROXY", raising=False)
        yield made


@pytest.fixture
def ready(sidecar, tmp_path):
    @contextmanager
    def start(*flags, game=FIELD):
        sidecar.start()
        with hosted(tmp_path, game, "--max-load", 100, *flags) as crowd:
            crowd.until(lambda: sidecar.state == "Ready")
            yield crowd

    return start


def let_rounds_pass(crowd, sidecar, rounds=2):
    last = sidecar.times("/gameserver") + rounds + 1
    crowd.until(lambda: sidecar.times("/gameserver") >= last)


def other_ports(server):
    return [*map(int, server.wait_for_output(r"UDP ports: (.*)\n")[1].split())]


def test_a_match_uses_up_its_allocation_and_gives_it_back_when_it_ends(ready, sidecar):
    with ready() as crowd:
        assert sidecar.allocate() and sidecar.allocate()
        first, _ = crowd.join(create=True), crowd.join(create=True)
        let_rounds_pass(crowd, sidecar)
        first.send("leave")
        crowd.until(lambda: sidecar.count == 1)
        assert (sidecar.counts, sidecar.state, sidecar.times("/ready")) == ([1], "Allocated", 1)
        assert sidecar.times("/health") > 0
    assert sidecar.state == "Shutdown"


def test_a_match_with_no_allocation_is_counted_and_made_safe_and_an_empty_server_is_offered_again(ready, sidecar):
    with ready("--allocation-timeout", 1) as crowd:
        player = crowd.join()
        crowd.until(lambda: (sidecar.state, sidecar.count) == ("Allocated", 1))
        let_rounds_pass(crowd, sidecar, 5)
        assert sidecar.times("/ready") == 1
        player.send("leave")
        crowd.until(lambda: (sidecar.state, sidecar.count) == ("Ready", 0))


def test_an_allocation_whose_match_never_comes_is_given_back(ready, sidecar):
    with ready("--allocation-timeout", 1) as crowd:
        crowd.join()
        crowd.until(lambda: sidecar.count == 1)
        assert sidecar.allocate()
        crowd.until_logged("giving back 1 of")
        crowd.until(lambda: sidecar.counts == [1, 1])


def test_an_allocation_that_races_with_a_change_survives_it(ready, sidecar):
    with ready() as crowd:
        player = crowd.join()
        crowd.until(lambda: sidecar.count == 1)
        sidecar.on_next_patch = lambda apply: sidecar.allocate() and apply()
        player.send("leave")
        crowd.until(lambda: not sidecar.on_next_patch)
        let_rounds_pass(crowd, sidecar)
        assert sidecar.counts == [1, 1]


@pytest.mark.slow
@pytest.mark.parametrize("applied", [True, False])
def test_a_change_whose_answer_is_lost_counts_once(ready, sidecar, applied):
    def lose(apply):
        if applied:
            apply()

    with ready() as crowd:
        crowd.join(create=True)
        crowd.until(lambda: sidecar.count == 1)
        let_rounds_pass(crowd, sidecar)
        sidecar.on_next_patch = lose
        player = crowd.join(create=True)
        crowd.until_logged("in step")
        sidecar.on_next_patch = lose
        player.send("leave")
        crowd.until_logged("in step", 2)
        assert sidecar.counts == [1, 2, 1]


def test_players_play_before_the_sidecar_starts_and_while_it_restarts(sidecar, tmp_path):
    with hosted(tmp_path, FIELD, "--max-load", 100) as crowd:
        crowd.until_logged("trying again")
        first = crowd.join(create=True)
        sidecar.start()
        crowd.until(lambda: (sidecar.state, sidecar.count) == ("Allocated", 1))

        sidecar.stop()
        first.send("leave")
        crowd.until_logged("every player has left")
        assert sidecar.allocate() and sidecar.allocate()
        crowd.play_ticks(crowd.join(create=True), 20)
        pings = sidecar.times("/health")
        sidecar.start()
        crowd.until(lambda: sidecar.times("/health") > pings)
        let_rounds_pass(crowd, sidecar)
        assert (sidecar.state, sidecar.count, sidecar.times("/ready")) == ("Allocated", 2, 1)


def test_ready_is_not_asked_for_again_while_the_state_has_yet_to_change(ready, sidecar):
    with ready() as crowd:
        sidecar.state = "Scheduled"
        let_rounds_pass(crowd, sidecar)
        assert sidecar.times("/ready") == 1


@pytest.mark.slow
def test_health_pings_stop_while_a_thread_is_stuck(sidecar, tmp_path, monkeypatch):
    def is_stuck():
        try:
            return not fetch(f"http://{http_address(server)}/healthz")
        except HTTPError:
            return True

    monkeypatch.setenv("ASAN_OPTIONS", "exitcode=99:detect_leaks=0")  # that check does not work under a tracer
    sidecar.start()
    server = Server("coins")
    server.command[:0] = ["strace", "-D", "-f", "-o", tmp_path / "trace", "-e", "trace=sendmsg",
                          "-e", "inject=sendmsg:delay_enter=5s:when=1"]  # the worker's first datagram
    with server, Crowd(server) as crowd:
        crowd.until(lambda: sidecar.state == "Ready")
        crowd.connect()
        crowd.until(is_stuck)
        let_rounds_pass(crowd, sidecar, 0)
        pings = sidecar.times("/health")
        let_rounds_pass(crowd, sidecar, 4)
        assert sidecar.times("/health") == pings
        crowd.until(lambda: sidecar.times("/health") > pings)


def test_a_draining_server_takes_no_allocation_and_shuts_down_after_its_last_match(ready, sidecar):
    with ready() as crowd:
        process = crowd.server.process
        sidecar.on_shutdown = process.terminate  # as Kubernetes does
        assert sidecar.allocate()
        player = crowd.join()
        crowd.until(lambda: player.state == "playing")
        process.terminate()
        crowd.until(lambda: sidecar.capacity == 1)
        assert not sidecar.allocate() and (sidecar.state, sidecar.count) == ("Allocated", 1)
        player.send("leave")
        crowd.until(lambda: process.poll() is not None)
        assert (process.returncode, sidecar.state) == (0, "Shutdown")


@pytest.mark.slow
def test_it_stops_though_the_sidecar_has_gone(ready, sidecar):
    with ready() as crowd:
        sidecar.stop()
        crowd.server.stop(signal.SIGTERM)
        assert "POST /shutdown" in crowd.server.log


def test_an_overloaded_server_takes_no_allocation_until_it_recovers(ready, sidecar):
    busy = FIELD | {"on": {"tick": Lua("function() for _ = 1, 150000 do end end")}}
    with ready("--max-load", 2, "--max-matches", 3, game=busy) as crowd:
        crowd.until(lambda: sidecar.capacity == 3)
        player = crowd.join()
        crowd.until(lambda: (sidecar.count, sidecar.capacity) == (1, 1))
        player.send("leave")
        crowd.until(lambda: (sidecar.count, sidecar.capacity) == (0, 3))


def test_a_fleet_without_the_counter_still_gets_its_states(ready, sidecar):
    sidecar.capacity = None
    with ready() as crowd:
        crowd.join()
        crowd.until(lambda: sidecar.state == "Allocated")
        assert crowd.server.log.count("counter not found") == 1


def test_a_server_with_too_few_ports_says_so_and_is_not_ready(sidecar, tmp_path):
    sidecar.ports = {"udp-0": 7000, "http": 7001}
    sidecar.start()
    with hosted(tmp_path, FIELD, "--threads", 2) as crowd:
        crowd.until_logged("a port for only 1 of 2 threads")
        assert sidecar.times("/ready") == 0


@pytest.mark.parametrize("source", ["status", "flag"])
def test_sdk_clients_reach_each_thread_through_mapped_ports(sidecar, tmp_path, source):
    with Relay(0) as first, Relay(0) as second, Relay(0) as wrong:
        mapped = (first, second) if source == "status" else (wrong, wrong)
        sidecar.ports = {"http": wrong.port, "udp-0": mapped[0].port, "udp-1": mapped[1].port}
        flags = ["--public-ports", f"{first.port},{second.port}"] if source == "flag" else []
        sidecar.start()
        with hosted(tmp_path, FIELD, "--threads", 2, *flags) as crowd:
            first.server = "127.0.0.1", crowd.server.port
            second.server = "127.0.0.1", other_ports(crowd.server)[0]
            crowd.until(lambda: sidecar.state == "Ready")
            # Whichever thread has this match, the client knocks at the other.
            owner = crowd.join(create=True)
            crowd.running.remove(owner)  # a relay is for one client at a time
            second.change_port()
            code = owner.welcome["match"]
            player = crowd.join_sdk((first if owner.port == second.port else second).address, match=code)
            crowd.until(lambda: player.me)
            assert player.code == code and first.sizes and second.sizes and not wrong.client


def test_the_example_backend_leads_from_an_allocation_to_connected_players(ready, sidecar, tmp_path, monkeypatch):
    monkeypatch.setenv("TICKBOX_SECRET", SECRET)
    monkeypatch.setenv("TICKBOX_ADMIN_TOKEN", ADMIN_TOKEN)
    with ready() as crowd:
        assert sidecar.allocate()
        status = {"state": "Allocated", "address": "127.0.0.1", "ports": [{"name": "udp-0", "port": crowd.server.port}],
                  "addresses": [{"type": "Hostname", "address": ""}, {"type": "PodIP", "address": "127.0.0.1"}]}
        busy = {"state": "UnAllocated"}  # the first answer
        (tmp_path / "kubectl").write_text(f"""#!/bin/sh
            if [ -e "$0.asked" ]; then echo '{json.dumps({"status": status})}'; exit; fi
            : > "$0.asked"; echo '{json.dumps({"status": busy})}'""")
        (tmp_path / "kubectl").chmod(0o755)
        http_port = http_address(crowd.server).split(":")[1]
        environment = os.environ | {"PATH": str(tmp_path), "TICKBOX_HTTP_PORT": http_port}
        lines = output_of(sys.executable, DEPLOY / "agones" / "backend.py", "ada", "bob", env=environment).splitlines()
        ada, bob = (crowd.join_sdk(each["address"], token=each["token"]) for each in map(json.loads, lines))
        let_rounds_pass(crowd, sidecar)
        assert ada.code == bob.code and (sidecar.count, sidecar.counts) == (1, [])


def test_applying_the_manifests_leaves_scaling_alone_and_lets_a_backend_allocate():
    manifests = {each["kind"]: each for file in (DEPLOY / "agones").glob("*.yaml")
                 for each in yaml.safe_load_all(file.read_text())}
    assert "replicas" not in manifests["Fleet"]["spec"]
    group = manifests["GameServerAllocation"]["apiVersion"].split("/")[0]
    assert manifests["Role"]["rules"] == [
        {"apiGroups": [group], "resources": ["gameserverallocations"], "verbs": ["create"]}]
    binding = manifests["RoleBinding"]
    assert [binding["roleRef"]["name"], binding["subjects"][0]["name"]] == [
        manifests[kind]["metadata"]["name"] for kind in ("Role", "ServiceAccount")]


def test_a_port_that_is_no_number_is_an_error():
    done = tickbox("serve", "coins", status=1, env=os.environ | {"AGONES_SDK_HTTP_PORT": "tcp://9358"})
    assert 'AGONES_SDK_HTTP_PORT: expected a port, found "tcp://9358"' in done.stderr
