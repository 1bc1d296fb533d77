// Where walls and objects land: merging, offsets, anchors, flips, rotation, and approximated shapes.
#include "maps.h"

#include <math.h>
#include <stdio.h>

// A shape that every flip moves.
#define NOTCH "<tile id='0'>" SHAPES("<object x='1' y='2' width='3' height='5'/>") "</tile>"
#define NOTCHED_CELL(gid) TMX(TILESET(NOTCH) LAYER("", CSV(gid ",0,0,0")))
#define WALL(object) TMX(OBJECTS("walls", object))
#define POLYGON(points) "<object id='7' name='ramp'><polygon points='" points "'/></object>"
#define TALL_TILESET(attributes, body) \
    "<tileset firstgid='1' tilewidth='32' tileheight='48' " attributes ">" body "</tileset>"

static double area_of(const tbx_map *map) {
    double area = 0;
    TBX_EACH (const tbx_map_wall, wall, &map->walls) area += wall->rect.w * wall->rect.h;
    return area;
}

static void assert_in_sixteenths(const tbx_map *map) {
    TBX_EACH (const tbx_map_wall, wall, &map->walls) {
        const double lengths[] = {wall->rect.x, wall->rect.y, wall->rect.w, wall->rect.h};
        for (size_t i = 0; i < TBX_COUNT(lengths); i++) assert_near(fmod(lengths[i], 0.0625), 0, 0);
    }
}

TEST(neighbouring_cells_merge_across_tiles_and_layers) {
    assert_walls(TMX(LAYER("walls", CSV("1,2,3,4"))), "0,0 32x32");
    assert_walls(TMX(LAYER("walls", CSV("1,0,1,0")) LAYER("walls", CSV("0,1,0,1"))), "0,0 32x32");
    assert_walls(TMX(LAYER("walls", CSV("1,0,0,1"))), "0,0 16x16; 16,16 16x16");
    assert_int_equal(
        load(TMX("<layer name='walls' offsetx='0.1' offsety='0.7'>" CSV("1,1,1,1") "</layer>"))->walls.count,
        1);
}

TEST(stacked_one_way_cells_each_keep_their_top) {
    assert_walls(TMX(LAYER("one way", CSV("1,1,1,1"))), "0,0 32x16 top; 0,16 32x16 top");
}

TEST(offsets_of_groups_and_layers_add_up) {
    const tbx_map *map =
        load(TMX("<group offsetx='100' offsety='-10'><group offsetx='20'>"
                 "<layer name='walls' offsetx='3' offsety='0.5'>" CSV(
                     "0,1,0,0") "</layer>"
                                "<objectgroup offsety='4'>" SQUARE("type='gem' x='1' y='1'",
                                                                   "") "</objectgroup></group></group>"));
    assert_string_equal(walls_of(map), "139,-9.5 16x16");
    assert_string_equal(objects_of(map), "gem 121,-5 8x8");
}

TEST(shapes_flip_diagonally_first) {
    assert_walls(NOTCHED_CELL("1"), "1,2 3x5");
    assert_walls(NOTCHED_CELL("268435457"), "1,2 3x5");
    assert_walls(NOTCHED_CELL("2147483649"), "12,2 3x5");
    assert_walls(NOTCHED_CELL("1073741825"), "1,9 3x5");
    assert_walls(NOTCHED_CELL("3221225473"), "12,9 3x5");
    assert_walls(NOTCHED_CELL("536870913"), "2,1 5x3");
    assert_walls(NOTCHED_CELL("2684354561"), "9,1 5x3");
    assert_walls(NOTCHED_CELL("1610612737"), "2,12 5x3");
    assert_walls(NOTCHED_CELL("3758096385"), "9,12 5x3");
    assert_walls(TMX(TILESET(NOTCH) LAYER("", CSV("1,2147483649,0,0"))), "1,2 3x5; 28,2 3x5");
}

TEST(shapes_replace_the_full_cell_on_a_wall_layer) {
    assert_walls(TMX(TILESET(NOTCH) LAYER("walls", CSV("1,2,0,0"))), "1,2 3x5; 16,0 16x16");
}

TEST(oversized_tiles_grow_up_and_right) {
    assert_walls(TMX(TALL_TILESET("", "") LAYER("walls", CSV("0,0,0,1"))), "16,-16 32x48");
    assert_walls(TMX(TALL_TILESET("", "") LAYER("walls", CSV("0,0,0,536870913"))), "16,0 48x32");
    assert_walls(TMX(TALL_TILESET("", NOTCH) LAYER("", CSV("0,0,0,1"))), "17,-14 3x5");
    assert_walls(TMX(TILESET("<tile id='0'><image width='20' height='40' source='absent.png'/></tile>")
                         LAYER("walls", CSV("1,0,0,0"))),
                 "0,-24 20x40");
}

TEST(a_small_tile_still_fills_its_cell_on_a_wall_layer) {
    assert_walls(TMX("<tileset tilewidth='4' tileheight='4'/>" LAYER("walls", CSV("1,1,0,0"))), "0,0 32x16");
}

