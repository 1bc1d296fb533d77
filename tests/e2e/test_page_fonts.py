"""Every page fits a small phone, even in a font that is wider than any system's default."""

import shutil

import pytest

from admin_api import TOKEN, administered
from browser import Tab, chromium, page_address
from crowd import FIELD
from replay_file import SAMPLE
from serving import Server

PHONE = {"size": (360, 700), "touch": True}


@pytest.fixture(scope="module")
def driver():
    with chromium() as running:
        yield running


def test_the_status_page_fits(tmp_path, driver):
    with administered(tmp_path, FIELD, "--silence-timeout", 25) as (crowd, _):
        code = crowd.join(create=True, name="Augusta Ada King").welcome["match"]
        crowd.refusal(match="NOSUCH")
        tab = Tab(driver, page_address(crowd.server) + "status", **PHONE)
        tab.text("#sign-in")
        assert tab.overflowing_in_a_wide_font() == []
        tab.element("#token").send_keys(TOKEN + "\n")
        tab.wait_for("#matches td:first-child", f"{code} private")
        crowd.until(lambda: "L" in tab.element(".line").get_dom_attribute("d"))
        assert tab.overflowing_in_a_wide_font() == []
        tab.click("[aria-label^=Who]")
        tab.text("#players span")
        assert tab.overflowing_in_a_wide_font() == []
        tab.close()


@pytest.mark.slow
def test_the_menu_a_match_and_a_replay_fit(tmp_path, driver):
    (tmp_path / "replays").mkdir()
    shutil.copy(SAMPLE, tmp_path / "replays" / "sample.tbxr")
    with Server("shooter", "--data", tmp_path, "--bots", 2) as server:
        address = page_address(server)
        player = Tab(driver, address, **PHONE)
        player.join("Augusta Ada King")
        assert player.overflowing_in_a_wide_font() == []
        player.click("#network-toggle")
        player.text("#figures")
        assert player.overflowing_in_a_wide_font() == []
        for query, shown in ("", "#matches li"), ("?replay=sample", "#replay-time"), ("status", "#matches td"):
            tab = Tab(driver, address + query, **PHONE)
            tab.text(shown)
            assert tab.overflowing_in_a_wide_font() == [], query
            tab.close()
        player.close()
