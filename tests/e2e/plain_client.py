"""A whole client, written from docs/protocol.md with nothing but ENet and msgpack. It does not predict."""

import math
from types import SimpleNamespace

import enet
import msgpack

CONTROL, STREAM = 0, 1
STATES = ["lobby", "countdown", "playing", "paused", "game_over"]
EVENTS = ["state", "pickup", "hit", "death", "join", "leave", "custom"]
GROUPS = ["motion", "status", "score", "exact", "body", "facing", "identity", "fields", "values"]
FIELDS = {0: "w", 1: "h", 7: "speed", 10: "path", 11: "loop"}
DEAD, AWAY = 1, 16


def lengthen(low, near):
    return near + (low - near + 0x8000) % 0x10000 - 0x8000


def named(numbers, names):
    names = names.split()
    return SimpleNamespace(**dict(zip(names, [*numbers, *[0] * len(names)])))


def fields_of(pairs):
    return {FIELDS[number]: value for number, value in zip(pairs[::2], pairs[1::2]) if number in FIELDS}


def along(points, loop, distance):
    route = points + (points[:1] if loop else points[-2::-1])
    legs = [(start, end, math.dist(start, end)) for start, end in zip(route, route[1:]) if start != end]
    distance %= sum(length for _, _, length in legs) or 1
    for start, end, length in legs:
        if distance <= length:
            return [a + (b - a) * distance / length for a, b in zip(start, end)]
        distance -= length
    return points[0]


class Entity:
    def __init__(self, client, identity):
        self.client = client
        self.id, kind, self.tiled_id, role, self.name = identity[:5]
        self.kind, self.kind_fields = client.kinds[kind]
        self.is_player, self.is_bot = role != 0, role == 2
        for group in "status", "score", "fields", "values":
            self.take(group, [])

    def take(self, group, value):
        unit, rate = self.client.setup["unit"], self.client.setup["tick_rate"]
        if group in ("motion", "exact"):
            course = named(value, "age x y vx vy")
            pixel, pixel_a_tick = (unit, unit) if group == "exact" else (16, 64 * rate)
            self.since = self.client.tick - course.age
            self.course = [(course.x / pixel, course.vx / pixel_a_tick), (course.y / pixel, course.vy / pixel_a_tick)]
        elif group == "status":
            self.status = named(value, "flags health warps team owner")
        elif group == "score":
            self.score = named(value, "score").score
        elif group == "fields":
            self.fields = dict.fromkeys(FIELDS.values(), 0) | self.kind_fields | fields_of(value)
        elif group == "values":
            self.values = value or {}

    @property
    def place(self):
        """In pixels, at the client's newest tick."""
        client, fields = self.client, self.fields
        if fields["path"] and not self.status.flags & DEAD:
            corner = along(client.paths[fields["path"] - 1], fields["loop"], fields["speed"] * client.clock)
            return tuple(length / client.setup["unit"] for length in corner)
        return tuple(start + pace * (client.tick - self.since) for start, pace in self.course)


