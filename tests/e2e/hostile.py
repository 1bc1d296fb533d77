"""Clients that misbehave, from any loopback address, towards a server that the test has started."""

import contextlib
import itertools
import socket
import struct

import msgpack
import websocket

from serving import PATIENCE, wait_until
from tap import commands_in

ACKNOWLEDGE, CONNECT, VERIFY_CONNECT, DISCONNECT, PING, RELIABLE, UNRELIABLE = range(1, 8)
UNRELIABLE_FRAGMENT, WANTS_ACKNOWLEDGING = 12, 0x80
TIMED, NOBODY = 0x8000, 0xfff
connect_ids = itertools.count(1)


def address(number):
    """Different for each number, and never 127.0.0.1."""
    return f"127.{1 + number // 62500}.{number // 250 % 250}.{1 + number % 250}"


def refusals(server):
    """Those that are not zero, by reason."""
    return {name.split('"')[1]: int(count) for name, count in server.metrics().items()
            if name.startswith("tickbox_refusals_total") and count}


def wait_for_refusals(server, **least):
    wait_until(lambda: all(refusals(server).get(reason, 0) >= count for reason, count in least.items()),
               lambda: f"{least} in {refusals(server)}")


def resident_mb(server):
    return round(server.metrics()["process_resident_memory_bytes"] / 1e6, 1)


def packed(message_type, **keys):
    return msgpack.packb({"type": message_type, "version": 1, **keys})


def connect_request():
    return struct.pack(">HHBBHHBB10I", TIMED | NOBODY, 0, CONNECT | WANTS_ACKNOWLEDGING, 0xff, 1, 0, 0xff, 0xff,
                       1400, 65536, 2, 0, 0, 5000, 2, 2, next(connect_ids), 0)


def udp_socket(server, source):
    made = socket.socket(type=socket.SOCK_DGRAM)
    made.bind((source, 0))
    made.connect(("127.0.0.1", server.port))
    made.settimeout(PATIENCE)
    return made


def waiting_datagrams(udp):
    udp.setblocking(False)
    found = []
    with contextlib.suppress(BlockingIOError):
        while True:
            found.append(udp.recv(2048))
    udp.settimeout(PATIENCE)
    return found


class RawPeer:
    """ENet by hand. It asks to connect, and then sends only what it is told to."""

    def __init__(self, server, source):
        self.socket, self.request = udp_socket(server, source), connect_request()
        self.sequence, self.heard, self.unread = 0, set(), []
        self.socket.send(self.request)

    def read_answer(self):
        self.answer = self.socket.recv(2048)
        self.time, command, _, self.challenge, peer, _, session = struct.unpack_from(">xxHBBHHBB", self.answer)
        assert command & 15 == VERIFY_CONNECT
        self.alias = session << 12 | peer
        return self

    def send(self, *commands):
        self.socket.send(struct.pack(">HH", TIMED | self.alias, 0) + b"".join(commands))

    def proof(self):
        return struct.pack(">BBHHH", ACKNOWLEDGE, 0xff, self.challenge, self.challenge, self.time)

    def link(self):
        self.read_answer().send(self.proof())
        return self

    def reliable(self, message):
        self.sequence += 1
        return struct.pack(">BBHH", RELIABLE | WANTS_ACKNOWLEDGING, 0, self.sequence, len(message)) + message

    def say(self, message):
        self.send(self.reliable(message))
        return self

    def receive(self):
        """The next control message. It acknowledges what comes."""
        while not self.unread:
            datagram = self.socket.recv(2048)
            for head, data in commands_in(datagram):
                command, channel, sequence = struct.unpack_from(">BBH", head)
                if command & WANTS_ACKNOWLEDGING:
                    self.send(struct.pack(">BBHH2s", ACKNOWLEDGE, channel, sequence, sequence, datagram[2:4]))
                if command & 15 == RELIABLE and sequence not in self.heard:
                    self.heard.add(sequence)
                    self.unread.append(msgpack.unpackb(data, strict_map_key=False))
        return self.unread.pop(0)

    def hang_up(self):
        self.send(struct.pack(">BBHI", DISCONNECT | 0x40, 0xff, 0, 0))
        self.socket.close()


class Browser:
    """A WebSocket with the same `say` and `receive`."""

    def __init__(self, server, source, origin=None, **headers):
        self.socket = websocket.create_connection(
            server.url, PATIENCE, socket=tcp_socket(server, source), origin=origin,
            suppress_origin=origin is None, header={name.replace("_", "-"): text for name, text in headers.items()})

    def say(self, message):
        self.socket.send_binary(message)
        return self

    def receive(self):
        return msgpack.unpackb(self.socket.recv(), strict_map_key=False)

    def hang_up(self):
        self.socket.close()


def expect(client, *types):
    while not isinstance(message := client.receive(), dict) or message["type"] not in types:
        continue
    return message


def outcome(client, message_type="join", **keys):
    """What the server makes of it: "welcome", "matches", or the code of its goodbye."""
    answer = expect(client.say(packed(message_type, **keys)), "welcome", "matches", "bye")
    return answer["code"] if answer["type"] == "bye" else answer["type"]


def tcp_socket(server, source, beginning=b""):
    made = server.dial(4096, source)
    made.sendall(beginning)
    return made


def read_to_end(tcp):
    received = b""
    with contextlib.suppress(ConnectionResetError):
        while piece := tcp.recv(65536):
            received += piece
    return received


def is_open(tcp):
    established = 1
    return tcp.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1)[0] == established


UPGRADE = (b"GET /play HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
           b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n")

# What a client sends before it goes quiet, and reads nothing.
STALLS = {
    "nothing": b"",
    "half a head": b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + b"a" * 15000,
    "half a body": b"POST /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 4000\r\n\r\n{",
    "unread responses": b"GET /sdk/tickbox.wasm HTTP/1.1\r\nHost: localhost\r\n\r\n" * 20,
    "no join": UPGRADE,
}
