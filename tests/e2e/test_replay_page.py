"""Playing replays in a real browser. The sample is a round of `shooter`: 22 seconds, of which the first counts down."""

import base64
import shutil
import struct

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Tab, chromium, page_address, take_console_errors
from crowd import FIELD, hosted
from replay_file import SAMPLE, Block, read_blocks, write_blocks
from serving import Server, wait_until

LAST_SCORES = ("Bot 2 7", "Bot 3 5", "Ann 0", "Bot 1 0")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A server of another game, which has the sample in its folder."""
    data = tmp_path_factory.mktemp("data")
    (data / "replays").mkdir()
    shutil.copy(SAMPLE, data / "replays" / "sample.tbxr")
    with chromium() as driver, Server("coins", "--data", data) as server:
        yield driver, page_address(server)


@pytest.fixture
def open_page(site):
    driver, address = site
    tabs = []

    def open_one(query="", **device):
        tabs.append(Tab(driver, address + query, **device))
        wait_until(lambda: tabs[-1].element("#start").is_enabled(), "the page")
        return tabs[-1]

    yield open_one
    errors = [error for error in take_console_errors(driver) if "404" not in error]
    for tab in tabs:
        tab.close()
    assert errors == []


def place_of(tab):
    return tab.run("return document.getElementById('replay-timeline').valueAsNumber")


def after_frames(tab, count):
    tab.driver.execute_async_script(
        "let [left, done] = arguments; (function next() { left-- ? requestAnimationFrame(next) : done(); })()", count)


def pause(tab):
    tab.text("#replay-time")
    tab.tap(" ")
    wait_until(lambda: tab.element("#replay-toggle").get_attribute("aria-label") == "Play")


def seek(tab, seconds):
    tab.run("""const timeline = document.getElementById("replay-timeline");
               timeline.value = arguments[0];
               timeline.dispatchEvent(new Event("input"))""", seconds)
    tab.wait_for("#replay-time", f"0:{int(seconds):02} / 0:21")


def picture_of(tab):
    after_frames(tab, 3)
    return tab.run("return document.getElementById('canvas').toDataURL()")


def pace_of(tab):
    """Seconds of the replay to one of the page's, over a few frames. A slow frame counts for 0.1 s, as on the page."""
    return tab.driver.execute_async_script("""
        const [done] = arguments, timeline = document.getElementById("replay-timeline");
        let first, last, passed = 0;
        (function next() {
          requestAnimationFrame((ms) => {
            first ??= timeline.valueAsNumber;
            passed += Math.min((ms - (last ?? ms)) / 1000, 0.1);
            last = ms;
            passed < 0.6 ? next() : done((timeline.valueAsNumber - first) / passed);
          });
        })()""")


@pytest.mark.slow
def test_a_linked_replay_plays_pauses_and_changes_speed(open_page):
    tab = open_page("?replay=sample")
    tab.wait_for("#game", "Shooter")
    assert 0.6 < pace_of(tab) < 1.4
    pause(tab)
    place, picture = place_of(tab), picture_of(tab)
    assert (picture_of(tab), place_of(tab)) == (picture, place)

    for key in (Keys.UP, Keys.UP, " "):
        tab.tap(key)
    assert 2.4 < pace_of(tab) < 5.6
    assert picture_of(tab) != picture
    tab.tap(Keys.UP)
    tab.wait_for("#screen-title", "Team red wins!")
    tab.wait_for("#scores li", *LAST_SCORES)
    wait_until(lambda: tab.element("#replay-toggle").get_attribute("aria-label") == "Play")
    assert tab.texts("#replay-note") == []

    tab.click("#leave")
    tab.wait_for("#start", "Quick match")
    assert "replay" not in tab.driver.current_url


@pytest.mark.slow
def test_a_moment_looks_the_same_however_it_is_reached(open_page):
    tab = open_page("?replay=sample.tbxr")
    pause(tab)
    tab.tap(Keys.END)
    tab.wait_for("#scores li", *LAST_SCORES)
    seek(tab, 12)
    backward = picture_of(tab), tab.texts("#scores li")
    tab.tap(Keys.HOME)
    tab.wait_for("#screen-kicker", "GET READY")
    seek(tab, 7)
    assert picture_of(tab) != backward[0]
    tab.tap(Keys.RIGHT)
    tab.wait_for("#replay-time", "0:12 / 0:21")
    assert (picture_of(tab), tab.texts("#scores li")) == backward

    tab.tap(".")
    wait_until(lambda: place_of(tab) == pytest.approx(12 + 1 / 60))
    tab.wait_for("#followed", "Ann")
    tab.tap("d")
    tab.wait_for("#followed", "Bot 1")


def test_a_phone_plays_it_by_touch(open_page):
    tab = open_page("?replay=sample", size=(390, 760), touch=True)
    tab.text("#replay-time")
    for selector in ("#replay-toggle", "#replay-timeline"):
        tab.touch(tab.middle_of(selector))
        tab.touch()
    wait_until(lambda: 10 < place_of(tab) < 12)
    assert tab.element("#replay-toggle").get_attribute("aria-label") == "Play"
    assert tab.run("return document.getElementById('play').scrollWidth") == 390


