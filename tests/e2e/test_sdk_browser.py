"""The SDK guide's browser client, in Chromium."""

import pytest
from selenium.webdriver import Keys

from browser import Tab, chromium, page_address
from programs import write_game
from sdk import WALK, guide_code
from serving import Server, wait_until

pytestmark = pytest.mark.slow


def test_the_guides_client_draws_and_takes_a_coin_by_keyboard(tmp_path):
    with Server(write_game(tmp_path, WALK)) as server, chromium() as driver:
        site = page_address(server)
        code = guide_code("js")[0].replace("ws://127.0.0.1:7780/", site.replace("http", "ws"))
        code = code.replace('import { connect } from "tickbox"', 'const { connect } = await import("/sdk/index.js")')
        # Any plain file of the server's makes a blank page from which the SDK can be imported.
        tab = Tab(driver, site + "sdk/index.js")
        tab.run(f"""document.body.innerHTML = '<canvas id="canvas"></canvas>';
                    console.log = (text) => {{ window.said = text; }};
                    return (async () => {{ {code} }})()""")
        tab.hold(Keys.ARROW_RIGHT)
        assert wait_until(lambda: tab.run("return window.said"), "a pickup") == "ding"
        assert tab.count_pixels("#000000") > 0