TEST(tiles_drawn_at_the_grids_size_scale_their_shapes) {
    assert_walls(TMX("<tileset tilewidth='32' tileheight='64' tilerendersize='grid'>" NOTCH
                     "</tileset>" LAYER("", CSV("1,0,0,0"))),
                 "0.5,0.5 1.5x1.25");
    assert_walls(TMX("<tileset tilewidth='32' tileheight='64' tilerendersize='grid' "
                     "fillmode='preserve-aspect-fit'>" NOTCH "</tileset>" LAYER("", CSV("1,0,0,0"))),
                 "4.25,0.5 0.75x1.25");
}

TEST(a_tile_offset_shifts_cells_and_objects_and_is_not_flipped) {
    assert_walls(TMX(TILESET("<tileoffset x='2' y='-3'/>" NOTCH) LAYER("", CSV("2147483649,0,0,0"))),
                 "14,-1 3x5");
    assert_objects(TMX(TILESET("<tileoffset x='2' y='-3'/>")
                           OBJECTS("gems", "<object gid='1' y='32' width='32' height='32'/>")),
                   "gem 4,-6 32x32");
}

TEST(tile_objects_anchor_bottom_left_unless_their_tileset_says_otherwise) {
#define ALIGNED(attribute) \
    TMX(TALL_TILESET(attribute, "") OBJECTS("gems", "<object gid='1' x='100' y='100'/>"))
    assert_objects(ALIGNED(""), "gem 100,52 32x48");
    assert_objects(ALIGNED("objectalignment='topleft'"), "gem 100,100 32x48");
    assert_objects(ALIGNED("objectalignment='center'"), "gem 84,76 32x48");
    assert_objects(ALIGNED("objectalignment='right'"), "gem 68,76 32x48");
    assert_objects(ALIGNED("objectalignment='bottom'"), "gem 84,52 32x48");
}

TEST(a_tile_objects_shapes_are_flipped_resized_and_rotated_with_it) {
#define NOTCHED_OBJECT(attributes) \
    TMX(TILESET(NOTCH) OBJECTS("", "<object x='100' y='100' width='32' height='48' " attributes "/>"))
    assert_walls(NOTCHED_OBJECT("gid='1'"), "102,58 6x15");
    assert_walls(NOTCHED_OBJECT("gid='2147483649'"), "124,58 6x15");
    assert_walls(NOTCHED_OBJECT("gid='1' rotation='90'"), "127,102 15x6");
    assert_int_equal(load(NOTCHED_OBJECT("gid='1' rotation='30'"))->warnings.count, 1);
}

TEST(right_angles_turn_clockwise_about_the_anchor_exactly) {
#define TURNED(degrees) WALL("<object x='100' y='100' width='30' height='10' rotation='" degrees "'/>")
    assert_walls(TURNED("90"), "90,100 10x30");
    assert_walls(TURNED("180"), "70,90 30x10");
    assert_walls(TURNED("-90"), "100,70 10x30");
    assert_walls(TURNED("630"), "100,70 10x30");
    assert_int_equal(load(TURNED("270"))->warnings.count, 0);
}

TEST(level_and_upright_lines_are_walls_without_thickness) {
    const tbx_map *map = load(WALL("<object x='10' y='20'><polyline points='0,0 30,0 30,-15'/></object>"));
    assert_string_equal(walls_of(map), "10,20 30x0; 40,5 0x15");
    assert_int_equal(map->warnings.count, 0);
}

TEST(points_and_labels_are_not_walls) {
    assert_walls(WALL("<object x='1'/><object><point/></object>" SQUARE("", "<text>hello</text>")), "");
}

TEST(a_rectilinear_polygon_is_exact) {
    const tbx_map *map = load(
        WALL("<object x='5' y='5'><polygon points='0,0 30,0 30,10 10,10 10,20 30,20 30,30 0,30'/></object>"));
    assert_string_equal(walls_of(map), "5,5 10x30; 15,5 20x10; 15,25 20x10");
    assert_int_equal(map->warnings.count, 0);
}

TEST(a_slope_is_covered_in_small_steps_with_a_warning) {
    const tbx_map *map = load(WALL(POLYGON("0,60 90,0 90,60")));
    for (int x = 0; x <= 90; x++) {
        assert_true(is_solid(map, x, 60 - x * 2 / 3.0) && is_solid(map, x, 60));
        assert_false(is_solid(map, x, 57.5 - x * 2 / 3.0));
    }
    assert_in_sixteenths(map);
    assert_int_equal(map->warnings.count, 1);
    assert_contains(map->warnings.items[0], "level.map:1: object 7 \"ramp\"");
}

TEST(a_sloped_line_is_a_chain_of_boxes_that_share_edges) {
    const tbx_map *map = load(WALL("<object><polyline points='0.3,0.1 5000.7,3001'/></object>"));
    assert_in_range(map->walls.count, 2, 65);
    for (size_t i = 1; i < map->walls.count; i++) {
        tbx_map_rect before = map->walls.items[i - 1].rect, after = map->walls.items[i].rect;
        assert_true(before.x + before.w > after.x && before.y + before.h >= after.y);
    }
    assert_true(is_solid(map, 0.4, 0.2) && is_solid(map, 5000.6, 3000.9));
    assert_in_sixteenths(map);
}

