"""Names that cannot be seen or that turn text round, and claims as real backends write them."""

import time

import pytest

from crowd import FIELD, hosted
from programs import run, tickbox
from saving import bank
from tokens import mint


def test_a_blank_name_gets_the_default_and_overrides_are_removed(tmp_path):
    names = {"   ": "Player", "\u00a0": "Player", "\u200b \u3164": "Player", "\u202e": "Player",
             "ab\u202ecd\u2066": "abcd", "שלום": "שלום", "👩\u200d🚀": "👩\u200d🚀"}
    with hosted(tmp_path, FIELD) as crowd:
        assert {name: crowd.join(name=name).me.name for name in names} == names


def answer(crowd, **claims):
    client = crowd.ask(None, mint(**claims))
    crowd.until(lambda: client.bye or (client.round and client.me))
    return client.bye["code"] if client.bye else client.me.name


def test_a_name_claim_is_cleaned_and_cut_at_a_character(tmp_path):
    with bank(tmp_path) as crowd:
        assert answer(crowd, name="Я Александра Константиновна") == "Я Александра Конс"
        assert answer(crowd, sub="ann", name="\u200b") == "ann"


def test_times_in_milliseconds_are_read_as_meant_with_one_warning(tmp_path):
    now_ms = int(time.time() * 1000)
    with bank(tmp_path) as crowd:
        assert answer(crowd, sub="never", exp=253402300799) == "never"  # the last second of the year 9999
        assert answer(crowd, exp=now_ms - 1000) == "token_expired"
        assert answer(crowd, sub="ann", exp=now_ms + 600000, nbf=now_ms) == "ann"
    assert crowd.server.log.count("is in milliseconds") == 1


@pytest.mark.parametrize("flags", [[], ["--audience", "eu"]], ids=["any", "eu"])
def test_an_audience_is_checked_only_if_the_server_has_one(tmp_path, flags):
    with bank(tmp_path, *flags) as crowd:
        assert [answer(crowd, name="in", aud=aud) for aud in ("eu", ["us", "eu"])] == ["in", "in"]
        assert {answer(crowd, name="in", aud=aud) for aud in (None, "us", [], 7)} == {
            "token_invalid" if flags else "in"}
        token = tickbox("token", "--player", "ann", "--secret-file", tmp_path / "secret", *flags).stdout.strip()
        crowd.enter("ann", token=token)
        run("tickbox-load", crowd.server.address, "--players", 1, "--seconds", 1, "--secret-file",
            tmp_path / "secret", *flags)
