"""The bindings for Godot and C#, and the example in Phaser, each in its own engine."""

import io
import subprocess
from contextlib import ExitStack

import pytest
from PIL import Image
from selenium.webdriver.common.keys import Keys

from browser import Tab, chromium, take_console_errors
from crowd import Crowd
from engines import (CLIENTS, godot_project, mono_program, needs_godot, needs_mono, needs_phaser, phaser_site, running,
                     virtual_display)
from firefox import firefox, needs_firefox
from programs import ROOT, Lua, write_game
from sdk import LOVE, OPTIMISED, WALK, guide_code, output_of
from serving import PATIENCE, Server, wait_until

pytestmark = pytest.mark.slow

GAME = WALK | {
    "objects": [*WALK["objects"], {"kind": "wall", "polygon": [[200, 100], [260, 100], [260, 160]]}],
    "on": Lua("""{
        join = function(match, event)
            match.shared.title, event.player.shared.hat = "A walk", event.player.options.hat
        end,
        message = function(match, event) match:send(event.name, event.data) end,
    }"""),
}
BUNDLED = sorted(path.name for path in (ROOT / "server" / "games").iterdir())


@pytest.fixture
def server(tmp_path):
    with Server(write_game(tmp_path / "game", GAME)) as started:
        yield started


def x_of(name, witness):
    return next((entity.x for entity in witness.entities if entity.name == name), None)


def wait_for_art(screenshot):
    """A level in its art has dozens of colours."""
    wait_until(lambda: len(Image.open(io.BytesIO(screenshot())).getcolors(1 << 24)) > 16, "the level to be drawn")


def see_move_right(crowd, witness, name, begin):
    start = crowd.until(lambda: witness.state == "playing" and x_of(name, witness))
    begin()
    crowd.until(lambda: abs(x_of(name, witness) - start) > 10)


@needs_mono
def test_the_csharp_guides_client_takes_a_coin(tmp_path, server):
    (tmp_path / "Game.cs").write_text(guide_code("csharp", server.address)[0])
    assert output_of(*mono_program(tmp_path, tmp_path / "Game.cs", CLIENTS / "Engine.cs")) == "ding\n\n"


@needs_mono
@pytest.mark.parametrize("check, printed", [
    ("Values", ["C♯ féz -3 é Nil 1,2.5,é,True Polygon 6 jump,dash",
                "InvalidOperationException ArgumentException ArgumentException ArgumentException", "left"]),
    ("Garbage", ["0 bytes for 5 pickups, and the counter works: True"]),
    ("Disposal", ["ObjectDisposedException", "féz"]),
])
def test_in_csharp(tmp_path, server, check, printed):
    program = mono_program(tmp_path, *CLIENTS.glob("*.cs"))
    assert output_of("env", "LC_ALL=C.UTF-8", *program, check, server.address).splitlines() == printed


@needs_godot
def test_godot_keeps_scenes_reads_the_input_map_and_carries_data(tmp_path, server):
    godot = godot_project(tmp_path / "project", checks=(CLIENTS / "checks.gd").read_text())
    done = subprocess.run([*godot, "--headless", "--no-header", "checks.tscn", "--", server.address], text=True,
                          capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout.splitlines()) == (0, [
        "coin Marker2D (88.0, 60.0) Gödot féz", "shape polygon 6", 'echo [1, 2.5, "é", true] -3',
        "refused [false, false, false] false <null>", "listed A walk 1", "closed left"]), done.stderr
    assert [line.partition("Tickbox: ")[2] for line in done.stderr.splitlines() if "ERROR" in line] == [
        "data: it is past the limit of 256 bytes", "data: it is past the limit of 256 bytes",
        "data: expected null, a bool, a number, a string, an array or a dictionary",
        "adress: there is no such option", "entity: the connection is not open"]


