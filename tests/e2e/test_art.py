"""What `art = true` serves, and how the page draws it."""

import io
import json
import re

import pytest
from PIL import Image

from crowd import PLAYER, hosted
from programs import ROOT, tickbox, write_game
from serving import Server, wait_until

RED, GREEN, BLUE, YELLOW, WHITE, PINK = "#ff0000", "#00ff00", "#0000ff", "#ffff00", "#ffffff", "#ff00ff"
ACROSS, DOWN, DIAGONAL = 1 << 31, 1 << 30, 1 << 29
CORNER, FLOOR, BLINK, HERO, RUNNER, COIN = 1, 2, 3, 5, 6, 7  # gids
SECRET = [{"name": "vault_code", "type": "string", "value": "sesame"}]
GAME = {"level": "maps/level.json", "art": True, "round": {"countdown": 0}, "tiled": {"wall": "Rock"},
        "kinds": {"player": PLAYER | {"w": 16, "h": 16, "color": "#ff8000"}, "coin": {"w": 16, "h": 16, "pickup": 1}}}


def layer(name, cells, **keys):
    data = [cells.get((column, row), 0) for row in range(8) for column in range(16)]
    return {"type": "tilelayer", "name": name, "width": 16, "height": 8, "data": data} | keys


def write_art(folder, *layers, image="../images/my tiles.png"):
    """A map of 16 by 8 cells. The first tile is blue, with a red quarter at its top right."""
    for part in "maps", "images":
        (folder / part).mkdir(parents=True, exist_ok=True)
    sheet = Image.new("RGB", (16 * 7, 16))
    for index, color in enumerate([BLUE, GREEN, YELLOW, PINK, WHITE, "#008080", "#804000"]):
        sheet.paste(color, (16 * index, 0, 16 * index + 16, 16))
    sheet.paste(RED, (8, 0, 16, 8))
    sheet.save(folder / "images" / "my tiles.png")
    sheet.save(folder / "images" / "unused.png")
    tiles = [{"id": 1, "properties": SECRET},
             {"id": 2, "animation": [{"tileid": 2, "duration": 150}, {"tileid": 3, "duration": 150}]},
             {"id": 4, "type": "player", "properties": [{"name": "tint", "type": "bool", "value": True}]},
             {"id": 5, "type": "player.running"}]
    objects = [{"id": 1, "type": "spawn", "x": 40, "y": 104, "point": True},
               {"id": 2, "type": "coin", "gid": COIN, "x": 224, "y": 112, "width": 16, "height": 16},
               {"id": 3, "name": "sesame", "gid": FLOOR, "x": 0, "y": 16, "width": 16, "height": 16, "visible": False}]
    (folder / "maps" / "level.json").write_text(json.dumps({
        "type": "map", "orientation": "orthogonal", "width": 16, "height": 8, "tilewidth": 16, "tileheight": 16,
        "backgroundcolor": "#000000", "properties": SECRET,
        "tilesets": [{"firstgid": 1, "name": "tiles", "image": image, "imagewidth": 112, "imageheight": 16,
                      "tilewidth": 16, "tileheight": 16, "columns": 7, "tilecount": 7, "tiles": tiles}],
        "layers": [layer("Rock", {(15, 0): FLOOR}, properties=SECRET), *layers,
                   layer("sesame", {(1, 1): FLOOR}, visible=False),
                   {"type": "objectgroup", "name": "Things", "objects": objects}]}))
    return folder


def test_the_index_the_map_and_its_images_are_served_and_nothing_hidden_or_else(tmp_path):
    with hosted(write_art(tmp_path), GAME) as crowd:
        get = crowd.server.request
        index = get("GET", "/art/index.json").json
        [level] = index["levels"]
        assert (index["digest"], level["name"]) == (crowd.join().setup["art"], "maps/level.json")
        assert index["images"] == ["images/my tiles.png"] and level["placed"] == {"2": COIN}
        assert {name: sprite["gid"] for name, sprite in level["sprites"].items()} == {
            "player": HERO, "player.running": RUNNER, "coin": COIN}
        served = get("GET", f"/art/{level['map']}")
        assert [each["name"] for each in served.json["layers"]] == ["Rock"]
        assert served.json["tilesets"][0]["image"] == "images/my tiles.png"
        assert not re.search("sesame|vault_code|spawn", served.text)
        assert get("HEAD", "/art/images/my%20tiles.png").headers["content-type"] == "image/png"
        for path in "game.lua", "maps/level.json", "images/unused.png", "images/../game.lua", "%2e%2e/game.lua", "":
            assert get("GET", f"/art/{path}").status == 404, path