class PlainClient:
    """Call `update` often. Set `move` and `buttons`; read `entities`, `walls`, `round`, `events` and `bye`."""

    def __init__(self, port, greeting="join", **keys):
        self.dial(port, greeting and {"type": greeting, "version": 1, **keys})
        self.started = False
        self.welcome = self.setup = self.round = self.matches = self.notice = self.bye = None
        self.entities, self.events, self.values = {}, [], {}
        self.move, self.buttons = (0, 0), 0

    def dial(self, port, greeting):
        self.host = enet.Host(enet.Address(b"127.0.0.1", 0), 1, 2, 0, 0)
        self.peer = self.host.connect(enet.Address(b"127.0.0.1", port), 2)
        self.port, self.greeting, self.linked = port, greeting, False

    def greet(self):
        if self.greeting:
            self.send_bytes(msgpack.packb(self.greeting))

    def close(self):
        self.peer.disconnect_now()

    def send_bytes(self, data, channel=CONTROL):
        self.peer.send(channel, enet.Packet(data, enet.PACKET_FLAG_RELIABLE if channel == CONTROL else 0))
        self.host.flush()

    def send(self, message_type, **keys):
        self.send_bytes(msgpack.packb({"type": message_type, **keys}))

    def send_inputs(self, first_tick, runs):
        packet = [self.setup["epoch"] if self.started else 0, self.ack % 0x10000, self.ack_bits,
                  len(self.events) % 0x10000, first_tick % 0x10000, runs]
        self.send_bytes(msgpack.packb(packet), STREAM)

    def update(self):
        while (event := self.host.service(0)).type != enet.EVENT_TYPE_NONE:
            if event.type == enet.EVENT_TYPE_RECEIVE:
                self.receive(event.packet)
                continue
            self.linked = event.type == enet.EVENT_TYPE_CONNECT
            if self.linked:
                self.greet()
        if self.linked and self.setup:
            run = [1, round(self.move[0] * 10000), round(self.move[1] * 10000), self.buttons]
            self.send_inputs(self.tick + 1, [run])

    def receive(self, packet):
        message = msgpack.unpackb(packet.data, strict_map_key=False)
        if isinstance(message, dict):
            self.take_control(message)
        elif self.started:
            self.take_snapshot(*message[:6])

    def take_control(self, message):
        items = message.get("items", [])
        if message["type"] in ("welcome", "setup", "matches", "notice", "bye"):
            setattr(self, message["type"], message)
        if message["type"] == "setup":
            self.started, self.round, self.tick = False, None, message.get("tick", 0)
            self.paths, self.kinds, self.walls, self.entities = [], [], [], {}
            self.ack = self.ack_bits = 0
        elif message["type"] == "redirect":
            self.close()
            self.dial(message["port"], {"type": "join", "version": 1, "ticket": message["ticket"]})
        elif message["type"] == "path":
            self.paths.append(list(zip(items[::2], items[1::2])))
        elif message["type"] == "kind":
            self.kinds.append((message["name"], fields_of(message.get("fields", []))))
        elif message["type"] == "walls":
            self.walls += [tuple(n / self.setup["unit"] for n in items[at:at + 4]) for at in range(0, len(items), 5)]
        elif message["type"] == "start":
            self.started = True

    def take_snapshot(self, sequence, tick, lead, entries, events=(), round_numbers=None):
        if lengthen(tick, self.tick) < self.tick:
            return
        self.tick = lengthen(tick, self.tick)
        self.take_entries(iter(entries))
        for number, event in enumerate(events[1:], lengthen(events[0], len(self.events)) if events else 0):
            if number == len(self.events):
                self.events.append(named(event, "tick type entity other value x y name data"))
        if round_numbers is not None:
            self.round = named(round_numbers, "state number since clock until leader players score outcome winner")
        ahead = lengthen(sequence, self.ack) - self.ack
        self.ack += max(ahead, 0)
        self.ack_bits = (self.ack_bits << max(ahead, 0) | 1 << max(-ahead, 0)) % 2**32

    def take_entries(self, items):
        for handle in items:
            mask = next(items)
            groups = dict(zip((name for bit, name in enumerate(GROUPS) if mask >> bit & 1),
                              [next(items) for bit in range(32) if mask >> bit & 1]))
            if handle == 0:
                self.values = groups.get("values", self.values) or {}
            elif mask == 0:
                self.entities.pop(handle, None)
            else:
                if "identity" in groups:
                    self.entities[handle] = Entity(self, groups["identity"])
                for group, value in groups.items():
                    self.entities[handle].take(group, value)

    @property
    def state(self):
        return self.round and STATES[self.round.state]

    @property
    def clock(self):
        return self.round.clock + (self.tick + 1 - self.round.since if self.state == "playing" else 0)

    @property
    def me(self):
        return next((entity for entity in self.entities.values() if entity.id == self.setup.get("id")), None)

    def all_of(self, kind):
        return [entity for entity in self.entities.values() if entity.kind == kind]

    def events_of(self, name):
        return [event for event in self.events if event.type == EVENTS.index(name)]
