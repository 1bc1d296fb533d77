"""Chat, and the texts that a game shows on the page."""

import pytest
from selenium.webdriver.common.keys import Keys

from browser import Site, chromium
from crowd import FIELD, hosted
from programs import Lua

CHAT = FIELD | {"chat": True, "on": Lua("""{ message = function(match, event)
    if event.name == "done" then match:send("done") end
    return event.data ~= "rude"
end }""")}


def lines_heard(crowd, speaker, listener):
    speaker.send("message", name="done")
    crowd.until(lambda: any(event.name == "done" for event in listener.events))
    return [(event.data["name"], event.data["text"]) for event in listener.events if event.name == "chat"]


def test_a_line_reaches_everyone_with_its_true_sender_unless_the_rules_refuse_it(tmp_path):
    with hosted(tmp_path, CHAT) as crowd:
        ann, bob = crowd.join(name="Ann"), crowd.join(name="Bob")
        for data in "héllo", "rude", {"name": "Bob", "text": "forged"}, " \u200b", "a\x1b[2J":
            ann.send("message", name="chat", data=data)
        assert lines_heard(crowd, ann, bob) == [("Ann", "héllo")]


def test_a_flood_is_cut_to_a_persons_pace(tmp_path):
    with hosted(tmp_path, CHAT) as crowd:
        ann, bob = crowd.join(name="Ann"), crowd.join(name="Bob")
        for number in range(20):
            ann.send("message", name="chat", data=str(number))
        texts = [text for _, text in lines_heard(crowd, ann, bob)]
        assert texts[:5] == list("01234") and len(texts) < 10


@pytest.mark.slow
def test_the_page_chats_and_shows_the_games_texts_as_text(tmp_path):
    game = FIELD | {"chat": True, "round": {"countdown": 0, "score_to_win": 30}, "on": Lua("""{
        join = function(match, event)
            match.shared.title, match.shared.text, event.player.private.text = "<i>Cave</i>", "<u>Run</u>", "Hide"
        end }""")}
    with chromium() as driver, Site(driver, tmp_path) as site:
        crowd = site.host(game)
        ann = crowd.join_sdk(name="Ann")
        page = site.open()
        page.wait_for("#matches small", "<i>Cave</i> · 1 of 16 players")
        page.join("Ada")
        page.wait_for("#game, #goal, #totals li, #game-text", "<i>Cave</i>", "First to 30 wins", "<u>Run</u> Hide")
        start = next(each.x for each in ann.entities if each.name == "Ada")
        page.tap(Keys.ENTER)
        page.element("#chat-text").send_keys("<b>dddd</b> pn" + Keys.ENTER)
        page.wait_for("#chat-log li, #chat-form, #network, #screen", "Ada <b>dddd</b> pn")
        assert next(each.x for each in ann.entities if each.name == "Ada") == start