def test_art_is_cached_by_a_digest_that_follows_each_image(tmp_path):
    def digest_of(server):
        return server.request("GET", "/art/index.json").json["digest"]

    with hosted(write_art(tmp_path), GAME) as crowd:
        get, first = crowd.server.request, digest_of(crowd.server)
        assert "immutable" in get("GET", f"/art/level-1.json?v={first}").headers["cache-control"]
        assert get("GET", "/art/level-1.json?v=0123").headers["cache-control"] == "no-cache"
        assert get("GET", "/art/level-1.json", headers={"If-None-Match": f'"{first}"'}).status == 304
    Image.new("RGB", (112, 16)).save(tmp_path / "images" / "my tiles.png")
    with Server(tmp_path) as server:
        assert digest_of(server) != first


def test_without_the_setting_nothing_is_served(tmp_path):
    with hosted(write_art(tmp_path), GAME | {"art": False}) as crowd:
        assert "art" not in crowd.join().setup
        assert crowd.server.request("GET", "/art/index.json").status == 404


@pytest.mark.parametrize("image, warning", [
    ("../images/gone.png", "No such file"), ("../game.lua", "expected a PNG"),
    ("../../outside.png", "outside the game's folder"), ("../link.png", "links to a file outside")])
def test_an_image_that_cannot_be_served_is_a_warning(tmp_path, image, warning):
    folder = write_game(write_art(tmp_path / "game", image=image), GAME)
    (tmp_path / "outside.png").write_text("sesame")
    (folder / "link.png").symlink_to(tmp_path / "outside.png")
    assert warning in tickbox("check", folder).stderr
    with Server(folder) as server:
        assert server.request("GET", "/art/index.json").json["images"] == []
        assert server.request("GET", "/art/" + image.rpartition("/")[2]).status == 404


@pytest.mark.parametrize("game", sorted(path.name for path in (ROOT / "server" / "games").iterdir()))
def test_each_bundled_game_has_a_picture_of_its_player_in_each_level(game):
    with Server(game) as server:
        levels = server.request("GET", "/art/index.json").json["levels"]
        assert levels and all("player" in level["sprites"] for level in levels) and "warning" not in server.log


def colors_at(page, *points):
    """The world is 256 by 128, and so is drawn three times as large, in the middle of the canvas."""
    picture = Image.open(io.BytesIO(page.element("#canvas").screenshot_as_png)).convert("RGB")
    left, top = picture.width // 2 - 384, picture.height // 2 - 192
    return ["#%02x%02x%02x" % picture.getpixel((left + 3 * x, top + 3 * y)) for x, y in points]


@pytest.mark.slow
def test_the_page_draws_flips_offsets_opacity_and_animation(site):
    flips = [0, ACROSS, DOWN, DIAGONAL, DIAGONAL | ACROSS]
    write_art(site.folder, layer("Flips", {(2 * index, 2): CORNER | flip for index, flip in enumerate(flips)}),
              layer("Moved", {(0, 4): FLOOR}, offsetx=8, offsety=-4), layer("Faint", {(4, 4): FLOOR}, opacity=0.5),
              layer("Blink", {(8, 4): BLINK}))
    site.host(GAME)
    page = site.open(size=(900, 700))
    page.join("Ada")
    wait_until(lambda: page.count_pixels(RED) == 5 * 24 * 24, "five red quarters, with sharp edges")
    red_quarters = [(12, 4), (4, 4), (12, 12), (4, 12), (12, 12)]
    assert colors_at(page, *[(32 * index + x, 32 + y) for index, (x, y) in enumerate(red_quarters)]) == [RED] * 5
    assert colors_at(page, (4, 70), (22, 62), (24, 24)) == ["#000000", GREEN, "#000000"]
    assert colors_at(page, (72, 72)) in (["#007f00"], ["#008000"])
    for color in YELLOW, PINK, YELLOW:
        wait_until(lambda: page.count_pixels(color) == 48 * 48, color)


@pytest.mark.slow
def test_entities_are_drawn_as_their_tiles_tinted_and_in_their_pose(site):
    write_art(site.folder)
    site.host(GAME)
    page = site.open(size=(900, 700))
    page.join("Ada")
    wait_until(lambda: colors_at(page, (232, 104)) == ["#804000"] and page.count_pixels("#ff8000") > 46 * 46)
    page.hold("w")
    page.hold("d")
    wait_until(lambda: page.count_pixels("#008080") > 46 * 46, "the running tile")
    page.release("w")
    page.release("d")


@pytest.mark.slow
def test_with_an_image_missing_the_page_draws_shapes(site):
    write_art(site.folder, image="gone.png")
    site.host(GAME)
    page = site.open(size=(900, 700))
    page.join("Ada")
    wait_until(lambda: page.run("return performance.getEntriesByType('resource').some((r) => /level-1/.test(r.name))"))
    assert colors_at(page, (248, 8)) == ["#323c5e"] and page.count_pixels("#ff8000") > 0