def drop(tab, data):
    tab.run("""const dataTransfer = new DataTransfer();
               const bytes = Uint8Array.from(atob(arguments[0]), (letter) => letter.charCodeAt());
               dataTransfer.items.add(new File([bytes], "<b>.tbxr"));
               document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }))""",
            base64.b64encode(data).decode())


def test_files_are_picked_or_dropped_and_a_cut_one_plays_up_to_the_cut(open_page):
    tab = open_page()
    tab.element("#replay-file").send_keys(str(SAMPLE))
    wait_until(lambda: tab.text("#replay-time").endswith("/ 0:21"))
    data, blocks = SAMPLE.read_bytes(), read_blocks(SAMPLE)
    for length in (len(data) // 4, [block.end for block in blocks if block.type == "K"][1], len(data) * 3 // 4):
        seconds = max(block.tick for block in blocks if block.type == "V" and block.end <= length) // 60
        drop(tab, data[:length])
        wait_until(lambda: tab.text("#replay-time").endswith(f"/ 0:{seconds:02}"))
        tab.tap(Keys.END)
        tab.wait_for("#replay-note", "The recording is cut off here.")


def test_what_cannot_be_played_is_refused_with_the_cause(open_page, tmp_path):
    tab = open_page("?replay=missing")
    assert "not on this server" in tab.text("#refusal")
    data, blocks = SAMPLE.read_bytes(), read_blocks(SAMPLE)
    stage = next(index for index, block in enumerate(blocks) if block.type == "S")
    malformed = write_blocks(tmp_path / "malformed", [*blocks[:stage], Block("S", 0, b"\xc1"), *blocks[stage:]])
    before_stage = data[:blocks[stage - 1].end]
    for spoilt, said in [
        (b"", "not a Tickbox replay"),
        (data[:8] + struct.pack("<I", 3) + data[12:],
         "a replay of format version 3, and this page plays up to version 2"),
        (before_stage, "cut off before it shows anything"),
        (malformed.read_bytes(), "damaged: it holds a malformed message"),
        (before_stage + Block("S", 0, bytes(1 << 24)).pack(size=9) + data[len(before_stage):],
         "damaged: a block does not unpack"),
    ]:
        drop(tab, spoilt)
        tab.wait_for("#refusal", f"<b>.tbxr: {said}.")


@pytest.mark.slow
@pytest.mark.parametrize("offset", [-6, 0], ids=["contents", "header"])
def test_a_damaged_block_costs_only_the_time_until_the_next_keyframe(open_page, offset):
    data, blocks = bytearray(SAMPLE.read_bytes()), read_blocks(SAMPLE)
    views = [block for block in blocks if block.type == "V"]
    for view in views[2], views[-2]:
        data[view.end + offset:view.end + offset + 5] = bytes(5)
    tab = open_page()
    drop(tab, data)
    pause(tab)
    resumes = next(block.tick for block in blocks if block.type == "K" and block.tick > views[3].tick) / 60
    tab.run("""const timeline = document.getElementById("replay-timeline");
               timeline.value = arguments[0];
               timeline.dispatchEvent(new Event("input"))""", views[4].tick / 60)
    tab.wait_for("#feed li", "Skipped a damaged part of the recording")
    assert place_of(tab) == pytest.approx(resumes, abs=0.1)
    seek(tab, 0)
    tab.tap(Keys.END)
    tab.wait_for("#replay-note", "The rest of the recording is damaged.")
    assert place_of(tab) > resumes


@pytest.mark.slow
def test_a_failed_download_can_be_tried_again_and_a_finished_round_promises_no_next(site, open_page):
    tab = open_page()
    tab.command("Page.addScriptToEvaluateOnNewDocument", source="""const real = fetch; let tries = 0;
        fetch = (url, ...rest) =>
            /replays/.test(url) && !tries++ ? Promise.reject(new TypeError()) : real(url, ...rest)""")
    tab.driver.get(site[1] + "?replay=sample")
    tab.wait_for("#screen-action", "Try again")
    assert "replay=sample" in tab.driver.current_url
    tab.click("#screen-action")
    pause(tab)
    tab.tap(Keys.END)
    tab.wait_for("#screen-title, #screen-note", "Team red wins!")


@pytest.mark.slow
def test_a_round_that_is_still_being_recorded_is_called_so(site, tmp_path):
    with hosted(tmp_path / "game", FIELD, "--data", tmp_path) as crowd:
        crowd.join_sdk()
        replay = wait_until(lambda: next((tmp_path / "replays").glob("*.tbxr"), None))
        tab = Tab(site[0], f"{page_address(crowd.server)}?replay={replay.stem}")
        tab.wait_for("#replay-note", "This round is still being played. Reload to see more.")
        tab.close()
