"""The play page, the replay viewer and the status page in Firefox."""

import pytest
from selenium.webdriver.common.keys import Keys

from admin_api import TOKEN, Api
from browser import page_address
from crowd import Crowd
from firefox import firefox, needs_firefox
from serving import Server

pytestmark = [pytest.mark.slow, needs_firefox]


def test_a_player_moves_and_chats_and_an_operator_kicks_and_sees_the_replay(tmp_path):
    (tmp_path / "token").write_text(TOKEN)
    with Server("coins", "--data", tmp_path / "data", "--admin-token-file", tmp_path / "token") as server, \
            Crowd(server) as crowd, firefox(tmp_path / "profile") as tab:
        address, witness = page_address(server), crowd.join_sdk(name="Ann")
        tab.open(f"{address}?name=Ada")
        tab.click("#start")
        tab.wait_for("#round", "Round 1")
        tab.type(f"{Keys.RETURN}hello{Keys.RETURN}")
        tab.wait_for("#chat-log", "Ada hello")
        start = next(each.x for each in witness.entities if each.name == "Ada")
        tab.hold(Keys.DOWN)
        tab.hold(Keys.LEFT)
        crowd.until(lambda: next(each.x for each in witness.entities if each.name == "Ada") < start - 10)

        [replay] = crowd.until(lambda: Api(server).get("/replays")["replays"])
        tab.open(address + replay["link"][1:])
        tab.wait_for("#scores", "Ann")

        tab.open(f"{address}status")
        tab.wait_for("#sign-in", "Admin token")
        tab.run("document.getElementById('token').focus()")
        tab.type(TOKEN + Keys.RETURN)
        tab.wait_for("#sign-out", "Sign out")
        tab.click("[aria-label^=Who]")
        tab.click("[aria-label='Kick Ann']")
        tab.click("#confirm-yes")
        assert crowd.closing_of(witness)[0] == "kicked" and tab.errors == []
