"""Saved players and results at a backend, which is the example one, while it is slow, down or wrong."""

import json

import pytest

from programs import tickbox
from saving import backend_in, bank

PLAYER_WON, PENDING = 1, 4


def answer(status, body):
    return f"HTTP/1.1 {status} X\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n{body}".encode()


FAULTS = {"down": "down", "forgetful": "forgetful", "slow": pytest.param("slow", marks=pytest.mark.slow),
          "404": answer(404, "{}"), "500": answer(500, ""), "a page": answer(200, "<html>Welcome</html>"),
          "empty": answer(200, "{}"), "not HTTP": b"\xff" * 64,
          "another's": answer(200, '{"game": "bank", "account": "x", "revision": "r", "saved": {}, "id": "x"}')}


@pytest.fixture
def backend(tmp_path):
    with backend_in(tmp_path) as running:
        yield running


def until_sent(crowd):
    crowd.until(lambda: crowd.server.metrics()["tickbox_backend_waiting"] == 0)


def test_two_servers_share_an_account_and_each_result_is_posted(tmp_path, backend):
    account = "Zoë &=/#"
    with bank(tmp_path, "--backend", backend.url) as one, bank(tmp_path, "--backend", backend.url + "/") as two:
        client = one.enter(account)
        one.earn(client, 5, "win")
        one.until(lambda: client.round.outcome == PLAYER_WON)
        assert backend.saved() == {account: {"gold": 5}}
        [(result,)] = backend.rows("SELECT result FROM results")
        assert [(row["player"], row["won"]) for row in json.loads(result)["players"]] == [(account, True)]
        assert two.gold_of(account) == 5
        two.api.call("DELETE", "/saved?account=Zo%C3%AB%20%26%3D%2F%23")
        two.until(lambda: backend.saved() == {account: None})


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_failing_backend_refuses_joins_loses_nothing_and_stalls_no_tick(tmp_path, backend, fault):
    with bank(tmp_path, "--backend", backend.url, "--data", tmp_path) as crowd:
        client = crowd.enter("ann")
        backend.fault = fault
        crowd.earn(client, 5, "win")
        crowd.until(lambda: client.round.outcome == PLAYER_WON)
        refused = crowd.ask("bea")
        crowd.play_ticks(client, 10)
        assert crowd.bye_of(refused)[0] == "load_failed"
        crowd.earn(client, 1)
        crowd.leave(client)
        assert crowd.gold_of("ann") == 6
        crowd.kill()
    with bank(tmp_path, "--backend", backend.url, "--data", tmp_path) as crowd:
        backend.mend()
        crowd.until(lambda: backend.saved() == {"ann": {"gold": 6}})
        until_sent(crowd)
        assert len(backend.rows("SELECT id FROM results")) == 1
        assert crowd.server.metrics()["tickbox_saved_refused_total"] == 0


def test_with_no_disk_a_result_is_told_only_once_the_backend_has_it(tmp_path, backend):
    with bank(tmp_path, "--backend", backend.url) as crowd:
        client = crowd.enter("ann")
        backend.fault = "down"
        crowd.earn(client, 5, "win")
        crowd.until(lambda: client.round.outcome == PENDING)
        backend.mend()
        crowd.until(lambda: client.round.outcome == PLAYER_WON)
        assert backend.saved() == {"ann": {"gold": 5}} and backend.rows("SELECT id FROM results")


def test_two_servers_that_hold_one_account_do_not_overwrite_each_other(tmp_path, backend):
    with bank(tmp_path, "--backend", backend.url) as one, bank(tmp_path, "--backend", backend.url) as two:
        two.running = one.running
        first, second = one.enter("ann"), two.enter("ann")
        one.earn(first, 5)
        one.until(lambda: backend.saved())
        two.earn(second, 7)
        assert two.bye_of(second)[0] == "saved_elsewhere"
        two.until_logged('refused the saved value of "ann"')
        shown = two.api.get("/saved?account=ann")
        assert (shown["saved"], [row["saved"] for row in shown["refused"]]) == ({"gold": 5}, [{"gold": 7}])
        one.earn(first, 1)
        one.until(lambda: backend.saved() == {"ann": {"gold": 6}})


def test_the_example_refuses_another_secrets_signature(tmp_path, backend):
    backend.secret_file.write_text("another secret, of more than 32 bytes")
    with bank(tmp_path, "--backend", backend.url) as crowd:
        assert crowd.bye_of(crowd.ask("ann"))[0] == "load_failed"
        crowd.until_logged("status 401")


@pytest.mark.parametrize("url, cause", [("127.0.0.1:1", "expected an http"), ("http://127.0.0.1:1", "--secret-file")])
def test_a_backend_needs_a_url_and_a_secret(url, cause):
    assert cause in tickbox("serve", "coins", "--port", 0, "--http-port", 0, "--backend", url, status=1).stderr
