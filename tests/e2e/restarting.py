"""A server with --data that a test can restart, or kill and start again on the same ports."""

import signal
import socket
from contextlib import contextmanager

from admin_api import TOKEN, Api
from crowd import Crowd
from programs import ROOT
from serving import Server

SAMPLE = ROOT / "tests" / "samples" / "checkpoint-1"
KEEPSAKE = SAMPLE / "game"


def free_ports(count=3):
    """The first of a run of UDP ports, below those that the system hands out."""
    while True:
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            first = 10000 + probe.getsockname()[1] % 5000 * 4
        try:
            for port in range(first, first + count):
                with socket.socket(type=socket.SOCK_DGRAM) as probe:
                    probe.bind(("127.0.0.1", port))
            return first
        except OSError:
            continue


class Lasting(Crowd):
    def __init__(self, folder, game, flags):
        super().__init__()
        (folder / "admin-token").write_text(TOKEN)
        self.data, self.game, port = folder / "data", game, free_ports()
        self.matches = self.data / "matches" / f"127.0.0.1-{port}"
        self.flags = ["--data", self.data, "--port", port, "--admin-token-file", folder / "admin-token",
                      "--public-metrics", *flags]

    def start(self, *flags):
        self.server = self.enter_context(Server(self.game, *self.flags, *flags))
        self.api = Api(self.server)

    def kill(self):
        self.server.process.kill()
        self.server.process.wait()
        self.server.stop = lambda: None

    def restart(self):
        starts = self.server.output.count("Play in a browser")
        self.server.process.send_signal(signal.SIGUSR2)
        self.until(lambda: self.server.output.count("Play in a browser") > starts)

    def until_written(self, client):
        """Until the match's file has all that the client has seen: it changes several times a second."""
        file = self.matches / f"{client.code}.match"
        for _ in range(3):
            size = self.until(lambda: file.exists() and file.stat().st_size)
            self.until(lambda: file.stat().st_size != size)

    def until_back(self, *clients, times=1):
        self.until(lambda: all(client.resumes >= times or client.status == "closed" for client in clients))
        assert [client.reason for client in clients] == [""] * len(clients)

    def score(self, client):
        score = client.me.score
        client.order("send", "score")
        self.until(lambda: client.me.score == score + 1)


@contextmanager
def lasting(folder, game=KEEPSAKE, *flags):
    with Lasting(folder, game, flags) as crowd:
        yield crowd