@needs_godot
def test_the_godot_example_draws_each_bundled_game_in_its_art(tmp_path):
    godot = godot_project(tmp_path / "project", look="""extends Node2D
func _ready() -> void:
    var main: Node = load("res://main.tscn").instantiate()
    add_child(main)
    while main.client.you.is_empty() or not main.art.sprite_of(main.client.you, []):
        await get_tree().process_frame
    await RenderingServer.frame_post_draw
    await RenderingServer.frame_post_draw
    var picture := get_viewport().get_texture().get_image()
    var colors := {}
    for x in picture.get_width():
        for y in range(40, picture.get_height(), 7):
            colors[picture.get_pixel(x, y)] = true
    print("colors ", colors.size())
    get_tree().quit()
""")
    with virtual_display(tmp_path) as desktop:
        for game in BUNDLED:
            with Server(game) as server:
                page = f"http://127.0.0.1:{server.http_port}"
                done = subprocess.run([*godot, "look.tscn", "--", server.address, page],
                                      env=desktop, text=True, capture_output=True, timeout=PATIENCE)
            assert "SCRIPT ERROR" not in done.stderr and int(done.stdout.split()[-1]) > 8, game


@needs_phaser
@pytest.mark.parametrize("game, is_guide", [("coins", True), ("coins", False), ("platformer", False)])
def test_phaser_loads_the_served_map_and_plays_in_chromium(tmp_path, game, is_guide):
    with Server(game) as server, Crowd(server) as crowd, chromium() as driver:
        host, witness = f"127.0.0.1:{server.http_port}", crowd.join_sdk()
        guide = guide_code("js", pages=["phaser"])[0].replace("127.0.0.1:7780", host)
        with phaser_site(tmp_path / "site", is_guide and guide) as address:
            tab = Tab(driver, f"{address}?name=Ada&server=http://{host}")
            wait_for_art(driver.get_screenshot_as_png)
            see_move_right(crowd, witness, "Ada", lambda: tab.hold(Keys.RIGHT))
            assert take_console_errors(driver) == []


@needs_phaser
@needs_firefox
def test_phaser_plays_in_firefox(tmp_path):
    with Server("coins") as server, Crowd(server) as crowd, firefox(tmp_path / "profile") as tab:
        with phaser_site(tmp_path / "site") as address:
            witness = crowd.join_sdk()
            tab.open(f"{address}?server=http://127.0.0.1:{server.http_port}")
            wait_for_art(tab.screenshot)
            see_move_right(crowd, witness, "Phaser", lambda: tab.hold(Keys.RIGHT))
            assert tab.errors == []


@needs_godot
@needs_mono
@needs_phaser
def test_one_match_holds_a_godot_a_csharp_a_phaser_a_love_and_a_c_player(tmp_path):
    with ExitStack() as stack:
        server = stack.enter_context(Server("coins"))
        crowd, desktop = stack.enter_context(Crowd(server)), stack.enter_context(virtual_display(tmp_path))
        godot = godot_project(tmp_path / "project", guide=guide_code("gdscript", server.address)[0])
        in_c = crowd.join_sdk(name="C")

        def press_right_in(title):
            window = wait_until(lambda: subprocess.run(["xdotool", "search", "--onlyvisible", "--name", title],
                                                       env=desktop, capture_output=True, text=True).stdout.split())[0]
            output_of("xdotool", "keyup", "Right", "windowfocus", "--sync", window, "keydown", "Right", env=desktop)

        stack.enter_context(running(*godot, "guide.tscn", env=desktop))
        see_move_right(crowd, in_c, "Ada", lambda: press_right_in("Tickbox example"))
        stack.enter_context(running("love", LOVE, server.address, "LÖVE",
                                    env=desktop | {"TICKBOX_LIBRARY": str(OPTIMISED / "libtickbox.so")}))
        crowd.until(lambda: x_of("LÖVE", in_c))
        stack.enter_context(running(*mono_program(tmp_path, *CLIENTS.glob("*.cs")), "Play", server.address))
        address = stack.enter_context(phaser_site(tmp_path / "site"))
        tab = Tab(stack.enter_context(chromium()), f"{address}?server=http://127.0.0.1:{server.http_port}")
        wait_for_art(tab.driver.get_screenshot_as_png)
        see_move_right(crowd, in_c, "Phaser", lambda: tab.hold(Keys.RIGHT))
        crowd.until(lambda: {each.name for each in in_c.entities} >= {"C", "Ada", "LÖVE", "C♯", "Phaser"})
        assert server.metrics()["tickbox_players"] == 5 and server.log.count("opened") == 1
