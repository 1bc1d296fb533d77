"""A relay that records the messages of an ENet connection, and can add datagrams of its own to it."""

import itertools
import struct

from relay import Relay

UP, DOWN = 0, 1
DISCONNECT, UNSEQUENCED = 4 | 0x40, 9 | 0x40
# By command: the size of its head, and where in that the size of its data is.
COMMANDS = {1: (8, None), 2: (48, None), 3: (44, None), 4: (8, None), 5: (4, None), 6: (6, 4), 7: (8, 6), 8: (24, 6),
            9: (8, 6), 10: (12, None), 11: (16, None), 12: (24, 6)}


def commands_in(datagram):
    """Each as its head and its data."""
    at = 4 if datagram[0] & 0x80 else 2
    while at < len(datagram):
        head, size_at = COMMANDS[datagram[at] & 15]
        size = struct.unpack_from(">H", datagram, at + size_at)[0] if size_at else 0
        yield datagram[at:at + head], datagram[at + head:at + head + size]
        at += head + size


class Tap(Relay):
    def __init__(self, server_port):
        super().__init__(server_port)
        self.groups = [itertools.count(1), itertools.count(1)]

    def messages(self, way):
        """Each as its channel and its bytes."""
        return [(head[1], data) for datagram in list(self.carried[way]) for head, data in commands_in(datagram) if data]

    def send(self, way, datagram):
        if way == UP:
            self.backs[-1].sendto(datagram, self.server)
        else:
            self.front.sendto(datagram, self.client)

    def command(self, way, command):
        peer = struct.unpack_from(">H", self.carried[way][-1])[0] & 0x3fff
        self.send(way, struct.pack(">H", peer) + command)

    def inject(self, way, channel, message):
        """Under a number that ENet has not seen, so that it passes the message on."""
        head = struct.pack(">BBHHH", UNSEQUENCED, channel, 0, next(self.groups[way]), len(message))
        self.command(way, head + message)

    def disconnect(self, way):
        self.command(way, struct.pack(">BBHI", DISCONNECT, 0xff, 0, 0))
