"""Walls reach the bindings, the page and replays in their true shapes."""

import pytest

from browser import Tab, chromium, page_address, take_console_errors
from hills import HILLS
from programs import write_game
from sdk import luajit
from serving import Server, wait_until

WALL, LEDGE, FLOOR = "#323c5e", "#8f9fd6", "#141a2a"
COLORS_BY_PLACE = {
    (160, 300): WALL, (110, 275): FLOOR,  # the ramp, and the rest of its box
    (175, 300): WALL, (220, 300): WALL, (300, 320): WALL,  # where polygons meet boxes
    (100, 120): WALL, (180, 120): FLOOR,  # the concave polygon, and its notch
    (320, 140): WALL, (302, 122): FLOOR,  # the post, and the corner of its box
    (480, 232): LEDGE, (445, 110): LEDGE, (470, 115): FLOOR,  # the lines, and under one
    (300, 207): LEDGE, (300, 234): FLOOR,  # the top of the one-way polygon, and under it
    (612, 70): FLOOR,  # the invisible polygon
}


def test_the_love_binding_reads_each_shape(tmp_path):
    with Server(write_game(tmp_path, HILLS)) as server:
        assert luajit(f'local client = join {{ address = "{server.address}" }}' + """
            local shapes, types, areas = {}, {}, {}
            for shape in client:shapes() do
              local t, area = shape.triangles, 0
              for i = 1, #t, 6 do
                area = area + math.abs((t[i+2] - t[i]) * (t[i+5] - t[i+1]) - (t[i+4] - t[i]) * (t[i+3] - t[i+1])) / 2
              end
              shapes[#shapes + 1], types[#types + 1], areas[#areas + 1] = shape, shape.type, math.floor(area + 0.5)
            end
            same(table.concat(types, " "), "box box circle polygon polygon polyline polygon polyline polygon polygon")
            same(areas, { 0, 0, 0, 2250, 6900, 0, 8500, 0, 1800, 1750 })
            same(shapes[6], { type = "polyline", x = 440, y = 210, w = 160, h = 40, one_way = true, visible = true,
                              points = { 440, 250, 520, 210, 600, 220 }, triangles = {} })
            same({ shapes[3].x, shapes[3].w, shapes[9].visible, client:level_version() }, { 300, 40, false, 1 })
            print "done" """) == "done\n"


def colors_of(tab):
    """The canvas's colour at each place, by the transform of its last frame."""
    colors = tab.run("""
        const ctx = document.getElementById("canvas").getContext("2d");
        return arguments[0].map(([x, y]) => {
          const at = ctx.getTransform().transformPoint({ x, y });
          return "#" + [...ctx.getImageData(at.x, at.y, 1, 1).data.slice(0, 3)]
            .map((byte) => byte.toString(16).padStart(2, "0")).join("");
        })""", list(COLORS_BY_PLACE))
    return dict(zip(COLORS_BY_PLACE, colors))


def wait_for_the_level(tab):
    wait_until(lambda: colors_of(tab) == COLORS_BY_PLACE, lambda: colors_of(tab).items() - COLORS_BY_PLACE.items())


@pytest.mark.slow
@pytest.mark.parametrize("teeth", [0, 160], ids=["few walls", "many walls"])
def test_the_page_draws_true_shapes_in_a_match_and_in_its_replay(tmp_path, teeth):
    ceiling = [{"kind": "wall", "polygon": [[x, 0], [x + 4, 0], [x + 2, 9]]} for x in range(0, 4 * teeth, 4)]
    game = write_game(tmp_path / "game", HILLS | {"objects": HILLS["objects"] + ceiling,
                                                  "round": {"countdown": 0, "time_limit": 1, "restart": 600}})
    with chromium() as driver, Server(game, "--data", tmp_path / "data") as server:
        tab = Tab(driver, page_address(server), size=(1280, 800))
        tab.join("Ann")
        wait_for_the_level(tab)
        tab.click("#leave")
        [replay] = wait_until(lambda: list((tmp_path / "data/replays").glob("*.tbxr")), "the replay")
        tab = Tab(driver, f"{page_address(server)}?replay={replay.stem}", size=(1280, 800))
        tab.text("#replay-time")
        wait_for_the_level(tab)
        assert take_console_errors(driver) == []
