"""What a UDP sender can and cannot do before it has proved its address, and what junk costs."""

import random
import struct

from hostile import (NOBODY, PING, TIMED, UNRELIABLE_FRAGMENT, WANTS_ACKNOWLEDGING, RawPeer, address, connect_request,
                     expect, outcome, packed, refusals, udp_socket, wait_for_refusals, waiting_datagrams)
from serving import Server


def newcomer_gets_in(server, source):
    """Once it has, the server has also read all that was sent before."""
    return outcome(RawPeer(server, source).link()) == "welcome"


def test_an_abandoned_connect_gets_one_smaller_answer_and_times_out():
    with Server("coins", "--half-open-timeout", 1) as server:
        peer = RawPeer(server, address(0)).read_answer()
        wait_for_refusals(server, half_open_timeout=1)
        assert len(peer.answer) < len(peer.request) and waiting_datagrams(peer.socket) == []
        peer.send(peer.proof(), peer.reliable(packed("join")))
        wait_for_refusals(server, junk=1)
        assert server.metrics()["tickbox_joins_total"] == 0


def test_a_lost_answer_and_a_lost_proof_are_made_up_for():
    with Server("coins") as server:
        peer = RawPeer(server, address(0)).read_answer()
        first = peer.alias, peer.challenge
        peer.socket.send(peer.request)
        assert (peer.read_answer().alias, peer.challenge) == first
        join = peer.reliable(packed("join"))
        peer.send(join)
        peer.read_answer().send(peer.proof(), join)
        assert expect(peer, "welcome")
        assert refusals(server) == {}


def test_a_sender_that_never_sees_the_answer_cannot_finish_the_handshake():
    with Server("coins") as server:
        blind = RawPeer(server, address(0)).read_answer()
        # It is granted the time. ENet's own answer would have the sequence number 1, and a low slot.
        alias, challenge, request = blind.alias, blind.challenge, blind.reliable(packed("list"))
        guesses = [(session << 12 | slot, 1) for slot in range(64) for session in range(4)]
        guesses += [(alias, challenge ^ 1 << bit) for bit in range(16)]
        guesses += [(alias ^ 1 << bit, challenge) for bit in range(14)]
        for blind.alias, blind.challenge in set(guesses) - {(alias, challenge)}:
            blind.send(blind.proof(), request)
        # Nor is the right proof any good from elsewhere.
        blind.alias, blind.challenge = alias, challenge
        elsewhere = udp_socket(server, address(1))
        elsewhere.send(struct.pack(">HH", TIMED | alias, 0) + blind.proof() + request)
        assert newcomer_gets_in(server, address(2))
        assert {datagram[4:] for datagram in waiting_datagrams(blind.socket)} == {blind.answer[4:]}
        assert waiting_datagrams(elsewhere) == []
        blind.send(blind.proof(), request)
        assert expect(blind, "matches")


def test_every_bit_of_the_proof_varies():
    with Server("coins") as server:
        peers = [RawPeer(server, address(0)) for _ in range(64)]
        secrets = [peer.read_answer().alias << 16 | peer.challenge for peer in peers]
        assert all({secret >> bit & 1 for secret in secrets} == {0, 1} for bit in range(30))


def test_the_oldest_half_open_connection_gives_way():
    with Server("coins", "--max-half-open", 8) as server:
        peers = [RawPeer(server, address(number)) for number in range(20)]
        assert newcomer_gets_in(server, address(20))
        assert refusals(server) == {"half_open": 13}
        assert outcome(peers[13].link()) == "welcome"


def test_one_address_displaces_only_its_own_half_open_connections():
    with Server("coins", "--max-address-half-open", 4, "--max-half-open", 8) as server:
        patient, flood = RawPeer(server, address(0)), udp_socket(server, address(1))
        for _ in range(100):
            flood.send(connect_request())
        assert newcomer_gets_in(server, address(1))
        assert outcome(patient.link()) == "welcome"
        assert refusals(server) == {"address_half_open": 97}


def test_those_that_never_join_cannot_take_every_slot():
    with Server("coins", "--max-clients", 2, "--silence-timeout", 25, "--join-timeout", 60) as server:
        player = RawPeer(server, address(0)).link()
        assert outcome(player) == "welcome"
        for idler in [RawPeer(server, address(number)) for number in range(600)]:
            idler.link()
        assert newcomer_gets_in(server, address(600))
        assert outcome(player, "list") == "matches"
        assert refusals(server)["crowded_out"] >= 600 - 257


def test_junk_of_every_size_and_shape_is_counted_and_never_answered():
    seeded, ping = random.Random(1), struct.pack(">BBH", PING | WANTS_ACKNOWLEDGING, 0xff, 1)
    request = connect_request()
    junk = [seeded.randbytes(size) for size in [*range(64), 1400, 1401, 4096, 4097, 65507]]
    junk += [request[:size] for size in range(len(request))] + [request + ping, request + request[4:]]
    junk += [struct.pack(">HH", TIMED | peer, 0) + ping for peer in (0, 1, 2000, NOBODY)]
    junk += [request[:20] + struct.pack(">I", channels) + request[24:] for channels in (0, 256)]
    with Server("coins") as server:
        sender = udp_socket(server, address(0))
        for datagram in junk:
            sender.send(datagram)
        assert newcomer_gets_in(server, address(1))
        assert refusals(server) == {"junk": len(junk)}
        assert waiting_datagrams(sender) == []


def test_a_peer_may_send_neither_unreliable_fragments_nor_more_commands_than_enet_would():
    with Server("coins") as server:
        peer = RawPeer(server, address(0)).link()
        peer.send(struct.pack(">BBHHH4I", UNRELIABLE_FRAGMENT, 1, 0, 1, 1, 2, 0, 30000, 0) + b"x")
        peer.send(*[struct.pack(">BBH", PING | WANTS_ACKNOWLEDGING, 0xff, number) for number in range(33)])
        assert outcome(peer) == "welcome"
        assert refusals(server) == {"junk": 2}


def test_messages_may_wait_for_a_lost_one_but_not_without_bound():
    with Server("coins") as server:
        unlucky, hoarder = RawPeer(server, address(0)).link(), RawPeer(server, address(1)).link()
        lost = unlucky.reliable(packed("ready"))
        for _ in range(200):
            unlucky.say(packed("ready"))
        unlucky.send(lost)
        assert outcome(unlucky) == "welcome"
        hoarder.reliable(b"never sent")
        for _ in range(10):
            hoarder.send(*[hoarder.reliable(b"x") for _ in range(32)])
        assert "ahead of one that is missing" in expect(hoarder, "bye")["reason"]
        assert refusals(server) == {"message_rate": 1}


def test_a_peer_that_asks_and_never_takes_the_answers_is_dropped():
    with Server("coins", "--max-queued", 128 << 10, "--max-message-rate", 100000, "--spare", address(0)) as server:
        peer = RawPeer(server, address(0)).link()
        for count in range(200):
            peer.send(*[peer.reliable(packed("list")) for _ in range(32)])
            if count % 20 == 0:  # or ENet would hold too many at once, and drop some
                RawPeer(server, address(1)).read_answer()
        server.wait_for_log("past the limit of 131072 bytes of answers left unread")
