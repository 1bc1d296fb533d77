"""The server starts, serves and stops in odd surroundings, and answers on every address that it has."""

import fcntl
import os
import re
import resource
import signal
import socket
import subprocess
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from crowd import FIELD, Crowd
from programs import BUILD, tickbox, write_game
from saving import bank
from serving import PATIENCE, Server, wait_until


@contextmanager
def serving(**options):
    """For a server whose output cannot be read."""
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]

    def is_healthy():
        with suppress(OSError):
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                f"http://127.0.0.1:{port}/healthz", timeout=PATIENCE).status == 200

    with subprocess.Popen([BUILD / "tickbox", "serve", "coins", "--port", "0", "--http-port", str(port)],
                          **options) as process:
        try:
            wait_until(is_healthy)
            yield
            process.terminate()
            assert process.wait(PATIENCE) == 0
        finally:
            process.kill()


@pytest.mark.parametrize("closed", [[0], [1], [2], [0, 1, 2]], ids=str)
def test_a_closed_standard_descriptor(closed):
    with serving(preexec_fn=lambda: [os.close(number) for number in closed]):
        pass


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_full_pipe_that_nobody_reads(stream):
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    with open(reader), open(writer, "w"), serving(**{stream: writer}):
        pass


def test_sighup_says_goodbye_unless_it_is_ignored(tmp_path):
    server = Server(write_game(tmp_path, FIELD))
    server.command[:0] = ["env", "--default-signal=HUP"]  # the tests may run under nohup themselves
    with server, Crowd(server) as crowd:
        client = crowd.join()
        crowd.server.process.send_signal(signal.SIGHUP)
        assert crowd.bye_of(client)[0] == "shutdown" and crowd.server.process.wait(PATIENCE) == 0
    kept = Server("coins")
    kept.command.insert(0, "nohup")
    with kept, Crowd(kept) as crowd:
        client = crowd.join()
        kept.process.send_signal(signal.SIGHUP)
        crowd.play_ticks(client, 10)


@pytest.mark.parametrize("has_run_before", [False, True])
def test_it_starts_on_a_full_disk_says_so_and_stores_once_there_is_room(tmp_path, monkeypatch, has_run_before):
    if has_run_before:
        with bank(tmp_path, "--data", tmp_path / "data"):
            pass
    start, unlimited = subprocess.Popen, resource.RLIM_INFINITY
    monkeypatch.setattr(subprocess, "Popen", lambda command, **options: start(  # with room only for its log
        command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3000, unlimited)), **options))
    with bank(tmp_path, "--data", tmp_path / "data") as crowd:
        crowd.server.wait_for_log(r"cannot store results.*results.sqlite.*(full|too large)")
        assert crowd.bye_of(crowd.ask("ann"))[0] == "load_failed"
        resource.prlimit(crowd.server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        crowd.until_logged("stored again")
        crowd.earn(crowd.enter("ann"), 2, "win")
        crowd.until(lambda: crowd.api.get("/results")["results"])


def test_it_warns_just_when_the_kernel_caps_its_buffers():
    with Server("coins") as server:
        pass
    cap = int(Path("/proc/sys/net/core/rmem_max").read_text())
    warning = re.search(r"caps socket buffers at (\d+) bytes.*rmem_max=(\d+)", server.log)
    assert (int(warning[1]) == cap < int(warning[2])) if warning else cap >= 4 << 20


def test_on_every_network_it_answers_from_the_address_that_was_dialled():
    with Server("coins", "--host", "0.0.0.0", "--http-host", "127.0.0.1", "--threads", 2) as server, \
            Crowd(server) as crowd:
        clients = [crowd.join_sdk(f"127.0.0.{last}:{server.port}", create=True) for last in (1, 2, 3, 2)]
        crowd.until(lambda: all(client.me for client in clients))
        for host in "0.0.0.0", "127.0.0.2":
            assert "already in use" in tickbox("serve", "coins", "--host", host, "--port", server.port, status=1).stderr
