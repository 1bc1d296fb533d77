"""WebSocket clients without the SDK: framing, leaving and resuming, slow readers, and goodbyes."""

import socket
import struct

import msgpack
import pytest
from websocket import ABNF

from programs import Lua, to_lua, write_game
from serving import Server
from web import QUIET_GAME, BareClient

JOIN = msgpack.packb({"type": "join", "version": 1, "name": "in pieces"})


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(write_game(tmp_path_factory.mktemp("game"), QUIET_GAME)) as running:
        yield running


def frame(data, opcode=ABNF.OPCODE_BINARY, last=True):
    return ABNF.create_frame(data, opcode, int(last)).format()


def test_a_client_joins_and_gets_snapshots_in_order(server):
    client = BareClient(server).join()
    ticks = [client.next_tick() for _ in range(5)]
    assert client.setup["name"] == "quiet" and ticks == sorted(set(ticks))


def test_a_message_may_come_in_fragments_with_a_ping_between(server):
    client = BareClient(server)
    client.socket.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in (frame(JOIN[:5], last=False) + frame(b"", ABNF.OPCODE_PING) + frame(JOIN[5:], ABNF.OPCODE_CONT)):
        client.socket.sock.sendall(bytes([byte]))
    assert client.settle().next_tick() >= 0
    server.wait_for_log('"in pieces" joined')


@pytest.mark.parametrize("sent, reason", [
    (frame("hello", ABNF.OPCODE_TEXT), "binary"),
    (frame(b""), "malformed"),
    (frame(b"\xc1"), "malformed"),
    (frame(bytes(1201)), "1200 bytes"),
    (frame(bytes(100), last=False) + frame(bytes(100), ABNF.OPCODE_CONT, last=False) * 20, "1200 bytes"),
    (b"\x82\xff" + struct.pack(">Q", 1 << 30) + bytes(4 + 8192), "1200 bytes"),
], ids=["text", "empty", "not msgpack", "one byte too long", "endless fragments", "a gigabyte"])
def test_a_bad_frame_costs_only_its_sender(server, sent, reason):
    bystander, sender = BareClient(server).join(), BareClient(server).join()
    sender.socket.sock.sendall(sent)
    bye = sender.expect("bye")
    assert bye["code"] == "bad_request" and reason in bye["reason"]
    bystander.send("list")
    assert bystander.expect("matches")


def test_a_clean_close_gives_up_the_seat(server):
    client = BareClient(server).join(name="leaver")
    client.socket.send_close(1001)  # what a browser sends when its tab closes
    while client.socket.recv_frame().opcode != ABNF.OPCODE_CLOSE:
        pass
    server.wait_for_log('"leaver" left')
    again = BareClient(server)
    again.send("join", match=client.welcome["match"], resume=client.welcome["resume"])
    assert again.receive()["type"] == "bye"


@pytest.mark.parametrize("drop", [lambda socket: socket.shutdown(), lambda socket: socket.close(4000)],
                         ids=["abrupt", "close code 4000"])
def test_a_dropped_socket_may_resume(server, drop):
    client = BareClient(server).join()
    drop(client.socket)
    again = BareClient(server).join(match=client.welcome["match"], resume=client.welcome["resume"])
    assert again.setup["id"] == client.setup["id"]


def test_a_client_that_stops_reading_misses_snapshots_but_no_control_message(tmp_path):
    rocks = [{"kind": "rock", "x": 200 + index % 40 * 10, "y": index // 40 * 10} for index in range(1000)]
    game = QUIET_GAME | {"objects": QUIET_GAME["objects"] + rocks, "bandwidth": 1000000,
                         "snapshot_rate": 60, "kinds": QUIET_GAME["kinds"] | {"rock": {"w": 4, "h": 4}},
                         "on": Lua("""{ tick = function(match)
                             for _, rock in ipairs(match:all("rock")) do rock.y = math.random(400) end
                         end }""")}
    with Server(write_game(tmp_path, game)) as server:
        slow, quick = BareClient(server, receive_buffer=4096).join(), BareClient(server).join()
        slow.bytes_received = 0
        while quick.bytes_received < 1 << 20:
            now = quick.acknowledge_next()
            slow.keep_alive()
        slow.send("list")
        slow.expect("matches")
        while slow.next_tick() < now:
            pass
        assert slow.bytes_received < 64 << 10


def test_a_level_larger_than_every_buffer_arrives_whole(tmp_path):
    walls = "for i = 0, 29999 do game.objects[i + 2] = { kind = 'wall', x = 200 + i % 200 * 9, y = i // 200 * 9, " \
            "w = 4, h = 4 } end"
    game = QUIET_GAME | {"world": {"w": 2048, "h": 2048}}
    with Server(write_game(tmp_path, f"local game = {to_lua(game)}\n{walls}\nreturn game")) as server:
        client = BareClient(server, receive_buffer=4096)
        client.send("join")
        messages = iter(client.receive, {"type": "start"})
        assert sum(len(message["items"]) for message in messages if message["type"] == "walls") == 30000 * 5


def test_ctrl_c_says_goodbye_then_closes_cleanly_and_waits_for_no_straggler():
    with Server("coins") as server:
        client, stalled = BareClient(server).join(), server.dial()
        server.stop()
        assert client.expect("bye")["code"] == "shutdown"
        closing = client.socket.recv_frame()
        assert (closing.opcode, closing.data) == (ABNF.OPCODE_CLOSE, struct.pack(">H", 1000))
        stalled.close()
