"""What the tests of the HTTP port share: a small game, and a bare WebSocket client."""

import msgpack
import websocket

from serving import PATIENCE

QUIET_GAME = {"name": "quiet", "world": {"w": 640, "h": 480}, "round": {"countdown": 0},
              "objects": [{"kind": "spawn", "x": 100, "y": 100}],
              "kinds": {"player": {"w": 24, "h": 24, "control": "top_down", "speed": 200}}}


class BareClient:
    """It acknowledges no snapshot unless asked to, so the server drops it after ten seconds."""

    def __init__(self, server, receive_buffer=None):
        self.socket = websocket.create_connection(server.url, PATIENCE, socket=server.dial(receive_buffer))
        self.bytes_received = 0

    def send(self, message_type, **keys):
        self.socket.send_binary(msgpack.packb({"type": message_type, "version": 1, **keys}))

    def receive(self):
        data = self.socket.recv()
        assert data, "the server closed the socket"
        self.bytes_received += len(data)
        return msgpack.unpackb(data, strict_map_key=False)

    def expect(self, message_type):
        while not isinstance(message := self.receive(), dict) or message["type"] != message_type:
            assert not isinstance(message, dict) or message["type"] != "bye", message
        return message

    def join(self, **keys):
        self.send("join", **keys)
        return self.settle()

    def settle(self):
        self.welcome, self.setup = self.expect("welcome"), self.expect("setup")
        self.expect("start")
        self.keep_alive()
        return self

    def keep_alive(self):
        self.socket.send_binary(msgpack.packb([self.setup["epoch"], 0, 0, 0, 0, []]))

    def next_tick(self):
        self.keep_alive()
        return self.receive()[1]

    def acknowledge_next(self):
        """Returns the packet's tick."""
        sequence, tick, *_ = self.receive()
        self.socket.send_binary(msgpack.packb([self.setup["epoch"], sequence, 1, 0, 0, []]))
        return tick
