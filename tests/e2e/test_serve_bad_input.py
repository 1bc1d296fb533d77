"""Whatever a client sends gains it nothing, and costs nobody else."""

import random

import msgpack
import pytest

from crowd import FIELD, PLAYER, hosted
from plain_client import CONTROL, STREAM
from programs import Lua
from relay import loopback_socket

READS_EVERYTHING = Lua("""{
    join = function(match, event) match.data.options = event.player.options end,
    message = function(match, event) match.data.last = event.data; match:send_to(event.player, "heard") end,
}""")
MALFORMED = {
    "not msgpack": b"\xc1",
    "a number": b"\x07",
    "cut short": msgpack.packb({"type": "pause", "on": True})[:-1],
    "bytes left over": msgpack.packb({"type": "pause"}) + b"\x00",
    "no type": msgpack.packb({"on": True}),
    "a key of the wrong form": msgpack.packb({"type": "pause", "on": "yes"}),
    "a second join": msgpack.packb({"type": "join", "version": 1}),
    "a bin": msgpack.packb(b"sealed"),
    "a huge array": b"\xdd\xff\xff\xff\xff",
    "a huge string": b"\xdb\xff\xff\xff\xff",
    "deep arrays": b"\x91" * 1100 + b"\x00",
    "deep maps": b"\x81\x00" * 550 + b"\x00",
    "too many inputs": msgpack.packb([1, 0, 0, 0, 0, [[33]]]),
    "a run of no inputs": msgpack.packb([1, 0, 0, 0, 0, [[0]]]),
    "past the size limit": msgpack.packb({"type": "ready", "pad": "x" * 1250}),
    "in fragments": msgpack.packb({"type": "ready", "pad": "x" * 20000}),
    "too much data": msgpack.packb({"type": "message", "name": "a", "data": "x" * 300}),
    "a message with no name": msgpack.packb({"type": "message"}),
}


@pytest.fixture(scope="module")
def shared_crowd(tmp_path_factory):
    with hosted(tmp_path_factory.mktemp("game"), FIELD | {"players": {"max": 64}, "on": READS_EVERYTHING}) as crowd:
        yield crowd


@pytest.fixture
def crowd(shared_crowd):
    """Checks afterwards that a bystander in the same match plays on."""
    bystander = shared_crowd.join()
    yield shared_crowd
    shared_crowd.play_ticks(bystander, 2)
    assert not bystander.bye
    while shared_crowd.running:
        shared_crowd.running.pop().close()


@pytest.mark.parametrize("channel", [CONTROL, STREAM])
def test_a_malformed_message_costs_its_sender_the_seat(crowd, channel):
    senders = {name: crowd.connect() for name in MALFORMED}
    crowd.until(lambda: all(sender.round for sender in senders.values()))
    for name, sender in senders.items():
        sender.send_bytes(MALFORMED[name], channel)
    for name, sender in senders.items():
        assert crowd.bye_of(sender)[0] == "bad_request", name
    crowd.until(lambda: crowd.running[0].round.players == 1)


@pytest.mark.parametrize("keys", [{"name": "x" * 33}, {"name": "a\nb"}, {"name": "\x1b[2J"}, {"name": 5},
                                  {"options": "x" * 300}])
def test_a_bad_join_is_refused(crowd, keys):
    assert crowd.refusal(**keys)[0] == "bad_request"


def test_another_version_is_told_so_whatever_else_its_join_holds(crowd):
    assert crowd.refusal(version=2, name=["first", "last"])[0] == "wrong_version"


def test_data_of_any_shape_is_safe_to_hand_to_the_rules(crowd):
    deep = 0
    for _ in range(250):
        deep = [deep]
    for data in deep, {None: 1}, {float("nan"): 1}, 2**64 - 1, b"\xff":
        client = crowd.join(options=data)
        client.send("message", name="odd", data=data)
        crowd.until(lambda: client.events_of("custom") or client.bye)
        assert not client.bye


def test_a_flood_of_control_messages_is_cut_off(crowd):
    client = crowd.join()

    def flood():
        for _ in range(50):
            client.send("ready", on=True)
        return client.bye

    assert crowd.until(flood)["code"] == "too_many_messages"


def test_junk_datagrams_disturb_nobody(crowd):
    seeded = random.Random(1)
    with loopback_socket() as junk:
        for size in [0, 1, 2, 3, 4, 12, 52, 1400, 4096, 4097, 20000] * 20:
            junk.sendto(seeded.randbytes(size), ("127.0.0.1", crowd.server.port))
    assert crowd.join().round.players == 2


def test_flooding_inputs_gains_no_speed(tmp_path):
    game = FIELD | {"world": {"w": 100000, "h": 200}, "kinds": {"player": PLAYER | {"speed": 60}}}
    with hosted(tmp_path, game) as crowd:
        client = crowd.join()
        client.move = (3, 0)
        crowd.until(lambda: client.me.place[0] > 100)
        first_tick, first_x = client.tick, client.me.place[0]

        def flood():
            for ahead in range(-8, 24):
                client.send_inputs(client.tick + ahead, [[32, 2**31]])
            return client.tick >= first_tick + 30

        crowd.until(flood)
        assert 0 < client.me.place[0] - first_x <= client.tick - first_tick
