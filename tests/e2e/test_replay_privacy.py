"""What the public replay route leaves out, and what the admin token adds."""

import pytest

from admin_api import TOKEN
from crowd import FIELD
from programs import to_lua
from replay_file import finished_in, read_blocks, summarise
from saving import BANK, bank
from tokens import mint

ACCOUNT = "account-7f3a"
BASE = FIELD | {"round": {"countdown": 0, "restart": 0.1}}
WIN = "message = function(match, event) match:finish(event.player) end"


def game_with(rules):
    return f"local game = {to_lua(BASE)}\ngame.on = {{ {WIN}, {rules} }}\nreturn game"


GAMES = {
    "no secrets": (game_with(""), True),
    "private": (game_with("join = function(_, event) event.player.private.role = 'a ' .. 'werewolf' end"), False),
    "saved": (game_with("join = function(_, event) event.player.saved.role = 'a ' .. 'werewolf' end"), False),
    "account": (game_with("join = function(_, event) event.player.data.who = event.player.account end"), False),
}


def download(crowd, path, folder, **options):
    response = crowd.server.request("GET", f"/replays/{path.name}", **options)
    assert response.status == 200
    (folder / "download.tbxr").write_bytes(response.body)
    return folder / "download.tbxr"


@pytest.mark.parametrize("game, verifies", GAMES.values(), ids=GAMES)
def test_the_public_gets_no_account_and_no_secret(tmp_path, game, verifies):
    with bank(tmp_path, "--data", tmp_path, game=game) as crowd:
        for _ in range(2):  # the second visit brings a saved value
            client = crowd.ask(ACCOUNT, mint(sub=ACCOUNT, name="Ann"), create=True)
            for number in 1, 2:
                crowd.until(lambda: client.state == "playing" and client.round.number == number)
                client.send("message", name="win")
            crowd.until(lambda: client.round.number == 3)
            crowd.leave(client)
        crowd.until(lambda: len(finished_in(tmp_path)) == 4)
        for path in finished_in(tmp_path):
            assert summarise(path, "--verify")["verification"]["verified"]
            assert download(crowd, path, tmp_path, token=TOKEN).read_bytes() == path.read_bytes()
            assert any(ACCOUNT.encode() in block.contents for block in read_blocks(path))

            public = download(crowd, path, tmp_path)
            contents = b"".join(block.contents for block in read_blocks(public))
            assert ACCOUNT.encode() not in contents and b"werewolf" not in contents
            assert ("J" in {block.type for block in read_blocks(public)}) == verifies
            summary = summarise(public, "--verify", status=0 if verifies else 1)
            assert (summary["winner"]["name"], summary["verifiable"]) == ("Ann", verifies)
        assert crowd.server.request("GET", f"/replays/{path.name}", token="wrong").status == 401


def test_a_file_that_ends_inside_an_account_gives_none_of_it(tmp_path):
    with bank(tmp_path, "--data", tmp_path, game=BANK) as crowd:
        crowd.earn(crowd.enter(ACCOUNT), 1, "win")
        [path] = crowd.until(lambda: list((tmp_path / "replays").glob("*.tbxr")))
        blocks = read_blocks(path)
        before, account = next(pair for pair in zip(blocks, blocks[1:]) if pair[1].type == "A")
        cut = path.with_name("cut.tbxr")
        cut.write_bytes(path.read_bytes()[:account.end - 1])
        assert download(crowd, cut, tmp_path).stat().st_size == before.end
