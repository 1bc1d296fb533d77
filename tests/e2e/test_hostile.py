"""A siege from other loopback addresses, with the default limits, while 64 players play and newcomers join.

The test asserts what does not depend on the machine's speed. For delivery and memory, run it as a script:

    TICKBOX_BUILD=build python3 tests/e2e/test_hostile.py [WAVES]
"""

import contextlib
import json
import multiprocessing
import random
import resource
import struct
import sys
import time

import pytest
import websocket

from hostile import (PING, STALLS, TIMED, Browser, RawPeer, address, connect_request, outcome, packed, refusals,
                     resident_mb, tcp_socket, udp_socket, wait_for_refusals)
from loading import all_playing, loading, wait_for_progress
from plain_client import PlainClient
from serving import Server, wait_until

pytestmark = pytest.mark.slow

PLAYERS, JUNK, CONNECTS, STALLERS = 64, 200_000, 10_000, 3000


def send_junk(server):
    """Half is noise of any size, and half begins as ENet's would, which the kernel cannot tell from a player's."""
    seeded = random.Random(1)
    noise = memoryview(seeded.randbytes(1 << 17))
    senders = [udp_socket(server, address(number)) for number in range(100)]
    for count in range(JUNK):
        start, size = seeded.randrange(1 << 16), seeded.randrange(seeded.choice([16, 1500, 5000, 65508]))
        datagram = noise[start:start + size]
        if count % 2:
            datagram = struct.pack(">HHBBH", TIMED | count % 64, 0, PING, 0xff, 0) + datagram[:1394]
        senders[count % len(senders)].send(datagram)


def abandon_connects(server):
    one = udp_socket(server, address(1000))
    for number in range(CONNECTS // 2):
        one.send(connect_request())
        with udp_socket(server, address(2000 + number)) as another:
            another.send(connect_request())


def send_bad_messages(server):
    """Each from a client that has joined. The floods are a hundred times what a second allows."""
    nested, inputs = b"\x91" * 1100 + b"\x00", b"\x96\0\0\0\0\0\x90"
    for number, messages in enumerate([[bytes(30000)], [nested], [packed("ready")] * 12000, [inputs] * 100000]):
        browser = Browser(server, address(8000 + number))
        assert outcome(browser) == "welcome"
        with contextlib.suppress(ConnectionError, websocket.WebSocketException):
            for message in messages:
                browser.say(message)
        client = PlainClient(server.port, source=address(8000 + number))
        wait_until(lambda: client.update() or client.started)
        for message in messages:
            client.send_bytes(message, channel=message is inputs)
        wait_until(lambda: client.update() or client.bye or messages[0] is inputs)
        client.close()


def stall(server):
    """Half from one address. The UDP ones prove their address, and then never join."""
    sources = [address(9000 + number % 2 * number) for number in range(STALLERS)]
    beginnings, held = list(STALLS.values()), []
    for number, source in enumerate(sources):
        with contextlib.suppress(ConnectionError):
            held.append(tcp_socket(server, source, beginnings[number % len(beginnings)]))
    for first in range(0, STALLERS, 100):
        peers = [RawPeer(server, source) for source in sources[first:first + 100]]
        for peer in peers:
            peer.socket.settimeout(0.2)  # a request may be lost in the flood
            with contextlib.suppress(TimeoutError):
                held.append(peer.link())
    wait_for_refusals(server, header_timeout=1)


def admit_newcomers(server, number):
    """Returns the longest that one of them waited."""
    source, began = address(20000 + number), time.monotonic()
    client = PlainClient(server.port, source=source)
    wait_until(lambda: client.update() or client.bye or client.entities, "a newcomer's first snapshot")
    assert not client.bye, client.bye
    client.close()
    between = time.monotonic()
    browser = Browser(server, source)
    assert outcome(browser) == "welcome"
    browser.hang_up()
    assert server.request("GET", "/healthz", source=source).status == 200
    return max(between - began, time.monotonic() - between)


def withstand_a_wave(server):
    attackers = [multiprocessing.get_context("fork").Process(target=attack, args=[server])
                 for attack in (send_junk, abandon_connects, send_bad_messages, stall)]
    waits, peak_mb = [], 0
    for attacker in attackers:
        attacker.start()
    try:
        while not waits or any(attacker.is_alive() for attacker in attackers):
            waits.append(admit_newcomers(server, len(waits)))
            peak_mb = max(peak_mb, resident_mb(server))
    finally:
        for attacker in attackers:
            attacker.kill()
            attacker.join()
    assert [attacker.exitcode for attacker in attackers] == [0] * len(attackers)
    return {"newcomers": 2 * len(waits), "longest_wait_s": round(max(waits), 2), "peak_mb": peak_mb}


def besiege(waves, *flags):
    resource.setrlimit(resource.RLIMIT_NOFILE, (3 * STALLERS, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    # Linux shares the processor between sessions, so the attackers' own work does not starve these two.
    server = Server("coins", *flags)
    server.command.insert(0, "setsid")
    with server, loading(server.address, "--players", PLAYERS, "--seconds", 600, "--json",
                         start_new_session=True) as load:
        wait_for_progress(load, all_playing(PLAYERS))
        figures = {"before_mb": resident_mb(server), "waves": [withstand_a_wave(server) for _ in range(waves)]}
        wait_for_refusals(server, junk=JUNK * waves)
        figures["refusals"] = refusals(server)
    return figures | {name: load.report[name] for name in ("connected", "disconnects", "delivered")}


def test_a_siege_drops_no_player_and_keeps_no_newcomer_out():
    figures = besiege(1, "--max-load", 100)  # a busy machine would refuse new matches
    assert (figures["connected"], figures["disconnects"]) == (PLAYERS, 0)
    assert set(figures["refusals"]) >= {"address_half_open", "address_connections", "address_sockets", "input_rate"}
    assert min(figures["refusals"][reason] for reason in ("message_size", "malformed", "message_rate")) >= 2


if __name__ == "__main__":
    print(json.dumps(besiege(int(sys.argv[1]) if sys.argv[1:] else 1), indent=2))
