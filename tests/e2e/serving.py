"""Runs `tickbox serve` on a free loopback port for the length of a `with` block."""

import contextlib
import http.client
import json
import re
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from programs import BUILD

PATIENCE = 30  # seconds; only a failing test waits this long


def wait_until(condition, what="the condition", step=lambda: time.sleep(0.005)):
    """Returns the condition's first true value. `what` may be a function, to describe the moment of failure."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what() if callable(what) else what}"
        step()
    return value


class Response:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.text)


class Server:
    """`with Server("coins", "--bots", 2) as server:`. Leaving the block stops it, and asserts that it exits with 0."""

    def __init__(self, game, *flags):
        self.command = [BUILD / "tickbox", "serve", game, "--port", "0", "--http-port", "0", *map(str, flags)]

    def __enter__(self):
        # Files, since a pipe that nobody reads fills up.
        self.folder = tempfile.TemporaryDirectory()
        with open(Path(self.folder.name, "output"), "w") as output, open(Path(self.folder.name, "log"), "w") as log:
            self.process = subprocess.Popen(self.command, stdin=subprocess.DEVNULL, stdout=output, stderr=log)
        try:
            found = self.wait_for_output(r"on ([\d.]+):(\d+) \(UDP\)")
        except BaseException:
            self.discard()
            raise
        self.host, self.port = found[1], int(found[2])
        self.address = f"{self.host}:{self.port}"
        return self

    def __exit__(self, failure, *_):
        try:
            if failure:
                print(f"The server's log:\n{self.log}")
            else:
                self.stop()
        finally:
            self.discard()

    @property
    def output(self):
        return self.read("output")

    @property
    def log(self):
        return self.read("log")

    @property
    def http_port(self):
        return int(self.wait_for_output(r"\nPlay in a browser: http://[\d.]+:(\d+)/\n")[1])

    @property
    def url(self):
        return f"ws://127.0.0.1:{self.http_port}/play"

    def dial(self, receive_buffer=None, source="127.0.0.1"):
        """A bare connection to the HTTP port."""
        connection = socket.socket()
        connection.settimeout(PATIENCE)
        if receive_buffer:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
        connection.bind((source, 0))
        connection.connect(("127.0.0.1", self.http_port))
        return connection

    def request(self, method, path, body=None, token=None, headers=(), source="127.0.0.1"):
        """A body that is not bytes goes as JSON. `source` is the loopback address to come from."""
        headers = {**({"Authorization": f"Bearer {token}"} if token else {}), **dict(headers)}
        connection = http.client.HTTPConnection("127.0.0.1", self.http_port, PATIENCE, (source, 0))
        with contextlib.closing(connection):
            content = body if body is None or isinstance(body, bytes) else json.dumps(body)
            connection.request(method, path, content, headers)
            return Response(connection.getresponse())

    def metrics(self):
        """Each sample's value, by its name and labels as written: 'tickbox_refusals_total{reason="junk"}'."""
        response = self.request("GET", "/metrics")
        assert response.status == 200, response.text
        samples = (line.rsplit(" ", 1) for line in response.text.splitlines() if not line.startswith("#"))
        return {name: float(value) for name, value in samples}

    def wait_for_output(self, pattern):
        """Returns the regular expression's match."""
        return self.wait_for("output", pattern)

    def wait_for_log(self, pattern):
        return self.wait_for("log", pattern)

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        assert self.process.wait(PATIENCE) == 0, self.log

    def wait_for(self, name, pattern):
        def look():
            ended = self.process.poll() is not None
            found = re.search(pattern, self.read(name))
            assert found or not ended, f"the server exited with {self.process.returncode}:\n{self.log}"
            return found

        return wait_until(look, lambda: f"{pattern!r} in the server's {name}:\n{self.read(name)}")

    def read(self, name):
        if not self.folder:
            return self.kept[name]
        return Path(self.folder.name, name).read_text(encoding="utf-8", errors="replace")

    def discard(self):
        self.process.kill()
        self.process.wait()
        self.kept = {"output": self.output, "log": self.log}
        self.folder.cleanup()
        self.folder = None
