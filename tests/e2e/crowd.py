"""Clients for tests of a running server: plain ones, SDK ones, and a game for them to play."""

import json
import subprocess
import time
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

from plain_client import PlainClient
from programs import BUILD, write_game
from serving import PATIENCE, Server, wait_until

PLAYER = {"w": 20, "h": 20, "control": "top_down", "speed": 600}
FIELD = {
    "world": {"w": 400, "h": 200},
    "round": {"countdown": 0, "restart": 0.1},
    "kinds": {"player": PLAYER, "coin": {"w": 10, "h": 10, "pickup": 10}},
    "objects": [{"kind": "spawn", "x": 100, "y": 100}],
}


def field_with(*objects, **settings):
    return FIELD | {"objects": [*FIELD["objects"], *objects]} | settings


class SdkClient:
    """The C SDK, in a process of its own. Each attribute is read afresh: see puppet.c."""

    def __init__(self, address, **options):
        flags = [f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
                 for name, value in options.items()]
        self.process = subprocess.Popen([BUILD / "tests" / "puppet", address, *flags], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, encoding="utf-8")

    def order(self, *words):
        print(json.dumps(words), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline(), object_hook=lambda keys: SimpleNamespace(**keys))

    def __getattr__(self, name):
        return getattr(self.order("look"), name)

    @property
    def me(self):
        return next((entity for entity in self.entities if entity.is_you), None)

    def close(self):
        self.process.communicate(timeout=PATIENCE)
        assert self.process.returncode == 0


class Crowd(ExitStack):
    """Keeps its plain clients running while a test waits, and closes all clients at the end."""

    def __init__(self, server=None):
        super().__init__()
        self.server, self.running = server, []

    def until(self, condition):
        def step():
            time.sleep(0.005)
            for client in self.running:
                client.update()

        return wait_until(condition, step=step)

    def until_logged(self, text, times=1):
        self.until(lambda: self.server.log.count(text) >= times)

    def play_ticks(self, client, ticks):
        last = client.tick + ticks
        self.until(lambda: client.tick >= last)

    def connect(self, greeting="join", port=None, **keys):
        client = PlainClient(port or self.server.port, greeting, **keys)
        self.running.append(client)
        self.callback(client.close)
        return client

    def join(self, **keys):
        """Returns a plain client that has its first snapshot."""
        client = self.connect(**keys)
        self.until(lambda: client.round or client.bye)
        assert not client.bye
        return client

    def bye_of(self, client):
        bye = self.until(lambda: client.bye)
        return bye["code"], bye["reason"]

    def refusal(self, **keys):
        return self.bye_of(self.connect(**keys))

    def connect_sdk(self, address=None, **options):
        client = SdkClient(address or self.server.address, **options)
        self.callback(client.close)
        return client

    def join_sdk(self, address=None, **options):
        client = self.connect_sdk(address, **options)
        self.until(lambda: client.status != "connecting")
        assert client.status == "connected", client.reason
        return client

    def closing_of(self, sdk_client):
        self.until(lambda: sdk_client.status == "closed")
        return sdk_client.reason_code, sdk_client.reason


@contextmanager
def hosted(folder, game, *flags):
    with Server(write_game(folder, game), *flags) as server, Crowd(server) as crowd:
        yield crowd