TEST(round_walls_are_approximated) {
    const tbx_map *map = load(WALL("<object width='100' height='60'><ellipse/></object>"));
    assert_near(area_of(map), 4712, 200);
    assert_true(is_solid(map, 0, 30) && is_solid(map, 50, 60) && !is_solid(map, 8, 8));
    assert_in_sixteenths(map);
    assert_int_equal(map->warnings.count, 1);

    map = load(WALL("<object width='100' height='20'><capsule/></object>"));
    assert_true(is_solid(map, 10, 0) && is_solid(map, 0, 10) && !is_solid(map, 0.5, 0.5));
}

TEST(a_rotated_wall_is_covered_at_every_angle) {
    for (int degrees = -355; degrees < 360; degrees += 23) {
        char text[256];
        snprintf(text, sizeof text, WALL("<object width='80' height='20' rotation='%d'/>"), degrees);
        const tbx_map *map = load(text);
        double c = cos(degrees * acos(-1) / 180), s = sin(degrees * acos(-1) / 180);
        for (int x = 1; x < 80; x += 3) {
            assert_true(is_solid(map, x * c - 0.1 * s, x * s + 0.1 * c));
            assert_true(is_solid(map, x * c - 19.9 * s, x * s + 19.9 * c));
            assert_false(is_solid(map, x * c + 3 * s, x * s - 3 * c));
        }
        assert_in_range(map->walls.count, 1, 68);
        assert_in_sixteenths(map);
    }
}

TEST(a_rotated_object_of_a_kind_takes_the_box_around_it) {
    const tbx_map *map = load(TMX(OBJECTS("gems", SQUARE("rotation='45'", ""))));
    assert_string_equal(objects_of(map), "gem -5.6875,0 11.3125x11.3125");
    assert_int_equal(map->warnings.count, 1);

    map = load(TMX(OBJECTS("gems", SQUARE("rotation='45'", "<ellipse/>"))));
    assert_string_equal(objects_of(map), "gem -4,1.6875 8x8");
    assert_int_equal(map->warnings.count, 0);
}

TEST(a_sloped_tile_warns_once_however_often_it_is_placed) {
    const tbx_map *map = load(TMX(TILESET("<tile id='3'>" SHAPES(POLYGON("0,16 16,0 16,16")) "</tile>")
                                      LAYER("", CSV("4,4,2147483652,4")) OBJECTS("", "<object gid='4'/>")));
    assert_int_equal(map->warnings.count, 1);
    assert_contains(map->warnings.items[0], "tileset \"set\", tile 3");
    assert_true(is_solid(map, 1, 19) && !is_solid(map, 13, 19));
}

TEST(warnings_are_capped) {
    const tbx_map *map =
        load(repeated("<map width='1' height='1' tilewidth='8' tileheight='8'><objectgroup name='walls'>",
                      POLYGON("0,9 9,0 9,9"), 60, "</objectgroup></map>"));
    assert_int_equal(map->warnings.count, 51);
    assert_contains(map->warnings.items[50], "10 more");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbouring_cells_merge_across_tiles_and_layers),
        cmocka_unit_test(stacked_one_way_cells_each_keep_their_top),
        cmocka_unit_test(offsets_of_groups_and_layers_add_up),
        cmocka_unit_test(shapes_flip_diagonally_first),
        cmocka_unit_test(shapes_replace_the_full_cell_on_a_wall_layer),
        cmocka_unit_test(oversized_tiles_grow_up_and_right),
        cmocka_unit_test(a_small_tile_still_fills_its_cell_on_a_wall_layer),
        cmocka_unit_test(tiles_drawn_at_the_grids_size_scale_their_shapes),
        cmocka_unit_test(a_tile_offset_shifts_cells_and_objects_and_is_not_flipped),
        cmocka_unit_test(tile_objects_anchor_bottom_left_unless_their_tileset_says_otherwise),
        cmocka_unit_test(a_tile_objects_shapes_are_flipped_resized_and_rotated_with_it),
        cmocka_unit_test(right_angles_turn_clockwise_about_the_anchor_exactly),
        cmocka_unit_test(level_and_upright_lines_are_walls_without_thickness),
        cmocka_unit_test(points_and_labels_are_not_walls),
        cmocka_unit_test(a_rectilinear_polygon_is_exact),
        cmocka_unit_test(a_slope_is_covered_in_small_steps_with_a_warning),
        cmocka_unit_test(a_sloped_line_is_a_chain_of_boxes_that_share_edges),
        cmocka_unit_test(round_walls_are_approximated),
        cmocka_unit_test(a_rotated_wall_is_covered_at_every_angle),
        cmocka_unit_test(a_rotated_object_of_a_kind_takes_the_box_around_it),
        cmocka_unit_test(a_sloped_tile_warns_once_however_often_it_is_placed),
        cmocka_unit_test(warnings_are_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
