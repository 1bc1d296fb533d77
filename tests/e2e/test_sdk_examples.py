"""The graphical clients, in real windows on a virtual display, driven by keys and watched by a spectator."""

import shutil

import pytest

from engines import running, virtual_display
from programs import write_game
from sdk import LOVE, OPTIMISED, WALK, guide_code, luajit, output_of
from serving import PATIENCE, Server, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with virtual_display(tmp_path_factory.mktemp("home")) as environment:
        yield environment


@pytest.fixture
def server(tmp_path):
    with Server(write_game(tmp_path / "game", WALK)) as started:
        yield started


def watch(server, condition):
    """Waits until a spectator sees a player `e` of which the condition holds, and returns its name."""
    def look():
        return luajit(f"""
            local watcher = tickbox.connect {{ address = "{server.address}", spectate = true }}
            io.write(wait_until(function()
              for e in watcher:entities() do if e.is_player and {condition} then return e.name end end
              return watcher:status() == "closed" and ""
            end, watcher))""")
    return wait_until(look, "a player to join")


def walk_to_the_coin(server, desktop):
    watch(server, "true")
    window = output_of("xdotool", "search", "--sync", "--onlyvisible", "--class", ".", env=desktop).split()[0]
    output_of("xdotool", "windowfocus", "--sync", window, "keydown", "Right", env=desktop)
    try:
        return watch(server, "e.score > 0")
    finally:
        output_of("xdotool", "keyup", "Right", env=desktop)


@pytest.mark.parametrize("command", [["love", LOVE], [OPTIMISED / "tickbox-sdl2"]], ids=["love", "sdl2"])
def test_an_example_takes_a_coin_by_keyboard_and_quits_on_escape(desktop, server, command):
    environment = {**desktop, "TICKBOX_LIBRARY": str(OPTIMISED / "libtickbox.so")}
    with running(*command, server.address, "Bo", env=environment) as example:
        assert walk_to_the_coin(server, desktop) == "Bo"
        output_of("xdotool", "key", "Escape", env=desktop)
        assert example.wait(PATIENCE) == 0


def test_the_guides_client_plays_from_a_love_file_with_the_library_beside_it(tmp_path, desktop, server):
    source = tmp_path / "source"
    source.mkdir()
    (source / "main.lua").write_text(guide_code("lua", server.address)[0])
    shutil.copy(LOVE / "tickbox.lua", source)
    packed = shutil.move(shutil.make_archive(tmp_path / "walk", "zip", source), tmp_path / "walk.love")
    shutil.copy(OPTIMISED / "libtickbox.so", tmp_path)
    with running("love", packed, env=desktop):
        assert walk_to_the_coin(server, desktop) == "Ada"
