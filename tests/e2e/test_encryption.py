"""SDK sessions as someone on their path meets them; pinning; and the server's key."""

import re
import urllib.request

import enet
import jwt
import msgpack
import pytest

from crowd import FIELD, Crowd, hosted
from plain_client import CONTROL, STREAM
from programs import Lua, tickbox
from sealed_client import SealedClient
from serving import PATIENCE
from tap import DOWN, UP, Tap

NAME, SECRET = "Wilhelmina Secretive", "5d0c7e19b3a84f62a1e8c4970b6d2f35"
ECHO = FIELD | {"on": {"message": Lua("function(match, event) event.player.score = event.player.score + 1 end")}}


@pytest.fixture
def crowd(tmp_path):
    with hosted(tmp_path, ECHO) as made:
        yield made


def forged_count(server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(server.wait_for_output(r"browser: (http://\S+)")[1] + "metrics", timeout=PATIENCE) as response:
        return int(re.search(r'^tickbox_refusals_total{reason="forged"} (\d+)', response.read().decode(), re.M)[1])


def public_key(server):
    return server.wait_for_output(r"\b[0-9a-f]{64}\b")[0]


def connect_sealed(crowd, greeting="join", **keys):
    client = SealedClient(crowd.server.port, greeting, **keys)
    crowd.running.append(client)
    crowd.callback(client.close)
    return client


def capture_with_a_resume(crowd, **options):
    with Tap(crowd.server.port) as tap:
        client = crowd.join_sdk(tap.address, name=NAME, **options)
        assert client.me.name == NAME
        tap.change_port()
        tap.disconnect(DOWN)
        crowd.until(lambda: client.resumes == 1 and client.status == "connected")
    return tap


def test_a_capture_shows_only_hellos_and_sealed_messages(tmp_path):
    (tmp_path / "secret").write_text(SECRET)
    token = jwt.encode({"sub": "user-1", "name": NAME, "exp": 2**40}, SECRET)
    with hosted(tmp_path, FIELD, "--secret-file", tmp_path / "secret") as crowd:
        tap = capture_with_a_resume(crowd, token=token)
    captured = b"".join(tap.carried[UP] + tap.carried[DOWN])
    assert [text for text in (NAME, *token.split("."), "resume") if text.encode() in captured] == []
    messages = [msgpack.unpackb(message) for way in (UP, DOWN) for _, message in tap.messages(way)]
    assert {message["type"] for message in messages if not isinstance(message, bytes)} == {"hello"}


def test_a_capture_of_plaintext_shows_the_name_and_the_resume_key(crowd):
    captured = b"".join(capture_with_a_resume(crowd, plaintext=True).carried[UP])
    assert NAME.encode() in captured and b"resume" in captured


def test_replayed_altered_and_forged_messages_are_counted_and_change_nothing(crowd):
    with Tap(crowd.server.port) as tap:
        client = crowd.join_sdk(tap.address, name=NAME)
        client.order("send", "score")
        crowd.until(lambda: client.me.score == 1)
        before, injected = (client.me, client.walls), [0, 0]
        recorded = [tap.messages(UP), tap.messages(DOWN)]
        forgeries = [{"type": "leave"}, {"type": "message", "name": "score"}, {"type": "bye", "code": "shutdown"},
                     bytes(40)]
        for way in UP, DOWN:
            own = [each for each in recorded[way] if each[0] == CONTROL] + recorded[way][-10:]
            altered = [(channel, message[:at] + bytes([message[at] ^ 1]) + message[at + 1:])
                       for channel, message in own for at in (3, len(message) // 2, len(message) - 1)]
            for channel, message in [*own, *altered, *recorded[1 - way][-5:],
                                     *((CONTROL, msgpack.packb(forgery)) for forgery in forgeries)]:
                tap.inject(way, channel, message)
                injected[way] += 1
        crowd.until(lambda: [forged_count(crowd.server), client.rejected] == injected)
        for way in UP, DOWN:
            for datagram in tap.carried[way][2:60]:
                tap.send(way, datagram)
        crowd.until(lambda: forged_count(crowd.server) > injected[UP])
        assert (client.status, client.resumes, client.me, client.walls) == ("connected", 0, *before)

        client.order("send", "score")
        client.order("move", 1, 0)
        crowd.until(lambda: client.me.x == 380)
        assert client.me.score == 2


def test_the_same_injection_does_reach_a_plaintext_session(crowd):
    with Tap(crowd.server.port) as tap:
        client = crowd.join_sdk(tap.address, plaintext=True)
        client.order("send", "score")
        crowd.until(lambda: client.me.score == 1)
        tap.inject(UP, *next(each for each in tap.messages(UP) if b"score" in each[1]))
        crowd.until(lambda: client.me.score == 2)


def test_a_whole_session_replayed_on_a_new_connection_joins_nobody(tmp_path):
    with hosted(tmp_path, FIELD, "--join-timeout", 1) as crowd:
        with Tap(crowd.server.port) as tap:
            crowd.join_sdk(tap.address, name=NAME)
        impostor, answers = crowd.connect(None), []
        impostor.receive = lambda packet: answers.append(msgpack.unpackb(packet.data))
        crowd.until(lambda: impostor.linked)
        for _, message in dict.fromkeys(tap.messages(UP)):
            impostor.send_bytes(message)
        crowd.until_logged("no join within")
        assert answers[0]["type"] == "hello" and crowd.server.log.count(f'"{NAME}" joined') == 1


def test_only_the_clients_own_disconnect_gives_up_the_seat(crowd):
    with Tap(crowd.server.port) as tap:
        client = crowd.join_sdk(tap.address, name=NAME)
        you = client.you
        tap.disconnect(UP)
        crowd.until(lambda: client.resumes == 1 or client.status == "closed")
        assert (client.status, client.you) == ("connected", you)
        client.process.stdin.close()
        client.process.stdin = None
        crowd.until_logged(f'"{NAME}" left')


def test_a_client_written_from_the_protocol_page_plays_sealed(crowd):
    client = connect_sealed(crowd, name=NAME)
    client.move = (1, 0)
    crowd.until(lambda: client.round and client.me.place == (380, 100))
    assert client.identity.hex() == public_key(crowd.server)

    padded = next(data for size in range(1200) if len(data := msgpack.packb(
        {"type": "message", "name": "score", "padding": bytes(size)})) == 1200)
    client.send_bytes(padded)
    crowd.until(lambda: client.me.score == 1)
    client.peer.disconnect_now(client.keys.farewell)
    crowd.until_logged(f'"{NAME}" left')


def test_a_connection_gets_one_handshake(crowd):
    sealed, plain = connect_sealed(crowd), crowd.join()
    crowd.until(lambda: sealed.round)
    for client in sealed, plain:
        client.send_bytes(sealed.hello)
        client.send("leave")
        assert crowd.bye_of(client)[0] == "left"
    assert crowd.refusal(greeting="hello", key=bytes(32))[0] == "bad_request"
    assert crowd.refusal(greeting="hello", version=2)[0] == "wrong_version"


def test_an_address_cannot_ask_for_handshakes_without_end(tmp_path):
    with hosted(tmp_path, FIELD, "--max-address-joins", 1) as crowd:
        answers = []
        for _ in range(3):
            client = connect_sealed(crowd, None)
            client.host = enet.Host(enet.Address(b"127.0.0.2", 0), 1, 2, 0, 0)
            client.peer = client.host.connect(enet.Address(b"127.0.0.1", crowd.server.port), 2)
            crowd.until(lambda: client.linked and client.keys or client.bye)
            answers.append(client.bye and client.bye["code"])
        assert answers == [None, None, "rate_limited"]


def test_a_full_snapshot_is_still_one_unreliable_datagram(tmp_path):
    coins = [{"kind": "coin", "x": n % 40 * 10, "y": n // 40} for n in range(600)]
    with hosted(tmp_path, FIELD | {"objects": FIELD["objects"] + coins}) as crowd, Tap(crowd.server.port) as tap:
        client = crowd.join_sdk(tap.address)
        crowd.until(lambda: len(client.entities) == 601)
    snapshots = [message for channel, message in tap.messages(DOWN) if channel == STREAM]
    assert all(isinstance(msgpack.unpackb(message), bytes) for message in snapshots)
    assert 1000 < max(map(len, snapshots)) <= 1221


def test_a_server_that_requires_encryption_tells_a_plain_client_so(tmp_path):
    with hosted(tmp_path, FIELD, "--require-encryption") as crowd:
        assert crowd.refusal()[0] == "encryption_required"
        assert crowd.join_sdk().me


def test_a_pinned_client_joins_that_server_and_tells_no_other_anything(tmp_path, crowd):
    pin = tickbox("keygen", tmp_path / "key").stdout
    with hosted(tmp_path / "other", FIELD, "--key-file", tmp_path / "key") as owner:
        assert public_key(owner.server) == pin.strip() != public_key(crowd.server)
        assert owner.join_sdk(server_key=pin).me
    with Tap(crowd.server.port) as tap:
        assert crowd.closing_of(crowd.connect_sdk(tap.address, server_key=pin))[0] == "wrong_server_key"
    assert {msgpack.unpackb(message)["type"] for _, message in tap.messages(UP)} == {"hello"}
    for options in {"server_key": ""}, {"server_key": pin[2:]}, {"server_key": pin, "plaintext": True}:
        assert crowd.closing_of(crowd.connect_sdk(**options))[0] == "bad_request"


def test_clients_of_each_kind_follow_a_redirect(tmp_path):
    with hosted(tmp_path, FIELD | {"players": {"max": 1}}, "--threads", 2) as crowd:
        hosts = [crowd.join() for _ in range(4)]
        code = next(host for host in hosts if host.port != crowd.server.port).welcome["match"]
        for options in {"server_key": public_key(crowd.server)}, {"plaintext": True}:
            assert crowd.join_sdk(match=code, spectate=True, **options).code == code
        sealed = connect_sealed(crowd, match=code, spectate=True)
        assert crowd.until(lambda: sealed.welcome)["match"] == code


def test_keygen_writes_for_its_owner_alone_and_never_overwrites(tmp_path):
    key = tmp_path / "key"
    public, written = tickbox("keygen", key).stdout, key.read_text()
    assert key.stat().st_mode & 0o777 == 0o600 and public.strip() not in written
    assert "exists" in tickbox("keygen", key, status=1).stderr and key.read_text() == written
    assert tickbox("keygen", "--show", key).stdout == public != tickbox("keygen", tmp_path / "other").stdout

    key.write_text(public)
    assert "expected a key file" in tickbox("serve", "coins", "--port", 0, "--key-file", key, status=1).stderr


def test_a_key_file_of_the_first_version_gives_the_same_key_however_it_was_saved(tmp_path):
    (tmp_path / "key").write_text(f"\ufefftickbox-secret-key-1:{bytes(range(32)).hex()}\r\n", encoding="utf-8")
    assert tickbox("keygen", "--show", tmp_path / "key").stdout.strip() == (
        "0e0216223f147143d32615a91189c288c1728cba3cc5f9f621b1026e03d83129")


def test_the_sdks_enet_has_room_for_the_largest_sealed_message():
    host = enet.Host(enet.Address(b"127.0.0.1", 0), 1, 2, 0, 0)
    notice = next(data for size in range(32700, 32768) if len(data := msgpack.packb(
        {"type": "notice", "code": "large", "padding": bytes(size)})) == 32768 + 21)

    def answered():
        if (event := host.service(0)).type == enet.EVENT_TYPE_RECEIVE:
            event.peer.send(CONTROL, enet.Packet(notice, enet.PACKET_FLAG_RELIABLE))
        return client.notice_code == "large"

    with Crowd() as crowd:
        client = crowd.connect_sdk(f"127.0.0.1:{host.address.port}", plaintext=True)
        crowd.until(answered)
